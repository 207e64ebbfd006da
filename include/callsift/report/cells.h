// Figures and words that the reports and the browser show alike.
#ifndef CALLSIFT_REPORT_CELLS_H
#define CALLSIFT_REPORT_CELLS_H

#include "callsift/report/view.h"
#include "callsift/view/causes.h"

Column ratio_column(const View *view, const Ratio *ratio);
Cell ratio_cell(const Ratio *ratio, const Cost *costs, Cost calls, Bound bound);

// Blank where calls are not counted, as those to an inlined function. `callee` may be ID_NONE.
Cell calls_cell(const CallGraph *graph, NodeId callee, Cost calls);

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

// Such as ", called as often as before"; may be empty.
const char *cause_describe_calls(Arena *arena, const Pairs *functions, const Cause *cause);

#endif
