// A table in each format, and what the two formats for people share.
#ifndef CALLSIFT_OUTPUT_RENDERERS_H
#define CALLSIFT_OUTPUT_RENDERERS_H

#include "callsift/output/table.h"

void render_text(Writer *out, const Style *style, Table *table);
void render_markdown(Writer *out, const Style *style, Table *table);
void render_csv(Writer *out, const Table *table);

// The fields of one row, without the braces around them.
void render_json_fields(Writer *out, const Table *table, uint32_t row);

static inline bool column_is_numeric(const Column *column)
{
    return column->type < COLUMN_BAR;
}

// Makes every cell of text printable and as short as the style wants, and joins lists. Returns the
// columns in the order in which people see them.
Id *readable_prepare(Table *table);

Number readable_number(const Column *column, const Cell *cell, bool abbreviated);
Number readable_share(const Column *column, const Cell *cell);

// Exactly `width` columns.
void readable_write_bar(Writer *out, const Column *column, const Cell *cell, unsigned width);

#endif
