// What call graphs are built from: the self cost of each of a profile's functions, and the calls
// or stacks between them, in the columns of some metrics.
#ifndef CALLSIFT_ANALYSIS_FUNCTION_COSTS_H
#define CALLSIFT_ANALYSIS_FUNCTION_COSTS_H

#include "callsift/analysis/cycles.h"
#include "callsift/model/metric.h"

typedef enum {
    CHARGE_EXACT,
    CHARGE_EXACT_FOR_LINE, // together with those of the line's other calls
    CHARGE_ESTIMATED,
} ChargeDoubt;

typedef struct FunctionCosts {
    const Profile *profile;
    const Metrics *metrics;
    CostTable self;

    // Only for a profile without stacks. Two calls may join the same functions.
    ArcList calls;
    CostTable call_costs;
    const Cost *call_counts;

    StackTree stacks;

    const struct FunctionCosts *unhidden; // these costs before any hiding; else they themselves
    const FunctionId *direct_callers;     // by call, after hiding: the function that really made it
    const bool *estimated_calls;          // by call, after hiding: it is a share of one
    const bool *in_sight; // by function, after hiding: it is not hidden, or keeps cost or calls
    const bool *hidden;   // by function, after hiding
    // After hiding, by the profile's call: what its line took over. Needs KEEP_LINES, or hiding
    // that keeps the calls.
    CostTable charges;
    const uint8_t *charge_doubts; // a ChargeDoubt beside each of those
    const bool *estimated_self;   // by function, after hiding: it has taken such a share; or NULL
    const bool *shared_self;      // the same, or has shared with itself under other callers
    bool estimated;               // hiding had to share costs out in proportion
} FunctionCosts;

FunctionCosts *function_costs_read(Arena *arena, const Metrics *metrics);

#endif
