// A second reading of both sides for the causes of a change. Most benchmarks have none, and so
// never pay for it.
#ifndef CALLSIFT_SUITE_CLOSEUP_H
#define CALLSIFT_SUITE_CLOSEUP_H

#include "callsift/suite/suite.h"

typedef struct {
    bool was_tried, is_ready;
    Profile profiles[SIDES];
} Reading;

// Set the first three fields, and zero the others.
typedef struct {
    const BenchmarkOptions *options;
    const StringList *paths; // by side
    const Profile *loaded;   // by side: the first reading
    Arena arena;
    Reading plain, with_inlines;
} SecondReading;

Closeup closeup_of(SecondReading *reading);
void closeup_free(SecondReading *reading);

// False if one is a pipe, for which the first reading must keep the lines.
bool closeup_can_read(const StringList paths[SIDES]);

#endif
