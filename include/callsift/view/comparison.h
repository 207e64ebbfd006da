// What changed between two profiles?
#ifndef CALLSIFT_VIEW_COMPARISON_H
#define CALLSIFT_VIEW_COMPARISON_H

#include "callsift/analysis/diff_graph.h"
#include "callsift/view/selection.h"

// A metric has its own column on each side.
typedef struct {
    MetricId id[SIDES];
} MetricPair;

// Finds a metric on both sides, and checks that it means the same on each.
bool metric_pair_add(Arena *arena, Metrics *const metrics[SIDES], const char *name,
                     MetricPair *pair, Error *error);

// Whether neither side mixes units in the event, and both have the same.
bool events_have_one_unit(const Profile *old, EventId old_event, const Profile *new,
                          EventId new_event);

// Whether counts of samples are compared although they are of other events, or differ in weight.
bool samples_differ(const Profile *old, const Profile *new);

// The event to compare when the user names none. Counts of samples compare only at one period.
const char *comparison_default_event(const Profile *old, const Profile *new, Warnings *warnings);

typedef struct {
    Groups sides[SIDES];
    VECTOR(Pair) pairs; // those that the filter keeps
    const uint8_t *how; // by new node: a PairedBy
} Pairs;

typedef struct {
    Selection sides[SIDES]; // the filter keeps or drops the functions of a pair together
    PairingRules rules;
    PairedSide paired[SIDES];
    Pairs functions;
} Comparison;

// The selections have the same filter, and need only their self costs.
bool query_compare(Arena *arena, const Selection *const sides[SIDES], PairingRules rules,
                   Comparison *comparison, Error *error);

// What holds for every cost of either side.
static inline Bound comparison_bound(const Comparison *comparison)
{
    return bound_join(profile_bound(comparison->sides[OLD].graph.profile),
                      profile_bound(comparison->sides[NEW].graph.profile));
}

// The pairs of functions, files or objects.
bool comparison_group(Arena *arena, const Comparison *comparison, GroupBy by, Pairs *pairs,
                      Error *error);

// One side's functions as they are paired, for the questions that take a selection.
Selection comparison_selection(Arena *arena, const Comparison *comparison, int side);

DiffGraph comparison_graph(Arena *arena, const Comparison *comparison, MetricPair metric);

// The pairs in which either function has that name, as in nodes_named, even if it is hidden.
// A routine of libc means its CPU variants, and a name may lack its namespace.
typedef VECTOR(Pair) PairList;
PairList comparison_find(Arena *arena, const Comparison *comparison, const char *name);

// The same, where it is an error to find none or several.
bool comparison_find_one(Arena *arena, const Comparison *comparison, const char *name, Pair *pair,
                         Error *error);

// Whether the pattern matches a function on either side, as it is named there or as it is paired.
bool comparison_matches(Arena *arena, const Comparison *comparison, Pattern pattern);

// Warns of what differs between the runs besides the program.
void comparison_check_conditions(Arena *arena, const Comparison *comparison, Warnings *warnings);

// A difference between the runs that may hide a regression in that event, as in "the runs ..."; or
// NULL.
const char *comparison_find_mismatch(Arena *arena, const Comparison *comparison, const char *event);

// Whether the runs had other arguments, or programs of other names.
bool commands_differ(const Profile *old, const Profile *new);

// What the new run saves only because libc chose other variants of its routines.
Cost comparison_saving_by_variants(const Comparison *comparison, MetricPair metric);

// ---- Changes

typedef struct {
    Cost old, new;
} Change;

static inline Cost change_delta(Change change)
{
    return cost_saturated_sum(change.new, -change.old);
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

typedef struct {
    Pair root;                      // the filter's; or ID_NONE on both sides
    Total inside[SIDES];            // as query_total gives it
    Started started[STARTED_KINDS]; // by the root
} Totals;

bool comparison_totals(Arena *arena, const Comparison *comparison, Totals *totals, Error *error);

static inline bool started_has_costs(const Started *started)
{
    return started->totals[NEW].costs != NULL;
}

// Under a root that is main: by how much the rest of its thread grew, as in static constructors and
// exit handlers, but without the dynamic linker. Otherwise 0.
Cost comparison_growth_around_main(const Comparison *comparison, const Totals *totals,
                                   MetricPair metric);

static inline Change total_change(const Total totals[SIDES], MetricPair metric)
{
    return (Change){totals[OLD].costs[metric.id[OLD]], totals[NEW].costs[metric.id[NEW]]};
}

// By how much all that the root starts has grown.
Cost totals_started_delta(const Totals *totals, MetricPair metric);

static inline Bound total_bound(const Total totals[SIDES], MetricPair metric)
{
    return bound_join(totals[OLD].bounds[metric.id[OLD]], totals[NEW].bounds[metric.id[NEW]]);
}

// MEASURE_CALLS takes any metric.
typedef enum { MEASURE_SELF, MEASURE_INCLUSIVE, MEASURE_CALLS } Measure;

Change pair_change(const Pairs *pairs, Pair pair, Measure measure, MetricPair metric);
Bound pair_bound(const Pairs *pairs, Pair pair, MetricPair metric); // of its inclusive cost

// The old name of a function that was paired with one of another name, or NULL.
const char *pair_old_name(const Pairs *pairs, Pair pair);

typedef VECTOR(MetricPair) MetricPairs;

typedef struct {
    MetricPairs shown;
    uint32_t telling; // a pair has changed if its calls have, or one of the first so many metrics
    MetricPair sort;
    Measure measure;
} ChangeOrder;

typedef struct {
    IdList pairs;
    uint32_t rest_count;
    const Change *rest; // by shown metric: the self cost of the changed pairs beyond the limit
} ChangedRows;

// The pairs that changed, largest change first.
typedef enum { ALL_CHANGES, NO_SAVINGS, NO_GROWTH } ChangeFilter;
ChangedRows query_changes(Arena *arena, const Pairs *pairs, const ChangeOrder *order,
                          uint32_t limit, ChangeFilter filter);

// The old side's callers of a function that is gone, costliest first: it may be inlined in them.
IdList query_former_callers(Arena *arena, const Comparison *comparison, Pair pair);

#endif
