// The browser's files. They are read again for a slice, or for what the first reading did not keep.
#ifndef CALLSIFT_BROWSE_FILES_H
#define CALLSIFT_BROWSE_FILES_H

#include "callsift/load/source.h"

// One dump or thread of the run. All zeros is the whole run.
typedef struct {
    Optional part, thread;
} Slice;

typedef struct {
    Source sources[SIDES];
    VECTOR(struct stat) stamps; // of the old paths and then the new, as they were first read
    uint64_t size;
} ProfileFiles;

// Copies what comes through a pipe, so that it can be read again. Call pipes_close whatever this
// returns.
bool pipes_copy(Arena *arena, Source sources[SIDES], Error *error);
void pipes_close(Source sources[SIDES]);

// Finds the files that the sources name now.
bool files_open(Arena *arena, ProfileFiles *files, const Source sources[SIDES], Warnings *warnings,
                Error *error);

// Fails if a file has changed since it was opened.
bool files_read(const ProfileFiles *files, Slice slice, unsigned keep, Profile profiles[SIDES],
                Warnings *warnings, Error *error);

// A side's source as it is with --mine, or without.
Source files_source(const ProfileFiles *files, int side, bool mine);

#endif
