// The command line and the environment with which Valgrind is started.
#ifndef CALLSIFT_RECORD_LAUNCH_H
#define CALLSIFT_RECORD_LAUNCH_H

#include "callsift/record/record.h"

// In the temporary folder, Valgrind names its files by this and the process id.
#define DUMP_PREFIX "dump."

// Callgrind is asked for a dump before each of these functions. A child then does not repeat its
// parent's cost, and no cost is lost when a process turns into another program.
#define FORK_FUNCTIONS "fork __libc_fork _Fork vfork __vfork"
#define CLONE_FUNCTIONS "clone __clone" // for posix_spawn, but also for a new thread
#define EXEC_FUNCTIONS "execve __execve execveat fexecve"

// And before these, which lead to a clone. What is counted in between shows that collection is on.
#define LEADING_FUNCTIONS "pthread_create posix_spawn posix_spawnp"
#define LEADING_VERSIONS "pthread_create@* posix_spawn@* posix_spawnp@*"

typedef struct {
    const char *program;
    const char *folder;                // to run it in, or NULL
    StringList arguments, environment; // each ends in NULL
    bool follows_every_exec;
} Launch;

bool launch_plan(Arena *arena, const Recording *recording, const char *scratch, Launch *launch,
                 Error *error);

#endif
