// The bytes of a file or a pipe, decompressed by a child process if need be.
#ifndef CALLSIFT_READ_BYTES_H
#define CALLSIFT_READ_BYTES_H

#include "callsift/base/child.h"
#include "callsift/base/error.h"
#include "callsift/model/profile.h"

typedef struct Codec Codec;

typedef enum {
    BYTES_MORE,
    BYTES_END,
    BYTES_DAMAGED, // what came before is good, and may be used
    BYTES_FAILED,
} BytesState;

typedef struct {
    const ByteRange *items;
    uint32_t count;
} ByteRanges;

typedef struct {
    const char *path;   // "-" is standard input
    int copy;           // -1, or an open file that stands for the path
    ByteRanges ranges;  // if there are any, the only bytes to read
    bool keeps_returns; // for input.c: a CR ends no line, unless it ends the first
} ByteOrigin;

typedef struct {
    Arena arena;
    int descriptor;
    uint64_t file_size; // 0 if unknown
    BytesState state;   // what follows the bytes that were fetched
    Error problem;      // for BYTES_DAMAGED and BYTES_FAILED; does not name the file

    ByteRanges ranges;
    uint32_t next_range;
    uint64_t range_used; // of that one

    const Codec *codec; // NULL for plain text
    Child decoder;
    Buffer encoded; // on its way to the decoder
    size_t encoded_sent;
} ByteSource;

// Opens the source and fetches at least its first `size` bytes, if it has them.
// Call bytes_close whatever this returns.
bool bytes_open(ByteSource *source, ByteOrigin origin, Buffer *start, size_t size, Error *error);
void bytes_close(ByteSource *source);

// Appends until the buffer has `size` more bytes or the source has none. Always filling it makes
// the pieces the same whether they come from a file or a pipe.
void bytes_fetch(ByteSource *source, Buffer *buffer, size_t size);

#endif
