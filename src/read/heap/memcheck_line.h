// What one line of Memcheck's log says.
#ifndef CALLSIFT_READ_HEAP_MEMCHECK_LINE_H
#define CALLSIFT_READ_HEAP_MEMCHECK_LINE_H

#include "callsift/base/text.h"
#include "callsift/model/cost.h"

// In the order of the leak summary.
typedef enum {
    LEAK_DEFINITE,
    LEAK_INDIRECT,
    LEAK_POSSIBLE,
    LEAK_REACHABLE,
    LEAK_SUPPRESSED,
    LEAK_KINDS,
} LeakKind;

typedef enum {
    LOG_FOREIGN, // the program's own output
    LOG_OTHER,
    LOG_BANNER,
    LOG_COMMAND,
    LOG_PARENT,
    LOG_FATAL_SIGNAL,
    LOG_HEAP_SUMMARY, // the process has ended
    LOG_RECORD,
    LOG_FRAME,
    LOG_LEAK_TOTAL,
    LOG_ALL_FREED,
    LOG_ERROR_SUMMARY,
} LogKind;

typedef struct {
    LogKind kind;
    uint64_t process;
    Text text; // the command, the signal or the frame

    // Of a loss record or a total. `bytes` are the blocks' own; only they lead to the `indirect`.
    LeakKind leak;
    Cost bytes, indirect, blocks;
} LogLine;

LogLine log_line_parse(Text line);

// Whether the line is one that only a log of Memcheck has.
bool memcheck_is_own_line(Text line);

#endif
