// Which line of an old source file is which new one, by a diff of the texts that were built.
#ifndef CALLSIFT_SYMBOLS_EDITS_H
#define CALLSIFT_SYMBOLS_EDITS_H

#include "callsift/symbols/patch.h"
#include "callsift/symbols/source.h"

typedef struct {
    bool is_known; // both texts were to be had, and a program to compare them
    bool is_same;
    IdList new_lines; // by old line; 0 for one that is gone
    SourceText texts[SIDES];
    PatchFile changes;
} FileEdit;

// Compares each pair of files only once.
typedef struct {
    SourceCache sources[SIDES];
    Names pairs;
    VECTOR(FileEdit) files;
} Edits;

Edits *edits_open(Arena *arena, const SourceSearch *search, const Profile *const profiles[SIDES]);

FileEdit edits_of_file(Edits *edits, const char *old, const char *new);

// The new side's source file that an old one has become: of those with a hash, the one whose path
// ends most alike. NAME_EMPTY if that is not clear.
NameId edits_find_successor(const Edits *edits, Text old);

// Appends the changes to all files that have a hash on both sides. False if there are no such
// files, or one has changed in a way that is not known.
bool edits_add_all(Edits *edits, Patch *patch);

// Only for an edit that is known. Returns 0 if the line is gone. Where some lines were replaced by
// as many, each is the one in its place.
uint64_t edit_follow_line(const FileEdit *edit, uint64_t old);

bool edit_lines_are_equal(const FileEdit *edit, uint64_t old, uint64_t new);

// NULL if the text that was built is not to be had.
const char *edits_old_text(Arena *arena, Edits *edits, const char *file, uint64_t line);

#endif
