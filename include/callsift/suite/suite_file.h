// The syntax of a suite file: on each line a name, options, "--" and a command. Users keep these
// files, so a line that was once valid keeps its meaning.
#ifndef CALLSIFT_SUITE_SUITE_FILE_H
#define CALLSIFT_SUITE_SUITE_FILE_H

#include "callsift/base/error.h"
#include "callsift/base/text.h"

// The name of a line that gives defaults.
#define SUITE_DEFAULTS "*"

typedef struct {
    const char *name;
    uint64_t line;
    StringList options, command; // either may be empty
} SuiteEntry;

typedef VECTOR(SuiteEntry) SuiteEntries;

// `text` has plain line ends. `path` is for errors.
bool suite_file_parse(Arena *arena, const char *path, Text text, SuiteEntries *entries,
                      Error *error);

#endif
