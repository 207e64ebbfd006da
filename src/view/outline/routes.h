// Ways through a call graph, along its calls or against them.
#ifndef CALLSIFT_VIEW_OUTLINE_ROUTES_H
#define CALLSIFT_VIEW_OUTLINE_ROUTES_H

#include "callsift/view/outline.h"

// For each node, the route to it from some starts whose cheapest call is the costliest.
typedef struct {
    Direction direction;
    Id *via;      // the last edge of the route; ID_NONE for a start, and where there is none
    Cost *widths; // the cost of that cheapest call
    IdList order; // the nodes that have a route, each after those on its route
} Routes;

// What a drawing is made from.
typedef struct {
    Arena *arena;
    const CallGraph *graph;
    MetricId metric;
    bool *in_scope; // by node; routes lead through no others
} Scope;

static inline Cost scope_inclusive(const Scope *scope, NodeId node)
{
    return cost_row(&scope->graph->inclusive, node)[scope->metric];
}

static inline Cost scope_edge_cost(const Scope *scope, Id edge)
{
    return outline_edge_cost(scope->graph, edge, scope->metric);
}

// The edges between nodes in scope, costliest first.
Ranking scope_rank_edges(const Scope *scope);

// Enough nodes to reach all others from: those without callers, and one of each cycle that has
// none.
IdList scope_entries(const Scope *scope);

// Keeps the nodes that are at most `depth` calls from a start.
void scope_narrow(const Scope *scope, const IdList *starts, Direction direction, uint64_t depth);

Routes routes_find(const Scope *scope, const IdList *starts, Direction direction);

#endif
