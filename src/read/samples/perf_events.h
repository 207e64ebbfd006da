// The events of one recording, and the plain names that they get.
#ifndef CALLSIFT_READ_SAMPLES_PERF_EVENTS_H
#define CALLSIFT_READ_SAMPLES_PERF_EVENTS_H

#include "callsift/base/names.h"
#include "callsift/model/cost.h"

typedef struct {
    Text key; // as perf prints it, without the kind of core
    Text plain, modifiers;
    bool has_periods, lacks_periods; // whether any of its samples does
    Cost total;                      // of its periods, which bounds every sum of them
    uint32_t column;                 // of its periods or else its samples; or 0
} PerfEvent;

typedef VECTOR(PerfEvent) PerfEvents;

// The event's index in the list, to which it is added if it is new. The spelling may be empty.
Id perf_events_add(Arena *arena, PerfEvents *events, Text spelling);

// Gives a column to each event whose samples all have periods, and to each of several that has
// none. Returns the names of the columns, Samples first, with blanks between them.
Text perf_events_assign_columns(Arena *arena, PerfEvents *events);

#endif
