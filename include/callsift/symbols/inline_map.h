// Asks the program's objects which inlined calls each instruction came from.
#ifndef CALLSIFT_SYMBOLS_INLINE_MAP_H
#define CALLSIFT_SYMBOLS_INLINE_MAP_H

#include "callsift/analysis/ownership.h"
#include "callsift/model/inlined.h"
#include "callsift/symbols/source.h"

// Where the program's files are, and which of its code is the user's.
typedef struct {
    const SourceSearch *search;
    Ownership ownership;
} CodeContext;

// Looks up the addresses of the functions that `wanted` marks, with one call of addr2line for each
// object. `names` extend the profile's, and get more. Fails only if the report would replace an
// object.
bool inline_map_build(Arena *arena, const Profile *profile, Names *names, const bool *wanted,
                      const CodeContext *context, InlineMap *map, Error *error);

#endif
