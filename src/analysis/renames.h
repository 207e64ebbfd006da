// Pairs functions that were renamed.
#ifndef CALLSIFT_ANALYSIS_RENAMES_H
#define CALLSIFT_ANALYSIS_RENAMES_H

#include "callsift/analysis/sides.h"

// Call this once the names have paired all that they can.
void renames_find(const CallGraph *const graphs[SIDES], PairedSide sides[SIDES]);

#endif
