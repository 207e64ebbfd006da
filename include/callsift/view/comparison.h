// What changed between two profiles?
#ifndef CALLSIFT_VIEW_COMPARISON_H
#define CALLSIFT_VIEW_COMPARISON_H

#include "callsift/analysis/diff_graph.h"
#include "callsift/view/filter.h"

// A metric has its own column on each side.
typedef struct {
    MetricId id[SIDES];
} MetricPair;

// Finds a metric on both sides, and checks that it means the same on each.
bool metric_pair_add(Arena *arena, Metrics *const metrics[SIDES], const char *name,
                     MetricPair *pair, Error *error);

// Whether counts of samples are compared although they are of other events, or differ in weight.
bool samples_differ(const Profile *old, const Profile *new);

typedef struct {
    Selection sides[SIDES];
    VECTOR(Pair) pairs; // those that the filter keeps
    const uint8_t *how; // by new node: a PairedBy
} Pairs;

typedef struct {
    Selection sides[SIDES]; // the filter keeps or drops the functions of a pair together
    PairingRules rules;
    PairedSide paired[SIDES];
    Pairs functions;
} Comparison;

// The selections need only their self costs.
bool comparison_build(Arena *arena, const Selection sides[SIDES], const Filter *filter,
                      PairingRules rules, Comparison *comparison, Error *error);

// What holds for every cost of either side.
static inline Bound comparison_bound(const Comparison *comparison)
{
    return bound_join(profile_bound(comparison->sides[OLD].graph.profile),
                      profile_bound(comparison->sides[NEW].graph.profile));
}

// The pairs of functions, files or objects.
bool comparison_group(Arena *arena, const Comparison *comparison, GroupBy by, Pairs *pairs,
                      Error *error);

// Of the focused graphs, or of those before the focus.
DiffGraph comparison_graph(Arena *arena, const Comparison *comparison, MetricPair metric,
                           bool is_focused);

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

// Those of them that may change a cost, in a few words each, such as "the arguments".
StringList comparison_list_differences(Arena *arena, const Comparison *comparison);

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

// MEASURE_CALLS takes any metric, and gives no change where a side's calls are unknown.
typedef enum { MEASURE_SELF, MEASURE_INCLUSIVE, MEASURE_CALLS } Measure;

Change pair_change(const Pairs *pairs, Pair pair, Measure measure, MetricPair metric);

// The same pairs with the figures that they had before the focus.
Pairs pairs_unfocused(const Pairs *pairs);

// The old name of a function that was paired with one of another name, or NULL.
const char *pair_old_name(const Pairs *pairs, Pair pair);

// The old side's callers of a function that is gone, costliest first: it may be inlined in them.
IdList comparison_former_callers(Arena *arena, const Comparison *comparison, Pair pair);

#endif
