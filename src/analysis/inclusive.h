// The inclusive costs of a grouping, worked out from calls.
#ifndef CALLSIFT_ANALYSIS_INCLUSIVE_H
#define CALLSIFT_ANALYSIS_INCLUSIVE_H

#include "callsift/analysis/function_costs.h"
#include "callsift/analysis/grouping.h"

// All by node. The caller makes room for them.
typedef struct {
    CostTable costs;
    Bound *bounds;
    bool *by_levels; // its plain incoming calls are all of its outermost activations
} Inclusive;

// `self` is by node, after any hiding. `arcs` are the unhidden calls between nodes.
void inclusive_compute(const FunctionCosts *costs, const Grouping *grouping, const CostTable *self,
                       const ArcList *arcs, const Cycles *cycles, const Inclusive *result);

#endif
