// The hidden functions of a profile that has calls but no stacks, gathered into units: a cycle of
// hidden functions is one unit, and any other hidden function is a unit by itself. Functions are as
// the profile names them, so recursion levels and caller contexts keep their costs apart.
//
// A unit's entrances are the calls into it from outside. If it spends more than those cost, it also
// runs uncalled, as the start of a program or a thread does, or a signal handler.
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
    CostTable charges;    // the self cost that went up each of them

    // Units are its hidden components: each comes after those that it calls. Their members are in
    // order of name, and their entrances costliest first.
    Cycles cycles;
    CostTable uncalled;    // by unit: what it spends beyond the cost of its entrances
    const bool *leads_out; // by unit, after rerouting: it calls something visible
} Units;

static inline bool unit_runs_uncalled(const Units *units, Id unit)
{
    return buckets_size(&units->cycles.entrances, unit) == 0 ||
           *cost_row(&units->uncalled, unit) > 0;
}

// By name. Rounding follows the order, so that must not be the file's.
static inline int units_compare_functions(const Units *units, FunctionId a, FunctionId b)
{
    const Profile *profile = units->graph->profile;
    return function_compare(&profile->names, &profile->functions.items[a],
                            &profile->functions.items[b]);
}

// Sets whether `result` is an estimate and, if they are wanted, its calls.
void units_reroute_calls(Arena *arena, Units *units, bool with_calls, FunctionCosts *result);

#endif
