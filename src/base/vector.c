#include "callsift/base/vector.h"

#include <string.h>

// Large vectors grow by half only: in a huge page, room that is not used takes memory too.
enum { FIRST_BYTES = 128, LARGE_CAPACITY = 4096, LARGEST_CAPACITY = 1 << 30, EXTENSION = 256 };

void *vector_grow(Arena *arena, void *items, uint32_t *capacity, size_t needed, size_t item_size)
{
    if (needed > LARGEST_CAPACITY)
        memory_exhausted();
    uint32_t grown = *capacity > 0 ? *capacity : (uint32_t)(FIRST_BYTES / item_size);
    if (grown < needed)
        grown = MAX(grown + (grown < LARGE_CAPACITY ? grown : grown / 2), (uint32_t)needed);
    *capacity = grown;
    return arena_resize(arena, items, grown, item_size);
}

Id *id_list_extend(Arena *arena, IdList *list, Id index)
{
    const uint32_t count = index + EXTENSION;
    VECTOR_RESERVE(arena, list, count);
    memset(list->items + list->count, 0xff, (count - list->count) * sizeof(Id));
    list->count = count;
    return &list->items[index];
}
