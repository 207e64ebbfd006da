// The last step of blame_assign, where the edits are known.
#ifndef CALLSIFT_ANALYSIS_HANDOVER_H
#define CALLSIFT_ANALYSIS_HANDOVER_H

#include "callsift/analysis/blame.h"

// Gives what rests on each function of the user's that was not edited to the nearest that was.
// The arrays are by vertex.
void handovers_make(Arena *arena, const DiffGraph *diff, const Touch *touches,
                    const bool *is_library, Blame *blame);

#endif
