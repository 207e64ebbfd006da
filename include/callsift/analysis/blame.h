// Which functions a change is due to, as opposed to those in which it shows.
#ifndef CALLSIFT_ANALYSIS_BLAME_H
#define CALLSIFT_ANALYSIS_BLAME_H

#include "callsift/analysis/diff_graph.h"

typedef struct {
    Cost *amounts;   // by vertex; they sum to the change of all self costs
    Cost *flows;     // by arc: what the caller is blamed for on account of that callee
    double workload; // by how much the calls of most functions were multiplied
} Blame;

Blame blame_assign(Arena *arena, const DiffGraph *diff);

#endif
