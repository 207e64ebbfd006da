// What the headers of the parts say, taken together, about the processes that were read.
#ifndef CALLSIFT_READ_PROCESSES_H
#define CALLSIFT_READ_PROCESSES_H

#include "callsift/model/profile.h"

typedef struct Loader Loader;

typedef struct {
    NameId command;
    NameId parent;     // its process id, or ID_NONE
    bool is_summed;    // some part of it is; the next two speak of those
    bool marks_levels; // nested activations are named f'2
    bool forks;
    bool is_named_by_pid; // in the name of its file, as each process of a run must be
    bool notes_exec;      // so its notes, and not its command, say what is another program's
    uint64_t pid;         // or NOT_RECORDED
    VECTOR(Cost) costs;   // by event: those that are not yet known to be another program's

    // Of the dumps that Valgrind itself wrote, whether they were summed or not
    uint64_t first_dump, last_dump, final_dump;
    uint32_t dump_count;
    bool has_ended; // one was made at the program's end, and that is final_dump
} Process;

typedef struct {
    uint64_t process, number;
} DumpKey;

typedef KEY_TABLE(uint64_t) NumberSet;

// All in the loader's arena.
typedef struct {
    KEY_TABLE(NameId) keys;
    VECTOR(Process) list;
    KEY_TABLE(DumpKey) dumps;
    NumberSet all_dumps, summed_dumps, summed_threads;
    bool skipped_dumps, skipped_threads; // for --part and --thread
    bool has_threads;                    // some part names its thread
    bool dumps_before_fork;
    bool has_clock;    // a dump gave its time range, as those do that Valgrind itself wrote
    bool is_recording; // so the process that the user started comes first
} Processes;

// The process of the part that is being read. `pid` may be ID_NONE.
Process *processes_current(Loader *loader, NameId pid);

// Notes the part that is being read as a dump of that process.
void processes_add_dump(Loader *loader, Process *process, bool is_final);

// Takes the sums of the part that has just been read.
void processes_add_costs(Loader *loader, Process *process, bool is_after_exec);

// Call this after the last file. It notes in the profile whether recursion levels are marked, which
// dumps and threads were read if not all, and what other programs cost. It warns if the sum lacks
// some of the run or counts some twice.
void processes_finish(Loader *loader, const StringList *paths);

#endif
