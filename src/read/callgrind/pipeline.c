#include "pipeline.h"

#include "callsift/read/load.h"

enum { HELPER_STACK_BYTES = 256 << 10 };

void pipeline_open(Pipeline *pipeline, Input *input, ScanOptions options, size_t chunk_size,
                   unsigned jobs, uint64_t earlier_bytes)
{
    *pipeline = (Pipeline){.input = input,
                           .options = options,
                           .chunk_size = chunk_size,
                           .earlier_bytes = earlier_bytes,
                           .ring_size = 1,
                           .layout = layout_default(&options)};
    pipeline->helpers_wanted = jobs > 1 ? MIN(jobs - 1, (unsigned)MAX_HELPERS) : 0;
    for (size_t i = 0; i < COUNT_OF(pipeline->chunks); i++)
        pipeline->chunks[i].text.arena = &pipeline->chunks[i].arena;
    if (pthread_mutex_init(&pipeline->lock, NULL) != 0 ||
        pthread_cond_init(&pipeline->changed, NULL) != 0)
        memory_exhausted();
}

// Reads and scans one more chunk, or waits for a change if it cannot. Called with the lock held.
static void work_or_wait(Pipeline *pipeline)
{
    if (pipeline->reading || pipeline->ended ||
        pipeline->fetched == pipeline->taken + pipeline->ring_size) {
        pthread_cond_wait(&pipeline->changed, &pipeline->lock);
        return;
    }
    const size_t slot = (size_t)(pipeline->fetched % pipeline->ring_size);
    Chunk *chunk = &pipeline->chunks[slot];
    chunk->layout_before = pipeline->layout;
    pipeline->reading = true;
    pthread_mutex_unlock(&pipeline->lock);
    const bool got = input_read(pipeline->input, &chunk->text, pipeline->chunk_size);

    pthread_mutex_lock(&pipeline->lock);
    pipeline->reading = false;
    pipeline->fetched += got;
    pipeline->ended |= !got;
    pthread_cond_broadcast(&pipeline->changed);
    if (!got)
        return;
    pthread_mutex_unlock(&pipeline->lock);
    scan_chunk(chunk, &pipeline->options);

    pthread_mutex_lock(&pipeline->lock);
    pipeline->scanned[slot] = true;
    pthread_cond_broadcast(&pipeline->changed);
}

static void *help(void *argument)
{
    Pipeline *pipeline = argument;
    pthread_mutex_lock(&pipeline->lock);
    while (!pipeline->ended)
        work_or_wait(pipeline);
    pthread_mutex_unlock(&pipeline->lock);
    return NULL;
}

// Called between chunks, with none read ahead. A thread that cannot be had is not missed.
static void start_helpers_if_due(Pipeline *pipeline)
{
    const uint64_t size =
        MAX(pipeline->input->source.file_size, pipeline->taken * pipeline->chunk_size);
    pthread_attr_t attributes;
    if (pipeline->helpers_wanted == 0 || size + pipeline->earlier_bytes < THREADED_BYTES ||
        size <= 2 * pipeline->chunk_size || pthread_attr_init(&attributes) != 0)
        return;
    (void)pthread_attr_setstacksize(&attributes, HELPER_STACK_BYTES);
    pipeline->ring_size = (pipeline->helpers_wanted + 1) * CHUNKS_PER_THREAD;
    while (pipeline->helper_count < pipeline->helpers_wanted &&
           pthread_create(&pipeline->helpers[pipeline->helper_count], &attributes, help,
                          pipeline) == 0)
        pipeline->helper_count++;
    pipeline->helpers_wanted = 0;
    (void)pthread_attr_destroy(&attributes);
}

const Chunk *pipeline_next(Pipeline *pipeline)
{
    pthread_mutex_lock(&pipeline->lock);
    if (pipeline->handed_out) {
        const size_t done = (size_t)(pipeline->taken++ % pipeline->ring_size);
        pipeline->scanned[done] = false;
        pipeline->layout = pipeline->chunks[done].layout_after;
        pthread_cond_broadcast(&pipeline->changed);
        start_helpers_if_due(pipeline);
    }
    const size_t slot = (size_t)(pipeline->taken % pipeline->ring_size);
    while (!pipeline->scanned[slot] && !(pipeline->ended && pipeline->fetched == pipeline->taken))
        work_or_wait(pipeline);
    const bool ready = pipeline->handed_out = pipeline->scanned[slot];
    const Layout layout = pipeline->layout;
    pthread_mutex_unlock(&pipeline->lock);
    if (!ready)
        return NULL;

    Chunk *chunk = &pipeline->chunks[slot];
    if (!layout_equal(chunk->layout_before, layout)) {
        chunk->layout_before = layout;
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
    pipeline->ended = true;
    pthread_cond_broadcast(&pipeline->changed);
    pthread_mutex_unlock(&pipeline->lock);
    for (unsigned i = 0; i < pipeline->helper_count; i++)
        (void)pthread_join(pipeline->helpers[i], NULL);
    for (size_t i = 0; i < COUNT_OF(pipeline->chunks); i++)
        arena_free(&pipeline->chunks[i].arena);
    (void)pthread_cond_destroy(&pipeline->changed);
    (void)pthread_mutex_destroy(&pipeline->lock);
}
