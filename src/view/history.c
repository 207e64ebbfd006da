#include "callsift/view/history.h"

#include "callsift/base/path.h"
#include "callsift/view/causes.h"

#include <stdlib.h>

void history_init(History *history, Arena *arena, uint32_t run_count)
{
    *history = (History){arena, run_count};
    names_init(&history->names, arena);
}

static RunSet *run_set_new(const History *history)
{
    RunSet *set = ARENA_NEW(history->arena, RunSet, 1);
    *set = (RunSet){ARENA_NEW(history->arena, bool, history->run_count), ID_NONE, ID_NONE};
    return set;
}

static void run_set_add(RunSet *set, Id run)
{
    set->has[run] = true;
    set->first = MIN(set->first, run);
    set->last = set->last == ID_NONE ? run : MAX(set->last, run);
}

static Id add_track(History *history, Function function)
{
    const Id first = history->series.count;
    for (Id i = 0; i < history->events.count; i++)
        VECTOR_PUSH(history->arena, &history->series,
                    (Series){history->benchmark, history->events.items[i], function,
                             .runs = history->runs, EXACT, ID_NONE, 0, ID_NONE});
    return first;
}

static void add_cost(const History *history, Series *series, Id run, Cost cost)
{
    if (series->points.count > 0 && VECTOR_LAST(&series->points).run == run)
        cost_add(&VECTOR_LAST(&series->points).value, cost);
    else if (cost != 0)
        VECTOR_PUSH(history->arena, &series->points, (Point){run, cost});
}

void history_begin_benchmark(History *history, const char *name, const StringList *events)
{
    history->benchmark = names_add(&history->names, text_of(name));
    history->events.count = history->track_of_node.count = 0;
    for (Id i = 0; i < events->count; i++)
        VECTOR_PUSH(history->arena, &history->events,
                    names_add(&history->names, text_of(events->items[i])));
    history->runs = run_set_new(history);
    history->total = add_track(history, (Function){ID_NONE});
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
    const Cost step =
        change_delta((Change){series_value(series, before), series_value(series, run)});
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
    const Id before = history->runs->last;
    run_set_add(history->runs, run);
    const Id *tracks = with_functions ? follow_functions(scratch, history, comparison) : NULL;
    for (Id event = 0; event < metrics->count; event++) {
        const MetricPair metric = metrics->items[event];
        Series *series = history->series.items + event, *total = &series[history->total];
        add_cost(history, total, run, total_change(totals->inside, metric).new);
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
            add_cost(history, own, run, figure_change(&self, metric).new);
            own->bound = bound_join(own->bound, figure_bound(result, &self, metric));
            if (before != ID_NONE && note_step(own, before, run))
                own->cause = name_cause(history, functions, cause_behind(&causes, pair));
        }
    }
}

// ---- Moments of one run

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
    add_cost(history, &history->series.items[history->total + event], run, cost);
    if (cost == 0)
        return;
    const Id track = track_of(history, graph, node);
    add_cost(history, &history->series.items[track + event], run, cost);
    history->series.items[track + event].bound |= call_graph_self_bound(graph, node);
}

void history_add_moment(History *history, Id run, const Result *result)
{
    const Selection *selection = result->functions[NEW];
    const CallGraph *graph = &selection->graph;
    run_set_add(history->runs, run);
    for (Id event = 0; event < result->shown.count; event++) {
        const MetricId metric = result->shown.items[event].id[NEW];
        history->series.items[history->total + event].bound |=
            result->totals.inside[NEW].bounds[metric];
        for (NodeId node = 0; node < graph->count; node++)
            if (selection->kept[node])
                add_share(history, graph, node, event, run, cost_row(&graph->self, node)[metric]);
    }
}

void history_add_total(History *history, Id run, Cost total)
{
    run_set_add(history->runs, run);
    for (Id event = 0; event < history->events.count; event++)
        add_cost(history, &history->series.items[history->total + event], run, total);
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
            const Cost step = change_delta(
                (Change){series_value(&all[id], run - 1), series_value(&all[id], run)});
            if ((all[event].step > 0 ? step : -step) > largest) {
                largest = cost_magnitude(step);
                all[event].cause = all[id].function.name;
            }
        }
    }
}

static int by_run(const void *left, const void *right)
{
    return COMPARE(((const Point *)left)->run, ((const Point *)right)->run);
}

// Moments come in any order, and some more than once.
static void order_points(const History *history, Series *series)
{
    const uint32_t count = series->points.count;
    if (count > 1)
        qsort(series->points.items, count, sizeof(Point), by_run);
    series->points.count = 0;
    for (Id i = 0; i < count; i++)
        add_cost(history, series, series->points.items[i].run, series->points.items[i].value);
}

// A step leads to a point or away from one.
static void find_step(Series *series, const Id *before, const Id *after)
{
    for (Id i = 0; i < series->points.count; i++) {
        const Id run = series->points.items[i].run;
        if (before[run] != ID_NONE)
            note_step(series, before[run], run);
        if (after[run] != ID_NONE)
            note_step(series, run, after[run]);
    }
}

static void end_series(History *history, Id first, Id end, const RunSet *runs)
{
    Id *before = arena_ids(history->arena, history->run_count),
       *after = arena_ids(history->arena, history->run_count);
    for (Id run = 0, last = ID_NONE; run < history->run_count; run++) {
        if (runs->has[run] && last != ID_NONE) {
            before[run] = last;
            after[last] = run;
        }
        last = runs->has[run] ? run : last;
    }
    for (Id id = first; id < end; id++) {
        Series *series = &history->series.items[id];
        series->runs = runs;
        order_points(history, series);
        find_step(series, before, after);
    }
}

void history_end_moments(History *history, const bool *has_functions)
{
    RunSet *function_runs = run_set_new(history);
    for (Id run = 0; run < history->run_count; run++)
        if (has_functions[run])
            run_set_add(function_runs, run);
    end_series(history, 0, history->events.count, history->runs);
    end_series(history, history->events.count, history->series.count, function_runs);
    name_causes(history, has_functions);
}

// ---- Reading it

Cost series_value(const Series *series, Id run)
{
    const Point *point = series->points.count > 0
                             ? bsearch(&(Point){run}, series->points.items, series->points.count,
                                       sizeof(Point), by_run)
                             : NULL;
    return !series->runs->has[run] ? COST_ABSENT : point ? point->value : 0;
}

Cost *series_values(Arena *arena, const History *history, const Series *series)
{
    Cost *values = ARENA_NEW(arena, Cost, history->run_count);
    for (Id run = 0; run < history->run_count; run++)
        values[run] = series_value(series, run);
    return values;
}

Change series_span(const Series *series)
{
    const RunSet *runs = series->runs;
    return runs->first == ID_NONE
               ? (Change){0, 0}
               : (Change){series_value(series, runs->first), series_value(series, runs->last)};
}

Cost series_peak(const Series *series)
{
    Cost peak = 0;
    for (Id i = 0; i < series->points.count; i++)
        peak = MAX(peak, cost_magnitude(series->points.items[i].value));
    return peak;
}
