// Where every question starts. A query takes a loaded profile and an arena, and returns rows that
// carry ids. It changes nothing and prints nothing, so a profile can be asked any number of times.
#ifndef CALLSIFT_VIEW_SELECTION_H
#define CALLSIFT_VIEW_SELECTION_H

#include "callsift/analysis/call_graph.h"
#include "callsift/base/pattern.h"

// Which functions a question is about. All zeros is all of them.
typedef struct {
    Patterns match, ignore;  // keep only these; drop these
    Patterns hide;           // charge these to their callers
    const char *root, *leaf; // the functions that it is centred on, or NULL; never hidden
    bool mine;               // hide all that is not the user's own
    Patterns own;            // but not these
} Filter;

static inline bool filter_drops(const Filter *filter)
{
    return filter->match.count > 0 || filter->ignore.count > 0;
}

static inline bool filter_hides(const Filter *filter)
{
    return filter->hide.count > 0 || filter->mine;
}

// Functions in some grouping. Self costs are only those of the functions that are kept.
typedef struct {
    CallGraph graph;
    bool *kept; // by node
} Groups;

// Whole functions under a filter.
typedef struct {
    const Filter *filter;
    CallGraph graph;
    bool *kept;       // by node: neither hidden nor dropped
    const bool *hide; // by node: to be hidden, even if it had to stay; NULL if none is
} Selection;

// `functions` is from grouping_by_function, and serves any number of selections.
bool selection_build(Arena *arena, const Grouping *functions, const Metrics *metrics,
                     const Filter *filter, GraphDetail detail, Selection *selection, Error *error);

// Marks the groups that the filter's `match` lets through: all, if it has none.
bool *filter_matches(Arena *arena, const Filter *filter, const Grouping *grouping);

// With `with_code`, a function that is only called does not count. That suits a question which
// may be asked of a profile that was read without its calls.
bool selection_keeps_any(const Selection *selection, bool with_code);

// Whether a hidden function keeps cost although it has callers. Start-up code has none, and the
// start of a thread does not count.
bool selection_keeps_called_cost(const Selection *selection);

// The same functions in the larger groups of `grouping`, which merges nodes as `image` says.
bool selection_regroup(Arena *arena, const Selection *selection, const Grouping *grouping,
                       const NodeId *image, GraphDetail detail, Groups *groups, Error *error);

typedef enum { BY_FUNCTION, BY_FILE, BY_OBJECT, BY_LINE, BY_PART, BY_THREAD, BY_PROCESS } GroupBy;

// By function, file or object. The identity of a file or an object has ID_NONE in its other fields.
bool selection_group(Arena *arena, const Selection *selection, GroupBy by, Groups *groups,
                     Error *error);

typedef struct {
    const Cost *costs;
    const Bound *bounds; // by metric, as the costs are
} Total;

Total total_of_self_costs(Arena *arena, const Metrics *metrics, const Cost *costs);

// The inclusive cost of a node, for a question that rests on it alone.
Total query_inclusive(Arena *arena, const CallGraph *graph, NodeId node);

// Why an inclusive cost is not exact, as the end of a sentence that begins "the cost of f is".
const char *bound_reason(const Profile *profile, const Metric *metric, Bound bound);

// The self cost of all that is kept, or the inclusive cost of the function named `root`.
bool query_total(Arena *arena, const CallGraph *graph, const bool *kept, const char *root,
                 Total *total, Error *error);

#endif
