#include "routes.h"

Cost outline_edge_cost(const CallGraph *graph, Id edge, MetricId metric)
{
    const Edge *ends = &graph->edges.items[edge];
    const Cost bound = MIN(cost_row(&graph->inclusive, ends->caller)[metric],
                           cost_row(&graph->inclusive, ends->callee)[metric]);
    return MIN(MAX(cost_row(&graph->edge_costs, edge)[metric], 0), bound);
}

IdList scope_entries(const Scope *scope)
{
    const CallGraph *graph = scope->graph;
    ArcList arcs = {0};
    for (Id id = 0; id < graph->edges.count; id++)
        VECTOR_PUSH(scope->arena, &arcs,
                    (Arc){graph->edges.items[id].caller, graph->edges.items[id].callee});
    const Cycles cycles = cycles_find(scope->arena, graph->count, &arcs);
    bool *is_called = ARENA_NEW(scope->arena, bool, cycles.count);
    for (Id id = 0; id < arcs.count; id++) {
        const Id component = cycles.component[arcs.items[id].to];
        is_called[component] |= component != cycles.component[arcs.items[id].from];
    }
    NodeId *costliest = arena_ids(scope->arena, cycles.count);
    for (NodeId node = 0; node < graph->count; node++) {
        NodeId *best = &costliest[cycles.component[node]];
        if (*best == ID_NONE || scope_inclusive(scope, node) > scope_inclusive(scope, *best))
            *best = node;
    }
    IdList entries = {0};
    for (Id component = 0; component < cycles.count; component++)
        if (!is_called[component] && scope->in_scope[costliest[component]])
            VECTOR_PUSH(scope->arena, &entries, costliest[component]);
    return entries;
}

void scope_narrow(const Scope *scope, const IdList *starts, Direction direction, uint64_t depth)
{
    const CallGraph *graph = scope->graph;
    const Buckets *leaving = call_graph_leaving(graph, direction);
    uint32_t *distances = arena_ids(scope->arena, graph->count);
    IdList queue = {0};
    for (Id i = 0; i < starts->count; i++) {
        distances[starts->items[i]] = 0;
        VECTOR_PUSH(scope->arena, &queue, starts->items[i]);
    }
    for (Id i = 0; i < queue.count && distances[queue.items[i]] < depth; i++) {
        const NodeId node = queue.items[i];
        for (uint32_t k = 0; k < buckets_size(leaving, node); k++) {
            const NodeId next =
                edge_target(&graph->edges.items[buckets_at(leaving, node)[k]], direction);
            if (scope->in_scope[next] && distances[next] == ID_NONE) {
                distances[next] = distances[node] + 1;
                VECTOR_PUSH(scope->arena, &queue, next);
            }
        }
    }
    for (NodeId node = 0; node < graph->count; node++)
        scope->in_scope[node] &= distances[node] != ID_NONE;
}

static int plain_edge_first(const void *context, Id a, Id b)
{
    const Edge *edges = context;
    return COMPARE(edges[a].recursive, edges[b].recursive);
}

Ranking scope_rank_edges(const Scope *scope)
{
    const CallGraph *graph = scope->graph;
    Ranked *entries = ARENA_NEW(scope->arena, Ranked, graph->edges.count);
    uint32_t count = 0;
    for (Id id = 0; id < graph->edges.count; id++) {
        const Edge *edge = &graph->edges.items[id];
        if (scope->in_scope[edge->caller] && scope->in_scope[edge->callee])
            entries[count++] = (Ranked){scope_edge_cost(scope, id), id};
    }
    return ranking_start(scope->arena, entries, count, plain_edge_first, graph->edges.items);
}

typedef struct {
    const Scope *scope;
    Routes routes;
    bool *reached; // by node
    bool *open;    // by edge
} Search;

static void reach(Search *search, NodeId node, Id via, Cost width)
{
    if (search->reached[node])
        return;
    search->reached[node] = true;
    search->routes.via[node] = via;
    search->routes.widths[node] = width;
    VECTOR_PUSH(search->scope->arena, &search->routes.order, node);
}

// Follows an edge, and then every open edge from what that reaches.
static void flood(Search *search, Id edge)
{
    const CallGraph *graph = search->scope->graph;
    const Routes *routes = &search->routes;
    const Buckets *leaving = call_graph_leaving(graph, routes->direction);
    const Cost width = scope_edge_cost(search->scope, edge);
    uint32_t next = routes->order.count;
    reach(search, edge_target(&graph->edges.items[edge], routes->direction), edge, width);
    for (; next < routes->order.count; next++) {
        const NodeId node = routes->order.items[next];
        for (uint32_t i = 0; i < buckets_size(leaving, node); i++) {
            const Id id = buckets_at(leaving, node)[i];
            if (search->open[id])
                reach(search, edge_target(&graph->edges.items[id], routes->direction), id, width);
        }
    }
}

// Opens the edges from the costliest down, so the first route to reach a node is its widest.
Routes routes_find(const Scope *scope, const IdList *starts, Direction direction)
{
    const CallGraph *graph = scope->graph;
    Search search = {scope,
                     {direction, arena_ids(scope->arena, graph->count),
                      .widths = ARENA_NEW(scope->arena, Cost, graph->count)},
                     ARENA_NEW(scope->arena, bool, graph->count),
                     ARENA_NEW(scope->arena, bool, graph->edges.count)};
    for (Id i = 0; i < starts->count; i++)
        reach(&search, starts->items[i], ID_NONE, scope_inclusive(scope, starts->items[i]));
    Ranking ranking = scope_rank_edges(scope);
    for (Id id; (id = ranking_next(&ranking)) != ID_NONE;) {
        search.open[id] = true;
        if (search.reached[edge_source(&graph->edges.items[id], direction)])
            flood(&search, id);
    }
    return search.routes;
}
