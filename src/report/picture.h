// What the flame graph and the call graph have in common.
#ifndef CALLSIFT_REPORT_PICTURE_H
#define CALLSIFT_REPORT_PICTURE_H

#include "callsift/report/open.h"

unsigned picture_needs(const Report *report, const ShowOptions *options);

// Opens a result with the one event to draw. NULL on failure.
const Result *picture_open(const Report *report, const Profile *base, const Profile *profile,
                           bool with_stacks);

// The command that was profiled, or else the name of the file.
const char *picture_title(const Profile *profile);

// The names of some nodes, shortened if the style says so.
const char **picture_names(const Report *report, const CallGraph *graph, const IdList *nodes);

// The name of a file or an object, or NULL if the profiler did not know it.
const char *picture_place(const Profile *profile, NameId name);

#endif
