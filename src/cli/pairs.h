// Reads the two sides of a comparison, and adds them to a suite.
#ifndef CALLSIFT_CLI_PAIRS_H
#define CALLSIFT_CLI_PAIRS_H

#include "benchmarks.h"

bool pair_load(Session *session, const StringList paths[SIDES]);

// Adds a benchmark, and each of its labelled dumps, under these settings in place of the session's.
void pair_add(Session *session, Suite *suite, const Settings *settings,
              const BenchmarkFiles *files);

// Adds the labelled dumps of two runs. `run` is their name in a suite, or NULL.
bool pair_add_parts(Session *session, Suite *suite, const char *run, const StringList paths[SIDES]);

// Whether a run that was read with KEEP_LABELS has dumps that can be benchmarks of their own.
bool profile_has_labels(const Profile *profile);

// The labels of a side that was read with KEEP_LABELS, in their order, each with its files.
// `labels` is for the calls on one list to share.
bool pair_list_labels(Session *session, int side, Names *labels, BenchmarkList *parts);

#endif
