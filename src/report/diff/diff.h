// `diff`: a comparison of two profiles, the gate that judges it, and the tables that show it.
#ifndef CALLSIFT_REPORT_DIFF_DIFF_H
#define CALLSIFT_REPORT_DIFF_DIFF_H

#include "../tables.h"
#include "callsift/analysis/limits.h"
#include "callsift/analysis/pairing.h"

// A function, file or object on both sides. One of the nodes may be ID_NONE.
typedef struct {
    NodeId node[SIDES];
} Pair;

typedef struct {
    Regrouped sides[SIDES];
    VECTOR(Pair) pairs; // those that the filters keep
} Pairs;

typedef struct {
    Cost old, new;
} Change;

static inline Cost change_delta(Change change)
{
    return cost_saturated_sum(change.new, -change.old);
}

// An event has its own id on each side. MEASURE_CALLS needs none.
typedef enum { MEASURE_SELF, MEASURE_INCLUSIVE, MEASURE_CALLS } Measure;
typedef struct {
    EventId id[SIDES];
} Events;

typedef struct {
    bool per_function, on_calls;
    const char *event_name, *typed; // `typed` is the limit without its event
    Events event;
    Allowance allowance;
} Limit;

// It holds no pointer into a profile.
typedef struct {
    const char *function; // NULL for the total
    const char *event, *limit;
    Change change;
    const char *file;
} Failure;

typedef VECTOR(Failure) Failures;

typedef struct {
    Report *report;
    View views[SIDES];
    VECTOR(Events) shown;
    Events sort;
    VECTOR(Limit) limits;
    Allowance noise;
    Pairs functions, rows; // the same, unless --by says otherwise
    Cost totals[SIDES][MAX_EVENTS];
    bool totals_exact;
} Comparison;

// ---- comparison.c

bool comparison_build(Comparison *comparison, Report *report, Profile *old, Profile *new);
// Finds an event on both sides, and checks that it means the same on each.
bool comparison_resolve(const Comparison *comparison, const char *name, Events *event);

Change pair_change(const Pairs *pairs, Pair pair, Measure measure, Events event);
Change comparison_total(const Comparison *comparison, Events event);

// The side that names a pair: the new one, if it is there.
static inline int pair_side(Pair pair)
{
    return pair.node[NEW] != ID_NONE ? NEW : OLD;
}

// ---- gate.c

static inline bool request_has_limits(const Request *request)
{
    return request->fail_total.count + request->fail_function.count > 0;
}

// Reads the limits, and refuses profiles that could pass them by accident.
bool gate_prepare(Comparison *comparison);

// Appends what failed, with strings in `arena`.
bool gate_judge(const Comparison *comparison, Arena *arena, Failures *failures);

// ---- conditions.c

// Warns of what differs between the runs besides the program.
void conditions_compare(const Comparison *comparison);

// ---- rows.c

// Columns for a change: delta, percent, old and new. People get the last two only if `in_full`.
void change_add_columns(Table *table, const char *key, const char *event, const char *title,
                        bool in_full);
void change_add_cells(Table *table, const Change *change, bool is_bound);

// The changed rows, largest change first. With a benchmark's name, only the first that grew.
void diff_add_row_columns(Table *table, const Comparison *comparison);
void diff_add_rows(Table *table, const Comparison *comparison, uint32_t limit,
                   const char *benchmark);

void failures_add_columns(Table *table);
void failures_add_row(Table *table, const Failure *failure);
void document_failures(Document *document, Arena *arena, const Failure *failures, uint32_t count);
void document_verdict(Document *document, Arena *arena, bool passed);

#endif
