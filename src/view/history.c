#include "callsift/view/history.h"

#include "callsift/base/path.h"
#include "callsift/view/causes.h"

void history_init(History *history, Arena *arena, uint32_t run_count)
{
    *history = (History){arena, run_count};
    names_init(&history->names, arena);
}

static Id add_track(History *history, Function function)
{
    const Id first = history->series.count;
    for (Id i = 0; i < history->events.count; i++) {
        Cost *values = ARENA_NEW(history->arena, Cost, history->run_count);
        for (Id run = 0; run < history->run_count && function.name == ID_NONE; run++)
            values[run] = COST_ABSENT;
        VECTOR_PUSH(history->arena, &history->series,
                    (Series){history->benchmark, history->events.items[i], function, values, EXACT,
                             ID_NONE, 0, ID_NONE});
    }
    return first;
}

void history_begin_benchmark(History *history, const char *name, const StringList *events)
{
    history->benchmark = names_add(&history->names, text_of(name));
    history->events.count = history->track_of_node.count = 0;
    for (Id i = 0; i < events->count; i++)
        VECTOR_PUSH(history->arena, &history->events,
                    names_add(&history->names, text_of(events->items[i])));
    history->total = add_track(history, (Function){ID_NONE});
    history->last_run = ID_NONE;
}

static Function identity_of(History *history, const CallGraph *graph, NodeId node)
{
    const Function *function = call_graph_identity(graph, node);
    const Names *names = graph->grouping.names;
    return (Function){names_add(&history->names, names_text(names, function->name)),
                      names_add(&history->names, names_text(names, function->file)),
                      names_add(&history->names, names_text(names, function->object))};
}

// Where the track of such a function is noted; it holds ID_NONE if there is none yet.
static Id *track_slot(History *history, Function function)
{
    const TrackKey key = {history->benchmark, function};
    const Id id = KEY_TABLE_ADD(history->arena, &history->track_keys, &key);
    return id_list_slot(history->arena, &history->tracks, id);
}

// Returns whether it is the largest so far.
static bool note_step(Series *series, Id before, Id run)
{
    const Cost step = change_delta((Change){series->values[before], series->values[run]});
    if (cost_magnitude(step) <= cost_magnitude(series->step))
        return false;
    series->step = step;
    series->step_run = run;
    series->cause = ID_NONE;
    return true;
}

// ---- Runs of different builds

// A function that comes back after a run without it is known by its name and its file's.
static Id find_returning(History *history, Function function, const bool *is_taken, uint32_t known)
{
    const Text file = path_tail(names_text(&history->names, function.file), 1);
    Id *slot = track_slot(history,
                          (Function){function.name, names_add(&history->names, file), NAME_EMPTY});
    if (*slot == ID_NONE || *slot >= known || is_taken[*slot])
        *slot = add_track(history, function);
    return *slot;
}

// Returns the track of each pair. A paired function goes on in the track that it had.
static Id *follow_functions(Arena *scratch, History *history, const Comparison *comparison)
{
    const Pairs *functions = &comparison->functions;
    const uint32_t known = history->series.count;
    Id *of_old = arena_ids(scratch, functions->sides[OLD].graph.count);
    for (NodeId node = 0; node < history->track_of_node.count; node++)
        if (history->track_of_node.items[node] != ID_NONE)
            of_old[comparison->paired[OLD].of_whole[node]] = history->track_of_node.items[node];
    Id *tracks = arena_ids(scratch, functions->pairs.count),
       *of_new = arena_ids(scratch, functions->sides[NEW].graph.count);
    bool *is_taken = ARENA_NEW(scratch, bool, known);
    for (Id i = 0; i < functions->pairs.count; i++) {
        const NodeId old = functions->pairs.items[i].node[OLD];
        if (old != ID_NONE && of_old[old] != ID_NONE && !is_taken[of_old[old]])
            is_taken[tracks[i] = of_old[old]] = true;
    }
    for (Id i = 0; i < functions->pairs.count; i++) {
        const NodeId node = functions->pairs.items[i].node[NEW];
        if (node == ID_NONE)
            continue;
        const Function function = identity_of(history, &functions->sides[NEW].graph, node);
        if (tracks[i] == ID_NONE)
            tracks[i] = find_returning(history, function, is_taken, known);
        if (tracks[i] < known)
            is_taken[tracks[i]] = true;
        of_new[node] = tracks[i];
        for (Id event = 0; event < history->events.count; event++)
            history->series.items[tracks[i] + event].function = function;
    }
    history->track_of_node.count = 0;
    for (NodeId node = 0; node < comparison->sides[NEW].graph.count; node++)
        VECTOR_PUSH(history->arena, &history->track_of_node,
                    of_new[comparison->paired[NEW].of_whole[node]]);
    return tracks;
}

