// --base: a view beside that of an older profile, and the columns that show a change.
#ifndef CALLSIFT_REPORT_BASELINE_H
#define CALLSIFT_REPORT_BASELINE_H

#include "tables.h"

// It must not be copied.
typedef struct {
    View old;
    Comparison comparison;
    MetricPairs shown;
    MetricPair sort;
} Baseline;

// In place of view_open and view_select. The view's functions are then as diff has them, with
// their clones folded in.
bool baseline_open(Baseline *baseline, View *view, Report *report, const Profile *base,
                   const Profile *profile);

// For a picture or a tree, whose view has its one event and a whole selection. `baseline->old` is
// fresh from view_start, and gets a whole selection too.
bool baseline_pair_stacks(Baseline *baseline, View *view);

// Columns for a change: delta, percent, old and new. People get the last two only if `in_full`.
void change_add_columns(Table *table, const char *key, const char *event, const char *title,
                        bool in_full);

// NULL gives blanks.
void change_add_cells(Table *table, const Change *change, Bound bound);

// A change for each shown event. Both do nothing if `baseline` is NULL. One side's costs may be
// NULL for zeros; if both are, the row has no change.
void baseline_add_columns(Table *table, const Baseline *baseline);
void baseline_add_cells(Table *table, const Baseline *baseline, const Cost *old, const Cost *new,
                        Bound bound);

#endif
