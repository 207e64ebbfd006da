// Which process began as a copy of which, and what that means for the costs in their dumps.
#ifndef CALLSIFT_RECORD_LINEAGE_H
#define CALLSIFT_RECORD_LINEAGE_H

#include "dumps.h"
#include "log.h"

// What the rest of the run shows about one dump.
typedef struct {
    Span span;           // as the log has it
    Id fork;             // the dump after which its process was forked, or ID_NONE
    bool is_dropped;     // another dump has that cost too, or the program zeroed it afterwards
    bool is_after_exec;  // as its Image is
    bool leaves_threads; // the user asked for it while other threads ran, which are not in it
} DumpFacts;

// The dumps that one process made of one program.
typedef struct Image {
    Id first, end;
    Id fork;      // the dump after which it was forked, or ID_NONE
    bool is_copy; // it began by a fork
    bool was_off; // instrumentation, at some time
    bool makes_threads;
    bool has_copied_threads;
    bool is_after_exec;         // it is not the program that the user named, nor a copy of that
    const struct Image *parent; // which made the dump `fork`
} Image;

// Why the dumps may not add up to the run's cost.
typedef struct {
    // Each is a process of which it is true, or 0.
    uint64_t was_killed;      // it made no last dump
    uint64_t crashed;         // it is a child that a signal ended
    uint64_t lost_child;      // it forked one that made no dump at all
    uint64_t repeats_cost;    // it may have some of its parent's
    uint64_t repeats_thread;  // it may have that of its parent's other threads
    uint64_t lost_at_exec;    // one was not made before an exec
    uint64_t lacks_log;       // Valgrind's log is silent on its dumps
    uint64_t lacks_threads;   // it had several, and only one was dumped before its exec
    uint64_t keeps_zeroed;    // it zeroed its counts, but not those of threads that were running
    uint64_t was_controlled;  // callgrind_control asked it for something other than a dump
    uint64_t may_keep_zeroed; // and that may have been to zero what our own dumps had saved

    bool root_was_killed;
    bool is_cut;              // Valgrind could not write some dump whole
    uint32_t childless_dumps; // made before a fork or a clone of which no process came
} RunProblems;

typedef struct {
    const Dumps *dumps;
    DumpFacts *facts; // for each dump
    VECTOR(Image) images;
    RunProblems problems;
} Lineage;

typedef struct {
    uint64_t root;
    bool follows_every_exec;
    bool root_exited;   // and so no signal killed it
    bool has_only_root; // the dumps of all other processes were dropped
} LineageScope;

Lineage lineage_trace(Arena *arena, const Dumps *dumps, const RunLog *log, LineageScope scope);

#endif
