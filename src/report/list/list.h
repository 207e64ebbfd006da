// `list`: a function's costs and calls, gathered by position and shown beside source or code.
#ifndef CALLSIFT_REPORT_LIST_LIST_H
#define CALLSIFT_REPORT_LIST_LIST_H

#include "../tables.h"

typedef enum { ENTRY_SELF, ENTRY_CALL, ENTRY_RECURSIVE_CALL, ENTRY_JUMP, ENTRY_BRANCH } EntryKind;

typedef struct {
    NodeId node;
    NameId file;
    Position position;
    uint64_t kind;   // EntryKind
    uint64_t target; // the callee's node, or the address jumped to
} Entry;

typedef struct {
    View view;
    Document document;
    Table table;
    KEY_TABLE(Entry) entries;
    CostTable costs;
    VECTOR(JumpCounts) counts; // a call's count is `executed`
} Lister;

// Each takes one function's entries, and sorts them as it needs.
bool list_source(Lister *lister, NodeId node, Id *entries, uint32_t count);
bool list_instructions(Lister *lister, NodeId node, Id *entries, uint32_t count);

// Orders the entries at one position: self cost, then calls by cost, then jumps.
int list_compare_at_position(const Lister *lister, Id a, Id b);

// The row of a line or instruction. `costs` and `text` may be NULL.
void list_add_code(Lister *lister, const Entry *where, const Cost *costs, const char *text);

// The row of a call or jump.
void list_add_transfer(Lister *lister, Id id);

// For people: a row of dots; and the end of a table, so that a heading can follow.
void list_add_gap(Lister *lister);
void list_end_table(Lister *lister);

#endif
