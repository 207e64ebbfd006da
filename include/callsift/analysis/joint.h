// Two call graphs laid over each other, in one metric: a vertex for each pair of functions, and a
// link wherever one calls another on either side. Calls of a function to itself are left out.
#ifndef CALLSIFT_ANALYSIS_JOINT_H
#define CALLSIFT_ANALYSIS_JOINT_H

#include "callsift/analysis/pairing.h"

// What a side lacks is 0.
typedef struct {
    Pair pair;
    PairedBy how;
    Cost self[SIDES], inclusive[SIDES];
    Cost calls[SIDES]; // by other functions
} JointVertex;

typedef struct {
    Cost calls[SIDES], cost[SIDES];
    bool is_estimate; // recursive calls lie inside each other, so each counts as an average one
} JointLink;

typedef struct {
    const CallGraph *sides[SIDES];
    MetricId metric[SIDES];
    VECTOR(JointVertex) vertices;
    Id *vertex_of[SIDES]; // by node
    ArcList arcs;
    VECTOR(JointLink) links; // by arc
    Buckets incoming, outgoing;
} Joint;

// The graphs are whole, and are those of the sides' groupings.
Joint joint_build(Arena *arena, const CallGraph *const graphs[SIDES],
                  const PairedSide paired[SIDES], const MetricId metric[SIDES]);

static inline Cost sides_delta(const Cost values[SIDES])
{
    return cost_saturated_sum(values[NEW], -values[OLD]);
}

// Asks something of the function that names a vertex.
bool joint_function_is(const Joint *joint, Id vertex,
                       bool (*test)(const Names *, const Function *));

// By name.
int joint_compare(const Joint *joint, Id a, Id b);

#endif