static bool pairs_equal(Pair a, Pair b)
{
    return a.node[OLD] == b.node[OLD] && a.node[NEW] == b.node[NEW];
}

// The cause that a function is, or that it is a main effect of; or NULL.
static const Cause *cause_behind(const Causes *causes, Pair pair)
{
    for (Id i = 0; i < causes->list.count; i++) {
        const Cause *cause = &causes->list.items[i];
        bool is_behind = pairs_equal(cause->pair, pair);
        for (Id k = 0; k < cause->effects.count; k++)
            is_behind |= pairs_equal(cause->effects.items[k].callee, pair);
        if (is_behind)
            return cause;
    }
    return NULL;
}

static NameId name_cause(History *history, const Pairs *functions, const Cause *cause)
{
    if (!cause)
        return ID_NONE;
    const int side = pair_side(cause->pair);
    return names_add(&history->names, text_of(call_graph_name(&functions->sides[side].graph,
                                                              cause->pair.node[side])));
}

void history_add_run(Arena *scratch, History *history, Id run, const Result *result,
                     bool with_functions)
{
    const Comparison *comparison = result->comparison;
    const Totals *totals = &result->totals;
    const MetricPairs *metrics = &result->shown;
    const Pairs *functions = &comparison->functions;
    const Id before = history->last_run;
    const Id *tracks = with_functions ? follow_functions(scratch, history, comparison) : NULL;
    for (Id event = 0; event < metrics->count; event++) {
        const MetricPair metric = metrics->items[event];
        Series *series = history->series.items + event, *total = &series[history->total];
        total->values[run] = total_change(totals->inside, metric).new;
        total->bound = bound_join(total->bound, total_bound(totals->inside, metric));
        const bool is_step = before != ID_NONE && note_step(total, before, run);
        const Causes causes = is_step || (tracks && before != ID_NONE)
                                  ? view_causes(scratch, result, metric, NULL)
                                  : (Causes){.change = 0};
        if (is_step && causes.is_clear)
            total->cause = name_cause(history, functions, causes.list.items);
        for (Id i = 0; tracks && i < functions->pairs.count; i++) {
            const Pair pair = functions->pairs.items[i];
            if (tracks[i] == ID_NONE)
                continue;
            Series *own = &series[tracks[i]];
            const Figure self = view_function(result, pair).self;
            own->values[run] = figure_change(&self, metric).new;
            own->bound = bound_join(own->bound, figure_bound(result, &self, metric));
            if (before != ID_NONE && note_step(own, before, run))
                own->cause = name_cause(history, functions, cause_behind(&causes, pair));
        }
    }
    history->last_run = run;
}

// A function that a run lacks cost nothing in it, but only if the benchmark was there.
void history_end_benchmark(History *history)
{
    const Series *total = &history->series.items[history->total];
    for (Id id = history->total + history->events.count; id < history->series.count; id++)
        for (Id run = 0; run < history->run_count; run++)
            if (total->values[run] == COST_ABSENT)
                history->series.items[id].values[run] = COST_ABSENT;
}

// ---- Moments of one run

static void add_cost(History *history, Id track, Id event, Id run, Cost cost)
{
    cost_add(&history->series.items[track + event].values[run], cost);
}

static Id track_of(History *history, const CallGraph *graph, NodeId node)
{
    const Function function = identity_of(history, graph, node);
    Id *slot = track_slot(history, function);
    if (*slot == ID_NONE)
        *slot = add_track(history, function);
    return *slot;
}

