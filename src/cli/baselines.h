// The folder of baselines that `check` compares with, and writes under --accept.
#ifndef CALLSIFT_CLI_BASELINES_H
#define CALLSIFT_CLI_BASELINES_H

#include "plan.h"

typedef struct {
    const char *folder;
    const char *suite;   // the name of the suite file, which each baseline records
    const char *home;    // the real path of that file's folder
    const char *project; // that of the repository that it lies in; or the same
} Baselines;

bool baselines_locate(Session *session, const char *suite_path, Baselines *baselines);

// FOLDER/NAME.out
const char *benchmark_file(Arena *arena, const char *folder, const char *name);

// Makes a benchmark's profiles read with the project's paths relative to the suite's folder.
void baselines_relate(const Baselines *baselines, LoadOptions *load);

// The name of the suite file that wrote a baseline; NULL if none did, or it cannot be read.
const char *baseline_owner(Session *session, const char *path);

// Whether the baselines of that suite file are this one's: it is the same, or is no longer there.
bool baselines_inherit(Session *session, const Baselines *baselines, const char *owner);

// Whether the benchmark's options and limits could be applied to a profile. A function that a limit
// names need not be in it.
bool baseline_suits(Session *session, const Planned *benchmark, const char *profile);

// The names of this suite's baselines whose benchmarks are not in the plan.
StringList baselines_left_over(Session *session, const Baselines *baselines, const Plan *plan);

// Writes what is to be stored of a new profile into memory. `total` is set to words such as "12
// Ir".
bool baseline_render(Session *session, const Baselines *baselines, const Planned *benchmark,
                     const char *profile, Writer *out, const char **total);

#endif
