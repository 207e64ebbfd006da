// The steps of building a call graph, shared by the files that take them.
#ifndef CALLSIFT_ANALYSIS_GRAPH_PARTS_H
#define CALLSIFT_ANALYSIS_GRAPH_PARTS_H

#include "callsift/analysis/call_graph.h"
#include "callsift/analysis/cycles.h"

void graph_clear_edges(Arena *arena, CallGraph *graph);

// False on overflow.
bool graph_add_edge(Arena *arena, CallGraph *graph, Edge edge, Cost count, const Cost *costs);
void graph_index_edges(Arena *arena, CallGraph *graph);

// Sets costs and edges from graph->stacks.
void graph_fill_from_stacks(Arena *arena, CallGraph *graph);

// Sets the inclusive costs, `exact` and `by_levels`. `arcs` are the profile's calls between nodes.
void inclusive_compute(CallGraph *graph, const ArcList *arcs, const Cycles *cycles);

#endif
