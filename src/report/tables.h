// What the commands' tables have in common.
#ifndef CALLSIFT_REPORT_TABLES_H
#define CALLSIFT_REPORT_TABLES_H

#include "view.h"

// How many rows of a list to show.
uint32_t rows_limit(const Report *report);

// The label of the row that sums the rest, or NULL where programs read the table.
const char *rows_rest_label(const Report *report, uint32_t count);

// The columns that name a function, a file or an object; and their cells. `name` gives the mark
// before the name; or, for a row with no function, the whole first cell.
void identity_add_columns(Table *table, GroupBy by);
void identity_add_cells(Table *table, GroupBy by, const Profile *profile, const Function *function,
                        Cell name);

// "NAME (FILE, OBJECT)"
const char *identity_describe(const View *view, NodeId node);

// A column for each shown event: `key` and the event in JSON, the event and `word` for people.
// Either may be NULL for a column that the other audience does not get.
void costs_add_columns(Table *table, const View *view, const char *key, const char *word,
                       bool has_bar);

// NULL gives blanks.
void costs_add_cells(Table *table, const View *view, const Cost *costs, bool is_bound);

// "DB (definitely lost bytes)"
const char *event_describe(Arena *arena, const Profile *profile, EventId event);

// Begins with the profile's totals: the field "total" in JSON, or a heading for people.
Document document_open(const View *view);

void document_explain_bounds(Document *document);
void document_explain_more(Document *document, const Report *report, uint32_t functions_left_out);

#endif
