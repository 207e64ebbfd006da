#include "callsift/base/hash.h"

#include <time.h>

enum { FIRST_SLOTS = 64, MOST_SLOTS = 1 << 30 };

uint64_t hash_new_seed(void)
{
    // The clock and a randomised address: unknown to whoever wrote the input, and cheap.
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_REALTIME, &now);
    const uint64_t time = (uint64_t)now.tv_sec << 30 ^ (uint64_t)now.tv_nsec;
    return hash_fold(time ^ 0xd6e8feb86659fd93U, (uintptr_t)&now ^ 0xa3b195354a39b70dU) | 1;
}

static uint32_t usable(uint32_t slot_count)
{
    return slot_count / 8 * 5;
}

void hash_index_grow(Arena *arena, HashIndex *index, uint32_t extra)
{
    const uint32_t old_count = index->slots ? index->mask + 1 : 0;
    const uint32_t used = usable(old_count) - index->room;
    uint32_t count = MAX(old_count, (uint32_t)FIRST_SLOTS);
    for (; usable(count) - used < extra; count *= 2)
        if (count >= MOST_SLOTS)
            memory_exhausted();

    HashSlot *slots = ARENA_NEW(arena, HashSlot, count);
    for (uint32_t i = 0; i < old_count; i++) {
        const HashSlot slot = index->slots[i];
        if (slot.entry == 0)
            continue;
        uint32_t position = slot.hash & (count - 1);
        while (slots[position].entry != 0)
            position = (position + 1) & (count - 1);
        slots[position] = slot;
    }
    arena_release(arena, index->slots);
    const uint64_t seed = index->seed != 0 ? index->seed : hash_new_seed();
    *index = (HashIndex){slots, count - 1, usable(count) - used, seed};
}
