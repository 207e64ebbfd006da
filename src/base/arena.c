// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): madvise is not in POSIX
#define _DEFAULT_SOURCE

#include "callsift/base/arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

enum { FIRST_STRING_BLOCK = 4096, LARGEST_STRING_BLOCK = 1 << 17 };

// Each array is a malloc block of its own: it can grow in place, and sanitizers see its bounds.
struct ArenaBlock {
    ArenaBlock *previous, *next;
    max_align_t items[];
};

// Set once, before any thread starts.
static void (*exhaustion_hook)(void);

void memory_set_exhaustion_hook(void (*hook)(void))
{
    exhaustion_hook = hook;
}

_Noreturn void memory_exhausted(void)
{
    if (exhaustion_hook)
        exhaustion_hook();
    abort();
}

// A huge page needs 2 MiB that are aligned and untouched, which few arrays have to themselves. So
// the advice is for a stretch of malloc's heap, from which they are all cut. It takes no memory
// until it is used.
void memory_prefer_huge_pages(void)
{
#if defined(__GLIBC__) && defined(MADV_HUGEPAGE)
    enum { HUGE_PAGE = 2 << 20, STRETCH = 64 << 20, USUAL_MAPPINGS = 65536 };
    static void *lead; // what lies before the first huge page is left unused
    if (lead)
        return;
    (void)mallopt(M_ARENA_MAX, 1);                // one heap for all threads
    (void)mallopt(M_TRIM_THRESHOLD, 2 * STRETCH); // which keeps what is freed
    (void)mallopt(M_MMAP_THRESHOLD, 2 * HUGE_PAGE);
    (void)mallopt(M_MMAP_MAX, 0);
    char *stretch = malloc(STRETCH);
    (void)mallopt(M_MMAP_MAX, USUAL_MAPPINGS);
    if (!stretch)
        return;
    const size_t gap = HUGE_PAGE - (uintptr_t)stretch % HUGE_PAGE;
    (void)madvise(stretch + gap, STRETCH - HUGE_PAGE, MADV_HUGEPAGE);
    lead = realloc(stretch, gap);
    if (!lead)
        memory_exhausted();
#endif
}

static size_t block_size(size_t count, size_t item_size)
{
    if (item_size != 0 && count > (PTRDIFF_MAX - sizeof(ArenaBlock)) / item_size)
        memory_exhausted();
    return sizeof(ArenaBlock) + count * item_size;
}

static void *link_block(Arena *arena, ArenaBlock *block)
{
    if (!block)
        memory_exhausted();
    block->previous = NULL;
    block->next = arena->blocks;
    if (block->next)
        block->next->previous = block;
    arena->blocks = block;
    return block->items;
}

static ArenaBlock *unlink_block(Arena *arena, void *items)
{
    if (!items)
        return NULL;
    ArenaBlock *block = (void *)((char *)items - offsetof(ArenaBlock, items));
    if (block->previous)
        block->previous->next = block->next;
    else
        arena->blocks = block->next;
    if (block->next)
        block->next->previous = block->previous;
    return block;
}

void *arena_array(Arena *arena, size_t count, size_t item_size)
{
    return link_block(arena, calloc(1, block_size(count, item_size)));
}

Id *arena_ids(Arena *arena, size_t count)
{
    return memset(arena_resize(arena, NULL, count, sizeof(Id)), 0xff, count * sizeof(Id));
}

void *arena_resize(Arena *arena, void *items, size_t count, size_t item_size)
{
    const size_t size = block_size(count, item_size);
    return link_block(arena, realloc(unlink_block(arena, items), size));
}

void arena_release(Arena *arena, void *items)
{
    free(unlink_block(arena, items));
}

static char *string_space(Arena *arena, size_t size)
{
    if (size > arena->spare_size) {
        const size_t doubled = MAX(2 * arena->string_block_size, (size_t)FIRST_STRING_BLOCK);
        arena->string_block_size = MIN(doubled, (size_t)LARGEST_STRING_BLOCK);
        arena->spare_size = MAX(size, arena->string_block_size);
        arena->spare = arena_resize(arena, NULL, arena->spare_size, 1);
    }
    char *space = arena->spare;
    arena->spare += size;
    arena->spare_size -= size;
    return space;
}

char *arena_string(Arena *arena, const char *bytes, size_t length)
{
    char *copy = string_space(arena, length + 1);
    if (length > 0)
        memcpy(copy, bytes, length);
    copy[length] = '\0';
    return copy;
}

char *arena_vprintf(Arena *arena, const char *format, va_list arguments)
{
    va_list measured;
    va_copy(measured, arguments);
    const int length = vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    if (length < 0)
        memory_exhausted();
    char *string = string_space(arena, (size_t)length + 1);
    (void)vsnprintf(string, (size_t)length + 1, format, arguments);
    return string;
}

char *arena_printf(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *string = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return string;
}

void arena_free(Arena *arena)
{
    ArenaBlock *block = arena->blocks;
    while (block) {
        ArenaBlock *next = block->next;
        free(block);
        block = next;
    }
    *arena = (Arena){0};
}
