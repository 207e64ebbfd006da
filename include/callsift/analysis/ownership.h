// Whose code is this? It is the user's own, or else foreign. ownership.c has the rule.
#ifndef CALLSIFT_ANALYSIS_OWNERSHIP_H
#define CALLSIFT_ANALYSIS_OWNERSHIP_H

#include "callsift/analysis/grouping.h"
#include "callsift/analysis/libraries.h"
#include "callsift/base/pattern.h"

// What the user said of names, files and objects. Any may be NULL.
typedef struct {
    const Patterns *own, *hide;
    const Patterns *only; // if there are any, all other code is foreign
} Ownership;

// Whether the user has named any code as their own.
static inline bool ownership_names_own(Ownership ownership)
{
    return (ownership.own && ownership.own->count > 0) ||
           (ownership.only && ownership.only->count > 0);
}

typedef enum {
    OWNER_USER,
    OWNER_UNKNOWN, // it has no source to show, but may be the user's, built without -g
    OWNER_LIBRARY,
} Owner;

// By group: a whole function, or several that a comparison counts as one.
const Owner *functions_find_owners(Arena *arena, const Profile *profile, const Grouping *functions,
                                   Ownership ownership);

// The same: whether it is anything but OWNER_USER.
bool *functions_find_foreign(Arena *arena, const Profile *profile, const Grouping *functions,
                             Ownership ownership);

// Looks at each name only once. Set the first three fields, and zero the others.
typedef struct {
    Arena *arena;
    const Names *names;
    Ownership ownership;
    IdList matches, sources, objects; // by name
} OwnerCache;

// For code whose file is certain, as that of a line or an inlined frame is. The name and the object
// are ID_NONE if they are not known.
bool code_is_own(OwnerCache *cache, Function code);

// By its object or a standard name, with no guess from its file, so a verdict may rest on it.
bool function_is_surely_foreign(OwnerCache *cache, const Function *function);

static inline bool file_is_own(OwnerCache *cache, NameId file)
{
    return code_is_own(cache, (Function){ID_NONE, file, ID_NONE});
}

#endif
