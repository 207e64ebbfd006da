// Reads profiles of any supported format, told apart by content, and sums them.
//
// queue.c opens the files in turn. bytes.c delivers the bytes of a file, a pipe or a decompressor,
// and input.c cuts them into chunks of whole lines. The readers of heaps and of samples gather a
// file's stacks first, since only all of them together show which frames are one function. At the
// end, processes.c holds the dumps that were seen against each other and against the disk, to learn
// whether some are missing.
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

// The pieces of a file that hold the dumps which are wanted.
typedef struct {
    const char *path;
    VECTOR(ByteRange) ranges;
} Excerpt;

typedef VECTOR(Excerpt) Excerpts;

// Adds one of the profile's dump_bytes. They must come in their order.
void excerpts_add(Arena *arena, Excerpts *excerpts, const Profile *profile, const DumpBytes *dump);

// Which dumps of a run to read. All zeros is all of them.
typedef struct {
    Optional part, thread;
    const char *label;   // in place of a part's number
    bool label_is_whole; // "parse" is not short for "--dump-before=parse"
    StringList left_out; // labels
    Excerpts excerpts;   // if a file has one, nothing else of it is read
} DumpChoice;

static inline bool choice_names_part(const DumpChoice *choice)
{
    return choice->part.given || choice->label || choice->left_out.count > 0;
}

// How to go about reading. The profile is the same for any of these.
typedef struct {
    unsigned jobs;                                                     // threads to use
    size_t chunk_size;                                                 // bytes to read at a time
    const char *scanner;                                               // the name of a ScanMethod
    void (*progress)(void *context, const char *path, uint64_t bytes); // with no path at the end
    void *progress_context;
} ReadMethod;

// Lines that the caller does not need, and that may be left out.
typedef struct {
    bool (*in_file)(const void *context, const char *file); // if set, those where it is false
    const void *context;
    const char *function_word; // if set, those of a function whose name does not hold this word
    // If set, those of a function for which it is false. It sees the profile as far as it is read.
    bool (*of_function)(void *state, const Profile *profile, Text name);
    void *state;
    bool with_their_calls; // nor does it need the calls that Callgrind saw on those lines
} WantedLines;

// Other names for what the files say, and for the files themselves.
typedef struct {
    Renamer *path,
        *command; // if set, for absolute paths and the command, in Callgrind's and DHAT's
    const void *context;
    const char *file, *file_alias; // if set, messages and the origin call that file by the alias
} Renaming;

// All zeros is the default.
typedef struct {
    DumpChoice choice;
    ReadMethod method;
    WantedLines lines;
    Renaming renaming;
    VECTOR(PipeCopy) copies; // each is read in place of its path
    bool partial;            // go past damage with a warning
    bool has_whole_runs;     // the paths are all the files of their runs that there are
    bool knows_completeness; // so a note that the run went wrong needs no warning
    bool shows_allocators;   // malloc's own frame stays on top of an xtree's stacks
} LoadOptions;

// Fills a profile fresh from profile_init. The path "-" is standard input. If it fails on
// excerpts, the error says little, and the whole files may still do.
bool profile_load(Profile *profile, const char *const *paths, uint32_t count,
                  const LoadOptions *options, Warnings *warnings, Error *error);

#endif
