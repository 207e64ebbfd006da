// Reads profiles of any supported format, told apart by content, and sums them.
#ifndef CALLSIFT_READ_LOAD_H
#define CALLSIFT_READ_LOAD_H

#include "callsift/model/profile.h"

// For less input than this, a thread costs more than it saves.
enum { THREADED_BYTES = 512 << 10 };

// All zeros is the default.
typedef struct {
    Optional part, thread;
    bool partial;          // go past damage with a warning
    bool shows_allocators; // malloc's own frame stays on top of an xtree's stacks
    unsigned jobs;         // threads to use; the result is the same for any number
    size_t chunk_size;     // bytes to read at a time; the result is the same for any size
    void (*progress)(void *context, const char *path, uint64_t bytes);
    void *progress_context;
    // If set, the lines of a source file may be left out where this returns false for it.
    bool (*wants_lines)(const void *context, const char *file);
    const void *wants_lines_context;
} LoadOptions;

// Fills a profile fresh from profile_init. The path "-" is standard input.
bool profile_load(Profile *profile, const char *const *paths, uint32_t count,
                  const LoadOptions *options, Warnings *warnings, Error *error);

// Whether a file is meant as a profile, as opposed to source or other text. Damaged, empty and
// binary files count, so that profile_load gets to say what is wrong. No pipe is consumed.
bool path_holds_profile(const char *path, bool *holds, Error *error);

// The newest callgrind.out*, or else cachegrind.out*, in the working directory that is not empty.
bool profile_find_newest(Arena *arena, const char **path, Error *error);

// Whether Valgrind wrote `path` for the same run as `base`: as an earlier dump, or for a thread.
// A name such as "sort-10" beside "sort" is not enough.
bool path_continues_run(const char *base, const char *path, bool *continues, Error *error);

#endif
