// What does each line or instruction of a function cost, and where does it lead?
#ifndef CALLSIFT_QUERY_POSITIONS_H
#define CALLSIFT_QUERY_POSITIONS_H

#include "callsift/query/selection.h"

// The profile's records by the node that they lie in. It serves any number of questions.
typedef struct {
    const CallGraph *graph;
    Buckets places, calls, jumps;
} PositionIndex;

// `graph` is whole, and nothing in it is hidden. Needs KEEP_SOURCE.
PositionIndex position_index_build(Arena *arena, const CallGraph *graph);

typedef enum { AT_SELF, AT_CALL, AT_RECURSIVE_CALL, AT_JUMP, AT_BRANCH } PositionKind;

typedef struct {
    NameId file;
    uint32_t kind; // PositionKind
    Position position;
    uint64_t target; // the callee's node, or the address jumped to
} PositionRow;

typedef struct {
    KEY_TABLE(PositionRow) rows;
    CostTable costs;
    VECTOR(JumpCounts) counts; // a call's count is `executed`
    const Id *order;
} PositionRows;

typedef enum {
    GRAIN_LINE,        // ordered by line: first in the function's own file, then in inlined ones
    GRAIN_INSTRUCTION, // ordered by address, with jumps; needs KEEP_INSTRUCTIONS
} Grain;

// At each position the self cost comes first, then the calls by falling cost, then the jumps.
PositionRows query_positions(Arena *arena, const PositionIndex *index, NodeId node, Grain grain,
                             MetricId metric);

#endif
