// On which stacks does the cost lie?
#ifndef CALLSIFT_VIEW_STACKS_H
#define CALLSIFT_VIEW_STACKS_H

#include "callsift/analysis/flame.h"
#include "callsift/view/result.h"

typedef struct {
    StackTree tree; // its items are nodes, and its one column is the metric
    StackSource source;
    Cost total;
} Stacks;

static inline bool stacks_are_exact(const Stacks *stacks)
{
    return stack_source_is_exact(stacks->source);
}

// Those that the filter leaves of one side's whole functions, in the result's sort event. That must
// have no negative costs.
Stacks view_stacks(Arena *arena, const Result *result, int side);

typedef struct {
    Change self, width;
} StackChange;

// By frame of the new tree: how the stack that leads to it has changed. The trees are of the whole
// functions of the comparison's sides.
const StackChange *view_stack_changes(Arena *arena, const Comparison *comparison,
                                      const StackTree *old, const StackTree *new);

// ---- The stacks as a tree to walk, costliest first

typedef struct {
    const CallGraph *graphs[SIDES]; // those that name the frames
    StackTree
        stacks; // with a column for each side. The items past the new graph's are the old one's.
    CostTable widths;
    Buckets children; // the last key has the frames at the base
    Change total;
    bool is_exact, is_reversed;
} CallTree;

// `stacks` are by side. In a reversed tree, a stack ends once it is thinner than `least`.
CallTree view_call_tree(Arena *arena, const Result *result, const Stacks stacks[SIDES],
                        bool reverse, Cost least);

// Of a frame, or for ID_NONE those at the base.
static inline IdList call_tree_children(const CallTree *tree, FrameId frame)
{
    const Id key = frame == ID_NONE ? tree->stacks.frames.count : frame;
    return (IdList){buckets_at(&tree->children, key), buckets_size(&tree->children, key)};
}

// The graph that names a frame's function, and the node there.
static inline const CallGraph *call_tree_graph(const CallTree *tree, FrameId frame)
{
    return tree
        ->graphs[tree->stacks.frames.items[frame].item < tree->graphs[NEW]->count ? NEW : OLD];
}

static inline NodeId call_tree_node(const CallTree *tree, FrameId frame)
{
    const Id item = tree->stacks.frames.items[frame].item;
    return item < tree->graphs[NEW]->count ? item : item - tree->graphs[NEW]->count;
}

static inline Change call_tree_width(const CallTree *tree, FrameId frame)
{
    return (Change){cost_row(&tree->widths, frame)[OLD], cost_row(&tree->widths, frame)[NEW]};
}

// Of the frame's width or its self cost, on both sides.
static inline Bound call_tree_bound(const CallTree *tree, FrameId frame, Guess figure)
{
    return stack_tree_guesses(&tree->stacks, frame) & figure ? ESTIMATE : EXACT;
}

// Turned over, all of a stack's cost is that of the function at the base.
Change call_tree_self(const CallTree *tree, FrameId frame);

#endif
