// `list`: a function's costs and calls beside its source or its code.
#ifndef CALLSIFT_REPORT_LIST_LIST_H
#define CALLSIFT_REPORT_LIST_LIST_H

#include "../baseline.h"
#include "callsift/view/base_rows.h"

typedef struct {
    View view;
    const ListOptions *options;
    SourceCache sources;
    Document document;
    const Baseline *baseline; // or NULL

    BoundSet seen;
    Text asked_file;     // of FILE:LINE
    uint64_t asked_line; // or 0

    // The function at hand
    Arena arena;
    NodeId node;
    PositionRows positions;
    PositionChanges changes; // with a baseline; its new side is `positions`
    Table table;
} Lister;

// The function's row that comes `index`th.
static inline const PositionRow *list_row(const Lister *lister, uint32_t index)
{
    return &lister->positions.rows.items[lister->positions.order[index]];
}

// What a row of `positions` cost in the baseline; NULL if it is new, or there is none.
const Cost *list_old_costs(const Lister *lister, Id row);

bool list_source(Lister *lister);
bool list_instructions(Lister *lister);

// A line or instruction that has no cost. `text` may be NULL, and `file` ID_NONE.
void list_add_idle(Lister *lister, NameId file, Position position, const char *text);

// The line or instruction of a row, with the row's cost if that is a self cost.
void list_add_code(Lister *lister, uint32_t index, const char *text);

// A row that is a call or a jump.
void list_add_transfer(Lister *lister, uint32_t index);

// A row of dots, for people.
void list_add_gap(Lister *lister);

// Writes the rows so far, so that a heading can follow.
void list_end_table(Lister *lister);

#endif
