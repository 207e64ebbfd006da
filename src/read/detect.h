// Tells the kind of a file from its first bytes.
#ifndef CALLSIFT_READ_DETECT_H
#define CALLSIFT_READ_DETECT_H

#include "callsift/base/text.h"

typedef enum {
    FORMAT_EMPTY,
    FORMAT_CALLGRIND, // also Cachegrind's and xtree's files
    FORMAT_MASSIF,
    FORMAT_FOLDED,
    FORMAT_PERF_SCRIPT,
    FORMAT_OTHER_TEXT,
    FORMAT_BINARY,
} Format;

typedef struct {
    Format format;
    bool certain;          // no source file would look like this
    size_t preamble_bytes; // a title or log above the header
    uint32_t preamble_lines;
    const char *complaint; // for the last two formats: what it is, and what to do instead
} Detection;

Detection detect_format(Text sample);

#endif
