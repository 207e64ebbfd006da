// The stacks that a flame graph shows: trees whose items are the nodes of a call graph, and whose
// one column is one metric. That must have no negative costs.
#ifndef CALLSIFT_ANALYSIS_FLAME_H
#define CALLSIFT_ANALYSIS_FLAME_H

#include "callsift/analysis/call_graph.h"

typedef enum {
    STACKS_RECORDED,       // the profile holds them
    STACKS_FROM_CONTEXTS,  // its names list all their callers, so these are exact too
    STACKS_SHORT_CONTEXTS, // its names list too few callers, and the rest is estimated
    STACKS_FROM_CALLS,     // estimated
    STACKS_FLAT,           // it has no calls: each function stands alone
} StackSource;

typedef struct {
    StackTree tree;
    StackSource source;
} FlameStacks;

// `graph` is that of the profile's whole functions. Even in an estimate, every frame is a call
// that happened, and the frames of a function sum to its self cost. With a `root` other than
// ID_NONE, the stacks are those from its outermost frames up.
FlameStacks flame_stacks(Arena *arena, const CallGraph *graph, MetricId metric, NodeId root);

// Turns each stack over. One is cut short, and keeps its cost, where it has become thinner than
// `least` or is `most_rows` high. Returns false if stacks had to be cut to bound the work too.
bool flame_reverse(Arena *arena, StackTree *tree, Cost least, uint32_t most_rows);

// The frames that have any width, each before its children, which are in order of their names.
IdList flame_walk(Arena *arena, const CallGraph *graph, const StackTree *tree, const Cost *widths);

// The frames that have a self cost, in the order that their stacks have when turned over.
IdList flame_walk_reversed(Arena *arena, const CallGraph *graph, const StackTree *tree);

#endif
