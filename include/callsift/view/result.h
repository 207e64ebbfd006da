// A result is one profile or two, paired and filtered. Every command but the classic report and
// merge opens one, and asks it for views. A view takes an arena, returns rows that carry ids,
// changes nothing and prints nothing, so a result serves any number of them.
#ifndef CALLSIFT_VIEW_RESULT_H
#define CALLSIFT_VIEW_RESULT_H

#include "callsift/symbols/source.h"
#include "callsift/view/totals.h"

// What a command will ask of its result. All zeros is enough for any view but that of stacks.
typedef struct {
    GraphDetail detail;
    bool stacks;
    bool only_total;
    bool only_code;         // the profile may have been read without its calls
    bool other_totals;      // those of the recorded events that are not shown
    bool both_roots;        // it is an error if a side lacks the root, or the new one the leaf
    const StringList *more; // events to measure beside those shown; or NULL
} Needs;

typedef struct {
    const char *show, *sort; // events, as typed; or NULL
    const Filter *filter;
    PairingRules rules; // its renames also hold for one profile
    Needs needs;
    const SourceSearch *search;
} Request;

// A column such as D1mr/Dr.
typedef struct {
    const char *name;
    MetricId over, under; // of the new side; the second is ID_NONE for the number of calls
} Ratio;

typedef VECTOR(MetricPair) MetricPairs;

// The total of an event that is not shown.
typedef struct {
    const Metric *metric;
    Change change;
    Bound bound;
} OtherTotal;

typedef struct {
    const Filter *filter;
    const SourceSearch *search;
    bool has_old;
    const Profile *profiles[SIDES]; // without an old side, both are the new one; and so below
    const Metrics *metrics[SIDES];
    MetricPairs shown;
    MetricPair sort;
    bool sorts_by_calls;
    VECTOR(Ratio) ratios;
    bool shows_only_ratios; // `shown` then has an event that the user did not ask for

    const Selection *sides[SIDES]; // whole functions
    // The functions as rows have them. With an old side, clones lie in their function.
    const Selection *functions[SIDES];
    const Comparison *comparison; // NULL without one
    Totals totals;
    const Cost *wholes[SIDES]; // by metric: what a share is a share of
    VECTOR(OtherTotal) others;
} Result;

// `old` may be NULL. Returns NULL on failure.
const Result *result_open(Arena *arena, const Profile *old, const Profile *new,
                          const Request *request, Warnings *warnings, Error *error);

// The event that is shown when the user names none.
const char *result_default_event(const Profile *old, const Profile *new, Warnings *warnings);

// For an event that is shown, or among the needs.
MetricPair result_find_metric(const Result *result, const char *name);

static inline const Metric *result_metric(const Result *result, MetricPair metric)
{
    return &result->metrics[NEW]->items[metric.id[NEW]];
}

static inline const CallGraph *result_graph(const Result *result, int side)
{
    return &result->functions[side]->graph;
}

static inline Cost result_whole(const Result *result, MetricPair metric)
{
    return result->wholes[NEW][metric.id[NEW]];
}

// A function of the new side, and what it was.
static inline Pair result_pair(const Result *result, NodeId node)
{
    const Comparison *comparison = result->comparison;
    return (Pair){{comparison ? comparison->paired[NEW].partner[node] : ID_NONE, node}};
}

// Whether the focus leaves nothing of a function on either side.
static inline bool result_is_outside(const Result *result, Pair pair)
{
    for (int s = 0; s < SIDES; s++)
        if (pair.node[s] != ID_NONE && !result_graph(result, s)->nodes[pair.node[s]].is_outside)
            return false;
    return true;
}

// Whether a change is to be explained by the focused costs. Estimates would make up changes, and
// the work that a root starts is not in them; the costs before the focus then serve better.
bool result_trusts_focus(const Result *result);

#endif
