#include "callsift/query/gate.h"

#include "callsift/model/notes.h"

bool gate_admits(const Profile *profile, Error *error)
{
    // No leak and no heap are good news; no instruction and no sample are not.
    bool has_cost = profile->origin.traits.is_heap;
    for (EventId event = 0; event < profile->events.count; event++)
        has_cost |=
            profile->events.items[event].gains != 0 || profile->events.items[event].losses != 0;
    return has_cost ||
           FAIL(error,
                "%s: the profile has no cost at all, as when --toggle-collect names no function",
                profile->origin.path);
}

// Go's pprof writes every call with a count of 0.
static bool has_call_counts(const Profile *profile)
{
    bool counted = profile->calls.count == 0;
    for (Id i = 0; i < profile->calls.count && !counted; i++)
        counted = profile->call_counts.items[i] > 0;
    return counted && profile_counts_calls(profile);
}

bool gate_add_limit(Arena *arena, Gate *gate, Limit limit, Metrics *const metrics[SIDES],
                    Error *error)
{
    const bool on_calls = limit.kind == LIMIT_FUNCTION_CALLS;
    if (!on_calls && !metric_pair_add(arena, metrics, limit.event, &limit.metric, error))
        return false;
    for (int s = 0; s < SIDES; s++) {
        const Profile *profile = metrics[s]->profile;
        if (on_calls && !has_call_counts(profile))
            return FAIL(error, "%s: this kind of profile does not count calls",
                        profile->origin.path);
        if (!on_calls && metrics[s]->items[limit.metric.id[s]].partial)
            return FAIL(error, "%s: only some of the summed profiles recorded %s",
                        profile->origin.path, limit.event);
    }
    VECTOR_PUSH(arena, &gate->limits, limit);
    return true;
}

static int larger_growth_first(const void *context, Id a, Id b)
{
    const Failure *failures = context;
    const int order = COMPARE(change_delta(failures[b].change), change_delta(failures[a].change));
    return order != 0 ? order : strcmp(failures[a].function, failures[b].function);
}

// `failure` comes with the event, the limit and the change of the total filled in.
static void judge_functions(Arena *arena, const Gate *gate, const Limit *limit,
                            const Pairs *functions, Failure failure, Failures *failures)
{
    const bool on_calls = limit->kind == LIMIT_FUNCTION_CALLS;
    const Cost old_total = failure.change.old;
    Failures found = {0};
    for (Id i = 0; i < functions->pairs.count; i++) {
        const Pair pair = functions->pairs.items[i];
        failure.change =
            pair_change(functions, pair, on_calls ? MEASURE_CALLS : MEASURE_SELF, limit->metric);
        const Cost growth = change_delta(failure.change);
        if (!allowance_exceeded(limit->allowance, growth, failure.change.old) ||
            !(on_calls || allowance_exceeded(gate->noise, growth, old_total)))
            continue;
        const CallGraph *graph = &functions->sides[pair_side(pair)].graph;
        const Function *function = call_graph_identity(graph, pair.node[pair_side(pair)]);
        failure.function = text_copy(arena, names_text(graph->grouping.names, function->name));
        failure.file = text_copy(arena, names_text(graph->grouping.names, function->file));
        VECTOR_PUSH(arena, &found, failure);
    }
    const Id *order = ids_sorted(arena, found.count, larger_growth_first, found.items);
    for (Id i = 0; i < found.count; i++)
        VECTOR_PUSH(arena, failures, found.items[order[i]]);
}

static bool check_exact(const Comparison *comparison, const Total totals[SIDES], const Limit *limit,
                        Error *error)
{
    for (int s = 0; s < SIDES; s++) {
        const Selection *side = &comparison->sides[s];
        const Bound bound = totals[s].bounds[limit->metric.id[s]];
        if (bound != EXACT)
            return FAIL(error, "the cost of %s cannot be held to a limit, since it is %s",
                        side->filter->root,
                        bound_reason(side->graph.profile,
                                     call_graph_metric(&side->graph, limit->metric.id[s]), bound));
    }
    return true;
}

// Memory without a stack may be any function's, so a limit on some functions would miss it.
static bool check_attributed(const Comparison *comparison, const Limit *limit, Error *error)
{
    const Selection *side = &comparison->sides[NEW];
    const CallGraph *graph = &side->graph;
    const NameId name = names_find(graph->grouping.names, text_of(NO_STACK_FUNCTION));
    for (NodeId node = 0; node < graph->count && name != ID_NONE; node++) {
        const Cost cost = cost_row(&graph->self, node)[limit->metric.id[NEW]];
        if (call_graph_identity(graph, node)->name == name && cost != 0 &&
            side->filter->match.count > 0 && !side->kept[node])
            return FAIL(
                error,
                "%s: %s %s have no stack and may be any function's, so only the whole can "
                "be held to a limit; record all stacks, as Memcheck does with --leak-check=full",
                graph->profile->origin.path, number_grouped(cost).text, limit->event);
    }
    return true;
}

bool gate_judge(Arena *arena, const Gate *gate, const Comparison *comparison,
                const Total totals[SIDES], Failures *failures, Error *error)
{
    for (Id i = 0; i < gate->limits.count; i++) {
        const Limit *limit = &gate->limits.items[i];
        const Failure failure = {.event = text_copy(arena, text_of(limit->event)),
                                 limit->typed,
                                 total_change(totals, limit->metric)};
        if (!check_attributed(comparison, limit, error))
            return false;
        if (limit->kind != LIMIT_TOTAL)
            judge_functions(arena, gate, limit, &comparison->functions, failure, failures);
        else if (!check_exact(comparison, totals, limit, error))
            return false;
        else if (allowance_exceeded(limit->allowance, change_delta(failure.change),
                                    failure.change.old))
            VECTOR_PUSH(arena, failures, failure);
    }
    return true;
}
