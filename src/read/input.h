// Delivers a file, a pipe or a compressed stream as chunks of whole lines.
#ifndef CALLSIFT_READ_INPUT_H
#define CALLSIFT_READ_INPUT_H

#include "callsift/base/child.h"
#include "callsift/base/error.h"
#include "callsift/base/text.h"

enum { MAX_LINE_BYTES = 16 << 20, INPUT_SAMPLE_BYTES = 64 << 10 };

typedef struct Codec Codec;

typedef enum {
    INPUT_MORE,
    INPUT_END,
    INPUT_DAMAGED, // what came before is good, and --partial may use it
    INPUT_LONG_LINE,
    INPUT_FAILED,
} InputState;

typedef struct {
    Arena arena;
    int descriptor;
    uint64_t file_size; // 0 if unknown
    InputState state;   // what follows the bytes that were fetched
    Error problem;      // for INPUT_DAMAGED and INPUT_FAILED; does not name the file

    const Codec *codec; // NULL for plain text
    Child decoder;
    Buffer encoded; // on its way to the decoder
    size_t encoded_sent;

    Buffer ahead; // fetched, but in no chunk yet
    size_t ahead_used;
    bool after_return; // the last byte fetched was a CR

    bool unterminated; // the last chunk ends in a line that had no line end
} Input;

// Opens the input and fetches its first bytes. Call input_close whatever this returns.
bool input_open(Input *input, const char *path, Error *error);
void input_close(Input *input);

// The start of the input, with plain line ends. Valid until the first input_read.
Text input_sample(Input *input);

// Drops bytes from the start of the sample.
void input_skip(Input *input, size_t bytes);

// Replaces the buffer's contents by about `size` bytes of lines, each ending in '\n' alone.
// Returns false, with input->state saying why, when there are no more.
bool input_read(Input *input, Buffer *chunk, size_t size);

#endif
