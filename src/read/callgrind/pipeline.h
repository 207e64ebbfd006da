// Hands out the chunks of a load's files scanned and in order. Helper threads read and scan ahead,
// into the next file too, while the caller works on a chunk; when it would have to wait, it scans.
// A thread that scans ahead guesses the number of columns, and a wrong guess costs a second scan.
// Chunks and tokens are the same for any number of threads and any CPU, and so are the errors.
#ifndef CALLSIFT_READ_CALLGRIND_PIPELINE_H
#define CALLSIFT_READ_CALLGRIND_PIPELINE_H

#include "../queue.h"
#include "callsift/base/threads.h"
#include "scan.h"

enum {
    MAX_HELPERS = MAX_WORKERS - 1,
    CHUNKS_PER_THREAD = 2,
    MAX_CHUNKS = MAX_WORKERS * CHUNKS_PER_THREAD
};

typedef struct {
    FileQueue *queue;
    ScanOptions options;
    size_t chunk_size;
    unsigned helpers_wanted, helper_count;
    pthread_t helpers[MAX_HELPERS];
    uint64_t size_of_files, size_of_chunks; // so far; a pipe's size shows only in the second
    Layout layout;                          // after the last chunk handed out

    // Chunk n lives in chunks[n % ring_size].
    Chunk chunks[MAX_CHUNKS];
    unsigned ring_size;

    pthread_mutex_t lock; // guards what follows
    pthread_cond_t changed;
    bool scanned[MAX_CHUNKS];
    uint64_t taken;    // chunks that the caller is done with
    uint64_t fetched;  // chunks that were read
    uint64_t boundary; // the chunk after the last of the caller's file, or UINT64_MAX until known
    bool handed_out;   // the caller has chunk `taken`
    Input *input;      // the caller's or the next; NULL while there is none to read
    bool is_at_start;  // of that input
    bool reading;      // a thread is using the input or the queue
    bool is_alone;     // the caller's file is so small that to hand it over would take longer
    bool closed;
    Layout guess; // for the chunks ahead
} Pipeline;

// Threads start once there is enough to read.
void pipeline_open(Pipeline *pipeline, FileQueue *queue, ScanOptions options, size_t chunk_size,
                   unsigned jobs);

// Starts on the queue's file at hand. All of the one before must have been handed out.
void pipeline_begin_file(Pipeline *pipeline, Input *input);

// The next chunk, valid until the next call. NULL when the file has no more, and then its input is
// the caller's again.
const Chunk *pipeline_next(Pipeline *pipeline);

// The chunk at hand, scanned again with nothing folded.
const Chunk *pipeline_unfold(Pipeline *pipeline);

// After this no thread uses the queue or its files.
void pipeline_close(Pipeline *pipeline);

#endif
