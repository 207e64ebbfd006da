// A temporary folder. Catch the interrupts for as long as there is one.
#ifndef CALLSIFT_RECORD_SCRATCH_H
#define CALLSIFT_RECORD_SCRATCH_H

#include "callsift/base/error.h"

// Returns its absolute path, or NULL.
const char *scratch_make(Arena *arena, Error *error);

// Removes the folder and the files in it.
void scratch_remove(Arena *arena, const char *path);

typedef struct {
    const char *top;  // the new folder in the temporary one
    const char *path; // that, or one that is yet to be made in it
} ScratchTwin;

// A place for a copy of the folder at the real path `model`. Its path is just as long, unless that
// of the temporary folder leaves no room, and ends alike as far as it can.
bool scratch_make_twin(Arena *arena, const char *model, ScratchTwin *twin, Error *error);

// Removes a folder with all that lies under it. It follows no link.
void scratch_remove_tree(const char *path);

#endif
