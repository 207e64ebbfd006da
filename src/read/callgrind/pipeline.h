// Hands out an input's chunks scanned and in order. Helper threads read and scan ahead while the
// caller works on a chunk; when it would have to wait, it scans too.
#ifndef CALLSIFT_READ_CALLGRIND_PIPELINE_H
#define CALLSIFT_READ_CALLGRIND_PIPELINE_H

#include "../input.h"
#include "scan.h"

#include <pthread.h>

enum { MAX_HELPERS = 7, CHUNKS_PER_THREAD = 3, MAX_CHUNKS = (MAX_HELPERS + 1) * CHUNKS_PER_THREAD };

typedef struct {
    Input *input;
    ScanOptions options;
    size_t chunk_size;
    uint64_t earlier_bytes;
    unsigned helpers_wanted, helper_count;
    pthread_t helpers[MAX_HELPERS];

    // Chunk n lives in chunks[n % ring_size].
    Chunk chunks[MAX_CHUNKS];
    unsigned ring_size;

    pthread_mutex_t lock; // guards what follows
    pthread_cond_t changed;
    bool scanned[MAX_CHUNKS];
    uint64_t taken;   // chunks that the caller is done with
    uint64_t fetched; // chunks that were read
    bool handed_out;  // the caller has chunk `taken`
    bool reading;     // a thread is using the input
    bool ended;       // no more chunks will be read
    Layout layout;    // after the last chunk handed out: the best guess for those ahead
} Pipeline;

// Threads start once there is enough to read; `earlier_bytes`, of files before this one, count.
void pipeline_open(Pipeline *pipeline, Input *input, ScanOptions options, size_t chunk_size,
                   unsigned jobs, uint64_t earlier_bytes);

// The next chunk, valid until the next call, or NULL when the input has no more.
const Chunk *pipeline_next(Pipeline *pipeline);

// The chunk at hand, scanned again with nothing folded.
const Chunk *pipeline_unfold(Pipeline *pipeline);

// After this the input is the caller's again.
void pipeline_close(Pipeline *pipeline);

#endif
