// What the filter leaves in all, and the work that a root starts beside that.
#ifndef CALLSIFT_VIEW_TOTALS_H
#define CALLSIFT_VIEW_TOTALS_H

#include "callsift/view/comparison.h"

typedef struct {
    const Cost *costs;
    const Bound *bounds; // by metric, as the costs are
} Total;

// The inclusive cost of a node of an unfocused graph.
Total total_of_node(Arena *arena, const CallGraph *graph, NodeId node);

// The self cost of all that is kept.
Total total_of_selection(Arena *arena, const Selection *selection);

Total total_of_profile(Arena *arena, const Metrics *metrics);

// Why a total is not exact, as the end of a sentence that begins "the cost of f is".
const char *bound_reason(const Profile *profile, const Metric *metric, Bound bound);

static inline Change total_change(const Total totals[SIDES], MetricPair metric)
{
    return (Change){totals[OLD].costs[metric.id[OLD]], totals[NEW].costs[metric.id[NEW]]};
}

static inline Bound total_bound(const Total totals[SIDES], MetricPair metric)
{
    return bound_join(totals[OLD].bounds[metric.id[OLD]], totals[NEW].bounds[metric.id[NEW]]);
}

// Work that a function starts, but that no call leads to, so that its inclusive cost lacks it.
typedef enum { IN_THREADS, IN_PROGRAMS, STARTED_KINDS } StartedKind;

typedef struct {
    Total totals[SIDES]; // no costs if the function starts none
    bool is_shared;      // other functions start some of it too, and the profile cannot tell which
    bool lacks_old;      // the old side has such work, but was stored without its cost
} Started;

// All other threads, or all other programs, if the function starts any on either side.
Started comparison_started(Arena *arena, const Comparison *comparison, Pair pair, StartedKind kind);

typedef enum { NOTHING_OMITTED, OMITTED_BY_CHOICE, OMITTED_UNASKED } Omission;

// Whether the function starts such work on the new side, and the profile has no cost of it. For
// ID_NONE, whether any function does.
Omission comparison_find_omission(Arena *arena, const Comparison *comparison, NodeId node,
                                  StartedKind kind);

static inline bool started_has_costs(const Started *started)
{
    return started->totals[NEW].costs != NULL;
}

typedef struct {
    Total inside[SIDES]; // without an old side, both are the new one's

    // Only in a comparison
    Pair root, leaf;                // among its functions; or ID_NONE on both sides
    bool root_starts_work;          // so more than the focus shows is due to it
    Started started[STARTED_KINDS]; // that work, unless the filter does more than choose a root
} Totals;

// By how much all that the root starts has grown.
Cost totals_started_delta(const Totals *totals, MetricPair metric);

// Under a root that is main: by how much the rest of its thread grew, as in static constructors and
// exit handlers, but without the dynamic linker. Otherwise 0.
Cost comparison_growth_around_main(const Comparison *comparison, const Totals *totals,
                                   MetricPair metric);

#endif
