// Self costs by line. After hiding, a line also has what it called that is now hidden.
#ifndef CALLSIFT_ANALYSIS_PLACES_H
#define CALLSIFT_ANALYSIS_PLACES_H

#include "callsift/analysis/function_costs.h"

// Two may be the same place.
typedef struct {
    const Place *items;
    uint32_t count;
    CostTable costs;
    const Metrics *unread; // if the costs are still in the profile's columns; or NULL
    IdList estimates;      // the places whose cost is one, in rising order
} Places;

// Needs KEEP_LINES, and after hiding KEEP_SOURCE.
Places places_of(Arena *arena, const FunctionCosts *costs);

bool places_is_estimate(const Places *places, Id place);

// Adds a place's cost to a row of the metrics.
static inline void places_sum(const Places *places, Cost *sums, Id place)
{
    if (places->unread)
        metrics_sum(places->unread, sums, cost_row(&places->costs, place));
    else
        costs_add_saturating(sums, cost_row(&places->costs, place), places->costs.width);
}

#endif
