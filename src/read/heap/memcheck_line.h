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
    LeakKind kind;
    Cost bytes, indirect, blocks; // `bytes` are the blocks' own; only they lead to the `indirect`
    uint64_t count;               // of all records, listed or not
} LossRecord;

typedef struct {
    LogKind kind;
    uint64_t process;
    Text text;       // the command, the signal or the frame
    LossRecord loss; // of a record or a total
} LogLine;

LogLine log_line_parse(Text line);

// "48 (16 direct, 32 indirect) bytes in 1 blocks are definitely lost in loss record 2 of 2"
bool loss_record_parse(Text text, LossRecord *record);

// "1,234", or else COST_ABSENT.
Cost loss_count_parse(Text text);

// Whether the line is one that only a log of Memcheck has.
bool memcheck_is_own_line(Text line);

#endif
