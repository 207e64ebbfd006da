// Two call graphs laid over each other, in one metric: a vertex for each pair of functions, and a
// link wherever one calls another on either side. Calls of a function to itself are left out.
#ifndef CALLSIFT_ANALYSIS_DIFF_GRAPH_H
#define CALLSIFT_ANALYSIS_DIFF_GRAPH_H

#include "callsift/analysis/pairing.h"

// What a side lacks is 0.
typedef struct {
    Pair pair;
    PairedBy how;
    Cost self[SIDES], inclusive[SIDES];
    Cost calls[SIDES]; // by other functions
} DiffVertex;

typedef struct {
    Cost calls[SIDES], cost[SIDES];
    bool is_estimate; // recursive calls lie inside each other, so each counts as an average one
} DiffLink;

typedef struct {
    const CallGraph *sides[SIDES];
    MetricId metric[SIDES];
    const PairedSide *paired; // by side
    VECTOR(DiffVertex) vertices;
    Id *vertex_of[SIDES]; // by node
    ArcList arcs;
    VECTOR(DiffLink) links; // by arc
    Buckets incoming, outgoing;
} DiffGraph;

// The graphs are whole, and are those of the sides' groupings.
DiffGraph diff_graph_build(Arena *arena, const CallGraph *const graphs[SIDES],
                           const PairedSide paired[SIDES], const MetricId metric[SIDES]);

static inline Cost sides_delta(const Cost values[SIDES])
{
    return cost_saturated_sum(values[NEW], -values[OLD]);
}

// Asks something of the function that names a vertex.
bool diff_graph_function_is(const DiffGraph *diff, Id vertex,
                            bool (*test)(const Names *, const Function *));

// Whether it has no code of its own, but only inlined copies.
bool diff_graph_is_inlined(const DiffGraph *diff, Id vertex);

// By name.
int diff_graph_compare(const DiffGraph *diff, Id a, Id b);

#endif
