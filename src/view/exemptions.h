// Growth of a function that is no regression.
#ifndef CALLSIFT_VIEW_EXEMPTIONS_H
#define CALLSIFT_VIEW_EXEMPTIONS_H

#include "callsift/view/gate.h"

// By vertex: how much the old figure is raised before the limit is applied to it.
Cost *exemptions_find(Arena *arena, const DiffGraph *graph, const Totals *totals, bool of_calls);

#endif
