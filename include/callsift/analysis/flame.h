// The stacks that a flame graph shows: trees whose items are the nodes of a call graph, and whose
// one column is one metric. That must have no negative costs.
#ifndef CALLSIFT_ANALYSIS_FLAME_H
#define CALLSIFT_ANALYSIS_FLAME_H

#include "callsift/analysis/call_graph.h"

typedef enum {
    STACKS_RECORDED,  // the profile holds them
    STACKS_DEDUCED,   // its calls allow no others, as when its names list all their callers
    STACKS_ESTIMATED, // in part; the tree says which
    STACKS_FLAT,      // it has no calls: each function stands alone
} StackSource;

typedef struct {
    StackTree tree;
    StackSource source;
} FlameStacks;

static inline bool stack_source_is_exact(StackSource source)
{
    return source == STACKS_RECORDED || source == STACKS_DEDUCED;
}

// A function with its clones, at which stacks are cut.
typedef struct {
    const bool *nodes;     // by node; NULL for no cut
    const Cost *inclusive; // by metric, of all of them together
    Bound bound;           // of that
} End;

// Only the stacks that have the root count, from its outermost frame on; and of those, only the
// ones that reach the leaf, whose outermost frame then has all the cost above it.
typedef struct {
    End root, leaf;
    const bool *may_run; // by node, with a root: whether any calls lead from that to it
} Ends;

// `graph` is that of the profile's whole functions. Even in an estimate, every frame is a call
// that happened, and without ends the frames of a function sum to its self cost.
FlameStacks flame_stacks(Arena *arena, const CallGraph *graph, MetricId metric, const Ends *ends);

// Turns each stack over. One is cut short, and keeps its cost, where it has become thinner than
// `least` or is `most_rows` high. Returns false if stacks had to be cut to bound the work too.
// `graph` is the one that names its frames, with any focus.
bool flame_reverse(Arena *arena, const CallGraph *graph, StackTree *tree, Cost least,
                   uint32_t most_rows);

// The frames that have any width, each before its children, which are in order of their names.
IdList flame_walk(Arena *arena, const CallGraph *graph, const StackTree *tree, const Cost *widths);

// The frames that have a self cost, in the order that their stacks have when turned over.
IdList flame_walk_reversed(Arena *arena, const CallGraph *graph, const StackTree *tree);

#endif
