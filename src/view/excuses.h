// Growth of a function that is no regression.
#ifndef CALLSIFT_VIEW_EXCUSES_H
#define CALLSIFT_VIEW_EXCUSES_H

#include "callsift/view/gate.h"

// By vertex: how much the old figure is raised before the limit is applied to it.
Cost *excuses_find(Arena *arena, const Joint *joint, const Totals *totals, bool of_calls);

#endif
