// Starts Valgrind, and waits until it and all that it started have ended.
#ifndef CALLSIFT_RECORD_SUPERVISE_H
#define CALLSIFT_RECORD_SUPERVISE_H

#include "dumps.h"
#include "launch.h"
#include "log.h"

#include <sys/types.h>

typedef enum { NOT_STOPPED, STOPPED_BY_SIGNAL, STOPPED_BY_TIMEOUT, STOPPED_AS_LEFT_OVER } Stop;

typedef struct {
    Arena *arena;
    const Recording *recording;
    const RecordWatcher *watcher;
    Launch launch;
    DumpFolder folder;
    time_t start;

    // These are what supervise finds.
    RunLog log;
    pid_t pid;
    int status;                // as waitpid gives it
    Stop stop;                 // the first reason that there was to tell a process to end
    const char *still_running; // at that moment; may be empty
} Run;

// For a process that has no other children.
bool supervise(Run *run, Error *error);

#endif
