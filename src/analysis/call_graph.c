#include "callsift/analysis/call_graph.h"

#include "inclusive.h"

// False on overflow.
static ALWAYS_INLINE bool add_edge(Arena *arena, CallGraph *graph, Edge edge, Cost count,
                                   const Cost *costs)
{
    const Id id = OWNED_TABLE_ADD(arena, &graph->edges, edge.caller, &edge);
    Cost *sums = cost_table_reach(arena, &graph->edge_costs, id);
    if (edge.recursive)
        costs_add_saturating(sums, costs, graph->self.width);
    return cost_add(VECTOR_REACH(arena, &graph->edge_counts, id, 0), count) &&
           (edge.recursive || costs_add(sums, costs, graph->self.width));
}

static void index_edges(Arena *arena, CallGraph *graph)
{
    graph->outgoing = BUCKETS_BY(arena, &graph->edges, caller, graph->count);
    graph->incoming = BUCKETS_BY(arena, &graph->edges, callee, graph->count);
}

static void fill_from_stacks(Arena *arena, CallGraph *graph, GraphDetail detail)
{
    const FunctionCosts *costs = graph->costs;
    const NodeId *node_of = graph->grouping.group_of;
    const StackTree *tree = &graph->stacks;
    graph->stacks = stack_tree_map(arena, &costs->unhidden->stacks, node_of, NULL);
    graph->inclusive = stack_tree_inclusive(arena, tree, graph->count);
    if (detail != GRAPH_WHOLE)
        return;

    if (costs->unhidden != costs)
        graph->stacks = stack_tree_map(arena, &costs->stacks, node_of, NULL);
    const CostTable widths = stack_tree_widths(arena, tree);
    const bool *repeats = stack_tree_repeats(arena, tree, graph->count);
    for (FrameId id = 0; id < tree->frames.count; id++) {
        const Frame *frame = &tree->frames.items[id];
        if (frame->parent != ID_NONE) {
            const Edge edge = {tree->frames.items[frame->parent].item, frame->item, repeats[id]};
            add_edge(arena, graph, edge, 0, cost_row(&widths, id));
        }
    }
    index_edges(arena, graph);
}

// No share of a call is more than its caller spent in all.
static void mark_estimate(Arena *arena, CallGraph *graph, Id edge)
{
    while (graph->edge_estimates.count <= edge)
        VECTOR_PUSH(arena, &graph->edge_estimates, false);
    graph->edge_estimates.items[edge] = true;
    const Cost *most = cost_row(&graph->inclusive, graph->edges.items[edge].caller);
    Cost *costs = cost_row(&graph->edge_costs, edge);
    for (MetricId id = 0; id < graph->edge_costs.width; id++)
        if (call_graph_metric(graph, id)->losses == 0)
            costs[id] = MIN(costs[id], most[id]);
}

static bool add_edges(Arena *arena, CallGraph *graph, const Id *cycle_of)
{
    const FunctionCosts *costs = graph->costs;
    const Grouping *grouping = &graph->grouping;
    for (Id i = 0; i < costs->calls.count; i++) {
        const Arc call = costs->calls.items[i];
        const Arc arc = {grouping->group_of[call.from], grouping->group_of[call.to]};
        const bool is_estimate = costs->estimated_calls && costs->estimated_calls[i];
        if (call_graph_has_inside(graph, call))
            continue;
        // A share of less than one call is most likely none.
        if (is_estimate && costs->call_counts[i] == 0) {
            graph->nodes[arc.from].lacks_edges = graph->nodes[arc.to].lacks_edges = true;
            continue;
        }
        const NodeId direct_caller =
            costs->direct_callers ? grouping->group_of[costs->direct_callers[i]] : arc.from;
        const bool recursive =
            arc.from == arc.to || (cycle_of[direct_caller] == cycle_of[arc.to] &&
                                   (grouping->nested[call.to] || !graph->nodes[arc.to].by_levels));
        const Edge edge = {arc.from, arc.to, recursive};
        if (!add_edge(arena, graph, edge, costs->call_counts[i], cost_row(&costs->call_costs, i)))
            return false;
        if (is_estimate)
            mark_estimate(arena, graph, call_graph_find_edge(graph, edge));
    }
    index_edges(arena, graph);
    return true;
}

