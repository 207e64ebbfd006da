// What the commands' tables have in common.
#ifndef CALLSIFT_REPORT_TABLES_H
#define CALLSIFT_REPORT_TABLES_H

#include "callsift/report/cells.h"

// How many rows of a list to show.
uint32_t rows_limit(const Report *report);

// The label of the row that sums the rest, or NULL where programs read the table.
const char *rows_rest_label(const Table *table, uint32_t count);

// The columns that name a function, a file, an object or a line; and a row's cells for them.
void identity_add_columns(Table *table, GroupBy by);
void identity_add_cells(Table *table, GroupBy by, const Row *row);

// Begins a row that sums the rest. False if there is none to show.
bool identity_add_rest(Table *table, GroupBy by, uint32_t count);

// The cells of a function. `name` gives the mark before the name; or, where the node is ID_NONE,
// the whole first cell.
void function_add_cells(Table *table, const CallGraph *graph, NodeId node, Cell name);

// Makes the columns of files and objects so far the first to go on a narrow terminal.
void paths_make_expendable(Table *table);

// "NAME (FILE, OBJECT)"
const char *identity_describe(const Report *report, const CallGraph *graph, NodeId node);

// A column for each shown event and ratio: `key` and the event in JSON, the event and `word` for
// people. Either may be NULL for a column that the other audience does not get.
void costs_add_columns(Table *table, const Result *result, const char *key, const char *word,
                       bool has_bar);

// A bit for each Bound but EXACT.
typedef unsigned BoundSet;

// The new side's costs, or blanks. `calls` are for a ratio. Returns the bounds that the cells show.
BoundSet costs_add_cells(Table *table, const Result *result, const Figure *figure, Count calls);

// Columns for a change: delta, percent, old and new. Programs get them under `key` and `event`, and
// people under `title`; any of the three may be NULL. People get the percentage only with an
// `event`, and old and new only if `in_full`.
void change_add_columns(Table *table, const char *key, const char *event, const char *title,
                        bool in_full);

// NULL gives blanks.
void change_add_cells(Table *table, const Change *change, Bound bound);

// Beside costs, a change for each shown event. Both do nothing if there is no old side.
void changes_add_columns(Table *table, const Result *result);
BoundSet changes_add(Table *table, const Result *result, const Figure *figure);

// Whether all that a row says of the figure is exact, its change included.
Cell exact_cell(const Result *result, const Figure *figure);

// A flag for programs, in a table that needs it only where the filter may make estimates.
void exact_add_column(Table *table, const Result *result, const char *key);
bool result_may_estimate(const Result *result);

// A field of the JSON document itself.
void document_flag(Document *document, Arena *arena, const char *key, bool value);

// Begins with the totals that shares are of: the field "total" in JSON, or a heading for people.
Document document_open(const Report *report, const Result *result);

// Says what the marks mean, and under a focus how to be rid of them.
void document_explain_estimates(Document *document, const Result *result, BoundSet seen);
void document_explain_bounds(Document *document, BoundSet seen);
void document_explain_mangled(Document *document, const Report *report);

// Markdown and JSON carry the warnings, since nobody reads a CI job's standard error.
void document_warnings(Document *document, const Report *report);

// Ends the document, after any warnings.
void document_close(Document *document, const Report *report);

void document_explain_more(Document *document, const Report *report, uint32_t functions_left_out);

#endif
