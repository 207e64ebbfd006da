// Strongly connected components of a directed graph, found without recursion.
#ifndef CALLSIFT_ANALYSIS_CYCLES_H
#define CALLSIFT_ANALYSIS_CYCLES_H

#include "callsift/base/order.h"
#include "callsift/base/vector.h"

typedef struct {
    Id from, to; // an arc whose `from` is ID_NONE is left out
} Arc;

typedef VECTOR(Arc) ArcList;

typedef struct {
    Id *component; // of each vertex; no arc leads to a higher component
    uint32_t *sizes;
    uint32_t count;
} Cycles;

Cycles cycles_find(Arena *arena, uint32_t vertex_count, const ArcList *arcs);

// Also marks every vertex that can be reached from a marked one, or that can reach one.
typedef enum { ALONG_ARCS, AGAINST_ARCS } Direction;
void arcs_spread(Arena *arena, uint32_t vertex_count, const ArcList *arcs, Direction direction,
                 bool *marked);

#endif
