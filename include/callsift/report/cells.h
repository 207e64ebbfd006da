// Figures and words that the reports and the browser show alike.
#ifndef CALLSIFT_REPORT_CELLS_H
#define CALLSIFT_REPORT_CELLS_H

#include "callsift/report/open.h"
#include "callsift/view/causes.h"
#include "callsift/view/listing.h"

#define ESTIMATE_REMARK "~ marks an estimate; callsift record --stacks often makes it exact."

// The new side's cost; blank if it has none.
Cell figure_cell(const Result *result, const Figure *figure, MetricPair metric);

Column ratio_column(const Result *result, const Ratio *ratio);
Cell ratio_cell(const Ratio *ratio, const Cost *costs, Count calls, Bound bound);

// For sentences: "at most 1,200" and "about +1,200". A change between bounds is only an estimate.
const char *cost_describe(Arena *arena, Cost cost, Bound bound);
const char *delta_describe(Arena *arena, Cost delta, Bound bound);
void delta_add(Buffer *text, Cost delta, Bound bound);

// What shares are of.
Figure whole_figure(const Result *result);

static inline Cell calls_cell(Count calls)
{
    return (Cell){.number = calls.values.new, calls.is_known, (uint8_t)calls.bound};
}

// Blank if there are as many as before.
static inline Cell added_calls_cell(Count calls)
{
    const Cost added = change_delta(calls.values);
    return (Cell){.number = added, calls.is_known && added != 0, (uint8_t)calls.bound};
}

// "new", "gone" or NULL.
const char *presence_note(Presence presence);

// " under parse", " on the way to malloc", both, or "".
const char *focus_describe(Arena *arena, const Filter *filter);

// The same for a total, which also lacks the functions that the filter drops.
const char *scope_describe(Arena *arena, const Filter *filter);

// What stands before the callee of a listed call, as "    => 12x "; or all that is said of a jump.
const char *listed_lead(Arena *arena, const Listed *row);

// "DB (definitely lost bytes)"
const char *metric_describe(Arena *arena, const Metric *metric);

// One line under a cause: what it spends in a callee, or in something such as "(self)".
typedef struct {
    Cost amount;
    const char *name, *why;
    const Effect *effect; // NULL if it is no callee
} CausePart;

typedef VECTOR(CausePart) CauseParts;

CauseParts cause_parts(Arena *arena, const Pairs *functions, const Cause *cause);

// EXACT, or ESTIMATE if the cause was worked out from costs that are not.
Bound cause_bound(const Result *result, const Cause *cause);

// "json.c:357"
const char *edit_describe(Arena *arena, EditSite edit);

// Such as ", called as often as before"; may be empty.
const char *cause_describe_calls(Arena *arena, const Pairs *functions, const Cause *cause);

#endif
