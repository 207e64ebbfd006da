// What does each line or instruction of a function cost, and where does it lead?
#ifndef CALLSIFT_VIEW_POSITIONS_H
#define CALLSIFT_VIEW_POSITIONS_H

#include "callsift/analysis/places.h"
#include "callsift/model/inlined.h"
#include "callsift/symbols/edits.h"
#include "callsift/view/result.h"

// The profile's records by the node that they lie in. It serves any number of questions.
typedef struct {
    const CallGraph *graph;
    Places self;
    LineCalls line_calls;
    Buckets places, calls, jumps;
    // If this is set, inlined code goes to the innermost line that is the user's or the function's.
    const InlineMap *inlined;
    Edits *edits; // from the old side; NULL without one
} PositionIndex;

// By side, for the result's functions. Needs KEEP_SOURCE.
PositionIndex *view_position_indexes(Arena *arena, const Result *result);

// What the user named.
typedef struct {
    IdList nodes;  // among the result's functions, costliest first
    Text file;     // of FILE:LINE
    uint64_t line; // or 0
} Found;

// Whether to find the pattern takes KEEP_LINES.
bool pattern_names_line(const char *pattern);

// As nodes_find does. FILE:LINE, unless a function has that very name, means those that have code
// there, or else the one whose lines lie closest around it.
bool view_find(Arena *arena, const Result *result, const char *pattern, Found *found, Error *error);

// AT_INLINED is an inlined call of the user's own function, whose lines have that cost too.
typedef enum { AT_SELF, AT_CALL, AT_RECURSIVE_CALL, AT_INLINED, AT_JUMP, AT_BRANCH } PositionKind;

typedef struct {
    NameId file;
    uint32_t kind; // PositionKind
    Position position;
    uint64_t target; // the callee's node, an inlined function's name, or the address jumped to
} PositionRow;

typedef struct {
    KEY_TABLE(PositionRow) rows;
    CostTable costs;
    VECTOR(JumpCounts) counts; // a call's count is `executed`, or COST_ABSENT
    VECTOR(bool) estimates;    // the cost is a share of hidden code, or of the focus
    const Id *order;
    const Names *names; // of the files and the inlined functions
    NameId own_file;
} PositionRows;

static inline Bound position_bound(const PositionRows *rows, Id row)
{
    return rows->estimates.items[row] ? ESTIMATE : EXACT;
}

typedef enum {
    GRAIN_LINE,        // ordered by line: first in the function's own file, then in inlined ones
    GRAIN_INSTRUCTION, // ordered by address, with jumps; needs KEEP_INSTRUCTIONS
} Grain;

// At each position the self cost comes first, then the calls by falling cost, then the jumps.
PositionRows positions_of(Arena *arena, const PositionIndex *index, NodeId node, Grain grain,
                          MetricId metric);

#endif
