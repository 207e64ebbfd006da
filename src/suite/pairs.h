// Loads the two sides of each benchmark, and adds them to the report on a suite.
#ifndef CALLSIFT_SUITE_PAIRS_H
#define CALLSIFT_SUITE_PAIRS_H

#include "callsift/load/benchmarks.h"
#include "callsift/suite/suite.h"

typedef struct {
    Report *report;
    Profile *profiles; // by side: those that were loaded last
    Suite *suite;
} SuiteRun;

// Loads what a comparison needs, and `keep` beyond that.
bool pair_load(const SuiteRun *run, const BenchmarkOptions *options, const StringList paths[SIDES],
               unsigned keep);

// Loads one side, and leaves the other as it is.
bool pair_load_side(const SuiteRun *run, int side, Source source, unsigned keep);

// Adds a benchmark, and each of its labelled dumps.
void pair_add(const SuiteRun *run, const BenchmarkOptions *options, const BenchmarkFiles *files);

// Adds only the labelled dumps. The name may be NULL.
bool pair_add_parts(const SuiteRun *run, const BenchmarkOptions *options,
                    const BenchmarkFiles *files);

// Whether a run that was read with KEEP_LABELS has dumps that can be benchmarks of their own.
bool profile_has_labels(const Profile *profile);

// The labels of a side that was read with KEEP_LABELS, in their order, each with its files.
// `labels` is for the calls on one list to share.
bool pair_list_labels(const SuiteRun *run, int side, Names *labels, BenchmarkList *parts);

#endif
