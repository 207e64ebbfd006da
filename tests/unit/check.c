#include "check.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STATUS_FAILED = 1, STATUS_USAGE = 2, STATUS_SKIPPED = 77 };

static char context[4096];

void check_context(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(context, sizeof context, format, arguments);
    va_end(arguments);
}

void check_fail(const char *file, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)fprintf(stderr, "%s:%d: %s\nfailed: ", file, line, context);
    (void)vfprintf(stderr, format, arguments);
    (void)fputc('\n', stderr);
    va_end(arguments);
    _Exit(STATUS_FAILED); // without a leak checker's report on what the test had yet to free
}

void check_skip(const char *reason)
{
    (void)fprintf(stderr, "%s\n", reason);
    _Exit(STATUS_SKIPPED);
}

void check_equal(const char *file, int line, const char *what, int64_t expected, int64_t actual)
{
    if (expected != actual)
        check_fail(file, line, "%s is %" PRId64 ", not %" PRId64, what, actual, expected);
}

void check_string(const char *file, int line, const char *what, const char *expected,
                  const char *actual)
{
    if (!actual || strcmp(expected, actual) != 0)
        check_fail(file, line, "%s is \"%s\", not \"%s\"", what, actual ? actual : "(null)",
                   expected);
}

int main(int argc, char **argv)
{
    const bool listing = argc == 2 && strcmp(argv[1], "--list") == 0;
    for (const Test *test = ALL_TESTS; argc == 2 && test->name; test++) {
        if (listing) {
            (void)puts(test->name);
        } else if (strcmp(argv[1], test->name) == 0) {
            test->run();
            return 0;
        }
    }
    if (listing)
        return 0;
    (void)fprintf(stderr, "usage: %s --list | TEST\n", argv[0]);
    return STATUS_USAGE;
}
