// Hash tables. Each has a secret seed, so that no file can be crafted to make one slow; for the
// same reason nothing may depend on the order of a table's slots.
#ifndef CALLSIFT_BASE_HASH_H
#define CALLSIFT_BASE_HASH_H

#include "callsift/base/vector.h"

#include <string.h>

uint64_t hash_new_seed(void);

// The two halves of the 128-bit product, folded together.
static inline uint64_t hash_fold(uint64_t a, uint64_t b)
{
#ifdef __SIZEOF_INT128__
    const __uint128_t product = (__uint128_t)a * b;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
#else
    const uint64_t cross = (a >> 32) * (uint32_t)b + (uint32_t)a * (b >> 32);
    return a * b ^ ((a >> 32) * (b >> 32) + (cross >> 32));
#endif
}

static ALWAYS_INLINE uint64_t hash_load(const unsigned char *bytes, size_t size)
{
    uint64_t word = 0;
    memcpy(&word, bytes, size);
    return word;
}

static ALWAYS_INLINE uint32_t hash_bytes(uint64_t seed, const void *key, size_t size)
{
    const unsigned char *bytes = key;
    const uint64_t secret = seed * 0x9e3779b97f4a7c15U;
    uint64_t state = seed, first = 0, second = 0;
    for (size_t at = 0; at + 16 < size; at += 16)
        state = hash_fold(hash_load(bytes + at, 8) ^ secret, hash_load(bytes + at + 8, 8) ^ state);
    // The last loads may overlap what came before, which saves a loop over the odd bytes.
    if (size >= 8) {
        first = hash_load(bytes + (size > 16 ? size - 16 : 0), 8);
        second = hash_load(bytes + size - 8, 8);
    } else if (size >= 4) {
        first = hash_load(bytes, 4);
        second = hash_load(bytes + size - 4, 4);
    } else if (size > 0) {
        first = (uint64_t)bytes[0] << 16 | (uint64_t)bytes[size / 2] << 8 | bytes[size - 1];
    }
    return (uint32_t)hash_fold(hash_fold(first ^ secret, second ^ state) ^ size, secret | 1);
}

typedef struct {
    uint32_t hash;
    uint32_t entry; // the id plus one, so that a zeroed slot is empty
} HashSlot;

// Maps hashes to ids by linear probing; its user keeps the keys. A zeroed one is empty.
typedef struct {
    HashSlot *slots;
    uint32_t mask; // the number of slots, less one
    uint32_t room; // insertions left before it must grow
    uint64_t seed;
} HashIndex;

// Grows the index so that it can take `extra` more entries, and seeds it if it has no seed.
void hash_index_grow(Arena *arena, HashIndex *index, uint32_t extra);

// The next slot from *position on that is empty or holds `hash`. Start *position at the hash.
static ALWAYS_INLINE HashSlot *hash_index_probe(const HashIndex *index, uint32_t hash,
                                                uint32_t *position)
{
    HashSlot *slot;
    do
        slot = &index->slots[(*position)++ & index->mask];
    while (slot->entry != 0 && slot->hash != hash);
    return slot;
}

// A vector of distinct keys, found by their bytes: a key type must have no padding.
#define KEY_TABLE(Key)                                                                             \
    struct {                                                                                       \
        Key *items;                                                                                \
        uint32_t count, capacity;                                                                  \
        HashIndex index;                                                                           \
    }

// The id of *key, which is appended if it is new.
#define KEY_TABLE_ADD(arena, table, key)                                                           \
    (VECTOR_RESERVE(arena, table, (table)->count + 1), ASSUME((table)->items),                     \
     key_table_add(arena, &(table)->index, (table)->items, &(table)->count,                        \
                   1 ? (key) : (table)->items, sizeof(*(table)->items)))

// The id of *key, or ID_NONE.
#define KEY_TABLE_FIND(table, key)                                                                 \
    key_table_find(&(table)->index, (table)->items, 1 ? (key) : (table)->items,                    \
                   sizeof(*(table)->items))

// Unlike memcmp, this is built in for every constant size.
static ALWAYS_INLINE bool keys_equal(const unsigned char *a, const unsigned char *b, size_t size)
{
    uint64_t difference = 0;
    UNROLLED
    for (size_t at = 0; at < size; at += 8)
        difference |= hash_load(a + at, MIN(size - at, 8)) ^ hash_load(b + at, MIN(size - at, 8));
    return difference == 0;
}

static ALWAYS_INLINE HashSlot *key_table_slot(const HashIndex *index, const void *keys,
                                              const void *key, size_t size, uint32_t hash)
{
    for (uint32_t position = hash;;) {
        HashSlot *slot = hash_index_probe(index, hash, &position);
        if (slot->entry == 0 ||
            keys_equal((const unsigned char *)keys + (slot->entry - 1) * size, key, size))
            return slot;
    }
}

static ALWAYS_INLINE Id key_table_add(Arena *arena, HashIndex *index, void *keys, uint32_t *count,
                                      const void *key, size_t size)
{
    if (UNLIKELY(index->room == 0))
        hash_index_grow(arena, index, 1);
    const uint32_t hash = hash_bytes(index->seed, key, size);
    HashSlot *slot = key_table_slot(index, keys, key, size, hash);
    if (slot->entry == 0) {
        memcpy((char *)keys + *count * size, key, size);
        *slot = (HashSlot){hash, ++*count};
        index->room--;
    }
    return slot->entry - 1;
}

static ALWAYS_INLINE Id key_table_find(const HashIndex *index, const void *keys, const void *key,
                                       size_t size)
{
    if (!index->slots)
        return ID_NONE;
    return key_table_slot(index, keys, key, size, hash_bytes(index->seed, key, size))->entry - 1;
}

#endif
