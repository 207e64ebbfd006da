// Starts Valgrind, and waits until it and all that it started have ended.
#ifndef CALLSIFT_RECORD_SUPERVISE_H
#define CALLSIFT_RECORD_SUPERVISE_H

#include "launch.h"

#include <sys/types.h>

typedef struct {
    pid_t pid;
    int status;         // as waitpid gives it
    bool was_cut_short; // a process had to be told to end
} Ending;

// For a process that has no other children. `scratch` is the folder that the launch writes to.
bool supervise(Arena *arena, const Recording *recording, const Launch *launch, const char *scratch,
               const RecordWatcher *watcher, Ending *ending, Error *error);

#endif
