// A function's name without what changes from build to build.
#ifndef CALLSIFT_ANALYSIS_CANONICAL_H
#define CALLSIFT_ANALYSIS_CANONICAL_H

#include "callsift/base/text.h"

typedef struct {
    bool is_clone;  // the compiler split it off or specialised it
    bool is_family; // it has a lambda's or closure's number in it
} NameTraits;

// The result is `name` itself or its start, or lies in `buffer`.
Text canonical_name(Text name, Buffer *buffer, NameTraits *traits);

#endif
