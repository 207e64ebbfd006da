// The inclusive costs of a graph that is built from calls.
#ifndef CALLSIFT_ANALYSIS_INCLUSIVE_H
#define CALLSIFT_ANALYSIS_INCLUSIVE_H

#include "callsift/analysis/call_graph.h"

// Sets the inclusive costs, `exact` and `by_levels`. `arcs` are the unhidden calls between nodes.
void inclusive_compute(CallGraph *graph, const ArcList *arcs, const Cycles *cycles);

#endif
