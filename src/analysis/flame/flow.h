// The calls of a profile as a graph without cycles, through which one event's cost flows.
#ifndef CALLSIFT_ANALYSIS_FLAME_FLOW_H
#define CALLSIFT_ANALYSIS_FLAME_FLOW_H

#include "callsift/analysis/cycles.h"
#include "callsift/analysis/flame.h"

// A whole function or, where names list their callers, a function under one list of callers.
typedef struct {
    NodeId node;
    bool outermost; // some of its activations are not inside another of the same function
    Cost self;
    Cost elsewhere; // the self cost that is taken to lie outside the root
    Cost inclusive; // an upper bound on a cycle
    Cost uncalled;  // the part of that which no call explains, as in a signal handler
} Vertex;

// All calls from one vertex to another.
typedef struct {
    Cost cost;
    bool nested;   // the callee was running already, so other links count this cost too
    bool in_cycle; // the callee can call the caller
    bool dropped;
} Link;

typedef struct {
    Arena *arena;
    VECTOR(Vertex) vertices;
    ArcList arcs; // the ends of each link
    VECTOR(Link) links;
    Buckets outgoing, incoming; // links by vertex
    Cycles cycles;
    Cost total;

    IdList order; // the vertices that were reached, callers first
    bool is_tree; // each of them has one way in, and no link was dropped
} Flow;

Flow flow_build(Arena *arena, const CallGraph *graph, MetricId metric);

void flow_index_links(Flow *flow);

// Sets the order, and drops the links that go against it. With a `root` other than ID_NONE, it
// reaches only what that node calls, and scales all costs down to the part that lies under it.
void flow_untangle(Flow *flow, NodeId root);

// For flow_untangle.
typedef struct {
    Flow *flow;
    const bool *placed; // by vertex
    Cost least;         // that is worth a detour
    size_t steps_left;
} Detours;

// Adds vertices and links for the calls to a vertex that is about to be placed, but no buckets.
void detours_add(Detours *detours, Id vertex);

// Changes the costs of the calls within the cycles of an untangled flow.
void flow_fit_cycles(Flow *flow);

// Lays out the stacks of an untangled flow. This changes its costs.
StackTree flow_stacks(Arena *arena, Flow *flow);

#endif
