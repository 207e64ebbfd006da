#include "queue.h"

#include "callsift/base/path.h"

static int copy_of(const LoadOptions *options, const char *path)
{
    for (Id i = 0; i < options->copies.count; i++)
        if (string_equal(options->copies.items[i].path, path))
            return options->copies.items[i].descriptor;
    return -1;
}

void excerpts_add(Arena *arena, Excerpts *excerpts, const Profile *profile, const DumpBytes *dump)
{
    const char *path = profile_string(profile, dump->path);
    const bool is_first = excerpts->count == 0 || !string_equal(VECTOR_LAST(excerpts).path, path);
    if (is_first)
        VECTOR_PUSH(arena, excerpts, (Excerpt){text_copy(arena, text_of(path))});
    const ByteRange ranges[] = {dump->head, is_first ? dump->annex : (ByteRange){0, 0}, dump->body};
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        if (ranges[i].end > ranges[i].start)
            VECTOR_PUSH(arena, &VECTOR_LAST(excerpts).ranges, ranges[i]);
}

static ByteRanges ranges_of(const LoadOptions *options, const char *path)
{
    const Excerpts *excerpts = &options->choice.excerpts;
    for (Id i = 0; i < excerpts->count; i++)
        if (string_equal(excerpts->items[i].path, path))
            return (ByteRanges){excerpts->items[i].ranges.items, excerpts->items[i].ranges.count};
    return (ByteRanges){NULL, 0};
}

static QueuedFile *open_next(FileQueue *queue)
{
    QueuedFile *file = &queue->files[queue->next % 2];
    const char *path = queue->paths[queue->next];
    if (file->is_open)
        return file;
    file->is_open = true;
    const ByteOrigin origin = {path, copy_of(queue->options, path),
                               ranges_of(queue->options, path)};
    file->is_readable = input_open_sampling(&file->input, origin, INPUT_SAMPLE_BYTES, &file->error);
    if (file->is_readable) {
        file->detection = detect_format(input_sample(&file->input));
        input_skip(&file->input, file->detection.preamble_bytes);
    }
    return file;
}

static void close_file(QueuedFile *file)
{
    if (file->is_open)
        input_close(&file->input);
    file->is_open = false;
}

QueuedFile *queue_advance(FileQueue *queue)
{
    close_file(&queue->files[(queue->next + 1) % 2]);
    QueuedFile *file = open_next(queue);
    queue->next++;
    return file;
}

Input *queue_open_ahead(FileQueue *queue)
{
    struct stat status;
    if (queue->next == queue->count || !path_is_regular(queue->paths[queue->next], &status))
        return NULL;
    QueuedFile *file = open_next(queue);
    return file->is_readable && file->detection.format == FILE_CALLGRIND ? &file->input : NULL;
}

void queue_close(FileQueue *queue)
{
    for (size_t i = 0; i < COUNT_OF(queue->files); i++)
        close_file(&queue->files[i]);
}
