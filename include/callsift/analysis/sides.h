// The two sides of a comparison, and which function of one is which of the other.
#ifndef CALLSIFT_ANALYSIS_SIDES_H
#define CALLSIFT_ANALYSIS_SIDES_H

#include "callsift/analysis/call_graph.h"
#include "callsift/analysis/ownership.h"

// A function, file or object on both sides. One of the nodes may be ID_NONE.
typedef struct {
    NodeId node[SIDES];
} Pair;

// The side that names a pair: the new one, if it is there.
static inline int pair_side(Pair pair)
{
    return pair.node[NEW] != ID_NONE ? NEW : OLD;
}

typedef enum { PAIRED_BY_NAME, PAIRED_AS_VARIANTS, PAIRED_BY_SHAPE } PairedBy;

// One side's functions as they are compared: clones lie in their function, lambdas in their
// family, and nameless code that has moved in one group for each object.
typedef struct {
    Grouping grouping;
    NodeId *of_whole; // by node of the graph that was given: its group here
    NodeId *partner;  // by group: the other side's group, or ID_NONE
    uint8_t *how;     // by group: a PairedBy
    Ownership ownership;
} PairedSide;

static inline void sides_pair(PairedSide sides[SIDES], Pair pair, PairedBy how)
{
    for (int s = 0; s < SIDES; s++) {
        sides[s].partner[pair.node[s]] = pair.node[!s];
        sides[s].how[pair.node[s]] = (uint8_t)how;
    }
}

// How many nodes of each side have one key, and the last of them.
typedef struct {
    uint32_t count[SIDES];
    Pair pair;
} Candidates;

#endif
