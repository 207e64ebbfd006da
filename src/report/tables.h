// What the commands' tables have in common.
#ifndef CALLSIFT_REPORT_TABLES_H
#define CALLSIFT_REPORT_TABLES_H

#include "callsift/report/cells.h"
#include "callsift/view/top.h"

// How many rows of a list to show.
uint32_t rows_limit(const Report *report);

static inline Order rows_order(const View *view)
{
    return (Order){view->sort, rows_limit(view->report)};
}

// The label of the row that sums the rest, or NULL where programs read the table.
const char *rows_rest_label(const Table *table, uint32_t count);

// The columns that name a function, a file or an object; and their cells. `name` gives the mark
// before the name; or, where the node is ID_NONE, the whole first cell.
void identity_add_columns(Table *table, GroupBy by);
void identity_add_cells(Table *table, GroupBy by, const CallGraph *graph, NodeId node, Cell name);

// "NAME (FILE, OBJECT)"
const char *identity_describe(const View *view, NodeId node);

// A column for each shown event and ratio: `key` and the event in JSON, the event and `word` for
// people. Either may be NULL for a column that the other audience does not get.
void costs_add_columns(Table *table, const View *view, const char *key, const char *word,
                       bool has_bar);

// NULL gives blanks. `calls` are for a ratio, and 0 where there are none.
void costs_add_self(Table *table, const View *view, const Cost *costs, Cost calls, Bound bound);

static inline void costs_add_cells(Table *table, const View *view, const Cost *costs)
{
    costs_add_self(table, view, costs, 0, EXACT);
}

// A bit for each Bound but EXACT.
typedef unsigned BoundSet;

// The same for costs that come from calls, for which `bound` holds, and what their metric adds to
// it. Returns the bounds that the cells show.
BoundSet costs_add_inclusive(Table *table, const View *view, const Cost *costs, Cost calls,
                             Bound bound);

// Begins with the profile's totals: the field "total" in JSON, or a heading for people.
Document document_open(const View *view);

void document_explain_bounds(Document *document, BoundSet seen);
void document_explain_mangled(Document *document, const Report *report);

// Markdown and JSON carry the warnings, since nobody reads a CI job's standard error.
void document_warnings(Document *document, const Report *report);

// Ends the document, after any warnings.
void document_close(Document *document, const Report *report);

void document_explain_more(Document *document, const Report *report, uint32_t functions_left_out);

#endif
