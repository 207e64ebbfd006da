// Decides which function of one build is which of another. A false pair is worse than a missed one.
//
// Each side's clones are first folded into their functions (folding.c). Then come rounds of ever
// weaker keys, which pair only what is unique on both sides. What is left may have been renamed,
// and is paired by its callers, callees and cost (renames.c).
#ifndef CALLSIFT_ANALYSIS_PAIRING_H
#define CALLSIFT_ANALYSIS_PAIRING_H

#include "callsift/analysis/call_graph.h"
#include "callsift/analysis/sides.h"
#include "callsift/base/pattern.h"

typedef struct {
    const Patterns *renames;
    const StringList *path_maps; // "OLD=NEW"
    bool joins_manglings; // Rust's v0 names are made to look like its legacy ones, if the sides
                          // differ so
    Ownership ownership;  // what the user counts as their own code
} PairingRules;

// Sets only `partner` and `how`, for groupings that are given: those of files or objects.
void pairing_match(Arena *arena, const Profile *const profiles[SIDES], const StringList *path_maps,
                   PairedSide sides[SIDES]);

// Sets only `grouping` and `of_whole`: the functions as a comparison would have them.
PairedSide pairing_fold(Arena *arena, const CallGraph *graph);

// `graphs` are those of each profile's whole functions.
void pairing_build(Arena *arena, const CallGraph *const graphs[SIDES], const PairingRules *rules,
                   PairedSide sides[SIDES]);

#endif
