// Valgrind's heap tools name a function under the file of each line that they saw it in. So one
// into which a header was inlined looks like several. Its home is the file that defines it.
#ifndef CALLSIFT_MODEL_HOMES_H
#define CALLSIFT_MODEL_HOMES_H

#include "callsift/model/profile.h"

// Indexes into an array of functions.
typedef struct {
    Id caller, callee;
} FrameCall;

typedef VECTOR(FrameCall) FrameCalls;

// Gives each function the file that is its home. One that `is_inlined` marks has a frame of its
// own, and so is named under its own file; that may be NULL.
void functions_find_homes(const Names *names, Function *functions, uint32_t count,
                          const FrameCalls *calls, const bool *is_inlined);

#endif
