// One side of a comparison: which of its functions are one for the purpose.
#ifndef CALLSIFT_ANALYSIS_FOLDING_H
#define CALLSIFT_ANALYSIS_FOLDING_H

#include "callsift/analysis/sides.h"
#include "callsift/base/pattern.h"

// Fills side->grouping and side->of_whole. `unmoved` marks the nameless nodes that stay apart, and
// may be NULL.
void folding_apply(Arena *arena, const CallGraph *graph, const Patterns *renames, bool plain_rust,
                   const bool *unmoved, PairedSide *side);

#endif
