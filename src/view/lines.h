// The two ways to fill the rows of lines.
#ifndef CALLSIFT_VIEW_LINES_H
#define CALLSIFT_VIEW_LINES_H

#include "callsift/view/rows.h"

void lines_gather(Arena *arena, Rows *rows);  // of one profile
void lines_compare(Arena *arena, Rows *rows); // of two, old beside new

#endif
