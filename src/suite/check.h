// One run of `check`. check.c prepares and records it, and judge.c compares and accepts.
#ifndef CALLSIFT_SUITE_CHECK_H
#define CALLSIFT_SUITE_CHECK_H

#include "baselines.h"

typedef struct {
    Arena *arena; // these two are the report's
    Error *error;
    SuiteRun run;
    const CheckOptions *options;
    const Plan *plan;
    BaselineFolder baselines;
    LeftOvers left_over;
    const char *scratch;
    VECTOR(Planned) chosen; // the arrays below run beside it
    Recording *recordings;
    RecordResult *results;
    SuiteEnding ending;
    uint32_t written;
} Check;

static inline const char *baseline_of(const Check *check, const char *name)
{
    return benchmark_file(check->arena, check->baselines.path, name);
}

// Fills the check's suite and ending from its results.
void check_judge(Check *check);

#endif
