// Who calls this, and what does it call?
#ifndef CALLSIFT_VIEW_CALLS_H
#define CALLSIFT_VIEW_CALLS_H

#include "callsift/view/top.h"

// The calls that have a line, by the edge that they belong to. It serves any number of questions.
Buckets calls_by_edge(Arena *arena, const CallGraph *graph);

typedef struct {
    uint32_t depth;      // from 1
    Id edge;             // ID_NONE for a row that sums the rest of a list
    NodeId node;         // at the edge's far end
    uint32_t rest_count; // how many edges such a row stands for
    Cost calls;
    const Cost *costs; // NULL for recursive calls, which may lie inside each other
    bool repeated;     // its own calls are listed further up
} CallRow;

typedef VECTOR(CallRow) CallRows;

// The tree of a function's callers or callees, each row before those below it. A function's own
// edges are listed only once, which bounds the tree by the graph.
CallRows query_calls(Arena *arena, const Selection *selection, NodeId start, Direction direction,
                     uint64_t depth, Order order);

typedef struct {
    NameId file;
    uint64_t line;
    Cost calls;
} Site;

typedef VECTOR(Site) Sites;

// Where an edge's calls are made, costliest first. Needs KEEP_CALL_LINES.
Sites query_call_sites(Arena *arena, const CallGraph *graph, const Buckets *by_edge, Id edge,
                       MetricId metric);

// Whether the callees sum to more than the function, since under recursion one runs inside another.
bool query_callees_overlap(const CallGraph *graph, NodeId node, MetricId metric);

#endif
