// How the lists of view/top.h are cut short.
#ifndef CALLSIFT_VIEW_RANKS_H
#define CALLSIFT_VIEW_RANKS_H

#include "callsift/view/top.h"

// Takes the rows of `costs` that are wanted, by falling cost. `wanted` may be NULL for all.
Ranking rank_rows(Arena *arena, const CostTable *costs, const bool *wanted, MetricId metric,
                  IdOrder *break_tie, const void *context);

TopRows take_top(Arena *arena, Ranking ranking, uint32_t limit, const CostTable *self);

#endif
