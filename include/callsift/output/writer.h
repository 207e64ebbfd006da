// All output goes through one buffer. A failed write is remembered and ends the writing, so that
// callers check once, at the end.
#ifndef CALLSIFT_OUTPUT_WRITER_H
#define CALLSIFT_OUTPUT_WRITER_H

#include "callsift/base/error.h"
#include "callsift/base/number.h"

enum { WRITER_IN_MEMORY = -1 };

typedef struct Writer {
    Buffer buffer;
    int descriptor;
    int problem;   // the errno of the first failure, or 0
    unsigned jobs; // how many threads may share the writing: see pieces.h
    // If set, the first flush calls this, which may give the writer a descriptor: see save.h.
    void (*open)(struct Writer *writer);
    const char *path;
} Writer;

Writer writer_new(Arena *arena, int descriptor);
void writer_flush(Writer *writer);

// Flushes or grows the buffer, so that it has room for `size` bytes.
void writer_make_room(Writer *writer, size_t size);

// Long loops ask this, so that they end at once when the reader has gone.
static inline bool writer_stopped(const Writer *writer)
{
    return writer->problem != 0;
}

// Claims the next `size` bytes of output, which the caller must fill.
static inline char *writer_claim(Writer *writer, size_t size)
{
    Buffer *buffer = &writer->buffer;
    if (UNLIKELY(size > buffer->capacity - buffer->length))
        writer_make_room(writer, size);
    buffer->length += size;
    return buffer->bytes + buffer->length - size;
}

static inline void write_text(Writer *writer, Text text)
{
    memcpy(writer_claim(writer, text.length), text.bytes, text.length);
}

static inline void write_string(Writer *writer, const char *string)
{
    write_text(writer, text_of(string));
}

static inline void write_char(Writer *writer, char c)
{
    *writer_claim(writer, 1) = c;
}

// These two write a constant size, which takes no call, and give back what is too much.
static inline void write_number(Writer *writer, Number number)
{
    memcpy(writer_claim(writer, sizeof number), &number, sizeof number);
    writer->buffer.length -= sizeof number - number.length;
}

static inline void write_repeated(Writer *writer, char c, size_t count)
{
    enum { FEW = 32 };
    if (UNLIKELY(count > FEW)) {
        memset(writer_claim(writer, count), c, count);
        return;
    }
    memset(writer_claim(writer, FEW), c, FEW);
    writer->buffer.length -= FEW - count;
}

// Spaces that fill what `used` leaves of `width`.
static inline void write_padding(Writer *writer, size_t used, size_t width)
{
    if (used < width)
        write_repeated(writer, ' ', width - used);
}

// As write_text, but without copying much.
void write_buffer(Writer *writer, const Buffer *buffer);

PRINTF_LIKE(2, 3) void write_format(Writer *writer, const char *format, ...);

// Returns 0 or an errno value.
int write_all(int descriptor, const Buffer *buffer);

#endif
