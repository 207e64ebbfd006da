// The figures of one pair.
#include "callsift/view/comparison.h"

static Cost measure_node(const Pairs *pairs, Pair pair, int side, Measure measure,
                         MetricPair metric)
{
    const CallGraph *graph = &pairs->sides[side].graph;
    const NodeId node = pair.node[side];
    if (node == ID_NONE)
        return 0;
    if (measure == MEASURE_CALLS)
        return graph->nodes[node].calls;
    return cost_row(measure == MEASURE_SELF ? &graph->self : &graph->inclusive,
                    node)[metric.id[side]];
}

Change pair_change(const Pairs *pairs, Pair pair, Measure measure, MetricPair metric)
{
    for (int s = 0; s < SIDES && measure == MEASURE_CALLS; s++)
        if (pair.node[s] != ID_NONE && pairs->sides[s].graph.nodes[pair.node[s]].calls_are_unknown)
            return (Change){0, 0};
    return (Change){measure_node(pairs, pair, OLD, measure, metric),
                    measure_node(pairs, pair, NEW, measure, metric)};
}

const char *pair_old_name(const Pairs *pairs, Pair pair)
{
    if (pair.node[OLD] == ID_NONE || pair.node[NEW] == ID_NONE ||
        pairs->how[pair.node[NEW]] == PAIRED_BY_NAME)
        return NULL;
    const char *name = call_graph_name(&pairs->sides[OLD].graph, pair.node[OLD]);
    return string_equal(name, call_graph_name(&pairs->sides[NEW].graph, pair.node[NEW])) ? NULL
                                                                                         : name;
}

Pairs pairs_unfocused(const Pairs *pairs)
{
    Pairs whole = *pairs;
    for (int s = 0; s < SIDES; s++)
        whole.sides[s].graph = *call_graph_unfocused(&pairs->sides[s].graph);
    return whole;
}

static int costlier_edge_first(const void *context, Id a, Id b)
{
    const CallGraph *graph = context;
    const int order =
        COMPARE(cost_row(&graph->edge_costs, b)[0], cost_row(&graph->edge_costs, a)[0]);
    return order != 0 ? order
                      : strcmp(call_graph_name(graph, graph->edges.items[a].caller),
                               call_graph_name(graph, graph->edges.items[b].caller));
}

IdList comparison_former_callers(Arena *arena, const Comparison *comparison, Pair pair)
{
    const CallGraph *graph = call_graph_unfocused(&comparison->functions.sides[OLD].graph);
    IdList callers = {0};
    for (uint32_t i = 0; i < buckets_size(&graph->incoming, pair.node[OLD]); i++) {
        const Id id = buckets_at(&graph->incoming, pair.node[OLD])[i];
        const Edge edge = graph->edges.items[id], plain = {edge.caller, edge.callee, false};
        if (edge.caller != edge.callee &&
            (!edge.recursive || call_graph_find_edge(graph, plain) == ID_NONE))
            VECTOR_PUSH(arena, &callers, id);
    }
    ids_sort(arena, callers.items, callers.count, costlier_edge_first, graph);
    for (Id i = 0; i < callers.count; i++)
        callers.items[i] = graph->edges.items[callers.items[i]].caller;
    return callers;
}
