// A vector of distinct keys, like a KEY_TABLE, for keys that each belong to an owner and mostly
// arrive owner by owner, as the calls of functions do.
//
// One large hash table would miss the cache at every key. Here the owner whose keys are the newest
// uses a few shared slots. Those never need clearing, since what earlier owners left there has
// lower ids than its first key. Only an owner that comes back, or has very many keys, gets slots of
// its own.
#ifndef CALLSIFT_BASE_OWNED_TABLE_H
#define CALLSIFT_BASE_OWNED_TABLE_H

#include "callsift/base/hash.h"

enum { SHARED_SLOTS = 512, MOST_KEY_WORDS = 5 };

typedef struct {
    Id first; // of its keys. While it has no slots of its own, the others follow without a gap.
    uint32_t count;
    uint32_t start, mask; // of its slots; a start of 0 means the shared ones
} Holding;

typedef struct {
    VECTOR(Holding) holdings; // by owner
    IdList slots;             // each is the id of a key plus one
    uint64_t seeds[MOST_KEY_WORDS + 1];
} OwnedIndex;

// A zeroed one is empty. A key type must have no padding.
#define OWNED_TABLE(Key)                                                                           \
    struct {                                                                                       \
        Key *items;                                                                                \
        uint32_t count, capacity;                                                                  \
        OwnedIndex index;                                                                          \
        _Static_assert(sizeof(Key) <= sizeof(uint64_t[MOST_KEY_WORDS]), "the key is too long");    \
    }

// The id of *key, which is appended if it is new. Equal keys must have the same owner, a small id.
#define OWNED_TABLE_ADD(arena, table, owner, key)                                                  \
    (VECTOR_RESERVE(arena, table, (table)->count + 1), ASSUME((table)->items),                     \
     owned_table_add(arena, &(table)->index, (table)->items, &(table)->count, owner,               \
                     1 ? (key) : (table)->items, sizeof(*(table)->items)))

// The id of *key, or ID_NONE.
#define OWNED_TABLE_FIND(table, owner, key)                                                        \
    owned_table_find(&(table)->index, (table)->items, owner, 1 ? (key) : (table)->items,           \
                     sizeof(*(table)->items))

// Gives back its memory. The keys stay, but none can be added or found any more.
void owned_index_release(Arena *arena, OwnedIndex *index);

// For owned_table_add: the first makes room for an owner, the second for more of its keys.
void owned_index_reach(Arena *arena, OwnedIndex *index, Id owner);
void owned_index_grow(Arena *arena, OwnedIndex *index, Holding *holding, const void *keys,
                      size_t size);

// For a few keys, in a hurry: unlike in hash_bytes, no product waits for another.
static ALWAYS_INLINE uint32_t owned_hash(const OwnedIndex *index, const unsigned char *key,
                                         size_t size)
{
    uint64_t hash = 0;
    UNROLLED
    for (size_t at = 0; at < size; at += 8)
        hash += hash_fold(hash_load(key + at, MIN(size - at, 8)) ^ index->seeds[at / 8],
                          index->seeds[at / 8 + 1]);
    return (uint32_t)(hash ^ hash >> 32);
}

// The key's slot, which holds no more than holding->first if the key is not there.
static ALWAYS_INLINE Id *owned_table_slot(const OwnedIndex *index, const Holding *holding,
                                          const unsigned char *keys, const void *key, size_t size)
{
    Id *slots = index->slots.items + holding->start;
    for (uint32_t position = owned_hash(index, key, size);; position++) {
        Id *slot = &slots[position & holding->mask];
        if (*slot <= holding->first || keys_equal(keys + (*slot - 1) * size, key, size))
            return slot;
    }
}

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

    Id *slot = owned_table_slot(index, holding, keys, key, size);
    if (*slot <= holding->first) {
        memcpy((char *)keys + *count * size, key, size);
        holding->count++;
        *slot = ++*count;
    }
    return *slot - 1;
}

static ALWAYS_INLINE Id owned_table_find(const OwnedIndex *index, const void *keys, Id owner,
                                         const void *key, size_t size)
{
    if (owner >= index->holdings.count)
        return ID_NONE;
    const Holding *holding = &index->holdings.items[owner];
    if (holding->start != 0)
        return *owned_table_slot(index, holding, keys, key, size) - 1;
    // Later owners have taken over the shared slots.
    for (Id id = holding->first; id < holding->first + holding->count; id++)
        if (keys_equal((const unsigned char *)keys + id * size, key, size))
            return id;
    return ID_NONE;
}

#endif
