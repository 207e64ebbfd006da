// Takes functions out of sight without losing their cost.
#ifndef CALLSIFT_ANALYSIS_HIDE_H
#define CALLSIFT_ANALYSIS_HIDE_H

#include "callsift/analysis/call_graph.h"

// Charges the self cost of the nodes marked in `hide` to their nearest callers that are not. With
// `with_calls`, those also inherit their calls. Cost that no call from a visible function accounts
// for stays on a hidden one. `graph` is that of whole functions, with inclusive costs.
const FunctionCosts *hide_functions(Arena *arena, const CallGraph *graph, const bool *hide,
                                    bool with_calls);

#endif
