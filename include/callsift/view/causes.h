// Which functions made the difference between two profiles?
#ifndef CALLSIFT_VIEW_CAUSES_H
#define CALLSIFT_VIEW_CAUSES_H

#include "callsift/symbols/edits.h"
#include "callsift/view/calls.h"
#include "callsift/view/sites.h"

// What is known of the edits between two builds.
typedef struct {
    Edits *edits;  // finds the source texts
    Patch patch;   // with the paths of the profiles, where those are known
    bool is_known; // the patch has all edits to the functions that ran, which may be none
} Evidence;

// From the hashes of the source in both profiles, and from a patch, which may be NULL. That serves
// for the files without a hash; or for all, if it `is_final`.
Evidence evidence_gather(Arena *arena, const Result *result, const SourceSearch *search,
                         const Patch *patch, bool is_final);

// A changed line.
typedef struct {
    const PatchFile *file; // NULL if there is none
    Id line;
    Text inlined; // the function that the line lies in, if the profile has that only in another
} EditSite;

// What a cause is blamed for on account of one callee, or of a function that it does not call.
typedef struct {
    Pair callee;
    Cost amount;
    Change calls;
    Site site;        // on the new side; its line is 0 if that is not known
    bool is_indirect; // that one was not edited, and this cause is the nearest that was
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
    Cost indirect;          // the sum of all such effects
    Cost handed;            // what it has from functions that were not edited, called or not
    EditSite edit;
    Pair host; // the function that it was inlined in; or ID_NONE on both sides
} Cause;

static inline bool cause_is_guess(const Cause *cause)
{
    return cost_magnitude(cause->handed) > cost_magnitude(cause->amount) / 2;
}

typedef struct {
    VECTOR(Cause) list; // the largest few, largest first; none if nothing changed
    Cost change;        // of the totals
    uint32_t involved;  // how many functions have any part in it
    StringList others;  // if the edits are known, what else differs: "the arguments", "Makefile"
    Id first_file;      // among those
    bool lacks_source;  // the edits are known, but no function has a source file of the user's
    bool is_clear;      // the first stands out
} Causes;

// Under a root, only what it or another thread may run is a cause. Sites need KEEP_CALL_LINES and
// KEEP_FRAGMENTS on the new side. `evidence` may be NULL, and needs KEEP_SOURCE on both.
Causes view_causes(Arena *arena, const Result *result, MetricPair metric, const Evidence *evidence);

#endif
