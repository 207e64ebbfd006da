// A project's files on the disk: the user's own, or those of a commit in a temporary folder.
#ifndef CALLSIFT_SUITE_TREE_H
#define CALLSIFT_SUITE_TREE_H

#include "callsift/read/load.h"

// All paths are real ones.
typedef struct SourceTree {
    const char *suite_folder;
    const char *project;               // the repository that this lies in; or the same
    const struct SourceTree *original; // of a temporary one; or NULL
} SourceTree;

// Makes a benchmark's profiles read with the project's paths relative to the suite's folder.
Renaming tree_relative_paths(const SourceTree *tree);

// The words of a command, with the project's folder changed to that of this tree.
const char *tree_adopt_words(Arena *arena, const SourceTree *tree, const char *words);

#endif
