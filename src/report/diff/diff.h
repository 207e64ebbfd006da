// `diff`: a comparison of two profiles, the gate that judges it, and the tables that show it.
#ifndef CALLSIFT_REPORT_DIFF_DIFF_H
#define CALLSIFT_REPORT_DIFF_DIFF_H

#include "../tables.h"
#include "callsift/query/gate.h"

// It must not be copied.
typedef struct {
    Report *report;
    const DiffOptions *options;
    View views[SIDES];
    ChangeOrder order;
    Gate gate;
    Comparison comparison;
    Pairs rows; // by what --by says
    Total totals[SIDES];
} Diff;

// The metric that is shown `index`th.
static inline const Metric *diff_shown(const Diff *diff, uint32_t index)
{
    return view_metric(&diff->views[OLD], diff->order.shown.items[index].id[OLD]);
}

// ---- prepare.c

// Compares the profiles and judges them. The failures are appended, in `failure_arena`.
bool diff_prepare(Diff *diff, const Profile *old, const Profile *new, Arena *failure_arena,
                  Failures *failures);

// ---- rows.c

// Columns for a change: delta, percent, old and new. People get the last two only if `in_full`.
void change_add_columns(Table *table, const char *key, const char *event, const char *title,
                        bool in_full);
void change_add_cells(Table *table, const Change *change, Bound bound);

// The changed rows, largest change first. With a benchmark's name, only the first that grew.
void diff_add_row_columns(Table *table, const Diff *diff);
void diff_add_rows(Table *table, const Diff *diff, uint32_t limit, const char *benchmark);

void failures_add_columns(Table *table);
void failures_add_row(Table *table, const Failure *failure);
void document_failures(Document *document, Arena *arena, const Failure *failures, uint32_t count);
void document_verdict(Document *document, Arena *arena, bool passed);

#endif