static bool fill_from_calls(Arena *arena, CallGraph *graph, GraphDetail detail)
{
    const FunctionCosts *unhidden = graph->costs->unhidden;
    const NodeId *node_of = graph->grouping.group_of;
    Arena scratch = {0};
    ArcList arcs = {0};
    VECTOR_RESERVE(&scratch, &arcs, unhidden->calls.count);
    for (Id i = 0; i < unhidden->calls.count; i++) {
        const Arc call = unhidden->calls.items[i], arc = {node_of[call.from], node_of[call.to]};
        VECTOR_PUSH(&scratch, &arcs, arc);
        if (!call_graph_has_inside(graph, call))
            graph->nodes[arc.to].calls += unhidden->call_counts[i];
    }
    const Cycles cycles = cycles_find(&scratch, graph->count, &arcs);
    graph->inclusive = cost_table_new(arena, graph->count, graph->self.width, 0);
    const Inclusive inclusive = {graph->inclusive, ARENA_NEW(&scratch, Bound, graph->count),
                                 ARENA_NEW(&scratch, bool, graph->count)};
    inclusive_compute(graph->costs, &graph->grouping, &graph->self, &arcs, &cycles, &inclusive);
    for (NodeId node = 0; node < graph->count; node++) {
        graph->nodes[node].bound = inclusive.bounds[node];
        graph->nodes[node].by_levels = inclusive.by_levels[node];
    }
    const bool fits = detail == GRAPH_WITHOUT_EDGES || add_edges(arena, graph, cycles.component);
    arena_free(&scratch);
    return fits;
}

bool call_graph_build(Arena *arena, const FunctionCosts *costs, const Grouping *grouping,
                      GraphDetail detail, CallGraph *graph, Error *error)
{
    const Profile *profile = costs->profile;
    const uint32_t count = grouping->groups.count, width = costs->self.width;
    *graph = (CallGraph){profile,
                         costs,
                         *grouping,
                         count,
                         ARENA_NEW(arena, Node, count),
                         cost_table_new(arena, count, width, 0),
                         .edge_costs = cost_table_new(arena, 0, width, 0)};
    for (FunctionId id = 0; id < profile->functions.count; id++)
        if (grouping->group_of[id] != ID_NONE)
            costs_add(cost_row(&graph->self, grouping->group_of[id]), cost_row(&costs->self, id),
                      width);
    for (FunctionId id = 0; id < profile->functions.count && costs->estimated; id++)
        if (costs->estimated_self[id] && grouping->group_of[id] != ID_NONE)
            graph->nodes[grouping->group_of[id]].self_is_estimate = true;
    if (detail == GRAPH_SELF_ONLY)
        return true;
    if (!profile_has_stacks(profile))
        return fill_from_calls(arena, graph, detail) ||
               FAIL(error, "%s: the costs of calls do not fit in signed 64 bits",
                    profile->origin.path);
    fill_from_stacks(arena, graph, detail);
    return true;
}

Id call_graph_find_edge(const CallGraph *graph, Edge edge)
{
    return OWNED_TABLE_FIND(&graph->edges, edge.caller, &edge);
}

Bound call_graph_count_bound(const CallGraph *graph, Id edge)
{
    const CallGraph *whole = call_graph_unfocused(graph);
    const Id id = call_graph_find_edge(whole, graph->edges.items[edge]);
    return id < whole->edge_estimates.count && whole->edge_estimates.items[id] ? ESTIMATE : EXACT;
}

Id call_graph_edge_of(const CallGraph *graph, Arc call)
{
    const Grouping *grouping = &graph->grouping;
    Edge edge = {grouping->group_of[call.from], grouping->group_of[call.to],
                 grouping->nested[call.to]};
    const Id id = call_graph_find_edge(graph, edge);
    edge.recursive = !edge.recursive;
    return id != ID_NONE ? id : call_graph_find_edge(graph, edge);
}

typedef struct {
    const CallGraph *graph;
    MetricId metric;
} NodeOrder;

static int costlier_node_first(const void *context, Id a, Id b)
{
    const NodeOrder *by = context;
    const CostTable *inclusive = &by->graph->inclusive;
    const int order =
        COMPARE(cost_row(inclusive, b)[by->metric], cost_row(inclusive, a)[by->metric]);
    return order != 0 ? order : grouping_compare(&by->graph->grouping, a, b);
}

void call_graph_sort_nodes(Arena *arena, const CallGraph *graph, MetricId metric, IdList *nodes)
{
    ids_sort(arena, nodes->items, nodes->count, costlier_node_first, &(NodeOrder){graph, metric});
}
