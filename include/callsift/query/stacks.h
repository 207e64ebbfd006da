// On which stacks does the cost lie?
#ifndef CALLSIFT_QUERY_STACKS_H
#define CALLSIFT_QUERY_STACKS_H

#include "callsift/analysis/flame.h"
#include "callsift/query/selection.h"

typedef struct {
    StackTree tree; // its items are nodes, and its one column is the metric
    StackSource source;
    NodeId root; // the filter's, or ID_NONE
    Cost total;
} Stacks;

// The stacks from the filter's root up. The metric must have no negative costs.
bool query_stacks(Arena *arena, const Selection *selection, MetricId metric, Stacks *stacks,
                  Error *error);

#endif
