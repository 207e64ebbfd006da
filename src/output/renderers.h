// A table in each format, and what the two formats for people share.
#ifndef CALLSIFT_OUTPUT_RENDERERS_H
#define CALLSIFT_OUTPUT_RENDERERS_H

#include "callsift/output/readable.h"

enum { BAR_COLUMNS = 20 };

#define FOLD_START "<details>"
#define FOLD_END "</details>"
#define FENCE "```"

void render_text(Writer *out, Table *table);
void render_markdown(Writer *out, Table *table);
void render_csv(Writer *out, const Table *table, bool with_heading);

// The fields of one row, without the braces around them.
void render_json_fields(Writer *out, const Table *table, uint32_t row);

static inline bool column_is_numeric(const Column *column)
{
    return column->type < COLUMN_BAR;
}

// The bytes that come before a prepared cell's own text.
static inline size_t readable_indent(const Cell *cell)
{
    return cell->indent + (cell->mark != '\0' ? 2U : 0U);
}

// Makes every cell of text printable and as short as the style wants, and joins lists. Returns the
// columns in the order in which people see them.
Id *readable_prepare(Table *table);

// ---- cut.c, for prepared columns on a terminal

void cut_column(Table *table, uint32_t column, size_t width);

// Where the column of files or of objects had to go, these add it to the names that need it: those
// that two functions share, and those that are only addresses.
void cut_mark_namesakes(Table *table, uint32_t names, uint32_t files);
void cut_mark_addresses(Table *table, uint32_t names, uint32_t objects);

#endif
