// The events of one recording, and the plain names that they get.
#ifndef CALLSIFT_READ_SAMPLES_PERF_EVENTS_H
#define CALLSIFT_READ_SAMPLES_PERF_EVENTS_H

#include "callsift/base/names.h"

typedef struct {
    Text plain, modifiers;
    bool has_periods, lacks_periods; // whether any of its samples does
    uint32_t column;                 // of its periods, or 0 if it has none
} PerfEvent;

typedef struct {
    Arena *arena;
    Names spellings; // as perf prints them, and as keys without the PMU
    IdList by_spelling;
    NameId last; // the spelling that was looked up last
    VECTOR(PerfEvent) list;
} PerfEvents;

void perf_events_init(PerfEvents *events, Arena *arena);

// The event's index in the list, to which it is added if it is new. The spelling may be empty.
Id perf_events_add(PerfEvents *events, Text spelling);

// Gives a column to each event whose samples all have periods. Returns the names of the columns,
// Samples first, with blanks between them.
Text perf_events_assign_columns(PerfEvents *events);

#endif
