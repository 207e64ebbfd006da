// The functions at which callsift has Callgrind make a dump. A child then does not repeat its
// parent's cost, and no cost is lost when a process turns into another program.
#ifndef CALLSIFT_RECORD_TRIGGERS_H
#define CALLSIFT_RECORD_TRIGGERS_H

#include "callsift/base/text.h"
#include "callsift/base/vector.h"

typedef enum {
    DUMP_OF_USER,
    DUMP_AT_END,
    DUMP_AT_FORK,      // a child may follow, unless the function only calls one of the next kind
    DUMP_AT_SURE_FORK, // a child follows
    DUMP_AT_SPAWN,     // a child follows; in glibc, only after a clone
    DUMP_AT_CLONE,     // a child or a thread follows
    DUMP_AT_EXEC,
    DUMP_AT_NEW_THREAD,
    DUMP_AT_THREAD_END,
    DUMP_BY_CHANCE, // a wildcard of ours matched some other function
} DumpCause;

static inline bool dump_is_wanted(DumpCause cause)
{
    return cause == DUMP_OF_USER || cause == DUMP_AT_END;
}

static inline bool dump_may_precede_child(DumpCause cause)
{
    return cause == DUMP_AT_FORK || cause == DUMP_AT_SURE_FORK || cause == DUMP_AT_SPAWN ||
           cause == DUMP_AT_CLONE;
}

typedef struct {
    const StringList *of_user; // the user's options for Valgrind
    StringList options;        // ours, which must come after those
    const char *musl_vfork;    // its trigger, or NULL
} Triggers;

void triggers_choose(Arena *arena, Triggers *triggers, bool with_thread_ends);

// `trigger` is what a dump's header gives as its reason.
DumpCause triggers_find_cause(const Triggers *triggers, const char *trigger);

#endif
