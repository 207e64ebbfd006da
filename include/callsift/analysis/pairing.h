// Decides which function of one build is which of another. A false pair is worse than a missed one.
#ifndef CALLSIFT_ANALYSIS_PAIRING_H
#define CALLSIFT_ANALYSIS_PAIRING_H

#include "callsift/analysis/call_graph.h"
#include "callsift/base/pattern.h"

enum { OLD, NEW, SIDES };

typedef struct {
    const Patterns *renames;
    const StringList *path_maps; // "OLD=NEW"
    bool joins_manglings; // Rust's v0 names are made to look like its legacy ones, if the sides
                          // differ so
    bool uses_threads;    // one for each side
} PairingRules;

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
// family, and nameless code in one group for each object.
typedef struct {
    Grouping grouping;
    NodeId *of_whole; // by node of the graph that was given: its group here
    NodeId *partner;  // by group: the other side's group, or ID_NONE
    uint8_t *how;     // by group: a PairedBy
} PairedSide;

// Sets only `partner` and `how`, for groupings that are given: those of files or objects.
void pairing_match(Arena *arena, const Profile *const profiles[SIDES], const StringList *path_maps,
                   PairedSide sides[SIDES]);

// `graphs` are those of each profile's whole functions.
void pairing_build(Arena *arena, const CallGraph *const graphs[SIDES], const PairingRules *rules,
                   PairedSide sides[SIDES]);

#endif
