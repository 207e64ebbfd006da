// Errors and warnings are values. Only the command line prints them.
#ifndef CALLSIFT_BASE_ERROR_H
#define CALLSIFT_BASE_ERROR_H

#include "callsift/base/vector.h"

typedef struct {
    char message[2048]; // "what is wrong; what to do", on one line
    bool is_absence;    // something that the user named is not there, which some callers can allow
} Error;

PRINTF_LIKE(2, 3) void error_set(Error *error, const char *format, ...);

// For `return FAIL(error, ...)` in a function that returns whether it succeeded.
#define FAIL(error, ...) (error_set(error, __VA_ARGS__), false)

#define FAIL_ABSENT(error, ...) (error_set(error, __VA_ARGS__), (error)->is_absence = true, false)

typedef struct {
    const char *kind; // the format string that made it
    const char *message;
} Warning;

typedef struct {
    Arena arena;
    VECTOR(Warning) list;
    uint64_t left_out;
} Warnings;

// Keeps the first few warnings of each format string, and counts the others.
PRINTF_LIKE(2, 3) void warnings_add(Warnings *warnings, const char *format, ...);
void warnings_append(Warnings *warnings, const Warnings *more);

// Their messages, and a last one that counts those that were left out.
StringList warnings_spell(Arena *arena, const Warnings *warnings);

// Room for what strerror says, which is not safe to call from two threads.
typedef struct {
    char text[128];
} Reason;

Reason error_reason(int number);

#endif
