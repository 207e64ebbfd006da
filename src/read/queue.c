#include "queue.h"

#include "callsift/base/path.h"

static int copy_of(const LoadOptions *options, const char *path)
{
    for (Id i = 0; i < options->copies.count; i++)
        if (string_equal(options->copies.items[i].path, path))
            return options->copies.items[i].descriptor;
    return -1;
}

static QueuedFile *open_next(FileQueue *queue)
{
    QueuedFile *file = &queue->files[queue->next % 2];
    const char *path = queue->paths[queue->next];
    if (file->is_open)
        return file;
    file->is_open = true;
    file->is_readable = input_open_sampling(&file->input, path, copy_of(queue->options, path),
                                            INPUT_SAMPLE_BYTES, &file->error);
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
