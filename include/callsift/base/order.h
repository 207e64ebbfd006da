// Putting ids in order: by a comparison, into buckets, or by rank.
#ifndef CALLSIFT_BASE_ORDER_H
#define CALLSIFT_BASE_ORDER_H

#include "callsift/base/vector.h"

// Negative if `a` comes first, positive if `b` does.
typedef int IdOrder(const void *context, Id a, Id b);

static inline int lower_id_first(const void *context, Id a, Id b)
{
    (void)context;
    return COMPARE(a, b);
}

// A stable sort.
void ids_sort(Arena *arena, Id *ids, uint32_t count, IdOrder *order, const void *context);

// The ids 0 to count - 1, sorted.
Id *ids_sorted(Arena *arena, uint32_t count, IdOrder *order, const void *context);

// The items with key k are items[starts[k]] up to items[starts[k + 1]], in ascending order.
typedef struct {
    uint32_t *starts;
    Id *items;
} Buckets;

// Item i's key is `stride` * i bytes after `first_key`. One whose key is ID_NONE is left out.
Buckets buckets_build(Arena *arena, const Id *first_key, size_t stride, uint32_t item_count,
                      uint32_t key_count);

// The items of a vector, by one of their fields.
#define BUCKETS_BY(arena, vector, field, key_count)                                                \
    buckets_build(arena, (vector)->count > 0 ? &(vector)->items[0].field : NULL,                   \
                  sizeof(*(vector)->items), (vector)->count, key_count)

static inline uint32_t buckets_size(const Buckets *buckets, Id key)
{
    return buckets->starts[key + 1] - buckets->starts[key];
}

static inline Id *buckets_at(const Buckets *buckets, Id key)
{
    return buckets->items + buckets->starts[key];
}

typedef struct {
    int64_t key;
    Id id;
} Ranked;

// Hands out ids by falling key. Ties are slow to order, so they are ordered only when reached.
typedef struct {
    Arena *arena;
    Ranked *entries;
    uint32_t count, next, ordered;
    IdOrder *break_tie;
    const void *context;
} Ranking;

// Takes over `entries`, an array of the arena.
Ranking ranking_start(Arena *arena, Ranked *entries, uint32_t count, IdOrder *break_tie,
                      const void *context);

// ID_NONE after the last.
Id ranking_next(Ranking *ranking);

// The next `most` ids, or as many as are left.
IdList ranking_take(Ranking *ranking, uint32_t most);

#endif
