// Where is the cost, and where has it changed? Functions, files, objects, lines and parts. The
// reports print these rows and the browser scrolls them, so the two cannot disagree.
#ifndef CALLSIFT_VIEW_ROWS_H
#define CALLSIFT_VIEW_ROWS_H

#include "callsift/view/result.h"

// A cost on each side, and how exact it is.
typedef struct {
    const Cost *costs[SIDES]; // by that side's metrics; NULL where it has none
    Bound bounds[SIDES];
    bool is_from_calls; // which lack some events
} Figure;

static inline Change figure_change(const Figure *figure, MetricPair metric)
{
    return (Change){figure->costs[OLD] ? figure->costs[OLD][metric.id[OLD]] : 0,
                    figure->costs[NEW] ? figure->costs[NEW][metric.id[NEW]] : 0};
}

// Of the new side's cost; and of the change.
Bound figure_bound(const Result *result, const Figure *figure, MetricPair metric);
Bound figure_change_bound(const Result *result, const Figure *figure, MetricPair metric);

// A number of calls on each side.
typedef struct {
    Change values;
    bool is_known;
    Bound bound;
} Count;

// Whether the calls to a node are counted, unlike those to an inlined function.
bool call_graph_counts_calls(const CallGraph *graph, NodeId callee);

typedef enum { ON_BOTH_SIDES, ONLY_NEW, ONLY_OLD } Presence;

typedef struct {
    // The function, file or object. A line has the function that it is mostly in, or changed most
    // in.
    Pair pair;
    const CallGraph *graph; // of the side that names it
    NodeId node;
    Presence presence; // without an old side, ON_BOTH_SIDES
    Figure self, inclusive;
    Count calls;

    // Only for a line
    const char *file;
    uint64_t line; // on the new side; 0 for none
} Row;

// The row of one of the result's functions.
Row view_function(const Result *result, Pair pair);

typedef enum {
    COSTLIEST_FIRST,
    CHANGES_ONLY, // the largest first
    CHANGES_FIRST,
} RowSequence;

typedef enum { ALL_CHANGES, NO_SAVINGS, NO_GROWTH } ChangeFilter;

typedef struct {
    RowSequence sequence;
    bool by_inclusive;
    uint32_t limit;  // how many rows are wanted
    bool skips_idle; // those with no cost in any event that is shown; a focus always does
    ChangeFilter changes;
} RowOrder;

typedef struct {
    Pair pair;
    const char *file;
    uint64_t line;
    bool is_on[SIDES], is_estimate[SIDES];
    bool is_matched_by_guess;
    Bound inclusive_bounds[SIDES];
} Line;

// A line as one profile has it.
typedef struct {
    NameId file;
    NodeId function; // only where there is no line
    uint64_t line;
} LineKey;

static inline LineKey line_key(NameId file, uint64_t line, NodeId function)
{
    return (LineKey){file, line == 0 ? function : ID_NONE, line};
}

// In a comparison, the row for what is gone may have several.
typedef struct {
    LineKey key;
    Id row;
    uint32_t side;
} LineMember;

// A large profile has too many rows to work all of them out, so rows_at does that for one.
typedef struct {
    const Result *result;
    GroupBy by;
    uint32_t count;
    Pairs groups;
    VECTOR(Line) lines;
    CostTable line_costs[SIDES];
    KEY_TABLE(LineMember) members;
    CostTable line_inclusive[SIDES]; // empty until lines_add_inclusive
} Rows;

// By function, file, object or line. Lines need what places_of does, and with an old side
// KEEP_SOURCE. Code without a line has a row for each function; so have the lines that are gone.
bool view_rows(Arena *arena, const Result *result, GroupBy by, Rows *rows, Error *error);

// Works out what each line costs with all that it calls, counted once under recursion. Needs
// KEEP_SOURCE, and a graph with inclusive costs.
void lines_add_inclusive(Arena *arena, Rows *rows);

Row rows_at(const Rows *rows, Id id);

// The first rows in an order, and the sum of the self costs of all others.
typedef struct {
    IdList ids;
    uint32_t rest_count;
    Figure rest;
} SortedRows;

SortedRows rows_sort(Arena *arena, const Rows *rows, RowOrder order);

// ---- Dumps, threads and processes

// A name is NAME_EMPTY unless all that the row sums agree on it.
typedef struct {
    uint64_t number;      // may be NOT_RECORDED
    NameId name, command; // the name is a dump's label, or a thread's own
    const char *function; // the one with the highest self cost there; NULL if that is not known
    Figure self;          // a process has another number in each run, and so no old cost
} PartRow;

typedef struct {
    VECTOR(PartRow) rows;
    SortedRows sorted;
    const Id *row_of; // by the new profile's part
} PartRows;

// Needs KEEP_PARTS. The costliest `limit` rows; with `in_sequence` they come by their numbers,
// which for dumps is the order of time.
PartRows view_parts(Arena *arena, const Result *result, GroupBy by, uint32_t limit,
                    bool in_sequence);

#endif
