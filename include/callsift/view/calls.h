// Who calls this, and what does it call?
#ifndef CALLSIFT_VIEW_CALLS_H
#define CALLSIFT_VIEW_CALLS_H

#include "callsift/view/rows.h"

// The calls between two functions, or the sum of the rest of a list.
typedef struct {
    uint32_t depth;         // from 1
    const CallGraph *graph; // the old side's if the calls are gone; NULL for the rest
    NodeId node;            // at the far end
    Id edge;                // of the new side, or ID_NONE
    uint32_t rest_count;
    Figure cost; // none for recursive calls, which may lie inside each other
    Count calls;
    bool is_recursive, is_gone;
    bool is_repeated; // its own calls are listed further up
} CallRow;

typedef VECTOR(CallRow) CallRows;

// One edge of the new side, from its caller.
CallRow view_edge(const Result *result, Id edge);

// The tree of a function's callers or callees, each row before those below it, and `limit` rows in
// each list. A function's own edges are listed only once, which bounds the tree by the graph. With
// an old side, the largest changes come first, and the calls that are gone last.
CallRows view_calls(Arena *arena, const Result *result, NodeId start, Direction direction,
                    uint64_t depth, uint32_t limit);

// Whether the callees sum to more than the function, since under recursion one runs inside another.
bool callees_overlap(const CallGraph *graph, NodeId node, MetricId metric);

#endif
