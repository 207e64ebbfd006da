// Interned strings: within one table, equal names have equal ids.
#ifndef CALLSIFT_BASE_NAMES_H
#define CALLSIFT_BASE_NAMES_H

#include "callsift/base/hash.h"
#include "callsift/base/text.h"

typedef Id NameId;

// Every table starts with these.
enum { NAME_EMPTY, NAME_UNKNOWN /* "???" */ };

typedef struct Names {
    Arena *arena;
    const struct Names *base; // holds the ids below `first`; or NULL
    NameId first;
    VECTOR(Text) texts; // each is followed by a NUL, and never moves
    HashIndex index;
} Names;

void names_init(Names *names, Arena *arena);

// A table that has all of `base`, under the same ids, and takes more without changing it. `base`
// must not grow afterwards.
Names *names_extend(Arena *arena, const Names *base);

NameId names_add(Names *names, Text text);

// For a reader that hashes on another thread: `hash` is hash_bytes under names->index.seed.
NameId names_add_hashed(Names *names, Text text, uint32_t hash);

// ID_NONE if the name was never added.
NameId names_find(const Names *names, Text text);

static inline uint32_t names_count(const Names *names)
{
    return names->first + names->texts.count;
}

static inline Text names_text(const Names *names, NameId id)
{
    while (id < names->first)
        names = names->base;
    return names->texts.items[id - names->first];
}

static inline const char *names_string(const Names *names, NameId id)
{
    return names_text(names, id).bytes;
}

static inline int names_compare(const Names *names, NameId a, NameId b)
{
    return a == b ? 0 : strcmp(names_string(names, a), names_string(names, b));
}

#endif
