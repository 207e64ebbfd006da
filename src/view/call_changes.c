// The calls of one side of a comparison, on the other.
#include "callsift/view/base_rows.h"

Id comparison_other_edge(const Comparison *comparison, int side, Id edge)
{
    const NodeId *partner = comparison->paired[side].partner;
    const Edge own = comparison->functions.sides[side].graph.edges.items[edge];
    const Edge other = {partner[own.caller], partner[own.callee], own.recursive};
    return call_graph_find_edge(&comparison->functions.sides[!side].graph, other);
}

const Cost *query_edge_changes(Arena *arena, const Comparison *comparison, MetricPair metric)
{
    const Groups *sides = comparison->functions.sides;
    Cost *sizes = ARENA_NEW(arena, Cost, sides[NEW].graph.edges.count);
    for (Id edge = 0; edge < sides[NEW].graph.edges.count; edge++) {
        const Id ids[SIDES] = {comparison_other_edge(comparison, NEW, edge), edge};
        Cost values[SIDES] = {0, 0};
        for (int s = 0; s < SIDES; s++) {
            const CallGraph *graph = &sides[s].graph;
            if (ids[s] != ID_NONE)
                values[s] = graph->edges.items[ids[s]].recursive
                                ? graph->edge_counts.items[ids[s]]
                                : cost_row(&graph->edge_costs, ids[s])[metric.id[s]];
        }
        sizes[edge] = cost_magnitude(sides_delta(values));
    }
    return sizes;
}

typedef struct {
    const CallGraph *graph;
    Direction direction;
    MetricId metric;
} EdgeOrder;

static int costlier_edge_first(const void *context, Id a, Id b)
{
    const EdgeOrder *by = context;
    const CallGraph *graph = by->graph;
    const int order = COMPARE(cost_row(&graph->edge_costs, b)[by->metric],
                              cost_row(&graph->edge_costs, a)[by->metric]);
    return order != 0 ? order
                      : grouping_compare(&graph->grouping,
                                         edge_target(&graph->edges.items[a], by->direction),
                                         edge_target(&graph->edges.items[b], by->direction));
}

IdList query_gone_edges(Arena *arena, const Comparison *comparison, NodeId node,
                        Direction direction, MetricId old_metric)
{
    const Groups *old = &comparison->functions.sides[OLD];
    const Buckets *edges = call_graph_leaving(&old->graph, direction);
    const NodeId partner = comparison->paired[NEW].partner[node];
    IdList gone = {0};
    for (uint32_t i = 0; partner != ID_NONE && i < buckets_size(edges, partner); i++) {
        const Id edge = buckets_at(edges, partner)[i];
        if (old->kept[edge_target(&old->graph.edges.items[edge], direction)] &&
            comparison_other_edge(comparison, OLD, edge) == ID_NONE)
            VECTOR_PUSH(arena, &gone, edge);
    }
    ids_sort(arena, gone.items, gone.count, costlier_edge_first,
             &(EdgeOrder){&old->graph, direction, old_metric});
    return gone;
}
