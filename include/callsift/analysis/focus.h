// A focus leaves only the cost between a root and a leaf. With the stacks main;a;x 10 and
// main;b;x 30, the root a leaves a;x 10, and the leaf b leaves main;b 30.
#ifndef CALLSIFT_ANALYSIS_FOCUS_H
#define CALLSIFT_ANALYSIS_FOCUS_H

#include "callsift/analysis/flame.h"

// How much of what a function does, it does under the root.
typedef enum { SHARE_NONE, SHARE_SOME, SHARE_ALL } Share;

typedef struct Focus {
    CallGraph functions; // the whole graph of whole functions that the ends and stacks are of
    Ends ends;
    const bool *is_wanted; // by metric; the costs in any other are left at 0
    FlameStacks *stacks;   // by metric
    bool is_exact;         // all of them are

    // By FunctionId. The first two are only for a profile without stacks.
    const uint8_t *shares;
    const bool *leads_to_leaf; // all do if there is none
    const bool *is_under_leaf; // perhaps beside it too
    const bool *is_root, *is_leaf;
} Focus;

// `wanted` is by metric. Without stacks in the profile, those must have no negative costs. `hide`
// is NULL, or marks the nodes that were to be hidden.
const Focus *focus_build(Arena *arena, const CallGraph *functions, const bool *hide, Ends ends,
                         const bool *wanted);

// What the focus leaves of a graph of the same costs, in any grouping. The nodes stay the same.
CallGraph focus_graph(Arena *arena, const Focus *focus, const CallGraph *whole);

// How many of the calls from one function to another were made under the root, if they may lead to
// the leaf. Only for a profile without stacks.
static inline Share focus_call_share(const Focus *focus, Arc call)
{
    return focus->is_leaf[call.from] || !focus->leads_to_leaf[call.to]
               ? SHARE_NONE
               : (Share)focus->shares[call.from];
}

#endif
