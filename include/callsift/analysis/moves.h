// Self cost that only moved from one function to another, because one was inlined or split out.
#ifndef CALLSIFT_ANALYSIS_MOVES_H
#define CALLSIFT_ANALYSIS_MOVES_H

#include "callsift/analysis/diff_graph.h"

// By vertex: how much of its growth is such cost.
Cost *moves_find(Arena *arena, const DiffGraph *diff);

#endif
