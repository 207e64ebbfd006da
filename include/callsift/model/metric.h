// What a question measures: a recorded event, or a weighted sum of them such as
// L1m = I1mr + D1mr + D1mw. It is worked out as the profile's rows are read, and never stored
// there.
#ifndef CALLSIFT_MODEL_METRIC_H
#define CALLSIFT_MODEL_METRIC_H

#include "callsift/model/events.h"

typedef Id MetricId;

typedef struct {
    EventId event;
    Cost weight;
} MetricTerm;

typedef struct {
    const char *name, *long_name; // the second may be empty
    EventId event;                // ID_NONE if it is derived
    VECTOR(MetricTerm) terms;     // of one that is derived
    Cost gains, losses, stated;   // as in Event
    Cost in_programs;
    bool partial, self_only;
    Bound bound; // of every cost
} Metric;

// The columns of every cost table that is worked out from a profile. The first is always the
// profile's first event: the analyses decide by it, so that no verdict depends on what is shown.
typedef struct {
    const Profile *profile;
    Metric *items;
    uint32_t count, capacity;
} Metrics;

Metrics metrics_start(Arena *arena, const Profile *profile);

// These give the column of a metric, which is added if it is new. Add all before any is read.
MetricId metrics_add_event(Arena *arena, Metrics *metrics, EventId id);
bool metrics_add(Arena *arena, Metrics *metrics, Text name, MetricId *id, Error *error);

// The same for each name in a list separated by commas.
bool metrics_add_list(Arena *arena, Metrics *metrics, const char *names, IdList *ids, Error *error);

// The recorded events, then the derived ones. Some of those may lack the events that they need.
StringList metrics_list_names(Arena *arena, const Profile *profile);

// Fails if one of them adds up counts in different units.
bool metrics_check_units(const Metrics *metrics, Error *error);

// The sum of all self costs.
static inline Cost metric_total(const Metric *metric)
{
    return metric->gains + metric->losses;
}

// A metric's value in a row of the profile: COST_ABSENT if all its terms are. The first of these
// is only for one that is derived.
Cost metric_derive(const Metric *metric, const Cost *recorded);

static inline Cost metric_value(const Metric *metric, const Cost *recorded)
{
    return metric->event != ID_NONE ? recorded[metric->event] : metric_derive(metric, recorded);
}

// Adds a row of the profile to a row of the metrics.
static inline void metrics_sum(const Metrics *metrics, Cost *sums, const Cost *recorded)
{
    for (MetricId id = 0; id < metrics->count; id++)
        sums[id] = cost_saturated_sum(sums[id], metric_value(&metrics->items[id], recorded));
}

// A table of the profile in the metrics' columns, with 0 where a count is absent.
CostTable metrics_read(Arena *arena, const Metrics *metrics, const CostTable *recorded);

#endif
