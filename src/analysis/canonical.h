// A function's name without what changes from build to build.
#ifndef CALLSIFT_ANALYSIS_CANONICAL_H
#define CALLSIFT_ANALYSIS_CANONICAL_H

#include "callsift/base/error.h"
#include "callsift/base/text.h"

#include <regex.h>

typedef struct {
    bool is_clone;  // the compiler split it off or specialised it
    bool is_family; // it has a lambda's or closure's number in it
} NameTraits;

// The result is `name` itself or lies in `buffer`.
Text canonical_name(Text name, Buffer *buffer, NameTraits *traits);

typedef struct {
    regex_t regex;
    Text replacement;
    bool global;
} Rename;

typedef VECTOR(Rename) Renames;

// Parses rules of the form s/RE/TEXT/ or s/RE/TEXT/g. Call renames_free whatever this returns.
bool renames_compile(Arena *arena, const StringList *rules, Renames *renames, Error *error);
void renames_free(Renames *renames);
const char *renames_apply(Arena *arena, const Renames *renames, const char *name);

#endif
