// Which part of the call graph is worth drawing?
#ifndef CALLSIFT_VIEW_OUTLINE_H
#define CALLSIFT_VIEW_OUTLINE_H

#include "callsift/view/result.h"

typedef struct {
    uint64_t depth;
    double node_threshold, edge_threshold; // percent
    uint32_t most_nodes, most_edges;       // beside those that hold the drawing together
} OutlineRules;

// Stands for a route through nodes that are left out.
typedef struct {
    NodeId caller, callee;
    NodeId through;   // one of them
    uint32_t skipped; // how many
    Cost width;       // of the cheapest call from the entry to its end
    Cost cost;        // of its own cheapest call
    bool is_exact;    // all of that goes the whole way; if not, it is an upper bound
} Bridge;

typedef struct {
    IdList nodes; // costliest first
    IdList edges;
    VECTOR(Bridge) bridges;
    uint32_t nodes_over; // how many reach the threshold
    bool nodes_capped, edges_capped;
} Outline;

// Chooses what to draw of the result's functions. Thresholds are shares of the total. Every node is
// joined to the root or an entry, or to the leaf, if the filter keeps those.
Outline view_outline(Arena *arena, const Result *result, const OutlineRules *rules);

// The cost of an edge, or for a recursive one a bound on it.
Cost outline_edge_cost(const CallGraph *graph, Id edge, MetricId metric);

#endif
