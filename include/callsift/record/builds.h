// Runs the user's own build commands, which are the only ones that get a shell.
#ifndef CALLSIFT_RECORD_BUILDS_H
#define CALLSIFT_RECORD_BUILDS_H

#include "callsift/base/error.h"
#include "callsift/base/text.h"

typedef struct {
    const char *command;
    const char *folder; // absolute
    const char *log;    // a file for its output
    bool may_fail;      // and the others then go on

    // These are what builds_run finds.
    const char *failure; // such as "exited with status 2"; NULL if it ended well or was stopped
    Text output;         // the end of it, after a failure
} BuildJob;

// Runs `jobs` at a time, with empty input. A signal or a failure stops them, with all that they
// have started. Call it while interrupts are caught.
void builds_run(Arena *arena, BuildJob *builds, uint32_t count, unsigned jobs);

#endif
