// One run of `check`. check.c prepares it, takes.c builds and records, and judge.c compares and
// accepts. Under --against, against.c has the other side, and compares with that.
#ifndef CALLSIFT_SUITE_CHECK_H
#define CALLSIFT_SUITE_CHECK_H

#include "baselines.h"
#include "callsift/record/scratch.h"
#include "callsift/suite/suite_file.h"
#include "git.h"

// The folder under --keep that has the profiles of the base.
#define KEPT_BASE "base"

// A take is one recording of a benchmark. The last repeats the base's, or under --accept the new
// one.
typedef enum { TAKE_BASE = OLD, TAKE_NEW = NEW, TAKE_AGAIN, TAKE_KINDS } TakeKind;

typedef struct {
    const char *path; // of its profile; NULL if it is not wanted
    RecordResult result;
} Take;

typedef struct {
    Planned planned;
    Take takes[TAKE_KINDS];
} Job;

// The merge base, in a temporary folder.
typedef struct {
    MergeBase git;
    ScratchTwin folder;
    SourceTree tree;
    const char *name; // "the base (1a2b3c4)"
    bool has_suite;
    bool knows_entries; // that file could be read
    SuiteEntries entries;
    bool has_patch;
    Patch patch; // from it to the working tree, with paths from the suite's folder
} Base;

typedef struct {
    Arena *arena; // these two are the report's
    Error *error;
    SuiteRun run;
    const CheckOptions *options;
    const Plan *plan;
    BaselineFolder baselines;
    LeftOvers left_over;
    Base *base; // NULL without --against
    const char *scratch;
    struct stat started; // of a file that is older than all that the builds write
    VECTOR(Job) jobs;
    SuiteEnding ending;
    uint32_t written;
} Check;

static inline const char *baseline_of(const Check *check, const char *name)
{
    return benchmark_file(check->arena, check->baselines.path, name);
}

static inline void check_add_note(Check *check, const char *note)
{
    VECTOR_PUSH(check->arena, &check->ending.notes, note);
}

static inline BenchmarkFiles check_files(const Check *check, const char *name, const char *old,
                                         const char *new)
{
    BenchmarkFiles files = {name};
    if (old)
        VECTOR_PUSH(check->arena, &files.paths[OLD], old);
    if (new)
        VECTOR_PUSH(check->arena, &files.paths[NEW], new);
    return files;
}

static inline bool take_has_profile(const Take *take)
{
    return take->result.has_ended && take->result.outcome.failure.message[0] == '\0';
}

// ---- takes.c

// How a take of a benchmark is recorded.
Recording take_plan(const Check *check, const Job *job, TakeKind kind);

// Builds, and makes the takes that have a path. Fails only if a build does.
bool takes_make(Check *check);

// Loads only the functions and totals of the base's take or the new one, as that side.
bool take_load_plainly(const Check *check, const Job *job, TakeKind kind);

// Passes on the warnings of a take that has ended, and says what went wrong, if anything did.
bool take_check(const Check *check, const Job *job, TakeKind kind);

// Fails if the benchmark was recorded again, and its counts did not repeat.
bool takes_check_steady(const Check *check, const Job *job);

// ---- against.c

// Finds the base and checks it out, and says which benchmarks it is to run. Whether or not that
// succeeds, base_remove must follow.
bool base_prepare(Check *check);
void base_remove(const Check *check);

bool base_compare(Check *check, const Job *job);
void base_add_notes(Check *check);

// ---- judge.c

// Fills the check's suite and ending from its takes.
void check_judge(Check *check);

#endif
