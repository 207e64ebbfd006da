// The syntax of a line of folded stacks.
#ifndef CALLSIFT_READ_SAMPLES_FOLDED_LINE_H
#define CALLSIFT_READ_SAMPLES_FOLDED_LINE_H

#include "callsift/base/text.h"

enum { MILLION = 1000000 };

typedef struct {
    uint64_t whole; // UINT64_MAX if it is too large to read
    uint32_t millionths;
    bool coarse; // rounding to millionths left fewer than three digits of it
} FoldedCount;

typedef struct {
    Text name, file; // either may be empty
    uint64_t line;
} FoldedFrame;

// Splits "a;b;c 12"; false if the line does not end in something like a number.
bool folded_split(Text line, Text *stack, Text *count);

// "12", "7.5" or "1.5e+06"; false for anything else.
bool folded_parse_count(Text text, FoldedCount *count);

FoldedFrame folded_parse_frame(Text text);

#endif
