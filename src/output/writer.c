#include "callsift/output/writer.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

enum { BUFFER_BYTES = 64 << 10 };

Writer writer_new(Arena *arena, int descriptor)
{
    Writer writer = {.buffer.arena = arena, .descriptor = descriptor};
    buffer_reserve(&writer.buffer, BUFFER_BYTES);
    return writer;
}

int write_all(int descriptor, const Buffer *buffer)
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
    if (writer->open)
        writer->open(writer);
    writer->open = NULL;
    if (writer->descriptor == WRITER_IN_MEMORY && writer->problem == 0)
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

void write_buffer(Writer *writer, const Buffer *buffer)
{
    if (writer->descriptor == WRITER_IN_MEMORY || buffer->length < BUFFER_BYTES / 2) {
        write_text(writer, (Text){buffer->bytes, buffer->length});
        return;
    }
    writer_flush(writer);
    if (writer->problem == 0)
        writer->problem = write_all(writer->descriptor, buffer);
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
