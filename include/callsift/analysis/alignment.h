// Which old line of a function is which new one, where the old source is not at hand.
#ifndef CALLSIFT_ANALYSIS_ALIGNMENT_H
#define CALLSIFT_ANALYSIS_ALIGNMENT_H

#include "callsift/model/cost.h"

typedef struct {
    uint64_t number;
    Cost cost;
    uint64_t callees; // a hash of what it calls; 0 for nothing
} CodeLine;

typedef struct {
    const CodeLine *items; // by rising number
    uint32_t count;
    Cost calls; // of the function
} CodeLines;

// For each new line, the index of its old one, or ID_NONE.
Id *lines_align(Arena *arena, CodeLines old, CodeLines new);

#endif
