// A suite file, as the settings of each of its benchmarks.
#ifndef CALLSIFT_CLI_PLAN_H
#define CALLSIFT_CLI_PLAN_H

#include "commands.h"

typedef struct {
    const char *name;
    const char *place; // "FILE:LINE"
    StringList command;
    Settings settings;
} Planned;

typedef struct {
    VECTOR(Planned) benchmarks;
    Settings defaults; // for a benchmark that the file does not name
} Plan;

// An option of the command line replaces those of its name on a benchmark's line, and those replace
// the defaults. A limit replaces only one on the same event and function. Call plan_free whatever
// this returns.
bool plan_read(Session *session, const char *path, Plan *plan);
void plan_free(Plan *plan);

// NULL if there is no benchmark of that name.
const Planned *plan_find(const Plan *plan, const char *name);

// Puts the place before the session's error. Returns false.
bool plan_fail(Session *session, const char *place);

#endif
