// A unified diff, as git and diff -u write it.
#ifndef CALLSIFT_SYMBOLS_PATCH_H
#define CALLSIFT_SYMBOLS_PATCH_H

#include "callsift/model/profile.h"

// With this option, a diff holds all of each file that it changes.
#define WHOLE_FILES "-U100000000"

enum { PATCH_KEPT = ' ', PATCH_REMOVED = '-', PATCH_ADDED = '+', PATCH_HEADING = '@' };

// A heading stands for the lines before a hunk. Its text is the start of the last definition among
// them, if the diff gives that.
typedef struct {
    char mark;
    uint32_t numbers[SIDES]; // on a side that lacks the line, that of the next one
    Text text;
} PatchLine;

static inline bool patch_line_is_changed(const PatchLine *line)
{
    return line->mark == PATCH_REMOVED || line->mark == PATCH_ADDED;
}

typedef struct {
    const char *paths[SIDES]; // without a/ and b/; a file that is new or gone has its one in both
    VECTOR(PatchLine) lines;  // none for a binary file, or one that was only renamed
} PatchFile;

typedef VECTOR(PatchFile) Patch;

// Appends the files, which point into the text. `name` is for errors.
bool patch_parse(Arena *arena, const char *name, Text text, Patch *patch, Error *error);

// Whether a path of a patch may mean one of a profile. Each may start in another folder.
bool patch_path_fits(Arena *arena, const char *in_patch, const char *in_profile);

#endif
