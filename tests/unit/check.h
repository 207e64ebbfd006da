// The frame of a unit test program. `PROGRAM --list` names its tests, and `PROGRAM NAME` runs one.
#ifndef CALLSIFT_TESTS_CHECK_H
#define CALLSIFT_TESTS_CHECK_H

#include "callsift/base/basics.h"

typedef struct {
    const char *name;
    void (*run)(void);
} Test;

// Each program defines this list, which ends in a NULL name, with TESTS(TEST(a), TEST(b)).
extern const Test ALL_TESTS[];
#define TESTS(...) const Test ALL_TESTS[] = {__VA_ARGS__, {NULL, NULL}}
// clang-format off
#define TEST(function) {#function, function}
// clang-format on

// Says what the test is doing, for the message of any later failure.
PRINTF_LIKE(1, 2) void check_context(const char *format, ...);

_Noreturn PRINTF_LIKE(3, 4) void check_fail(const char *file, int line, const char *format, ...);
_Noreturn void check_skip(const char *reason);
void check_equal(const char *file, int line, const char *what, int64_t expected, int64_t actual);
void check_string(const char *file, int line, const char *what, const char *expected,
                  const char *actual);

#define CHECK(condition) ((condition) ? (void)0 : check_fail(__FILE__, __LINE__, "%s", #condition))
#define CHECK_EQUAL(expected, actual)                                                              \
    check_equal(__FILE__, __LINE__, #actual, (int64_t)(expected), (int64_t)(actual))
#define CHECK_STRING(expected, actual) check_string(__FILE__, __LINE__, #actual, expected, actual)

#endif
