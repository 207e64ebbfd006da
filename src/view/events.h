// The events of a result.
#ifndef CALLSIFT_VIEW_EVENTS_H
#define CALLSIFT_VIEW_EVENTS_H

#include "callsift/view/result.h"

// Fills in the result's metrics, which `metrics` holds, and what is shown and sorted by. Without an
// old side, both of `metrics` are the same.
bool events_choose(Arena *arena, Result *result, Metrics *const metrics[SIDES],
                   const Request *request, Warnings *warnings, Error *error);

// Adds to `metrics` the recorded events that are not shown, if they can be compared.
MetricPairs events_add_others(Arena *arena, const Result *result, Metrics *const metrics[SIDES]);

#endif
