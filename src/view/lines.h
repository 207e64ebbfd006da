// The two ways to fill the rows of lines.
#ifndef CALLSIFT_VIEW_LINES_H
#define CALLSIFT_VIEW_LINES_H

#include "callsift/view/rows.h"

// What makes a row of one profile.
typedef struct {
    NameId file;
    NodeId function; // only where there is no line
    uint64_t line;
} LineKey;

static inline LineKey line_key(NameId file, uint64_t line, NodeId function)
{
    return (LineKey){file, line == 0 ? function : ID_NONE, line};
}

void lines_gather(Arena *arena, Rows *rows);  // of one profile
void lines_compare(Arena *arena, Rows *rows); // of two, old beside new

#endif
