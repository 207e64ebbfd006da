// One run of `check`. run_check.c prepares and records it, and judge.c compares and accepts.
#ifndef CALLSIFT_CLI_CHECK_H
#define CALLSIFT_CLI_CHECK_H

#include "baselines.h"

typedef struct {
    Session *session;
    const char *path; // of the suite file
    Plan plan;
    Baselines baselines;
    LeftOvers left_over;
    const char *scratch;
    IdList chosen; // among the plan's benchmarks; the arrays below run beside it
    Recording *recordings;
    RecordResult *results;
    Suite *suite;
    SuiteEnding ending;
    uint32_t written;
} Check;

static inline Planned *chosen_at(const Check *check, Id index)
{
    return &check->plan.benchmarks.items[check->chosen.items[index]];
}

static inline const char *baseline_of(const Check *check, const char *name)
{
    return benchmark_file(&check->session->arena, check->baselines.folder, name);
}

// Fills the check's suite and ending from its results.
void check_judge(Check *check);

#endif
