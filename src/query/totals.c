// The totals of a comparison: of all that is kept, or under a root and in other threads.
#include "callsift/analysis/ownership.h"
#include "callsift/model/symbol.h"
#include "callsift/query/comparison.h"

static bool starts_thread(const CallGraph *graph, NodeId node)
{
    return symbol_starts_thread(text_of(call_graph_name(graph, node)));
}

// A C library without symbols names only the function that asks for a thread.
static bool has_threads(const CallGraph *graph)
{
    for (NodeId node = 0; node < graph->count; node++)
        if (starts_thread(graph, node) ||
            text_starts_with(text_of(call_graph_name(graph, node)), "pthread_create"))
            return true;
    return false;
}

static void sum_other_stacks(Arena *arena, const CallGraph *graph, NodeId main, Cost *sums)
{
    enum { UNDECIDED, IN_MAIN, IN_THREAD };
    const StackTree *tree = &graph->stacks;
    uint8_t *places = ARENA_NEW(arena, uint8_t, tree->frames.count);
    for (FrameId id = 0; id < tree->frames.count; id++) {
        const Frame *frame = &tree->frames.items[id];
        places[id] = frame->parent == ID_NONE ? UNDECIDED : places[frame->parent];
        if (frame->item == main)
            places[id] = IN_MAIN;
        else if (places[id] == UNDECIDED && starts_thread(graph, frame->item))
            places[id] = IN_THREAD;
        if (places[id] == IN_THREAD)
            costs_add(sums, cost_row(&tree->self, id), tree->self.width);
    }
}

// No call leads to the cost of a thread or a signal handler. So the first thread costs what main
// and the functions that lead to it spend beyond the calls to them, and the others the rest.
static void sum_uncalled(Arena *arena, const CallGraph *graph, NodeId main, Cost *sums)
{
    const FunctionCosts *costs = graph->costs->unhidden;
    const NodeId *node_of = graph->grouping.group_of;
    const uint32_t width = costs->self.width;
    bool *in_first = ARENA_NEW(arena, bool, costs->self.rows);
    for (FunctionId id = 0; id < costs->self.rows; id++)
        in_first[id] = node_of[id] == main;
    arcs_spread(arena, costs->self.rows, &costs->calls, AGAINST_ARCS, in_first);
    for (FunctionId id = 0; id < costs->self.rows; id++) {
        in_first[id] = in_first[id] && !starts_thread(graph, node_of[id]);
        if (!in_first[id])
            costs_add(sums, cost_row(&costs->self, id), width);
    }
    for (Id i = 0; i < costs->calls.count; i++) {
        const Arc call = costs->calls.items[i];
        const int sign = in_first[call.to] - in_first[call.from];
        for (MetricId metric = 0; metric < width && sign != 0; metric++)
            sums[metric] =
                cost_saturated_sum(sums[metric], sign * cost_row(&costs->call_costs, i)[metric]);
    }
    for (MetricId metric = 0; metric < width; metric++)
        sums[metric] = MAX(sums[metric], 0);
}

static Total other_threads(Arena *arena, const CallGraph *graph, NodeId main)
{
    Cost *sums = ARENA_NEW(arena, Cost, graph->self.width);
    Bound *bounds = ARENA_NEW(arena, Bound, graph->self.width);
    if (has_threads(graph))
        (profile_has_stacks(graph->profile) ? sum_other_stacks : sum_uncalled)(arena, graph, main,
                                                                               sums);
    for (MetricId metric = 0; metric < graph->self.width; metric++)
        bounds[metric] = call_graph_metric(graph, metric)->self_only ? UPPER_BOUND : EXACT;
    return (Total){sums, bounds};
}

static bool is_main(const CallGraph *graph, NodeId node)
{
    return symbol_is_main(text_of(call_graph_name(graph, node)));
}

bool comparison_totals(Arena *arena, const Comparison *comparison, Totals *totals, Error *error)
{
    const Groups *sides = comparison->functions.sides;
    const char *root = comparison->sides[NEW].filter->root;
    *totals = (Totals){{{ID_NONE, ID_NONE}}};
    if (root && !comparison_find_one(arena, comparison, root, &totals->root, error))
        return false;
    for (int s = 0; s < SIDES; s++) {
        const NodeId node = totals->root.node[s];
        if (node != ID_NONE)
            totals->inside[s] = query_inclusive(arena, &sides[s].graph, node);
        else if (!query_total(arena, &sides[s].graph, sides[s].kept, root, &totals->inside[s],
                              error))
            return false;
    }
    const NodeId *nodes = totals->root.node;
    if (nodes[OLD] == ID_NONE || nodes[NEW] == ID_NONE || !is_main(&sides[NEW].graph, nodes[NEW]))
        return true;
    const Total threads[SIDES] = {other_threads(arena, &sides[OLD].graph, nodes[OLD]),
                                  other_threads(arena, &sides[NEW].graph, nodes[NEW])};
    if (!costs_are_zero(threads[OLD].costs, sides[OLD].graph.self.width) ||
        !costs_are_zero(threads[NEW].costs, sides[NEW].graph.self.width))
        memcpy(totals->threads, threads, sizeof threads);
    return true;
}

Cost comparison_growth_around_main(const Comparison *comparison, const Totals *totals,
                                   MetricPair metric)
{
    const Groups *sides = comparison->functions.sides;
    if (totals->root.node[NEW] == ID_NONE || !is_main(&sides[NEW].graph, totals->root.node[NEW]))
        return 0;
    Cost around[SIDES];
    for (int s = 0; s < SIDES; s++) {
        const CallGraph *graph = &sides[s].graph;
        around[s] = -totals->inside[s].costs[metric.id[s]];
        cost_add(&around[s],
                 totals->threads[s].costs ? -totals->threads[s].costs[metric.id[s]] : 0);
        for (NodeId node = 0; node < graph->count; node++)
            if (!function_is_in_dynamic_linker(graph->grouping.names,
                                               call_graph_identity(graph, node)))
                cost_add(&around[s], cost_row(&graph->self, node)[metric.id[s]]);
    }
    return sides_delta(around);
}
