// The hidden functions of a profile that has calls but no stacks, gathered into units: a cycle of
// hidden functions is one unit, and any other hidden function is a unit by itself. Functions are as
// the profile names them, so recursion levels and caller contexts keep their costs apart.
#ifndef CALLSIFT_ANALYSIS_HIDE_UNITS_H
#define CALLSIFT_ANALYSIS_HIDE_UNITS_H

#include "callsift/analysis/call_graph.h"

typedef struct {
    Arena arena;
    const CallGraph *graph;
    const bool *hidden; // by function

    // The calls from or to a hidden function, one for each pair.
    KEY_TABLE(Arc) calls;
    CostTable call_costs; // one more column holds the count

    Cycles cycles;      // units are its components: each comes after those that it calls
    Buckets members;    // by unit: its functions, by name
    Buckets entrances;  // by unit: the calls into it, costliest first
    CostTable uncalled; // by unit: what it spends beyond the cost of those calls
} Units;

// By name, with ID_NONE first. Rounding follows the order, so that must not be the file's.
static inline int units_compare_functions(const Units *units, FunctionId a, FunctionId b)
{
    const Profile *profile = units->graph->profile;
    if (a == ID_NONE || b == ID_NONE)
        return COMPARE(b == ID_NONE, a == ID_NONE);
    return function_compare(&profile->names, &profile->functions.items[a],
                            &profile->functions.items[b]);
}

// Fills in the calls of `result`, and whether they are estimated.
void units_reroute_calls(Arena *arena, Units *units, FunctionCosts *result);

#endif
