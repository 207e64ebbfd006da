// On which stacks does the cost lie?
#ifndef CALLSIFT_VIEW_STACKS_H
#define CALLSIFT_VIEW_STACKS_H

#include "callsift/analysis/flame.h"
#include "callsift/view/comparison.h"

typedef struct {
    StackTree tree; // its items are nodes, and its one column is the metric
    StackSource source;
    NodeId root; // the filter's, or ID_NONE
    Cost total;
} Stacks;

static inline bool stacks_are_exact(const Stacks *stacks)
{
    return stacks->source == STACKS_RECORDED || stacks->source == STACKS_FROM_CONTEXTS;
}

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

// ---- The stacks as a tree to walk, costliest first

typedef struct {
    const CallGraph *graphs[SIDES]; // those that name the frames; the old one may be NULL
    StackTree stacks; // a frame's line is the side of its node, and there is a column for each side
    CostTable widths;
    Buckets children; // the last key has the frames at the base
    Change total;
    bool is_exact, is_reversed;
} CallTree;

// `old` and `comparison` are NULL, or the base's stacks and the comparison of the two selections.
// In a reversed tree, a stack ends once it is thinner than `least`.
CallTree query_call_tree(Arena *arena, const CallGraph *graph, const Stacks *stacks,
                         const Stacks *old, const Comparison *comparison, bool reverse, Cost least);

// Of a frame, or for ID_NONE those at the base.
static inline IdList call_tree_children(const CallTree *tree, FrameId frame)
{
    const Id key = frame == ID_NONE ? tree->stacks.frames.count : frame;
    return (IdList){buckets_at(&tree->children, key), buckets_size(&tree->children, key)};
}

static inline const CallGraph *call_tree_graph(const CallTree *tree, FrameId frame)
{
    return tree->graphs[tree->stacks.frames.items[frame].line];
}

static inline Change call_tree_width(const CallTree *tree, FrameId frame)
{
    return (Change){cost_row(&tree->widths, frame)[OLD], cost_row(&tree->widths, frame)[NEW]};
}

// Turned over, all of a stack's cost is that of the function at the base.
Change call_tree_self(const CallTree *tree, FrameId frame);

#endif
