// Cells as people read them.
#ifndef CALLSIFT_OUTPUT_READABLE_H
#define CALLSIFT_OUTPUT_READABLE_H

#include "callsift/output/table.h"

Number readable_number(const Column *column, const Cell *cell, bool abbreviated);
Number readable_share(const Column *column, const Cell *cell);

// The length of a cell's bar, if the whole is `width` columns; and a bar of that length.
unsigned readable_bar_eighths(const Column *column, const Cell *cell, unsigned width);
void readable_write_bar(Writer *out, unsigned eighths);

// A line of source with its tabs expanded. May return the line itself.
const char *readable_code(Arena *arena, const char *line);

#endif
