// Which functions a change is due to, as opposed to those in which it shows.
#ifndef CALLSIFT_ANALYSIS_BLAME_H
#define CALLSIFT_ANALYSIS_BLAME_H

#include "callsift/analysis/diff_graph.h"

// How an edit of the source touches a function. Each is weaker than the one before.
typedef enum {
    TOUCH_RAN,    // a changed line of it has cost
    TOUCH_INSIDE, // it has a changed line, such as a declaration
    TOUCH_MACRO,  // it uses a macro, a constant or a table that was edited
    TOUCH_TYPE,   // it uses a type or a member that was
    UNTOUCHED,
} Touch;

// What a function that was not edited hands to one that was, other than along a call.
typedef struct {
    Id from, to; // vertices
    Cost amount;
} Handover;

typedef struct {
    Cost *amounts; // by vertex; they sum to the change of all self costs
    Cost *flows;   // by arc: what the caller is blamed for on account of that callee
    Cost *handed; // by vertex: the part of its amount that came from functions that were not edited
    VECTOR(Handover) handovers;
} Blame;

typedef struct {
    const Touch *touches; // by vertex; NULL if the edits are not known
    bool are_alone;       // nothing else is known to differ, so they are to blame for all
} KnownEdits;

Blame blame_assign(Arena *arena, const DiffGraph *diff, KnownEdits edits);

#endif
