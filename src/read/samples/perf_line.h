// The syntax of the lines that `perf script` prints.
#ifndef CALLSIFT_READ_SAMPLES_PERF_LINE_H
#define CALLSIFT_READ_SAMPLES_PERF_LINE_H

#include "callsift/model/profile.h"

typedef enum {
    PERF_THREAD = 1 << 0,
    PERF_CPU = 1 << 1,
    PERF_TIME = 1 << 2,
    PERF_PERIOD = 1 << 3,
    PERF_EVENT = 1 << 4,
    PERF_RECORD = 1 << 5,     // not a sample: `rest` starts with PERF_RECORD_
    PERF_ANY_FIELDS = 1 << 6, // what is usual before the first sample
} PerfField;

// "NAME PID/TID [CPU] TIME: PERIOD EVENT: REST", of which -F may leave out any.
typedef struct {
    unsigned fields;
    uint64_t process, thread; // or NOT_RECORDED
    uint64_t period;          // UINT64_MAX if it is too large to read
    Text thread_name, event, rest;
} PerfHead;

// "ADDRESS SYMBOL+0xOFFSET (OBJECT)"
typedef struct {
    Text address, symbol, object; // the last two may be empty
    bool inlined;
} PerfFrame;

// "  FILE:LINE", which -F +srcline prints below a frame.
typedef struct {
    Text file; // empty where perf does not know
    uint64_t line;
    bool inlined;
} PerfSource;

// Almost any short text could be a thread's name, so a head with few fields proves little.
// Where a line can be read in several ways, the one with the `usual` fields wins.
bool perf_parse_head(Text line, unsigned usual, PerfHead *head);

// Whether the fields are enough to tell the line from a stray message.
bool perf_head_is_certain(const PerfHead *head);

// The frame that follows the head in a recording without stacks.
bool perf_head_frame(const PerfHead *head, PerfFrame *frame);

bool perf_parse_frame(Text text, PerfFrame *frame);
bool perf_parse_source(Text line, PerfSource *source);

// Whether the line starts a sample: "COMMAND PID [CPU] TIME: ...".
bool perf_is_sample_line(Text line);

#endif
