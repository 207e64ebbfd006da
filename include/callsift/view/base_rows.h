// How each call and line of the new side of a comparison has changed.
#ifndef CALLSIFT_VIEW_BASE_ROWS_H
#define CALLSIFT_VIEW_BASE_ROWS_H

#include "callsift/view/comparison.h"
#include "callsift/view/positions.h"
#include "callsift/view/top.h"

// The other side's edge between the same functions, or ID_NONE.
Id comparison_other_edge(const Comparison *comparison, int side, Id edge);

// By new edge: the size of the change in its cost or, if it is recursive, in its calls.
const Cost *query_edge_changes(Arena *arena, const Comparison *comparison, MetricPair metric);

// The old side's edges of a new function that the new side lacks, costliest first.
IdList query_gone_edges(Arena *arena, const Comparison *comparison, NodeId node,
                        Direction direction, MetricId old_metric);

// Fails if only the new side has lines.
bool comparison_check_lines(const Comparison *comparison, Error *error);

typedef struct {
    PositionRows sides[SIDES];
    Id *old_of;  // by new row: the old row, or ID_NONE
    IdList gone; // the old rows that no new row has, in their order
} PositionChanges;

// By line. The indexes are those of the comparison's functions, and both sides need KEEP_SOURCE.
PositionChanges query_position_changes(Arena *arena, const Comparison *comparison,
                                       const PositionIndex indexes[SIDES], Pair pair,
                                       MetricPair order);

typedef struct {
    const char *file;
    uint64_t line; // on the new side; 0 for none
    Pair function; // the one that changed most there
    bool is_on[SIDES];
} LineChange;

typedef struct {
    VECTOR(LineChange) rows;
    CostTable self[SIDES];
    IdList first; // the rows that changed, largest change first
    uint32_t rest_count;
    const Change *rest; // by shown metric
} LineChanges;

// A function's lines that are gone have no number on the new side, and share one row.
LineChanges query_line_changes(Arena *arena, const Comparison *comparison, const ChangeOrder *order,
                               uint32_t limit);

static inline Change line_change(const LineChanges *lines, Id row, MetricPair metric)
{
    return (Change){cost_row(&lines->self[OLD], row)[metric.id[OLD]],
                    cost_row(&lines->self[NEW], row)[metric.id[NEW]]};
}

#endif
