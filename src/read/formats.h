// The table of the formats that callsift reads.
#ifndef CALLSIFT_READ_FORMATS_H
#define CALLSIFT_READ_FORMATS_H

#include "callsift/model/profile.h"

typedef struct Loader Loader;

typedef enum {
    FILE_CALLGRIND,
    FILE_CACHEGRIND, // these two are in Callgrind's format, whose reader tells them apart
    FILE_XTREE,
    FILE_MASSIF,
    FILE_DHAT,
    FILE_MEMCHECK,
    FILE_FOLDED,
    FILE_PERF_SCRIPT,
    FILE_FORMATS,
} FileFormat;

typedef struct {
    bool (*read)(Loader *loader); // reads loader->input to its end
    FormatTraits traits;
    const char *preferred_events; // the first that a profile has is its default; or NULL
} Format;

extern const Format FORMATS[FILE_FORMATS];

bool callgrind_read(Loader *loader);
void callgrind_finish(Loader *loader); // after the last file
bool massif_read(Loader *loader);
bool dhat_read(Loader *loader);
bool memcheck_read(Loader *loader);
bool folded_read(Loader *loader);
bool perf_script_read(Loader *loader);

// Whether the line is one that only a log of Memcheck has.
bool memcheck_is_own_line(Text line);

// Splits "a;b;c 12"; false if the line does not end in something like a number.
bool folded_split(Text line, Text *stack, Text *count);

// Whether the line starts a sample: "COMMAND PID [CPU] TIME: ...".
bool perf_is_sample_line(Text line);

#endif
