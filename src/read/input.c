#include "input.h"

#include "callsift/read/files.h"

static bool is_command(const Buffer *buffer, size_t line_start, size_t end)
{
    return text_starts_with((Text){buffer->bytes + line_start, end - line_start}, "cmd:");
}

// Turns CR LF and CR into LF, from `start` on. But Valgrind copies a CR in a program's arguments
// into the "cmd:" line, and there it stays.
static void mend_line_ends(Input *input, Buffer *buffer, size_t start)
{
    if (input->keeps_returns)
        return;
    char *bytes = buffer->bytes;
    const bool holds_return = start > 0 && bytes[start - 1] == '\r';
    if (!input->after_return && !holds_return &&
        !memchr(bytes + start, '\r', buffer->length - start))
        return;
    const char *line_end = text_find_last((Text){bytes, start}, '\n');
    size_t length = start, line_start = line_end ? (size_t)(line_end + 1 - bytes) : 0;
    for (size_t i = start; i < buffer->length; i++) {
        const char c = bytes[i];
        const bool ends_line =
            c == '\r' && !(input->has_plain_ends && is_command(buffer, line_start, length));
        if (ends_line || (c == '\n' && !input->after_return)) {
            while (length > line_start && bytes[length - 1] == '\r')
                length--;
            bytes[length++] = '\n';
            line_start = length;
        } else if (c != '\n') {
            bytes[length++] = c;
        }
        input->after_return = ends_line;
    }
    buffer->length = length;
}

bool input_open(Input *input, const char *path, Error *error)
{
    return input_open_sampling(input, (ByteOrigin){path, -1}, INPUT_SAMPLE_BYTES, error);
}

bool input_open_sampling(Input *input, ByteOrigin origin, size_t size, Error *error)
{
    *input = (Input){origin.path, .unread = text_of("")};
    input->ahead.arena = input->chunk.arena = &input->source.arena;
    if (!bytes_open(&input->source, origin, &input->ahead, size, error))
        return false;
    Text sample = input_sample(input);
    const Text first_line = text_take_until(&sample, '\n');
    input->has_plain_ends = !memchr(first_line.bytes, '\r', first_line.length);
    input->keeps_returns = origin.keeps_returns && input->has_plain_ends;
    mend_line_ends(input, &input->ahead, 0);

    if (text_starts_with(input_sample(input), BYTE_ORDER_MARK))
        input_skip(input, strlen(BYTE_ORDER_MARK));
    return true;
}

void input_close(Input *input)
{
    bytes_close(&input->source);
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
    bytes_fetch(&input->source, chunk, size - taken);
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
    while (!input->line_too_long) {
        const size_t start = chunk->length;
        extend_chunk(input, chunk, MAX(size, start / 4));
        const Text added = {chunk->bytes + start, chunk->length - start};

        // Only a chunk's first line can be longer than a read.
        const char *first_end = memchr(added.bytes, '\n', added.length);
        if ((first_end ? (size_t)(first_end - chunk->bytes) : chunk->length) > MAX_LINE_BYTES) {
            input->line_too_long = true;
        } else if (first_end) {
            take_back(input, chunk, (size_t)(text_find_last(added, '\n') + 1 - chunk->bytes));
            return true;
        } else if (input->source.state != BYTES_MORE && input_sample(input).length == 0) {
            if (chunk->length == 0 || input->source.state != BYTES_END)
                break;

            input->unterminated = true;
            buffer_add_string(chunk, "\n");
            return true;
        }
    }
    chunk->length = 0;
    return false;
}

bool input_read_bytes(Input *input, Buffer *chunk, size_t size)
{
    chunk->length = 0;
    do
        extend_chunk(input, chunk, size);
    while (chunk->length == 0 && input->source.state == BYTES_MORE); // it was the LF of a CR LF
    return chunk->length > 0;
}

static bool read_whole(Arena *arena, ByteOrigin origin, Text *text, Error *error)
{
    const char *path = origin.path;
    Input input;
    Buffer whole = {.arena = arena}, chunk = {.arena = arena};
    bool ok = input_open_sampling(&input, origin, INPUT_SAMPLE_BYTES, error);
    while (ok && whole.length <= MAX_LINE_BYTES &&
           input_read_bytes(&input, &chunk, INPUT_SAMPLE_BYTES))
        buffer_add(&whole, buffer_text(&chunk));
    if (ok && whole.length > MAX_LINE_BYTES)
        ok = FAIL(error, "%s: the file is larger than %d MiB", path, MAX_LINE_BYTES >> 20);
    else if (ok && input.source.state > BYTES_END)
        ok = FAIL(error, "%s: %s", path, input.source.problem.message);
    input_close(&input);
    *text = buffer_text(&whole);
    return ok;
}

bool file_read_text(Arena *arena, const char *path, Text *text, Error *error)
{
    return read_whole(arena, (ByteOrigin){path, -1}, text, error);
}

bool file_read_diff(Arena *arena, const char *path, Text *text, Error *error)
{
    return read_whole(arena, (ByteOrigin){path, -1, .keeps_returns = true}, text, error);
}
