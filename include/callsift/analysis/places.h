// Self costs and calls by line, as hiding and a focus leave them. A line also has the cost of what
// it called that is now hidden, and a line of the leaf has that of all it called.
#ifndef CALLSIFT_ANALYSIS_PLACES_H
#define CALLSIFT_ANALYSIS_PLACES_H

#include "callsift/analysis/call_graph.h"

// A row for each of some places or calls.
typedef struct {
    CostTable costs;
    const Metrics *unread;  // if the costs are still in the profile's columns; or NULL
    VECTOR(bool) estimates; // empty if they are
} LineCosts;

// Adds one of them to a row of the metrics.
static inline void line_costs_sum(const LineCosts *lines, Cost *sums, Id id)
{
    if (lines->unread)
        metrics_sum(lines->unread, sums, cost_row(&lines->costs, id));
    else
        costs_add_saturating(sums, cost_row(&lines->costs, id), lines->costs.width);
}

static inline bool line_cost_is_estimate(const LineCosts *lines, Id id)
{
    return id < lines->estimates.count && lines->estimates.items[id];
}

// Two may be the same place.
typedef struct {
    VECTOR(Place) list;
    LineCosts costs;
} Places;

// Needs KEEP_LINES, and after hiding or in a focus KEEP_SOURCE.
Places places_of(Arena *arena, const CallGraph *graph);

// A call to a hidden function has only the cost of the visible code that it leads back to.
typedef struct {
    VECTOR(Call) list;
    LineCosts costs;
    VECTOR(Cost) counts; // COST_ABSENT where it is not known how many are in the focus
} LineCalls;

// Needs KEEP_CALL_LINES.
LineCalls line_calls_of(Arena *arena, const CallGraph *graph);

static inline Arc call_arc(const Profile *profile, const Call *call)
{
    return (Arc){profile_caller(profile, call), call->callee};
}

// Makes the rows of each node sum to its self cost, in proportion to what they hold. Those that
// this changes become estimates. A row whose node is ID_NONE is left alone.
void line_costs_fit(Arena *arena, LineCosts *lines, const NodeId *nodes, const CallGraph *graph);

#endif
