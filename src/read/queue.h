// The files of one load, in their order. Another thread may open the next one early.
#ifndef CALLSIFT_READ_QUEUE_H
#define CALLSIFT_READ_QUEUE_H

#include "callsift/read/load.h"
#include "detect.h"
#include "input.h"

typedef struct {
    bool is_open; // the input must be closed, even if it could not be read
    bool is_readable;
    Error error;         // if it is not
    Input input;         // past any preamble
    Detection detection; // of what was at its start
} QueuedFile;

typedef struct {
    const char *const *paths;
    uint32_t count;
    const LoadOptions *options;
    uint32_t next;
    QueuedFile files[2]; // file n is in files[n % 2]
} FileQueue;

// Closes the file at hand, and moves on to the next. There must be one.
QueuedFile *queue_advance(FileQueue *queue);

// Opens the file after the one at hand, if there is one and that cannot block. Returns its input if
// it is in Callgrind's format, or else NULL.
Input *queue_open_ahead(FileQueue *queue);

void queue_close(FileQueue *queue);

#endif
