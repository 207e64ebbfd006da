// A temporary folder. Catch the interrupts for as long as there is one.
#ifndef CALLSIFT_RECORD_SCRATCH_H
#define CALLSIFT_RECORD_SCRATCH_H

#include "callsift/base/error.h"

// Returns its absolute path, or NULL.
const char *scratch_make(Arena *arena, Error *error);

// Removes the folder and the files in it.
void scratch_remove(Arena *arena, const char *path);

#endif
