#include "callsift/base/order.h"

#include <string.h>

enum { SHORT_RUN = 12, RADIX_BITS = 8, RADIX = 1 << RADIX_BITS };

static void insertion_sort(Id *ids, uint32_t count, IdOrder *order, const void *context)
{
    for (uint32_t i = 1; i < count; i++) {
        const Id id = ids[i];
        uint32_t at = i;
        for (; at > 0 && order(context, ids[at - 1], id) > 0; at--)
            ids[at] = ids[at - 1];
        ids[at] = id;
    }
}

// Merges the sorted runs on either side of `middle`.
static void merge(Id *ids, uint32_t middle, uint32_t count, Id *spare, IdOrder *order,
                  const void *context)
{
    if (order(context, ids[middle - 1], ids[middle]) <= 0)
        return;
    memcpy(spare, ids, middle * sizeof(Id));
    for (uint32_t left = 0, right = middle, out = 0; left < middle; out++) {
        const bool take_right = right < count && order(context, spare[left], ids[right]) > 0;
        ids[out] = take_right ? ids[right++] : spare[left++];
    }
}

void ids_sort(Arena *arena, Id *ids, uint32_t count, IdOrder *order, const void *context)
{
    for (uint32_t at = 0; at < count; at += SHORT_RUN)
        insertion_sort(ids + at, MIN(count - at, (uint32_t)SHORT_RUN), order, context);
    if (count <= SHORT_RUN)
        return;
    Id *spare = arena_resize(arena, NULL, count, sizeof(Id));
    for (uint32_t run = SHORT_RUN; run < count; run *= 2)
        for (uint32_t at = 0; at + run < count; at += 2 * run)
            merge(ids + at, run, MIN(count - at, 2 * run), spare, order, context);
    arena_release(arena, spare);
}

Id *ids_sorted(Arena *arena, uint32_t count, IdOrder *order, const void *context)
{
    Id *ids = ARENA_NEW(arena, Id, count);
    for (Id i = 0; i < count; i++)
        ids[i] = i;
    ids_sort(arena, ids, count, order, context);
    return ids;
}

static Id key_at(const Id *first_key, size_t stride, Id item)
{
    return *(const Id *)(const void *)((const char *)first_key + item * stride);
}

Buckets buckets_build(Arena *arena, const Id *first_key, size_t stride, uint32_t item_count,
                      uint32_t key_count)
{
    // Sizes are counted two places up, so that filling moves each start to where it belongs.
    uint32_t *starts = ARENA_NEW(arena, uint32_t, (size_t)key_count + 2);
    for (Id item = 0; item < item_count; item++) {
        const Id key = key_at(first_key, stride, item);
        if (key != ID_NONE)
            starts[key + 2]++;
    }
    for (Id key = 0; key < key_count; key++)
        starts[key + 2] += starts[key + 1];
    Id *items = ARENA_NEW(arena, Id, starts[key_count + 1]);
    for (Id item = 0; item < item_count; item++) {
        const Id key = key_at(first_key, stride, item);
        if (key != ID_NONE)
            items[starts[key + 1]++] = item;
    }
    return (Buckets){starts, items};
}

// One digit of how far a key lies below the highest.
static unsigned digit_of(int64_t key, int64_t highest, unsigned shift)
{
    return (unsigned)(((uint64_t)highest - (uint64_t)key) >> shift) % RADIX;
}

Ranking ranking_start(Arena *arena, Ranked *entries, uint32_t count, IdOrder *break_tie,
                      const void *context)
{
    int64_t highest = INT64_MIN, lowest = INT64_MAX;
    for (uint32_t i = 0; i < count; i++) {
        highest = MAX(highest, entries[i].key);
        lowest = MIN(lowest, entries[i].key);
    }
    const uint64_t range = (uint64_t)highest - (uint64_t)lowest;
    Ranked *spare = arena_resize(arena, NULL, count, sizeof(Ranked));
    for (unsigned shift = 0; shift < 64 && range >> shift != 0; shift += RADIX_BITS) {
        uint32_t starts[RADIX + 1] = {0};
        for (uint32_t i = 0; i < count; i++)
            starts[digit_of(entries[i].key, highest, shift) + 1]++;
        for (unsigned digit = 0; digit < RADIX; digit++)
            starts[digit + 1] += starts[digit];
        for (uint32_t i = 0; i < count; i++)
            spare[starts[digit_of(entries[i].key, highest, shift)]++] = entries[i];
        Ranked *sorted = spare;
        spare = entries;
        entries = sorted;
    }
    arena_release(arena, spare);
    return (Ranking){arena, entries, count, 0, 0, break_tie, context};
}

static void order_next_tie(Ranking *ranking)
{
    Ranked *tied = &ranking->entries[ranking->next];
    uint32_t count = 1;
    while (ranking->next + count < ranking->count && tied[count].key == tied[0].key)
        count++;
    ranking->ordered = ranking->next + count;

    Id few[SHORT_RUN];
    Id *ids = count <= SHORT_RUN ? few : ARENA_NEW(ranking->arena, Id, count);
    for (uint32_t i = 0; i < count; i++)
        ids[i] = tied[i].id;
    ids_sort(ranking->arena, ids, count, ranking->break_tie, ranking->context);
    for (uint32_t i = 0; i < count; i++)
        tied[i].id = ids[i];
    if (ids != few)
        arena_release(ranking->arena, ids);
}

Id ranking_next(Ranking *ranking)
{
    if (ranking->next == ranking->count)
        return ID_NONE;
    if (ranking->next == ranking->ordered)
        order_next_tie(ranking);
    return ranking->entries[ranking->next++].id;
}

IdList ranking_take(Ranking *ranking, uint32_t most)
{
    IdList ids = {0};
    while (ids.count < most && ranking->next < ranking->count)
        VECTOR_PUSH(ranking->arena, &ids, ranking_next(ranking));
    return ids;
}
