// What the views that make rows share.
#ifndef CALLSIFT_VIEW_FIGURES_H
#define CALLSIFT_VIEW_FIGURES_H

#include "callsift/view/rows.h"

// 0 in every metric.
const Cost *no_costs(void);

Row row_of_pair(const Result *result, const Selection *const sides[SIDES], Pair pair);

#endif
