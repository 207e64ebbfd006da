// The sums of one recording's samples. They wait here for the end of the text, because only then
// are the events known, and the file and object of each function.
#ifndef CALLSIFT_READ_SAMPLES_PERF_TALLY_H
#define CALLSIFT_READ_SAMPLES_PERF_TALLY_H

#include "../loader.h"
#include "perf_events.h"
#include "perf_line.h"

// A place in the code, as far as perf names it.
typedef struct {
    NameId name;
    NameId object; // ID_NONE for inlined code whose host is not in the stack
    NameId file;   // or NAME_UNKNOWN
    uint32_t line;
} PerfSite;

typedef struct {
    Id thread, event;
    Cost period;
} PerfSample;

typedef struct {
    Id thread, event, stack;
} PerfSumKey;

typedef struct {
    Cost samples, periods;
} PerfSum;

typedef struct {
    Loader *loader;
    Arena arena;
    PerfEvents events;
    KEY_TABLE(PartKey) thread_keys;
    VECTOR(Part) threads;
    KEY_TABLE(PerfSite) sites;
    Names stacks; // each is the bytes of its sites' ids, outermost first
    IdList path;  // the stack being looked up
    KEY_TABLE(PerfSumKey) keys;
    VECTOR(PerfSum) sums;
} PerfTally;

// Notes the thread and the event of a head. Fails if there are too many events or periods.
bool perf_tally_begin(PerfTally *tally, const PerfHead *head, PerfSample *sample);

// The stack has its innermost site first, and must not be empty.
void perf_tally_add(PerfTally *tally, PerfSample sample, const PerfSite *stack, uint32_t depth);

// Gives the sums to the loader, a part for each thread.
bool perf_tally_load(PerfTally *tally);

#endif
