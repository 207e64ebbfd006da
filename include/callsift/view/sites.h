// On which lines is a function called?
#ifndef CALLSIFT_VIEW_SITES_H
#define CALLSIFT_VIEW_SITES_H

#include "callsift/analysis/places.h"
#include "callsift/view/rows.h"

// It serves any number of questions. Needs KEEP_CALL_LINES.
typedef struct {
    const CallGraph *graph;
    LineCalls calls;
    Buckets by_edge;

    // Only after hiding
    Buckets rerouted;             // the graph's calls that came through hidden code, by edge
    Buckets by_caller, by_callee; // `calls` to hidden functions
    Buckets incoming;             // the calls before hiding, by callee
} SiteIndex;

SiteIndex site_index_build(Arena *arena, const CallGraph *graph);

typedef struct {
    NameId file;
    uint64_t line;
    Count calls;
    Cost cost; // it only gives the order
} Site;

typedef VECTOR(Site) Sites;

// Where an edge's calls are made, or the hidden code that makes them is called; costliest first.
Sites view_call_sites(Arena *arena, const SiteIndex *index, Id edge, MetricId metric);

#endif
