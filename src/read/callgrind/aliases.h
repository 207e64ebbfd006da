// Name compression: "fn=(12) main" lets a later "fn=(12)" stand for main.
#ifndef CALLSIFT_READ_CALLGRIND_ALIASES_H
#define CALLSIFT_READ_CALLGRIND_ALIASES_H

#include "callsift/base/names.h"

// Ids are small and sparse, so most index an array. Those that would make it large are hashed.
typedef struct {
    Arena arena;
    IdList direct;
    KEY_TABLE(uint64_t) large_ids;
    IdList large_names;
    IdList defined; // the places in `direct` that hold a name
} Aliases;

void aliases_define(Aliases *aliases, uint64_t id, NameId name);
NameId aliases_find_large(const Aliases *aliases, uint64_t id);
void aliases_clear(Aliases *aliases);

// ID_NONE if the id is not defined.
static inline NameId aliases_find(const Aliases *aliases, uint64_t id)
{
    const NameId name = id < aliases->direct.count ? aliases->direct.items[id] : ID_NONE;
    return name != ID_NONE ? name : aliases_find_large(aliases, id);
}

// --compress-mangled=yes writes a name in terms of others: "(2)'2'(0)". Returns whether `name` is
// of that form, and then has its expansion in `buffer`, or as much as shows that it exceeds `most`.
bool aliases_expand(const Aliases *aliases, const Names *names, Text name, Buffer *buffer,
                    size_t most);

#endif
