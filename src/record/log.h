// What Valgrind says of a run under -v. Its dumps do not show that the program zeroed its counts,
// switched instrumentation or crashed, but its log does, for all processes in the order of time.
#ifndef CALLSIFT_RECORD_LOG_H
#define CALLSIFT_RECORD_LOG_H

#include "callsift/base/hash.h"
#include "triggers.h"

// A moment is the number of a message, counted from 1.
#define NEVER UINT64_MAX

// The time from one dump of a process to its next.
typedef struct {
    uint64_t counts_from; // the first moment at which instrumentation was on, or NEVER
    uint64_t end;
    bool begins_program; // as opposed to going on with one, or with a forked copy of one
    bool was_off;        // instrumentation, at some time
    bool was_zeroed;
    bool zeroed_late; // and by then the program had counted something
} Span;

typedef enum { INSTRUMENTATION_INHERITED, INSTRUMENTATION_ON, INSTRUMENTATION_OFF } Instrumentation;

typedef struct {
    uint64_t first_moment;
    uint64_t parent;    // for the reader of the log to fill in, if it can tell; or 0
    VECTOR(Span) spans; // one for each dump
    Span open_span;
    DumpCause last_cause;
    Instrumentation instrumentation;
    bool has_counted;    // in its present program
    bool was_forked_off; // it inherited instrumentation that was off, and switched it on
    bool lost_at_exec;   // it ran another program while it had costs that were in no dump
    uint32_t requests;   // from callgrind_control, of which the log tells nothing else
    bool has_own_dump, has_late_request; // the second came after a dump of ours
    int signal;                          // that ended it, or 0
    bool is_muted;                       // its messages are routine for now
    bool is_in_its_banner;
    bool evades_dhat; // its program has not loaded DHAT's malloc, as a static one cannot
} LoggedProcess;

typedef struct {
    Arena *arena;
    const Triggers *triggers;
    bool starts_instrumented, shows_all;

    KEY_TABLE(uint64_t) pids;
    VECTOR(LoggedProcess) processes;
    uint32_t programs, open_banners;
    uint64_t now;
    uint64_t last_printer;          // the process that last used VALGRIND_PRINTF
    bool was_ever_on, was_ever_off; // instrumentation, in any process
    bool was_ever_zeroed;
    const char *advice; // on a failure of Valgrind's own, or NULL
    Buffer unread;      // the start of a line
} RunLog;

// Takes the next bytes of the log, and adds to `shown` the lines that the user should see.
void log_read(RunLog *log, Text bytes, Buffer *shown);

// NULL if the log has nothing of it.
const LoggedProcess *log_find(const RunLog *log, uint64_t pid);

#endif
