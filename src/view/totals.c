#include "callsift/view/totals.h"

#include "callsift/analysis/libraries.h"
#include "callsift/model/notes.h"

static bool is_base_of_stack(const CallGraph *graph, NodeId node)
{
    const Text name = text_of(call_graph_name(graph, node));
    return text_is_one_of(name, "main _start _dl_init call_init") ||
           text_is(name, "(below main)") || symbol_starts_thread(name);
}

// Valgrind keeps only the innermost frames, 12 by default. What lies on a deep stack that has no
// start, or on none at all, may belong to any function.
static void mark_cut_stacks(Arena *arena, const CallGraph *graph, NodeId root, Bound *bounds)
{
    enum { DEEP = 8 };
    const StackTree *tree = &graph->stacks;
    uint32_t *depths = ARENA_NEW(arena, uint32_t, tree->frames.count); // 0 once a stack is known
    for (FrameId id = 0; id < tree->frames.count; id++) {
        const Frame *frame = &tree->frames.items[id];
        const bool is_first = frame->parent == ID_NONE;
        if (frame->item == root || is_base_of_stack(graph, frame->item) ||
            (!is_first && depths[frame->parent] == 0))
            continue;
        depths[id] = is_first ? 1 : depths[frame->parent] + 1;
        if (depths[id] < DEEP &&
            !string_equal(call_graph_name(graph, frame->item), NO_STACK_FUNCTION))
            continue;
        for (MetricId metric = 0; metric < tree->self.width; metric++)
            if (cost_row(&tree->self, id)[metric] != 0)
                bounds[metric] = LOWER_BOUND;
    }
}

Total total_of_profile(Arena *arena, const Metrics *metrics)
{
    Cost *costs = ARENA_NEW(arena, Cost, metrics->count);
    Bound *bounds = ARENA_NEW(arena, Bound, metrics->count);
    for (MetricId metric = 0; metric < metrics->count; metric++) {
        costs[metric] = metric_total(&metrics->items[metric]);
        bounds[metric] = metrics->items[metric].bound;
    }
    return (Total){costs, bounds};
}

Total total_of_selection(Arena *arena, const Selection *selection)
{
    const CallGraph *graph = &selection->graph;
    Cost *sums = ARENA_NEW(arena, Cost, graph->self.width);
    Bound *bounds = ARENA_NEW(arena, Bound, graph->self.width), bound = EXACT;
    bool keeps_heir = false, drops_heir = false;
    for (NodeId id = 0; id < graph->count; id++) {
        const Node *node = &graph->nodes[id];
        *(selection->kept[id] ? &keeps_heir : &drops_heir) |= node->self_is_estimate;
        if (!selection->kept[id])
            continue;
        costs_add(sums, cost_row(&graph->self, id), graph->self.width);
        bound = bound_join(bound, node->share_is_estimate ? ESTIMATE : EXACT);
        bound = bound_join(bound, node->is_leaf ? node->bound : EXACT);
    }
    // The callers' shares of hidden code are estimates, but the sum of them all is not.
    if (keeps_heir && drops_heir)
        bound = ESTIMATE;
    for (MetricId metric = 0; metric < graph->self.width; metric++) {
        const Metric *own = call_graph_metric(graph, metric);
        bounds[metric] = bound_join(bound, graph->focus ? metric_call_bound(own) : own->bound);
    }
    return (Total){sums, bounds};
}

Total total_of_node(Arena *arena, const CallGraph *graph, NodeId node)
{
    Bound *bounds = ARENA_NEW(arena, Bound, graph->self.width);
    for (MetricId metric = 0; metric < graph->self.width; metric++)
        bounds[metric] = call_graph_bound(graph, node, metric);
    if (graph->profile->traits.is_heap)
        mark_cut_stacks(arena, graph, node, bounds);
    return (Total){cost_row(&graph->inclusive, node), bounds};
}

const char *bound_reason(const Profile *profile, const Metric *metric, Bound bound)
{
    if (bound == ESTIMATE)
        return "only an estimate: some of it also runs elsewhere, and the profile has no stacks";
    if (bound == UPPER_BOUND)
        return "only an upper bound: it lies on a cycle of calls, and the profile does not show "
               "how they nest";
    if (profile->traits.is_heap)
        return "only a lower bound: some memory has no stack, or one that is cut short; record "
               "with --leak-check=full and a larger --num-callers (for Massif, a larger depth)";
    if (metric->self_only)
        return "only a lower bound: Callgrind records the events of --cacheuse as self costs alone";
    return profile->lossy_callers.count > 0
               ? "only a lower bound: Valgrind lost the cost of a call below it"
               : "only a lower bound: the profile's calls do not account for all of it";
}

Cost totals_started_delta(const Totals *totals, MetricPair metric)
{
    Cost delta = 0;
    for (StartedKind kind = 0; kind < STARTED_KINDS; kind++)
        if (started_has_costs(&totals->started[kind]))
            cost_add(&delta, change_delta(total_change(totals->started[kind].totals, metric)));
    return delta;
}

Cost comparison_growth_around_main(const Comparison *comparison, const Totals *totals,
                                   MetricPair metric)
{
    const Pairs whole = pairs_unfocused(&comparison->functions);
    const Selection *sides = whole.sides;
    if (totals->root.node[NEW] == ID_NONE ||
        !call_graph_is_main(&sides[NEW].graph, totals->root.node[NEW]))
        return 0;
    Cost around[SIDES];
    for (int s = 0; s < SIDES; s++) {
        const CallGraph *graph = &sides[s].graph;
        around[s] = -totals->inside[s].costs[metric.id[s]];
        for (StartedKind kind = 0; kind < STARTED_KINDS; kind++)
            if (started_has_costs(&totals->started[kind]))
                cost_add(&around[s], -totals->started[kind].totals[s].costs[metric.id[s]]);
        for (NodeId node = 0; node < graph->count; node++)
            if (!function_is_in_dynamic_linker(graph->grouping.names,
                                               call_graph_identity(graph, node)))
                cost_add(&around[s], cost_row(&graph->self, node)[metric.id[s]]);
    }
    return sides_delta(around);
}
