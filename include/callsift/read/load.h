// Reads profiles of any supported format, told apart by content, and sums them.
#ifndef CALLSIFT_READ_LOAD_H
#define CALLSIFT_READ_LOAD_H

#include "callsift/model/profile.h"

// For less input than this, a thread costs more than it saves.
enum { THREADED_BYTES = 512 << 10 };

typedef const char *Renamer(const void *context, Arena *arena, const char *text);

// What came through a pipe, in an open file that can be read again.
typedef struct {
    const char *path;
    int descriptor;
} PipeCopy;

// All zeros is the default.
typedef struct {
    Optional part, thread;
    const char *label;     // in place of a part's number
    bool label_is_whole;   // "parse" is not short for "--dump-before=parse"
    bool partial;          // go past damage with a warning
    bool has_whole_runs;   // the paths are all the files of their runs that there are
    bool knows_soundness;  // so a note that the run went wrong needs no warning
    bool shows_allocators; // malloc's own frame stays on top of an xtree's stacks
    unsigned jobs;         // threads to use; the result is the same for any number
    size_t chunk_size;     // bytes to read at a time; the result is the same for any size
    const char *scanner;   // the name of a ScanMethod; the result is the same for any
    void (*progress)(void *context, const char *path, uint64_t bytes);
    void *progress_context;
    // If set, the lines of a source file may be left out where this returns false for it.
    bool (*wants_lines)(const void *context, const char *file);
    const void *wants_lines_context;
    // If set, so may the lines of a function whose name does not hold this word.
    const char *function_word;
    // If set, the absolute paths and the command of a Callgrind file go through these.
    Renamer *rename_path, *rename_command;
    const void *rename_context;
    // If set, messages and the profile's origin call the file at that path by that name.
    struct {
        const char *path, *name;
    } alias;
    VECTOR(PipeCopy) copies; // each is read in place of its path
} LoadOptions;

static inline bool load_chooses_part(const LoadOptions *options)
{
    return options->part.given || options->label;
}

// Fills a profile fresh from profile_init. The path "-" is standard input.
bool profile_load(Profile *profile, const char *const *paths, uint32_t count,
                  const LoadOptions *options, Warnings *warnings, Error *error);

#endif
