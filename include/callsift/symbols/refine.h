// Adds to a loaded profile what only the program's own files can tell: names, and inlined calls.
#ifndef CALLSIFT_SYMBOLS_REFINE_H
#define CALLSIFT_SYMBOLS_REFINE_H

#include "callsift/symbols/inline_map.h"

typedef struct {
    CodeContext context;
    const char *symbols; // an unstripped copy of an object, or NULL
    bool demangle;
    bool inlines;              // each inlined call becomes a call
    bool mine;                 // a library's code goes to the user's line that it was inlined at
    bool uses_objects;         // for that; if not, it goes to its function, and has no line
    bool finds_defining_files; // of the user's functions that begin with inlined code
    const Profile *guide;      // a refined one to take those files from, if this one cannot tell
} Refinement;

// The Keep flags that the profile must at least be read with.
unsigned refine_needs(const Refinement *refinement);

// Whether it may rename or move anything. If so, each line that is kept must know its function.
bool refine_changes(const Refinement *refinement);

bool profile_refine(Profile *profile, const Refinement *refinement, Warnings *warnings,
                    Error *error);

// Valgrind calls a function without a name by its address, which moves with any edit before it.
// This numbers those of the user's objects in their order, as in "0x0 #3".
// The profile is all or part of `whole`, whose functions are the ones to be counted.
bool profile_number_nameless(Profile *profile, const Profile *whole, Error *error);

#endif
