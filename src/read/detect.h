// Tells the kind of a file from its first bytes.
#ifndef CALLSIFT_READ_DETECT_H
#define CALLSIFT_READ_DETECT_H

#include "callsift/base/text.h"
#include "formats.h"

typedef struct {
    FileFormat format;     // FILE_UNKNOWN for what is empty or no profile
    bool certain;          // no source file would look like this
    size_t preamble_bytes; // a title or log above the header
    uint32_t preamble_lines;
    const char *complaint; // for what is no profile: what it is, and what to do instead
    bool is_program;
} Detection;

Detection detect_format(Text sample);

#endif
