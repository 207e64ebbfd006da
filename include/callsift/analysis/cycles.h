// Strongly connected components of a directed graph, found without recursion.
#ifndef CALLSIFT_ANALYSIS_CYCLES_H
#define CALLSIFT_ANALYSIS_CYCLES_H

#include "callsift/base/order.h"
#include "callsift/base/vector.h"

typedef struct {
    Id from, to; // arcs_spread leaves out an arc whose `from` is ID_NONE
} Arc;

typedef VECTOR(Arc) ArcList;

typedef struct {
    Id *component; // of each vertex; no arc leads to a higher component
    uint32_t *sizes;
    uint32_t count;
    // By component, and only from cycles_condense: its vertices, and the arcs into it from others.
    Buckets members, entrances;
} Cycles;

Cycles cycles_find(Arena *arena, uint32_t vertex_count, const ArcList *arcs);

// The graph of the components. Only the arcs that `joins` marks form cycles, but any may be an
// entrance. NULL marks all.
Cycles cycles_condense(Arena *arena, uint32_t vertex_count, const ArcList *arcs, const bool *joins);

// Also marks every vertex that can be reached from a marked one, or that can reach one.
typedef enum { ALONG_ARCS, AGAINST_ARCS } Direction;
void arcs_spread(Arena *arena, uint32_t vertex_count, const ArcList *arcs, Direction direction,
                 bool *marked);

#endif
