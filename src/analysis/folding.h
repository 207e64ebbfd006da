// One side of a comparison: which of its functions are one for the purpose.
#ifndef CALLSIFT_ANALYSIS_FOLDING_H
#define CALLSIFT_ANALYSIS_FOLDING_H

#include "callsift/analysis/pairing.h"
#include "canonical.h"

// Fills side->grouping and side->of_whole.
void folding_apply(Arena *arena, Profile *profile, const CallGraph *graph, const Renames *renames,
                   PairedSide *side);

#endif
