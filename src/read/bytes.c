#include "bytes.h"

#include "callsift/base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAGIC_BYTES = 8, FEED_BYTES = 64 << 10 };

struct Codec {
    const char *name, *magic;
    const char *command[6];
};

static const Codec CODECS[] = {
    {"gzip", "\x1f\x8b", {"gzip", "-dc"}},
    {"zstd", "\x28\xb5\x2f\xfd", {"zstd", "-dc"}},
    {"zstd", "\x50\x2a\x4d\x18", {"zstd", "-dc"}}, // the skippable frame that pzstd starts with
    {"xz", "\xfd\x37zXZ", {"xz", "-dc"}},
    {"bzip2", "BZh", {"bzip2", "-dc"}},
    {"UTF-16", "\xff\xfe", {"iconv", "-f", "UTF-16LE", "-t", "UTF-8"}},
    {"UTF-16", "\xfe\xff", {"iconv", "-f", "UTF-16BE", "-t", "UTF-8"}},
};

static void fail_to_read(ByteSource *source, int number)
{
    source->state = BYTES_FAILED;
    error_set(&source->problem, "cannot read: %s", error_reason(number).text);
}

static void fail_to_decode(ByteSource *source, const char *reason)
{
    source->state = BYTES_FAILED;
    error_set(&source->problem, "%s data needs the program '%s', which cannot be run: %s",
              source->codec->name, source->codec->command[0], reason);
}

// Passes some of the file on to the decoder.
static void feed_decoder(ByteSource *source)
{
    Buffer *encoded = &source->encoded;
    if (source->encoded_sent == encoded->length) {
        encoded->length = source->encoded_sent = 0;
        const ssize_t got =
            read_some(source->descriptor, buffer_reserve(encoded, FEED_BYTES), FEED_BYTES);
        if (got < 0)
            fail_to_read(source, errno);
        if (got <= 0) {
            child_close_input(&source->decoder);
            return;
        }
        encoded->length = (size_t)got;
    }
    const ssize_t sent = write(source->decoder.input, encoded->bytes + source->encoded_sent,
                               encoded->length - source->encoded_sent);
    if (sent >= 0)
        source->encoded_sent += (size_t)sent;
    else if (errno == EPIPE)
        child_close_input(&source->decoder); // its exit status will say why
    else if (errno != EAGAIN && errno != EINTR)
        fail_to_read(source, errno);
}

static void wait_for_decoder(ByteSource *source)
{
    while (source->decoder.input >= 0 && source->state == BYTES_MORE) {
        struct pollfd ends[] = {{source->decoder.output, POLLIN, 0},
                                {source->decoder.input, POLLOUT, 0}};
        if (poll(ends, COUNT_OF(ends), -1) < 0 && errno != EINTR)
            fail_to_read(source, errno);
        if (ends[1].revents != 0)
            feed_decoder(source);
        if (ends[0].revents != 0)
            return;
    }
}

// Some formats have no line at their end that could be missed.
static bool has_shrunk(const ByteSource *source)
{
    struct stat status;
    return source->file_size > 0 && source->ranges.count == 0 &&
           fstat(source->descriptor, &status) == 0 && (uint64_t)status.st_size < source->file_size;
}

static void reach_end(ByteSource *source)
{
    source->state = BYTES_END;
    const int status = source->codec ? child_finish(&source->decoder) : 0;
    if (has_shrunk(source)) {
        source->state = BYTES_FAILED;
        error_set(&source->problem,
                  "the file shrank while it was read; try again once it is written");
    } else if (status == CHILD_NOT_FOUND) {
        fail_to_decode(source, "not found");
    } else if (status != 0) {
        source->state = BYTES_DAMAGED;
        const char *complaint = source->decoder.complaint;
        error_set(&source->problem, "the %s stream is broken or cut off%s", source->codec->name,
                  *complaint ? arena_printf(&source->arena, " (%s)", complaint) : "");
    }
}

static ssize_t read_range(ByteSource *source, char *bytes, size_t size)
{
    if (source->next_range == source->ranges.count)
        return 0;
    const ByteRange range = source->ranges.items[source->next_range];
    const uint64_t start = range.start + source->range_used;
    const ssize_t got = pread(source->descriptor, bytes,
                              (size_t)MIN((uint64_t)size, range.end - start), (off_t)start);
    source->range_used += (uint64_t)MAX(got, 0);
    if (range.start + source->range_used == range.end) {
        source->next_range++;
        source->range_used = 0;
    }
    return got;
}

void bytes_fetch(ByteSource *source, Buffer *buffer, size_t size)
{
    const size_t wanted = buffer->length + size;
    buffer_reserve(buffer, size);
    while (buffer->length < wanted) {
        if (source->codec)
            wait_for_decoder(source);
        if (source->state != BYTES_MORE)
            return;
        const int descriptor = source->codec ? source->decoder.output : source->descriptor;
        char *end = buffer->bytes + buffer->length;
        const ssize_t got = source->ranges.count > 0
                                ? read_range(source, end, wanted - buffer->length)
                                : read_some(descriptor, end, wanted - buffer->length);
        if (got > 0)
            buffer->length += (size_t)got;
        else if (got == 0)
            reach_end(source);
        else
            fail_to_read(source, errno);
    }
}

// `start` holds the first bytes of the file, and is emptied if they turn out to be encoded.
static void start_decoder(ByteSource *source, Buffer *start)
{
    const Text magic = {start->bytes, start->length};
    for (size_t i = 0; i < COUNT_OF(CODECS) && !source->codec; i++)
        if (text_starts_with(magic, CODECS[i].magic))
            source->codec = &CODECS[i];
    if (!source->codec || source->state == BYTES_FAILED)
        return;
    buffer_add(&source->encoded, magic);
    start->length = 0;
    source->state = BYTES_MORE;
    const int problem = child_start(&source->decoder, source->codec->command);
    if (problem != 0)
        fail_to_decode(source, error_reason(problem).text);
}

static int open_source(const char *path, int copy)
{
    if (copy >= 0)
        return lseek(copy, 0, SEEK_SET) == 0 ? fcntl(copy, F_DUPFD_CLOEXEC, 0) : -1;
    return path_open_input(path);
}

bool bytes_open(ByteSource *source, ByteOrigin origin, Buffer *start, size_t size, Error *error)
{
    const char *path = origin.path;
    *source = (ByteSource){.ranges = origin.ranges, .encoded.arena = &source->arena};
    source->descriptor = open_source(path, origin.copy);
    struct stat status;
    if (source->descriptor < 0 || fstat(source->descriptor, &status) != 0)
        return FAIL(error, "%s: %s", path, error_reason(errno).text);
    if (S_ISDIR(status.st_mode))
        return FAIL(error, "%s: is a directory; name the profiles in it", path);
    if (S_ISREG(status.st_mode) && origin.ranges.count == 0)
        source->file_size = (uint64_t)status.st_size;
    for (Id i = 0; i < origin.ranges.count; i++)
        source->file_size += origin.ranges.items[i].end - origin.ranges.items[i].start;

    bytes_fetch(source, start, MAGIC_BYTES);
    start_decoder(source, start);
    bytes_fetch(source, start, size);
    return source->state != BYTES_FAILED || FAIL(error, "%s: %s", path, source->problem.message);
}

void bytes_close(ByteSource *source)
{
    if (source->decoder.pid != 0)
        child_finish(&source->decoder);
    if (source->descriptor >= 0)
        (void)close(source->descriptor);
    arena_free(&source->arena);
}
