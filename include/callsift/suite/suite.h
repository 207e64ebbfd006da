// The commands that read many profiles in turn: `diff`, which may get folders or labelled dumps,
// `check` and `trend`. Each ends in a report, and like one returns false after setting its error.
// `profiles` is room for two, which the caller frees.
#ifndef CALLSIFT_SUITE_SUITE_H
#define CALLSIFT_SUITE_SUITE_H

#include "callsift/load/source.h"
#include "callsift/record/record.h"
#include "callsift/report/report.h"

// How one benchmark is recorded, loaded and judged.
typedef struct {
    Source sources[SIDES]; // with no paths; they differ only in the dumps that they choose
    const CommonOptions *common;
    DiffOptions diff;
    RecordOptions record;
    const char *build;  // a command for the shell, or NULL
    bool judges_labels; // beside the whole run
} BenchmarkOptions;

typedef struct {
    const char *name;
    const char *place; // "FILE:LINE"
    StringList command;
    BenchmarkOptions options;
    const char *line_name; // the same as `name`, except for the heap of another benchmark
} Planned;

// A suite file, with the options of the command line laid over it.
typedef struct {
    const char *path;
    VECTOR(Planned) benchmarks;
    BenchmarkOptions defaults; // for a benchmark that the file does not name
} Plan;

// Puts the place before the error. Returns false.
static inline bool fail_at(Error *error, const char *place)
{
    const Error cause = *error;
    return FAIL(error, "%s: %s", place, cause.message);
}

// For `record` and `check`: resolves the inlined calls of the user's programs, and hashes their
// source.
AnnexMaker annex_make;
HeapMerger heaps_merge;

// ---- diff

// Each side's paths are summed.
bool diff_runs(Report *report, Profile profiles[SIDES], const BenchmarkOptions *options,
               const StringList paths[SIDES]);

// Pairs the benchmarks in two folders by name. With no plan, all have these options.
bool diff_folders(Report *report, Profile profiles[SIDES], const BenchmarkOptions *options,
                  const Plan *plan, const char *const folders[SIDES]);

// ---- check

typedef struct {
    const char *baseline, *keep; // folders, or NULL
    const char *against;         // a commit, or NULL
    bool accept;
    StringList names;           // of the benchmarks to run; none for all
    const char *accept_command; // what the user would type to accept this run
    unsigned jobs;
    void (*show_status)(const char *line); // or NULL; a line of NULL erases the last one
    void (*show_failure)(const char *name, Text output);
} CheckOptions;

bool check_suite(Report *report, Profile profiles[SIDES], const CheckOptions *options,
                 const Plan *plan);

// ---- trend

// Each of the source's paths is a run, or a folder with a run of each benchmark.
bool trend_runs(Report *report, Profile profiles[SIDES], const TrendOptions *options,
                const Source *source);

#endif
