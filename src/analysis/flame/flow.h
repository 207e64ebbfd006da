// Callgrind records what each call cost, but not on which stack. To estimate the stacks, the calls
// are seen as a network through which one event's cost flows from callers to callees:
//
//   flow.c      builds that network
//   untangle.c  drops calls until it has no cycles
//   fit.c       makes up for the cost that the dropped calls carried
//   estimate.c  shares each function's cost among the stacks that lead to it
#ifndef CALLSIFT_ANALYSIS_FLAME_FLOW_H
#define CALLSIFT_ANALYSIS_FLAME_FLOW_H

#include "callsift/analysis/cycles.h"
#include "callsift/analysis/flame.h"

// A whole function or, where names list their callers, a function under one list of callers.
typedef struct {
    NodeId node;
    bool outermost; // some of its activations are not inside another of the same function
    bool is_idle;   // it has no way to the leaf
    bool self_is_guess;
    bool callers_are_guesses; // hiding shared its calls out, so it may have others
    Cost self;
    Cost elsewhere;   // the self cost that is taken to lie outside the root
    Cost inclusive;   // an upper bound on a cycle
    Cost uncalled;    // the part of that which no call explains, as in a signal handler
    Cost known_width; // `inclusive`; or its function's, if that is a guess
    Cost known_base;  // how wide it is known to be at the base of the stacks; or 0
} Vertex;

// All calls from one vertex to another.
typedef struct {
    Cost cost;
    Cost recorded; // what `cost` was at first; or COST_ABSENT if that says nothing of its width
    bool nested;   // the callee was running already, so other links count this cost too
    bool in_cycle; // the callee can call the caller
    bool dropped;
    bool is_void;  // it is dropped, and is known to have no part in the stacks
    bool is_exact; // set once it has its final cost
} Link;

typedef struct {
    Arena *arena;
    VECTOR(Vertex) vertices;
    ArcList arcs; // the ends of each link
    VECTOR(Link) links;
    Buckets outgoing, incoming; // links by vertex
    Cycles cycles;
    bool has_guesses; // from hiding

    IdList order; // the vertices that were reached, callers first
} Flow;

// Vertices and links are in an order that follows from their costs and names alone, so that no
// later step can depend on the order of the profile's records.
Flow flow_build(Arena *arena, const CallGraph *graph, MetricId metric);

// Sets the order, and drops the links that go against it. With a root, it reaches only what
// that calls, and scales all costs down to the part under it.
void flow_untangle(Flow *flow, const Ends *ends);

// Changes the costs of the calls within the cycles of an untangled flow.
void flow_fit_cycles(Flow *flow);

// Lays out the stacks of an untangled flow, with its guesses marked. This changes its costs.
// Returns whether it needed no guess.
bool flow_stacks(Arena *arena, Flow *flow, StackTree *tree);

#endif
