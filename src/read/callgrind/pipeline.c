#include "pipeline.h"

void pipeline_open(Pipeline *pipeline, FileQueue *queue, ScanOptions options, size_t chunk_size,
                   unsigned jobs)
{
    *pipeline = (Pipeline){queue, options, chunk_size, .ring_size = 1};
    pipeline->helpers_wanted = jobs > 1 ? MIN(jobs - 1, (unsigned)MAX_HELPERS) : 0;
    for (size_t i = 0; i < COUNT_OF(pipeline->chunks); i++)
        pipeline->chunks[i].text.arena = &pipeline->chunks[i].arena;
    if (pthread_mutex_init(&pipeline->lock, NULL) != 0 ||
        pthread_cond_init(&pipeline->changed, NULL) != 0)
        memory_exhausted();
}

static bool is_small(const Pipeline *pipeline, const Input *input)
{
    const ByteSource *source = &input->source;
    return source->file_size > 0 && source->file_size < pipeline->chunk_size / 2 && !source->codec;
}

static void announce(Pipeline *pipeline)
{
    if (!pipeline->is_alone)
        pthread_cond_broadcast(&pipeline->changed);
}

void pipeline_begin_file(Pipeline *pipeline, Input *input)
{
    pipeline->layout = layout_default(&pipeline->options);
    pipeline->size_of_files += input->source.file_size;
    pthread_mutex_lock(&pipeline->lock);
    // If it was read ahead to its end, that end is now met again, and this time marked.
    const bool is_new = pipeline->fetched == pipeline->taken && !pipeline->reading;
    pipeline->is_at_start |= is_new;
    pipeline->input = input;
    pipeline->boundary = UINT64_MAX;
    pipeline->is_alone = is_new && is_small(pipeline, input);
    announce(pipeline);
    pthread_mutex_unlock(&pipeline->lock);
}

// Called with the lock held, by the thread that is reading. Only one file is read ahead.
static void end_input(Pipeline *pipeline, const Input *input)
{
    const bool is_callers = pipeline->boundary == UINT64_MAX;
    pipeline->input = NULL;
    if (is_callers && pipeline->ring_size > 1 && !is_small(pipeline, input)) {
        pthread_mutex_unlock(&pipeline->lock);
        Input *next = queue_open_ahead(pipeline->queue);
        pthread_mutex_lock(&pipeline->lock);
        pipeline->input = next;
        pipeline->is_at_start = true;
    }
    if (is_callers)
        pipeline->boundary = pipeline->fetched;
}

// Reads and scans one more chunk, or waits for a change if it cannot. Called with the lock held.
static void work_or_wait(Pipeline *pipeline)
{
    Input *input = pipeline->input;
    if (pipeline->reading || !input || pipeline->fetched == pipeline->taken + pipeline->ring_size) {
        pthread_cond_wait(&pipeline->changed, &pipeline->lock);
        return;
    }
    const size_t slot = (size_t)(pipeline->fetched % pipeline->ring_size);
    const bool is_first = pipeline->is_at_start;
    Chunk *chunk = &pipeline->chunks[slot];
    chunk->layout_before = is_first ? layout_default(&pipeline->options) : pipeline->guess;
    pipeline->is_at_start = false;
    pipeline->reading = true;
    pthread_mutex_unlock(&pipeline->lock);
    const bool got = input_read(input, &chunk->text, pipeline->chunk_size);

    pthread_mutex_lock(&pipeline->lock);
    if (!got)
        end_input(pipeline, input);
    pipeline->reading = false;
    pipeline->fetched += got;
    announce(pipeline);
    if (!got)
        return;
    pthread_mutex_unlock(&pipeline->lock);
    scan_chunk(chunk, &pipeline->options);

    pthread_mutex_lock(&pipeline->lock);
    if (is_first)
        pipeline->guess = chunk->layout_after;
    pipeline->scanned[slot] = true;
    announce(pipeline);
}

static void *help(void *argument)
{
    Pipeline *pipeline = argument;
    pthread_mutex_lock(&pipeline->lock);
    while (!pipeline->closed) {
        if (pipeline->is_alone)
            pthread_cond_wait(&pipeline->changed, &pipeline->lock);
        else
            work_or_wait(pipeline);
    }
    pthread_mutex_unlock(&pipeline->lock);
    return NULL;
}

// Called between chunks, with none read ahead. A thread that cannot be had is not missed.
static void start_helpers_if_due(Pipeline *pipeline)
{
    if (pipeline->helpers_wanted == 0 ||
        MAX(pipeline->size_of_files, pipeline->size_of_chunks) < THREADED_BYTES)
        return;
    pipeline->ring_size = (pipeline->helpers_wanted + 1) * CHUNKS_PER_THREAD;
    while (pipeline->helper_count < pipeline->helpers_wanted &&
           thread_start(&pipeline->helpers[pipeline->helper_count], help, pipeline))
        pipeline->helper_count++;
    pipeline->helpers_wanted = 0;
}

// Called with the lock held.
static void take_back(Pipeline *pipeline)
{
    const size_t slot = (size_t)(pipeline->taken++ % pipeline->ring_size);
    pipeline->scanned[slot] = false;
    pipeline->guess = pipeline->layout = pipeline->chunks[slot].layout_after;
    pipeline->size_of_chunks += pipeline->chunks[slot].text.length;
    // To wake a helper takes the caller's time, so that is done for several chunks at once.
    if (pipeline->fetched - pipeline->taken <= pipeline->ring_size / 2)
        announce(pipeline);
    start_helpers_if_due(pipeline);
}

const Chunk *pipeline_next(Pipeline *pipeline)
{
    pthread_mutex_lock(&pipeline->lock);
    if (pipeline->handed_out)
        take_back(pipeline);
    const size_t slot = (size_t)(pipeline->taken % pipeline->ring_size);
    while (!pipeline->scanned[slot] && pipeline->taken != pipeline->boundary)
        work_or_wait(pipeline);
    const bool ready = pipeline->handed_out = pipeline->taken != pipeline->boundary;
    pthread_mutex_unlock(&pipeline->lock);
    if (!ready)
        return NULL;

    Chunk *chunk = &pipeline->chunks[slot];
    if (!layout_equal(chunk->layout_before, pipeline->layout)) {
        chunk->layout_before = pipeline->layout;
        scan_chunk(chunk, &pipeline->options);
    }
    return chunk;
}

const Chunk *pipeline_unfold(Pipeline *pipeline)
{
    Chunk *chunk = &pipeline->chunks[pipeline->taken % pipeline->ring_size];
    ScanOptions options = pipeline->options;
    options.folds = false;
    scan_chunk(chunk, &options);
    return chunk;
}

void pipeline_close(Pipeline *pipeline)
{
    pthread_mutex_lock(&pipeline->lock);
    pipeline->closed = true;
    pthread_cond_broadcast(&pipeline->changed);
    pthread_mutex_unlock(&pipeline->lock);
    for (unsigned i = 0; i < pipeline->helper_count; i++)
        (void)pthread_join(pipeline->helpers[i], NULL);
    for (size_t i = 0; i < COUNT_OF(pipeline->chunks); i++)
        arena_free(&pipeline->chunks[i].arena);
    (void)pthread_cond_destroy(&pipeline->changed);
    (void)pthread_mutex_destroy(&pipeline->lock);
}
