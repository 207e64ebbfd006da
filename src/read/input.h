// Cuts a byte source into chunks of whole lines.
#ifndef CALLSIFT_READ_INPUT_H
#define CALLSIFT_READ_INPUT_H

#include "bytes.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum { MAX_LINE_BYTES = 16 << 20, INPUT_SAMPLE_BYTES = 64 << 10 };

typedef struct {
    const char *path;
    ByteSource source;
    Buffer ahead; // fetched, but in no chunk yet
    size_t ahead_used;
    bool has_plain_ends; // the first line ends in LF alone
    bool keeps_returns;
    bool after_return; // the last byte fetched was a CR that ended a line

    Buffer chunk; // for a reader that has no buffers of its own
    Text unread;  // the rest of it

    bool line_too_long;
    bool unterminated; // the last line had no line end; it is a chunk by itself
} Input;

// Opens the input and fetches its first bytes. Call input_close whatever this returns.
bool input_open(Input *input, const char *path, Error *error);
void input_close(Input *input);

// The same with a sample of `size` bytes.
bool input_open_sampling(Input *input, ByteOrigin origin, size_t size, Error *error);

// The start of the input, with plain line ends. Valid until the first input_read.
Text input_sample(Input *input);

// Drops bytes from the start of the sample.
void input_skip(Input *input, size_t bytes);

// Replaces the buffer's contents by about `size` bytes of lines, each ending in '\n' alone.
// Returns false, when there are no more; `line_too_long` or the source's state says why.
bool input_read(Input *input, Buffer *chunk, size_t size);

// The same for a format that has no lines: the bytes may end anywhere.
bool input_read_bytes(Input *input, Buffer *chunk, size_t size);

#endif
