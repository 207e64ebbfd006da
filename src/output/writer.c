#include "callsift/output/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#ifndef PATH_MAX
#define PATH_MAX 4096
#endif

enum { BUFFER_BYTES = 64 << 10, TEMPORARY_NAMES = 100 };

Writer writer_new(Arena *arena, int descriptor)
{
    Writer writer = {.buffer.arena = arena, .descriptor = descriptor};
    buffer_reserve(&writer.buffer, BUFFER_BYTES);
    return writer;
}

// Returns 0 or an errno value.
static int write_all(int descriptor, const Buffer *buffer)
{
    for (size_t done = 0; done < buffer->length;) {
        const ssize_t written = write(descriptor, buffer->bytes + done, buffer->length - done);
        if (written > 0)
            done += (size_t)written;
        else if (written < 0 && errno == EAGAIN)
            (void)poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
        else if (written == 0 || errno != EINTR)
            return written == 0 ? EIO : errno;
    }
    return 0;
}

void writer_flush(Writer *writer)
{
    if (writer->descriptor == WRITER_IN_MEMORY)
        return;
    if (writer->problem == 0)
        writer->problem = write_all(writer->descriptor, &writer->buffer);
    writer->buffer.length = 0;
}

void writer_make_room(Writer *writer, size_t size)
{
    writer_flush(writer);
    buffer_reserve(&writer->buffer, size);
}

void write_format(Writer *writer, const char *format, ...)
{
    va_list arguments, measured;
    va_start(arguments, format);
    va_copy(measured, arguments);
    const int length = vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    if (length < 0)
        memory_exhausted();
    (void)vsnprintf(writer_claim(writer, (size_t)length + 1), (size_t)length + 1, format,
                    arguments);
    writer->buffer.length--;
    va_end(arguments);
}

static int write_and_close(int descriptor, const Buffer *buffer, bool durable)
{
    if (descriptor < 0)
        return errno;
    int problem = write_all(descriptor, buffer);
    if (problem == 0 && durable && fsync(descriptor) != 0 && errno != EINVAL)
        problem = errno;
    if (close(descriptor) != 0 && problem == 0)
        problem = errno;
    return problem;
}

// Allocates nothing, so running out of memory cannot leave the temporary file behind.
static int replace_file(const Buffer *buffer, const char *path, const struct stat *old)
{
    char resolved[PATH_MAX], temporary[PATH_MAX + 32];
    if (old && realpath(path, resolved))
        path = resolved;
    if (old && access(path, W_OK) != 0)
        return errno;
    int descriptor = -1;
    for (int attempt = 0; attempt < TEMPORARY_NAMES && descriptor < 0; attempt++) {
        const int length =
            snprintf(temporary, sizeof temporary, "%s.%ld-%d.tmp", path, (long)getpid(), attempt);
        if (length < 0 || (size_t)length >= sizeof temporary)
            return ENAMETOOLONG;
        descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL, 0666);
        if (descriptor < 0 && errno != EEXIST)
            return errno;
    }
    if (descriptor < 0)
        return EEXIST;
    if (old)
        (void)fchmod(descriptor, old->st_mode & 0777);
    int problem = write_and_close(descriptor, buffer, true);
    if (problem == 0 && rename(temporary, path) != 0)
        problem = errno;
    if (problem != 0)
        (void)unlink(temporary);
    return problem;
}

static bool is_standard_output(const struct stat *file)
{
    struct stat output;
    return fstat(STDOUT_FILENO, &output) == 0 && output.st_dev == file->st_dev &&
           output.st_ino == file->st_ino;
}

bool writer_save(Writer *writer, const char *path, Error *error)
{
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (exists && is_standard_output(&old))
        writer->problem = write_all(STDOUT_FILENO, &writer->buffer);
    else if (exists && !S_ISREG(old.st_mode))
        writer->problem = write_and_close(open(path, O_WRONLY), &writer->buffer, false);
    else
        writer->problem = replace_file(&writer->buffer, path, exists ? &old : NULL);
    return writer->problem == 0 ||
           FAIL(error, "cannot write %s: %s", path, error_reason(writer->problem).text);
}
