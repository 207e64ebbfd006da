// The parts of the graph command.
#ifndef CALLSIFT_REPORT_GRAPH_H
#define CALLSIFT_REPORT_GRAPH_H

#include "../picture.h"
#include "callsift/analysis/cycles.h"

// ---- routes.c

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
    EventId event;
    bool *in_scope; // by node; routes lead through no others
} Scope;

static inline Cost scope_inclusive(const Scope *scope, NodeId node)
{
    return cost_row(&scope->graph->inclusive, node)[scope->event];
}

static inline NodeId edge_source(const Edge *edge, Direction direction)
{
    return direction == ALONG_ARCS ? edge->caller : edge->callee;
}

static inline NodeId edge_target(const Edge *edge, Direction direction)
{
    return direction == ALONG_ARCS ? edge->callee : edge->caller;
}

// The cost of an edge, or for a recursive one a bound on it.
Cost scope_edge_cost(const Scope *scope, Id edge);

// The edges between nodes in scope, costliest first.
Ranking scope_rank_edges(const Scope *scope);

// Enough nodes to reach all others from: those without callers, and one of each cycle that has
// none.
IdList scope_entries(const Scope *scope);

// Keeps the nodes that are at most `depth` calls from a start.
void scope_narrow(const Scope *scope, const IdList *starts, Direction direction, uint64_t depth);

Routes routes_find(const Scope *scope, const IdList *starts, Direction direction);

// ---- outline.c

typedef struct {
    NodeId root, leaf; // or ID_NONE
    uint64_t depth;
    double node_threshold, edge_threshold; // percent
    uint32_t most_nodes, most_edges;       // beside those that hold the drawing together
} OutlineRules;

// Stands for a route through nodes that are left out.
typedef struct {
    NodeId caller, callee;
    NodeId through;   // one of them
    uint32_t skipped; // how many
    Cost width;
} Bridge;

typedef struct {
    IdList nodes; // costliest first
    IdList edges;
    VECTOR(Bridge) bridges;
    uint32_t nodes_over; // how many reach the threshold
    bool nodes_capped, edges_capped;
} Outline;

// Chooses what to draw. Thresholds are shares of the root's inclusive cost, or of the leaf's, or
// of the total. Every node is joined to the root or an entry, or to the leaf.
Outline outline_choose(const Scope *scope, const OutlineRules *rules);

#endif
