// Whether the functions without names can be told apart in a comparison.
#ifndef CALLSIFT_ANALYSIS_NAMELESS_H
#define CALLSIFT_ANALYSIS_NAMELESS_H

#include "callsift/analysis/call_graph.h"

// Marks, by node, the nameless functions of each object that has them at the same addresses on
// both sides.
void nameless_find_unmoved(Arena *arena, const CallGraph *const graphs[SIDES], bool *marks[SIDES]);

#endif
