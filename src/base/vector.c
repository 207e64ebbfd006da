#include "callsift/base/vector.h"

#include <string.h>

enum { FIRST_CAPACITY = 16, LARGEST_CAPACITY = 1 << 30, EXTENSION = 256 };

void *vector_grow(Arena *arena, void *items, uint32_t *capacity, size_t needed, size_t item_size)
{
    if (needed > LARGEST_CAPACITY)
        memory_exhausted();
    uint32_t grown = MAX(*capacity, (uint32_t)FIRST_CAPACITY);
    while (grown < needed)
        grown *= 2;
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
