#include "input.h"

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

static void fail_to_read(Input *input, int number)
{
    input->state = INPUT_FAILED;
    error_set(&input->problem, "cannot read: %s", error_reason(number).text);
}

static void fail_to_decode(Input *input, const char *reason)
{
    input->state = INPUT_FAILED;
    error_set(&input->problem, "%s data needs the program '%s', which cannot be run: %s",
              input->codec->name, input->codec->command[0], reason);
}

// Passes some of the file on to the decoder.
static void feed_decoder(Input *input)
{
    Buffer *encoded = &input->encoded;
    if (input->encoded_sent == encoded->length) {
        encoded->length = input->encoded_sent = 0;
        const ssize_t got =
            read_some(input->descriptor, buffer_reserve(encoded, FEED_BYTES), FEED_BYTES);
        if (got < 0)
            fail_to_read(input, errno);
        if (got <= 0) {
            child_close_input(&input->decoder);
            return;
        }
        encoded->length = (size_t)got;
    }
    const ssize_t sent = write(input->decoder.input, encoded->bytes + input->encoded_sent,
                               encoded->length - input->encoded_sent);
    if (sent >= 0)
        input->encoded_sent += (size_t)sent;
    else if (errno == EPIPE)
        child_close_input(&input->decoder); // its exit status will say why
    else if (errno != EAGAIN && errno != EINTR)
        fail_to_read(input, errno);
}

static void wait_for_decoder(Input *input)
{
    while (input->decoder.input >= 0 && input->state == INPUT_MORE) {
        struct pollfd ends[] = {{input->decoder.output, POLLIN, 0},
                                {input->decoder.input, POLLOUT, 0}};
        if (poll(ends, COUNT_OF(ends), -1) < 0 && errno != EINTR)
            fail_to_read(input, errno);
        if (ends[1].revents != 0)
            feed_decoder(input);
        if (ends[0].revents != 0)
            return;
    }
}

static void reach_end(Input *input)
{
    input->state = INPUT_END;
    const int status = input->codec ? child_finish(&input->decoder) : 0;
    if (status == CHILD_NOT_FOUND) {
        fail_to_decode(input, "not found");
    } else if (status != 0) {
        input->state = INPUT_DAMAGED;
        error_set(&input->problem, "the %s stream is broken or cut off", input->codec->name);
    }
}

// Appends until the buffer has `size` more bytes or the input has none. Always filling it makes
// the chunks the same whether they come from a file or a pipe.
static void fetch_bytes(Input *input, Buffer *buffer, size_t size)
{
    const size_t wanted = buffer->length + size;
    buffer_reserve(buffer, size);
    while (buffer->length < wanted) {
        if (input->codec)
            wait_for_decoder(input);
        if (input->state != INPUT_MORE)
            return;
        const int source = input->codec ? input->decoder.output : input->descriptor;
        const ssize_t got =
            read_some(source, buffer->bytes + buffer->length, wanted - buffer->length);
        if (got > 0)
            buffer->length += (size_t)got;
        else if (got == 0)
            reach_end(input);
        else
            fail_to_read(input, errno);
    }
}

// Turns CR LF and CR into LF, from `start` on.
static void mend_line_ends(Input *input, Buffer *buffer, size_t start)
{
    if (!input->after_return && !memchr(buffer->bytes + start, '\r', buffer->length - start))
        return;
    size_t length = start;
    for (size_t i = start; i < buffer->length; i++) {
        const char c = buffer->bytes[i];
        if (c == '\r')
            buffer->bytes[length++] = '\n';
        else if (c != '\n' || !input->after_return)
            buffer->bytes[length++] = c;
        input->after_return = c == '\r';
    }
    buffer->length = length;
}

