// Runs programs under Valgrind, and leaves one profile of each whole run.
//
// pool.c forks a worker for each recording. The worker starts Valgrind (launch.c) with options that
// make a dump before each fork and exec (triggers.c). It waits for every process that descends from
// it (supervise.c), moves each dump out of the way of later ones (dumps.c), and reads Valgrind's
// log, which tells what dumps do not: zeroing, instrumentation and crashes (log.c). Then it works
// out which costs a fork copied (lineage.c) or the program dropped (zeroing.c), and joins the rest
// into one file (gather.c). What a reader must know, such as that the program crashed, goes into
// that file as a note (findings.c). DHAT makes no dumps, and writes a file for each process
// (heap.c).
#ifndef CALLSIFT_RECORD_RECORD_H
#define CALLSIFT_RECORD_RECORD_H

#include "callsift/base/error.h"
#include "callsift/base/text.h"

#include <time.h>

#define NO_TIMEOUT UINT64_MAX

typedef struct {
    bool cache, stable;
    bool heap;        // DHAT runs in place of Callgrind
    Optional callers; // how many to keep apart; UINT64_MAX for whole stacks
    bool single_process;
    const char *directory;  // to run it in, as seen from the recording's folder; or NULL
    StringList valgrind;    // more options for it
    StringList environment; // NAME=VALUE, or NAME for the value that it has here
    Optional expected_exit; // 0 if it is not given
    Optional timeout;       // in seconds; NO_TIMEOUT for none
} RecordOptions;

typedef struct {
    const RecordOptions *options;
    StringList command;
    const char *folder; // to run it in: absolute, or NULL for the working directory
    const char *output;
    const char *copy; // a second place for the profile, or NULL
    bool with_addresses, with_jumps, with_threads;
    // Its input is empty, its output is kept for the result, and it is not waited for without end.
    bool is_unattended;
} Recording;

// In seconds.
static inline uint64_t recording_timeout(const Recording *recording)
{
    enum { UNATTENDED_TIMEOUT = 30 * 60 };
    if (recording->options->timeout.given)
        return recording->options->timeout.number;
    return recording->is_unattended ? UNATTENDED_TIMEOUT : NO_TIMEOUT;
}

// A message is empty where there is nothing to say.
typedef struct {
    bool is_saved;
    Error failure; // why there is no profile, or the program did not end well
    Error doubt;   // why the profile's costs may not be the run's
    Error remark;  // what could not be found out about the programs
} RecordOutcome;

typedef struct {
    RecordOutcome outcome;
    Text output; // the end of what an unattended program wrote
    bool is_running, has_ended;
} RecordResult;

bool recording_check_options(const RecordOptions *options, Error *error);

// Fails if the recording could not even begin. Sets the path of the program that it would run.
bool recording_check(Arena *arena, const Recording *recording, const char **program, Error *error);

// Gives the lines of a profile's annex, from the run's dumps. It is called in the worker.
typedef Text AnnexMaker(Arena *arena, const StringList *dumps, time_t start, Error *remark);

// What is wrong with the files of a run: the ends of two sentences, as in a Coverage.
typedef struct {
    const char *incomplete, *overcount;
} RunFlaws;

// Gives one profile that is the sum of DHAT's files, and says what is wrong with them.
typedef bool HeapMerger(Arena *arena, const StringList *files, RunFlaws flaws, Text *profile,
                        Error *error);

typedef struct {
    void (*notice)(const char *message); // for the user, while a program runs
    AnnexMaker *make_annex;              // for a recording with addresses
    HeapMerger *merge_heaps;
    // Called whenever a recording begins or ends; or NULL.
    void (*progress)(const void *context, const RecordResult *results);
    const void *context;
} RecordWatcher;

// Makes the recordings, `jobs` at a time, and fills a result for each. After a signal, those that
// have not begun are left out. Call it while interrupts are caught and no other thread runs.
void recordings_run(Arena *arena, const Recording *recordings, uint32_t count, unsigned jobs,
                    const RecordWatcher *watcher, RecordResult *results);

#endif
