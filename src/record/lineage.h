// Which process began as a copy of which, and what that means for the costs in their dumps.
#ifndef CALLSIFT_RECORD_LINEAGE_H
#define CALLSIFT_RECORD_LINEAGE_H

#include "dumps.h"

typedef struct {
    // By dump: it is of a thread of the parent, whose dumps have that cost too; or the program
    // zeroed its counts afterwards.
    bool *is_void;

    // Each is a process of which it is true, or 0.
    uint64_t was_killed;      // it made no last dump
    uint64_t lost_child;      // it forked one that made no dump at all
    uint64_t repeats_cost;    // it may have some of its parent's
    uint64_t lacks_dump;      // one was written over, or never made
    uint64_t lacks_threads;   // it had several, and only one was dumped before its exec
    uint64_t may_have_zeroed; // what a dump before a fork had already saved
    uint64_t missed_exit;     // it is a child that did not end as the root did

    uint32_t idle_dumps; // made before a fork or a clone of which no process came
} Lineage;

Lineage lineage_trace(Arena *arena, const Dumps *dumps, bool follows_every_exec);

#endif
