// On which stacks does the cost lie?
#ifndef CALLSIFT_QUERY_STACKS_H
#define CALLSIFT_QUERY_STACKS_H

#include "callsift/analysis/flame.h"
#include "callsift/query/comparison.h"

typedef struct {
    StackTree tree; // its items are nodes, and its one column is the metric
    StackSource source;
    NodeId root; // the filter's, or ID_NONE
    Cost total;
} Stacks;

// The stacks from the filter's root up. The metric must have no negative costs.
bool query_stacks(Arena *arena, const Selection *selection, MetricId metric, Stacks *stacks,
                  Error *error);

typedef struct {
    Change self, width;
} StackChange;

// By frame of the new tree: how the stack that leads to it has changed. The trees are of the whole
// functions of the comparison's sides.
const StackChange *query_stack_changes(Arena *arena, const Comparison *comparison,
                                       const StackTree *old, const StackTree *new);

#endif
