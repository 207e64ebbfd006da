// The benchmarks of a suite. Profiles come one pair at a time and are gone afterwards, so every
// string here is a copy.
#ifndef CALLSIFT_REPORT_DIFF_SUITE_H
#define CALLSIFT_REPORT_DIFF_SUITE_H

#include "diff.h"

typedef struct {
    const char *event;
    Change change;
    Bound bound;
} EventTotal;

typedef struct {
    const char *name, *part, *status;
    const char *error;     // why it could not be compared, or NULL
    const char *objection; // why it fails until --accept is run, whatever the limits say; or NULL
    VECTOR(EventTotal) totals; // none unless it was compared
    bool passed, changed;
    Failures failures;
    Explanation explanation;
    Table culprits;
} Benchmark;

typedef struct {
    Limit limit;
    bool is_idle; // no benchmark so far has had its function
} NamedLimit;

struct Suite {
    Report *report;
    StringList events; // those that any benchmark shows
    VECTOR(Benchmark) benchmarks;
    uint32_t compared;
    uint32_t failed, errors; // once it is finished
    uint32_t parts;          // how many of the benchmarks are dumps of a run
    StringList notes;
    bool has_limits;
    bool unmeasured[STARTED_KINDS]; // in any benchmark
    VECTOR(NamedLimit) named;
};

// The names of functions whose inclusive costs do not overlap, and hold what the new ones among
// the pairs add to the run. The result is of the item's profiles, without a filter.
StringList new_work_find(Arena *arena, const SuiteItem *item, const Result *result,
                         const Pair *pairs, uint32_t count);

void suite_write(const Suite *suite, const SuiteEnding *ending);

#endif
