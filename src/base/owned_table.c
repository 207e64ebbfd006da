#include "callsift/base/owned_table.h"

enum { OWNERS_AT_ONCE = 256, FEWEST_SLOTS = 8 };

static uint32_t add_slots(Arena *arena, OwnedIndex *index, size_t count)
{
    const uint32_t start = index->slots.count;
    VECTOR_RESERVE(arena, &index->slots, start + count);
    memset(index->slots.items + start, 0, count * sizeof(Id));
    index->slots.count += (uint32_t)count;
    return start;
}

void owned_index_reach(Arena *arena, OwnedIndex *index, Id owner)
{
    if (index->slots.count == 0) {
        uint64_t seed = hash_new_seed();
        for (size_t i = 0; i < COUNT_OF(index->seeds); i++)
            index->seeds[i] = seed = hash_fold(seed, 0x9e3779b97f4a7c15U) | 1;
        add_slots(arena, index, SHARED_SLOTS);
    }
    const uint32_t known = index->holdings.count, count = owner + OWNERS_AT_ONCE;
    VECTOR_RESERVE(arena, &index->holdings, count);
    memset(index->holdings.items + known, 0, (count - known) * sizeof(Holding));
    index->holdings.count = count;
}

void owned_index_grow(Arena *arena, OwnedIndex *index, Holding *holding, const void *keys,
                      size_t size)
{
    const Holding old = *holding;
    size_t count = FEWEST_SLOTS;
    while (count / 2 <= old.count)
        count *= 2;
    holding->start = add_slots(arena, index, count);
    holding->mask = (uint32_t)count - 1;

    Id *slots = index->slots.items + holding->start;
    const bool was_shared = old.start == 0;
    for (uint32_t i = 0; i < (was_shared ? old.count : old.mask + 1); i++) {
        const Id entry = was_shared ? old.first + i + 1 : index->slots.items[old.start + i];
        if (entry == 0)
            continue;
        uint32_t position =
            owned_hash(index, (const unsigned char *)keys + (entry - 1) * size, size);
        while (slots[position & holding->mask] != 0)
            position++;
        slots[position & holding->mask] = entry;
    }
}

void owned_index_release(Arena *arena, OwnedIndex *index)
{
    arena_release(arena, index->holdings.items);
    arena_release(arena, index->slots.items);
    *index = (OwnedIndex){0};
}
