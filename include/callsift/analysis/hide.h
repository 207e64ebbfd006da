// Takes functions out of sight without losing their cost.
#ifndef CALLSIFT_ANALYSIS_HIDE_H
#define CALLSIFT_ANALYSIS_HIDE_H

#include "callsift/analysis/call_graph.h"

// Charges the self cost of the nodes marked in `hide` to their nearest callers that are not, which
// also inherit their calls. What no such caller called for stays where it is. `graph` is that of
// whole functions, with inclusive costs.
const FunctionCosts *hide_functions(Arena *arena, const CallGraph *graph, const bool *hide);

#endif