static void start_decoder(Input *input)
{
    const Text magic = {input->ahead.bytes, input->ahead.length};
    for (size_t i = 0; i < COUNT_OF(CODECS) && !input->codec; i++)
        if (text_starts_with(magic, CODECS[i].magic))
            input->codec = &CODECS[i];
    if (!input->codec || input->state == INPUT_FAILED)
        return;
    buffer_add(&input->encoded, magic);
    input->ahead.length = 0;
    input->state = INPUT_MORE;
    const int problem = child_start(&input->decoder, input->codec->command);
    if (problem != 0)
        fail_to_decode(input, error_reason(problem).text);
}

bool input_open(Input *input, const char *path, Error *error)
{
    *input = (Input){.encoded.arena = &input->arena, .ahead.arena = &input->arena};
    input->descriptor = string_equal(path, "-") ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                                : open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (input->descriptor < 0 || fstat(input->descriptor, &status) != 0)
        return FAIL(error, "%s: %s", path, error_reason(errno).text);
    if (S_ISDIR(status.st_mode))
        return FAIL(error, "%s: is a directory; name the profiles in it", path);
    if (S_ISREG(status.st_mode))
        input->file_size = (uint64_t)status.st_size;

    fetch_bytes(input, &input->ahead, MAGIC_BYTES);
    start_decoder(input);
    fetch_bytes(input, &input->ahead, INPUT_SAMPLE_BYTES);
    if (input->state == INPUT_FAILED)
        return FAIL(error, "%s: %s", path, input->problem.message);
    mend_line_ends(input, &input->ahead, 0);

    static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";
    if (text_starts_with(input_sample(input), BYTE_ORDER_MARK))
        input_skip(input, strlen(BYTE_ORDER_MARK));
    return true;
}

void input_close(Input *input)
{
    if (input->decoder.pid != 0)
        child_finish(&input->decoder);
    if (input->descriptor >= 0)
        (void)close(input->descriptor);
    arena_free(&input->arena);
}

Text input_sample(Input *input)
{
    return text_from((Text){input->ahead.bytes, input->ahead.length}, input->ahead_used);
}

void input_skip(Input *input, size_t bytes)
{
    input->ahead_used += bytes;
}

// Adds `size` bytes, or what is left, first from those fetched ahead.
static void extend_chunk(Input *input, Buffer *chunk, size_t size)
{
    const Text ahead = input_sample(input);
    const size_t taken = MIN(size, ahead.length);
    buffer_reserve(chunk, size + 1);
    buffer_add(chunk, (Text){ahead.bytes, taken});
    input->ahead_used += taken;

    const size_t start = chunk->length;
    fetch_bytes(input, chunk, size - taken);
    mend_line_ends(input, chunk, start);
}

// Moves the end of the chunk, from `length` on, back in front of what was fetched ahead.
static void take_back(Input *input, Buffer *chunk, size_t length)
{
    const Text tail = {chunk->bytes + length, chunk->length - length};
    if (input_sample(input).length > 0) {
        input->ahead_used -= tail.length;
    } else {
        input->ahead.length = input->ahead_used = 0;
        buffer_add(&input->ahead, tail);
    }
    chunk->length = length;
}

bool input_read(Input *input, Buffer *chunk, size_t size)
{
    chunk->length = 0;
    while (input->state != INPUT_LONG_LINE) {
        const size_t start = chunk->length;
        extend_chunk(input, chunk, MAX(size, start / 4));
        const Text added = {chunk->bytes + start, chunk->length - start};

        // Only a chunk's first line can be longer than a read.
        const char *first_end = memchr(added.bytes, '\n', added.length);
        if ((first_end ? (size_t)(first_end - chunk->bytes) : chunk->length) > MAX_LINE_BYTES) {
            input->state = INPUT_LONG_LINE;
        } else if (first_end) {
            take_back(input, chunk, (size_t)(text_find_last(added, '\n') + 1 - chunk->bytes));
            return true;
        } else if (input->state != INPUT_MORE && input_sample(input).length == 0) {
            if (chunk->length == 0 || input->state != INPUT_END)
                break;

            input->unterminated = true;
            buffer_add_string(chunk, "\n");
            return true;
        }
    }
    chunk->length = 0;
    return false;
}