static void add_share(History *history, const CallGraph *graph, NodeId node, Id event, Id run,
                      Cost cost)
{
    add_cost(history, history->total, event, run, cost);
    if (cost == 0)
        return;
    const Id track = track_of(history, graph, node);
    add_cost(history, track, event, run, cost);
    history->series.items[track + event].bound |= call_graph_self_bound(graph, node);
}

void history_add_moment(History *history, Id run, const Result *result)
{
    const Selection *selection = result->functions[NEW];
    const CallGraph *graph = &selection->graph;
    for (Id event = 0; event < result->shown.count; event++) {
        const MetricId metric = result->shown.items[event].id[NEW];
        add_cost(history, history->total, event, run, 0);
        history->series.items[history->total + event].bound |=
            result->totals.inside[NEW].bounds[metric];
        for (NodeId node = 0; node < graph->count; node++)
            if (selection->kept[node])
                add_share(history, graph, node, event, run, cost_row(&graph->self, node)[metric]);
    }
}

void history_add_total(History *history, Id run, Cost total)
{
    for (Id event = 0; event < history->events.count; event++)
        add_cost(history, history->total, event, run, total);
}

void history_add_parts(Arena *scratch, History *history, const Id *run_of, const Result *result)
{
    const Selection *selection = result->functions[NEW];
    const MetricPairs *metrics = &result->shown;
    const CallGraph *graph = &selection->graph;
    const Profile *profile = graph->profile;
    const CostTable costs =
        metrics_read(scratch, graph->costs->metrics, &profile->part_share_costs);
    for (Id run = 0; run < history->run_count; run++)
        history_add_total(history, run, 0);
    for (Id i = 0; i < profile->part_shares.count; i++) {
        const PartShare share = profile->part_shares.items[i];
        const NodeId node = graph->grouping.group_of[share.function];
        for (Id event = 0; event < metrics->count && selection->kept[node]; event++)
            add_share(history, graph, node, event, run_of[share.part],
                      cost_row(&costs, i)[metrics->items[event].id[NEW]]);
    }
}

static void name_causes(History *history, const bool *has_functions)
{
    Series *all = history->series.items;
    const uint32_t width = history->events.count;
    for (Id event = 0; event < width; event++) {
        const Id run = all[event].step_run;
        if (run == ID_NONE || !has_functions[run] || !has_functions[run - 1])
            continue;
        Cost largest = 0;
        for (Id id = event + width; id < history->series.count; id += width) {
            const Cost step = change_delta((Change){all[id].values[run - 1], all[id].values[run]});
            if ((all[event].step > 0 ? step : -step) > largest) {
                largest = cost_magnitude(step);
                all[event].cause = all[id].function.name;
            }
        }
    }
}

void history_end_moments(History *history, const bool *has_functions)
{
    Series *all = history->series.items;
    const uint32_t width = history->events.count;
    for (Id id = 0; id < history->series.count; id++) {
        Series *series = &all[id];
        for (Id run = 0, before = ID_NONE; run < history->run_count; run++) {
            if (id >= width && !has_functions[run])
                series->values[run] = COST_ABSENT;
            if (series->values[run] == COST_ABSENT)
                continue;
            if (before != ID_NONE)
                note_step(series, before, run);
            before = run;
        }
    }
    name_causes(history, has_functions);
}

// ---- Reading it

Change series_span(const History *history, const Series *series)
{
    Change span = {COST_ABSENT, 0};
    for (Id run = 0; run < history->run_count; run++) {
        if (series->values[run] == COST_ABSENT)
            continue;
        span.new = series->values[run];
        if (span.old == COST_ABSENT)
            span.old = span.new;
    }
    return (Change){cost_or_zero(span.old), span.new};
}

Cost series_peak(const History *history, const Series *series)
{
    Cost peak = 0;
    for (Id run = 0; run < history->run_count; run++)
        peak = MAX(peak, cost_magnitude(cost_or_zero(series->values[run])));
    return peak;
}
