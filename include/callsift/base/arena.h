// An arena owns every allocation made through it and frees them together, so the code that uses
// one has no clean-up paths. It belongs to one thread at a time. A zeroed Arena is ready for use.
#ifndef CALLSIFT_BASE_ARENA_H
#define CALLSIFT_BASE_ARENA_H

#include "callsift/base/basics.h"

#include <stdarg.h>

typedef struct ArenaBlock ArenaBlock;

typedef struct Arena {
    ArenaBlock *blocks;
    char *spare; // the unused end of the block that strings are cut from
    size_t spare_size;
    size_t string_block_size;
} Arena;

// No allocation returns NULL. It calls memory_exhausted, which ends the program through the hook.
_Noreturn void memory_exhausted(void);
void memory_set_exhaustion_hook(void (*hook)(void));

// For large inputs, where page faults take up to a third of the time. It costs a few MB, needs
// Linux and glibc, and does nothing elsewhere. Call it while no other thread runs.
void memory_prefer_huge_pages(void);

// Zeroed memory for `count` items.
RETURNS_NONNULL void *arena_array(Arena *arena, size_t count, size_t item_size);
#define ARENA_NEW(arena, Type, count) ((Type *)arena_array(arena, count, sizeof(Type)))

// An array of ids that are all ID_NONE.
RETURNS_NONNULL Id *arena_ids(Arena *arena, size_t count);

// As realloc: `items` may be NULL, and new memory is not zeroed.
RETURNS_NONNULL void *arena_resize(Arena *arena, void *items, size_t count, size_t item_size);

// Gives back an array early. Strings cannot be given back.
void arena_release(Arena *arena, void *items);

// A copy of the bytes with a NUL after them.
RETURNS_NONNULL char *arena_string(Arena *arena, const char *bytes, size_t length);
RETURNS_NONNULL PRINTF_LIKE(2, 3) char *arena_printf(Arena *arena, const char *format, ...);
RETURNS_NONNULL PRINTF_LIKE(2, 0) char *arena_vprintf(Arena *arena, const char *format,
                                                      va_list arguments);

// Frees everything, and leaves the arena ready for use again.
void arena_free(Arena *arena);

#endif
