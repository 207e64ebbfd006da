// Which inlined calls each instruction came from, by the profile's annex or the program's objects.
#ifndef CALLSIFT_SYMBOLS_INLINE_MAP_H
#define CALLSIFT_SYMBOLS_INLINE_MAP_H

#include "callsift/analysis/ownership.h"
#include "callsift/model/inlined.h"
#include "callsift/symbols/source.h"

// Where the program's files are, and which of its code is the user's.
typedef struct {
    const SourceSearch *search;
    Ownership ownership;
    bool asks_objects; // about what the annex lacks
} CodeContext;

// The map has all of the annex, and the addresses of the functions that `wanted` marks, for which
// addr2line runs once for each object. `names` extend the profile's, and get more. Fails only if
// the report would replace an object.
bool inline_map_build(Arena *arena, const Profile *profile, Names *names, const bool *wanted,
                      const CodeContext *context, InlineMap *map, Error *error);

// Fills in `is_own`. inline_map_build does this.
void inline_map_find_owners(Arena *arena, InlineMap *map, Ownership ownership);

#endif
