// Growable arrays. A zeroed one is empty; a push may move the items. The macros evaluate their
// `vector` argument more than once.
#ifndef CALLSIFT_BASE_VECTOR_H
#define CALLSIFT_BASE_VECTOR_H

#include "callsift/base/arena.h"

#define VECTOR(Type)                                                                               \
    struct {                                                                                       \
        Type *items;                                                                               \
        uint32_t count, capacity;                                                                  \
    }

// Makes room for `needed` items in all.
#define VECTOR_RESERVE(arena, vector, needed)                                                      \
    (UNLIKELY((needed) > (vector)->capacity)                                                       \
         ? (void)((vector)->items = vector_grow(arena, (vector)->items, &(vector)->capacity,       \
                                                needed, sizeof(*(vector)->items)))                 \
         : (void)0)

// The value must not read the vector's count or items.
#define VECTOR_PUSH(arena, vector, ...)                                                            \
    (VECTOR_RESERVE(arena, vector, (vector)->count + 1), ASSUME((vector)->items),                  \
     (void)((vector)->items[(vector)->count++] = (__VA_ARGS__)))

// For a vector that runs beside a table of ids: the address of item `id`, which is pushed with the
// given value if it is the next.
#define VECTOR_REACH(arena, vector, id, ...)                                                       \
    ((id) >= (vector)->count ? VECTOR_PUSH(arena, vector, __VA_ARGS__) : (void)0,                  \
     ASSUME((vector)->items), &(vector)->items[id])

#define VECTOR_LAST(vector) ((vector)->items[(vector)->count - 1])

typedef VECTOR(Id) IdList;
typedef VECTOR(const char *) StringList;

RETURNS_NONNULL void *vector_grow(Arena *arena, void *items, uint32_t *capacity, size_t needed,
                                  size_t item_size);

// The entry `index` of a list used as a sparse map, which is extended with ID_NONE to hold it.
Id *id_list_extend(Arena *arena, IdList *list, Id index);

static inline Id *id_list_slot(Arena *arena, IdList *list, Id index)
{
    return index < list->count ? &list->items[index] : id_list_extend(arena, list, index);
}

#endif
