// What `check --against` asks of git. Nothing here changes the user's files, index, branches or
// worktrees.
#ifndef CALLSIFT_SUITE_GIT_H
#define CALLSIFT_SUITE_GIT_H

#include "callsift/symbols/patch.h"

typedef struct {
    const char *top;    // the real path of the repository's top folder
    const char *commit; // its whole hash
} MergeBase;

// Of `reference` and HEAD, in the repository that has the folder. From here on, no child is told by
// the environment which repository to use.
bool git_find_base(Arena *arena, const char *folder, const char *reference, MergeBase *base,
                   Error *error);

// Makes a repository at `path` that has the commit checked out, with its submodules.
bool git_check_out(Arena *arena, MergeBase base, const char *path, Error *error);

// From the commit to the working tree, with paths from the top folder.
bool git_diff(Arena *arena, MergeBase base, Patch *patch, Error *error);

#endif
