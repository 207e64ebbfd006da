// How have costs changed over many runs, or over the dumps of one? A history takes the runs one at
// a time, and keeps only figures and names.
#ifndef CALLSIFT_VIEW_HISTORY_H
#define CALLSIFT_VIEW_HISTORY_H

#include "callsift/view/result.h"

typedef struct {
    Id run;
    Cost value;
} Point;

// The runs that a series has a value for.
typedef struct {
    bool *has;      // by run
    Id first, last; // ID_NONE if there is none
} RunSet;

// One event of a benchmark, or of one of its functions.
typedef struct {
    NameId benchmark, event;
    Function function; // its name is ID_NONE for the benchmark's total
    // In the order of their runs. Most functions are in few of many, and cost 0 in the others.
    VECTOR(Point) points;
    const RunSet *runs;
    Bound bound;
    Id step_run; // the run after the largest change; ID_NONE if there was none
    Cost step;
    NameId cause; // of that change, or ID_NONE
} Series;

typedef struct {
    NameId benchmark;
    Function function;
} TrackKey;

// It must not be copied.
typedef struct {
    Arena *arena;
    uint32_t run_count;
    Names names;
    VECTOR(Series) series;

    // Of the benchmark that is being added. Each track is a series for each event, side by side.
    NameId benchmark;
    IdList events;
    Id total;     // its first series
    RunSet *runs; // of that
    KEY_TABLE(TrackKey) track_keys;
    IdList tracks;        // by key: the first series
    IdList track_of_node; // by whole function of the last run
} History;

void history_init(History *history, Arena *arena, uint32_t run_count);

// Add all runs of a benchmark, in their order, before the next begins.
void history_begin_benchmark(History *history, const char *name, const StringList *events);

// The result's new side is the run, and its old side the run that was added last; or, for the
// first, the same. It shows the benchmark's events.
void history_add_run(Arena *scratch, History *history, Id run, const Result *result,
                     bool with_functions);

// ---- For the moments of one run, whose functions need no pairing

// A moment that was read by itself.
void history_add_moment(History *history, Id run, const Result *result);

// All dumps of a profile that was read with KEEP_PARTS. `run_of` has the run of each of its parts.
void history_add_parts(Arena *scratch, History *history, const Id *run_of, const Result *result);

// A moment of which only the total is known.
void history_add_total(History *history, Id run, Cost total);

// `has_functions` is by run. A total's step is put down to the function that changed most in it.
void history_end_moments(History *history, const bool *has_functions);

// COST_ABSENT where there is none.
Cost series_value(const Series *series, Id run);
Cost *series_values(Arena *arena, const History *history, const Series *series);

// The first and the last value that there is; both are 0 if there is none.
Change series_span(const Series *series);
Cost series_peak(const Series *series);

#endif
