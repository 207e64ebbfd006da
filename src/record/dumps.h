// The files that Callgrind writes during a run.
#ifndef CALLSIFT_RECORD_DUMPS_H
#define CALLSIFT_RECORD_DUMPS_H

#include "callsift/base/path.h"
#include "triggers.h"

// One thread's costs in one dump.
typedef struct {
    const char *path;
    struct stat status;
    uint64_t pid, number, thread; // the thread is 0 where threads are not told apart
    uint64_t start, end;          // on Callgrind's clock, which a forked child inherits
    const char *command, *trigger;
    DumpCause cause;
    bool is_cut, has_cost;
} Dump;

typedef VECTOR(Dump) Dumps;

// Whether callgrind_control asked for it. Such a dump has all threads, and is not in the log.
static inline bool dump_is_remote(const Dump *dump)
{
    return string_equal(dump->trigger, "dump") || text_starts_with(text_of(dump->trigger), "dump ");
}

// Where Linux shows a thread its own descriptors, as links that lead past any closed folder.
#define OWN_DESCRIPTORS "/proc/thread-self/fd"

typedef struct {
    const char *scratch;
    const char *inbox; // the folder in it that Valgrind writes to
    bool is_shared;    // any user may write there, who can reach it
    uint64_t moved_count;
} DumpFolder;

bool dump_folder_make(Arena *arena, DumpFolder *folder, Error *error);
void dump_folder_remove(Arena *arena, const DumpFolder *folder);

// A link is never followed: the program may have put it there with fewer rights than we have.
bool dump_is_plain_file(const char *path, struct stat *status);

// A process that turns into another program keeps its id, and Callgrind then writes over its
// dumps. This moves them out of the way, and must be called before Valgrind has started again.
void dumps_move_aside(DumpFolder *folder);

// After the run: the dumps of each process in their order, and those of `root` first. A file
// without a whole header is left out.
bool dumps_read(Arena *arena, const DumpFolder *folder, const Triggers *triggers, uint64_t root,
                Dumps *dumps, Error *error);

#endif
