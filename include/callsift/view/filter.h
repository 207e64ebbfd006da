// A filter maps costs to costs, before any view sees them, so it means the same in every command.
// Its steps come in a fixed order. With the stacks main;a;x 10 and main;b;x 30:
//
//   hide a    main;x 10, main;b;x 30   a function's cost and calls go to its callers
//   root a    a;x 10                   only what runs inside it is left
//   leaf b    main;b 30                only the ways to it are left, and it has all that it calls
//   match x   x has 40                 only the self costs of some functions count
#ifndef CALLSIFT_VIEW_FILTER_H
#define CALLSIFT_VIEW_FILTER_H

#include "callsift/analysis/focus.h"
#include "callsift/analysis/sides.h"
#include "callsift/base/pattern.h"

// All zeros changes nothing.
typedef struct {
    Patterns hide;
    bool mine;               // also hide all that is not the user's own
    Patterns own;            // but not these
    Patterns only;           // if there are any, nothing else is the user's own
    const char *root, *leaf; // the names of functions, or NULL; they are never hidden
    Patterns match, ignore;  // keep only these; drop these
} Filter;

static inline Ownership filter_ownership(const Filter *filter)
{
    return (Ownership){&filter->own, &filter->hide, &filter->only};
}

static inline bool filter_hides(const Filter *filter)
{
    return filter->hide.count > 0 || filter->mine;
}

static inline bool filter_focuses(const Filter *filter)
{
    return filter->root || filter->leaf;
}

static inline bool filter_drops(const Filter *filter)
{
    return filter->match.count > 0 || filter->ignore.count > 0;
}

// Whether the total is less than the profile's.
static inline bool filter_narrows(const Filter *filter)
{
    return filter_focuses(filter) || filter_drops(filter);
}

// The root, if the total is all of its inclusive cost; or else NULL.
static inline const char *filter_sole_root(const Filter *filter)
{
    return filter->leaf || filter_drops(filter) ? NULL : filter->root;
}

// Whether what it leaves in all is one function's inclusive cost: the root's, or the leaf's.
static inline bool filter_leaves_one_end(const Filter *filter)
{
    return !filter->root != !filter->leaf && !filter_drops(filter);
}

// The Keep flags that it needs.
static inline unsigned filter_needs(const Filter *filter)
{
    return filter_hides(filter) || filter_focuses(filter) ? KEEP_CALLS | KEEP_CALLERS : 0U;
}

static inline bool filter_is_empty(const Filter *filter)
{
    return filter_needs(filter) == 0 && !filter_drops(filter);
}

// What the filter leaves of one profile, in some grouping: functions, files or objects. The self
// cost of a group is only that of its functions that are kept.
typedef struct {
    CallGraph graph;
    bool *kept;       // by node: neither hidden nor dropped
    const bool *hide; // by node of whole functions: to be hidden, even if it had to stay; or NULL
} Selection;

// Whole functions, after all steps but the root and the leaf. `renames` may be NULL.
bool selection_build(Arena *arena, const Metrics *metrics, const Filter *filter,
                     const Patterns *renames, GraphDetail detail, Selection *selection,
                     Error *error);

// Keeps or drops each pair as a whole. Otherwise a clone, or a file that moved, would show as a
// change.
void selections_agree(Arena *arena, const Filter *filter, const PairedSide paired[SIDES],
                      Selection sides[SIDES]);

// With `with_code`, a function that is only called does not count. That suits a view which may be
// of a profile that was read without its calls.
bool selection_keeps_any(const Selection *selection, bool with_code);

// Whether a hidden function keeps cost although it has callers. Start-up code has none, and the
// start of a thread does not count.
bool selection_keeps_called_cost(const Selection *selection);

// The same functions in the larger groups of `grouping`, which merges nodes as `image` says.
bool selection_regroup(Arena *arena, const Selection *functions, const Grouping *grouping,
                       const NodeId *image, GraphDetail detail, Selection *groups, Error *error);

// Gives such groups the focus that the functions have got since.
void selection_refocus(Arena *arena, const Selection *functions, const NodeId *image,
                       Selection *groups);

typedef enum { BY_FUNCTION, BY_FILE, BY_OBJECT, BY_LINE, BY_PART, BY_THREAD, BY_PROCESS } GroupBy;

// By function, file or object. The identity of a file or an object has ID_NONE in its other fields.
bool selection_group(Arena *arena, const Selection *functions, GroupBy by, Selection *groups,
                     Error *error);

#endif
