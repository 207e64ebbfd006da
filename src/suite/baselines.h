// The folder of baselines that `check` compares with, and writes under --accept.
#ifndef CALLSIFT_SUITE_BASELINES_H
#define CALLSIFT_SUITE_BASELINES_H

#include "pairs.h"
#include "tree.h"

typedef struct {
    const char *path;
    const char *suite; // the name of the suite file, which each baseline records
    SourceTree tree;
} BaselineFolder;

// `named` is the folder that the user chose, or NULL.
bool baselines_locate(const Report *report, const char *suite_path, const char *named,
                      BaselineFolder *baselines);

// FOLDER/NAME.out
const char *benchmark_file(Arena *arena, const char *folder, const char *name);

// Either is NULL if the file does not say, or cannot be read.
typedef struct {
    const char *owner; // the name of the suite file that wrote it
    const char *command;
} BaselineHeading;

BaselineHeading baseline_describe(Arena *arena, const char *path);

// For a baseline with the conflict markers of a merge: writes each side into a file in `folder`,
// and returns their paths. For any other, none.
StringList baseline_split_conflict(Arena *arena, const char *path, const char *folder);

// Whether the baselines of that suite file are this one's: it is the same, or is no longer there.
bool baselines_belong_to_suite(Arena *arena, const BaselineFolder *baselines, const char *owner);

// Whether the benchmark's options and limits could be applied to a profile. A function that a limit
// names need not be in it.
bool benchmark_can_judge(const SuiteRun *run, const Planned *benchmark, const char *profile);

typedef struct {
    const char *name, *command; // the second may be NULL
    bool is_taken;              // by a benchmark that was renamed
} LeftOver;

typedef VECTOR(LeftOver) LeftOvers;

// NULL if there is no benchmark of that name.
const Planned *plan_find(const Plan *plan, const char *name);

// This suite's baselines whose benchmarks are not in the plan.
LeftOvers baselines_left_over(Arena *arena, const BaselineFolder *baselines, const Plan *plan);

// Writes what is to be stored of a new profile into memory. That is the whole run, whatever the
// filter. `total` is set to words such as "12 Ir".
bool baseline_render(const SuiteRun *run, const BaselineFolder *baselines, const Planned *benchmark,
                     const char *profile, Writer *out, const char **total);

#endif
