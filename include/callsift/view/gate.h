// Limits on growth. A gate must never pass by accident, so whatever it cannot judge is an error.
#ifndef CALLSIFT_VIEW_GATE_H
#define CALLSIFT_VIEW_GATE_H

#include "callsift/analysis/allowance.h"
#include "callsift/view/result.h"

typedef enum {
    LIMIT_TOTAL,         // on the total's growth
    LIMIT_DROP,          // on its fall
    LIMIT_STALE,         // on its fall below a stored baseline
    LIMIT_ABOVE,         // on its value
    LIMIT_FUNCTION_COST, // on the growth of each function's self cost
    LIMIT_FUNCTION_CALLS,
    LIMIT_NAMED_COST, // on the growth of one function's inclusive cost
    LIMIT_NAMED_CALLS,
} LimitKind;

typedef struct {
    LimitKind kind;
    const char *function; // of a named limit
    const char *event;    // its name, or "calls"
    const char *typed;    // the allowance as it was written
    Allowance allowance;
    MetricPair metric; // set by gate_bind
    bool is_stale;     // it is a named limit turned round, and so on a fall
} Limit;

static inline bool limit_is_on_calls(const Limit *limit)
{
    return limit->kind == LIMIT_FUNCTION_CALLS || limit->kind == LIMIT_NAMED_CALLS;
}

static inline bool limit_is_on_fall(const Limit *limit)
{
    return limit->kind == LIMIT_DROP || limit->kind == LIMIT_STALE || limit->is_stale;
}

typedef struct {
    VECTOR(Limit) limits;
    Allowance noise;  // of the old total: growth that no function's cost fails for
    bool is_on_label; // so the noise also holds for a named function, whose whole run is judged too
} Gate;

// Whether any event has any cost.
bool profile_has_cost(const Profile *profile);

// Fails for a profile that has no cost, except a heap's.
bool gate_admits(const Profile *profile, Error *error);

// The events that the result must measure.
StringList gate_events(Arena *arena, const Gate *gate);

// Finds each limit's metric. Fails if either side did not measure all that a limit is about.
bool gate_bind(Gate *gate, const Result *result, Error *error);

// Its strings do not point into a profile.
typedef struct {
    const char *function, *file; // NULL for a total
    const char *event, *limit;
    Change change;
    LimitKind kind;
    Bound bound;
    bool of_started[STARTED_KINDS]; // it is not the function's or root's own cost, but that work
    bool is_shared;                 // as in Started
    bool is_unfocused; // it is of the whole run, since the share in the focus is not known
    Cost excused;      // of a function's growth: what only moved, or is otherwise no regression
} Failure;

typedef VECTOR(Failure) Failures;

typedef struct {
    Failures failures; // the largest growth first under each limit
    IdList idle;       // the named limits whose function is on neither side
    // Why the runs cannot be said to be within the limits although nothing failed; or NULL.
    const char *objection;
    bool unmeasured[STARTED_KINDS]; // the profile lacks work that a limit is about
    bool total_is_unfocused;        // as in Failure, for some part of it
} Verdict;

// A limit never judges an estimate of a share in the focus. Where the share is one, or the root
// starts work that the focus lacks, the limit holds for the function's whole cost. It is an error
// if estimates could decide a total, or are all that is known of a way to the leaf. A share of
// hidden code has nothing exact to fall back on, so it is judged, and a failure has its bound.
bool gate_judge(Arena *arena, const Gate *gate, const Result *result, Verdict *verdict,
                Error *error);

#endif
