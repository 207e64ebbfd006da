// A vector of distinct keys, like a KEY_TABLE, for keys that each belong to an owner and mostly
// arrive owner by owner, as the calls of functions do.
//
// One large hash table would miss the cache at every key. Here the owner whose keys are the newest
// uses a few shared slots. Those never need clearing, since what earlier owners left there has lower
// ids than its first key. Only an owner that comes back, or has very many keys, gets slots of its
// own.
#ifndef CALLSIFT_BASE_OWNED_TABLE_H
#define CALLSIFT_BASE_OWNED_TABLE_H

#include "callsift/base/hash.h"

enum { SHARED_SLOTS = 2048 };

typedef struct {
    Id first; // of its keys. While it has no slots of its own, the others follow without a gap.
    uint32_t count;
    uint32_t start, mask; // of its slots; a start of 0 means the shared ones
} Holding;

typedef struct {
    VECTOR(Holding) holdings; // by owner
    IdList slots;             // each is the id of a key plus one
    uint64_t seed;
} OwnedIndex;

// A zeroed one is empty. A key type must have no padding.
#define OWNED_TABLE(Key)                                                                           \
    struct {                                                                                       \
        Key *items;                                                                                \
        uint32_t count, capacity;                                                                  \
        OwnedIndex index;                                                                          \
    }

// The id of *key, which is appended if it is new. Equal keys must have the same owner, a small id.
#define OWNED_TABLE_ADD(arena, table, owner, key)                                                  \
    (VECTOR_RESERVE(arena, table, (table)->count + 1), ASSUME((table)->items),                     \
     owned_table_add(arena, &(table)->index, (table)->items, &(table)->count, owner,               \
                     1 ? (key) : (table)->items, sizeof(*(table)->items)))

// For owned_table_add: the first makes room for an owner, the second for more of its keys.
void owned_index_reach(Arena *arena, OwnedIndex *index, Id owner);
void owned_index_grow(Arena *arena, OwnedIndex *index, Holding *holding, const void *keys,
                      size_t size);

static ALWAYS_INLINE Id owned_table_add(Arena *arena, OwnedIndex *index, void *keys,
                                        uint32_t *count, Id owner, const void *key, size_t size)
{
    if (UNLIKELY(owner >= index->holdings.count))
        owned_index_reach(arena, index, owner);
    Holding *holding = &index->holdings.items[owner];
    if (holding->count == 0)
        *holding = (Holding){*count, 0, 0, SHARED_SLOTS - 1};
    const bool has_come_back = holding->start == 0 && holding->first + holding->count != *count;
    if (UNLIKELY(has_come_back || holding->count > holding->mask / 2))
        owned_index_grow(arena, index, holding, keys, size);

    Id *slots = index->slots.items + holding->start;
    for (uint32_t position = hash_bytes(index->seed, key, size);; position++) {
        Id *slot = &slots[position & holding->mask];
        if (*slot <= holding->first) {
            memcpy((char *)keys + *count * size, key, size);
            holding->count++;
            *slot = ++*count;
            return *slot - 1;
        }
        if (keys_equal((const unsigned char *)keys + (*slot - 1) * size, key, size))
            return *slot - 1;
    }
}

#endif
