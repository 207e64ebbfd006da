// Limits on growth. A gate must never pass by accident, so whatever it cannot judge is an error.
#ifndef CALLSIFT_QUERY_GATE_H
#define CALLSIFT_QUERY_GATE_H

#include "callsift/analysis/allowance.h"
#include "callsift/query/comparison.h"

typedef enum { LIMIT_TOTAL, LIMIT_FUNCTION_COST, LIMIT_FUNCTION_CALLS } LimitKind;

typedef struct {
    LimitKind kind;
    const char *event; // its name, or "calls"
    const char *typed; // the allowance as it was written
    Allowance allowance;
    MetricPair metric; // set by gate_add_limit
} Limit;

typedef struct {
    VECTOR(Limit) limits;
    Allowance noise; // of the old total: growth that no function's cost fails for
} Gate;

// Fails for a profile that has no cost, except a heap's.
bool gate_admits(const Profile *profile, Error *error);

// Fails if either side did not measure all that the limit is about.
bool gate_add_limit(Arena *arena, Gate *gate, Limit limit, Metrics *const metrics[SIDES],
                    Error *error);

// Its strings do not point into a profile.
typedef struct {
    const char *function, *file; // NULL for the total
    const char *event, *limit;
    Change change;
} Failure;

typedef VECTOR(Failure) Failures;

// Appends what failed, the largest growth first under each limit.
bool gate_judge(Arena *arena, const Gate *gate, const Comparison *comparison,
                const Total totals[SIDES], Failures *failures, Error *error);

#endif
