// A temporary folder. While one is open, the signals that ask the program to end are only noted,
// so that it can stop its children and remove the folder first.
#ifndef CALLSIFT_RECORD_SCRATCH_H
#define CALLSIFT_RECORD_SCRATCH_H

#include "callsift/base/error.h"

#include <signal.h>

enum { CAUGHT_SIGNALS = 4 };

typedef struct {
    const char *path; // absolute
    struct sigaction before[CAUGHT_SIGNALS];
} Scratch;

bool scratch_open(Arena *arena, Scratch *scratch, Error *error);

// Removes the folder and the files in it.
void scratch_close(Arena *arena, const Scratch *scratch);

// The last such signal, or 0.
int interrupt_seen(void);

// A signal that another process sent, once; or 0. Children need it passed on. One from the terminal
// has reached them already.
int interrupt_take_unshared(void);

#endif
