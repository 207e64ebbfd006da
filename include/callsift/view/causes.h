// Which functions made the difference between two profiles?
#ifndef CALLSIFT_VIEW_CAUSES_H
#define CALLSIFT_VIEW_CAUSES_H

#include "callsift/view/calls.h"
#include "callsift/view/sites.h"

// What a cause is blamed for on account of one callee.
typedef struct {
    Pair callee;
    Cost amount;
    Change calls;
    Site site; // on the new side; its line is 0 if that is not known
} Effect;

typedef struct {
    Pair pair;
    Cost amount;
    Cost own; // the part that is its own code's
    Change calls;
    // What that and all its effects leave over: less what its callers explain, plus what its
    // recursion spent elsewhere.
    Cost rest;
    VECTOR(Effect) effects; // the largest few
} Cause;

typedef struct {
    VECTOR(Cause) list; // the largest few, largest first; none if nothing changed
    Cost change;        // of the totals
    uint32_t involved;  // how many functions have any part in it
    double workload;    // as in Blame
    bool is_clear;      // the first stands out
} Causes;

// Under a root, only what it or another thread may run is a cause. Sites need KEEP_CALL_LINES and
// KEEP_FRAGMENTS on the new side.
Causes view_causes(Arena *arena, const Result *result, MetricPair metric);

#endif
