// The files that Callgrind writes during a run.
#ifndef CALLSIFT_RECORD_DUMPS_H
#define CALLSIFT_RECORD_DUMPS_H

#include "callsift/base/path.h"

typedef enum {
    DUMP_OF_USER,
    DUMP_AT_END,
    DUMP_AT_LEAD,
    DUMP_AT_FORK,
    DUMP_AT_CLONE,
    DUMP_AT_EXEC
} DumpCause;

// One thread's costs in one dump.
typedef struct {
    const char *path;
    struct stat status;
    uint64_t pid, number, thread; // the thread is 0 where threads are not told apart
    uint64_t start, end;          // on Callgrind's clock, which a forked child inherits
    const char *command, *trigger;
    DumpCause cause;
} Dump;

typedef VECTOR(Dump) Dumps;

// A process that turns into another program keeps its id, and Callgrind then writes over its
// dumps. This moves them out of the way, and must be called more often than Valgrind can start.
void dumps_secure(const char *scratch, uint64_t *secured);

// After the run: the dumps of each process in their order, and those of `root` first.
bool dumps_read(Arena *arena, const char *scratch, uint64_t root, Dumps *dumps, Error *error);

// Whether it was made before one of these functions, which blanks separate.
bool dump_is_before(const Dump *dump, const char *functions);

// Whether it has cost in a call to one of them; or, for NULL, in any call.
bool dump_has_call(const Dump *dump, const char *functions);

#endif
