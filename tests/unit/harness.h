// What unit tests share: files, seeded random numbers, and whole runs of the program.
#ifndef CALLSIFT_TESTS_HARNESS_H
#define CALLSIFT_TESTS_HARNESS_H

#include "callsift/base/text.h"
#include "check.h"

// The path of a file or folder under tests/.
const char *test_path(Arena *arena, const char *name);

// The contents are followed by a NUL.
Text file_read(Arena *arena, const char *path);
void file_write(const char *path, Text contents);

PRINTF_LIKE(2, 3) void buffer_printf(Buffer *buffer, const char *format, ...);

// The same numbers on every system. Any seed will do.
typedef struct {
    uint64_t state;
} Random;

uint64_t random_next(Random *random);
uint32_t random_below(Random *random, uint32_t bound);

typedef struct {
    int status; // 128 plus the number of a signal that killed it
    Text out, err;
} Outcome;

// Calls `body` in a child process, which exits with what it returns.
Outcome run_child(Arena *arena, int (*body)(const void *context), const void *context);

// Runs callsift with blank-separated arguments; see cli_run.
int callsift_keeping(const char *arguments, unsigned least_keep);

// The same as a body for run_child, which is given the arguments.
int callsift_main(const void *arguments);

static inline Outcome run_callsift(Arena *arena, const char *arguments)
{
    return run_child(arena, callsift_main, arguments);
}

#endif
