#include "callsift/base/error.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { WARNINGS_PER_KIND = 3 };

void error_set(Error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    error->is_absence = false;
    if (vsnprintf(error->message, sizeof error->message, format, arguments) < 0)
        error->message[0] = '\0';
    va_end(arguments);
}

// The benchmarks of a suite often give the very same warning.
static void admit(Warnings *warnings, Warning warning)
{
    unsigned earlier = 0;
    for (Id i = 0; i < warnings->list.count; i++) {
        if (strcmp(warnings->list.items[i].message, warning.message) == 0)
            return;
        earlier += warnings->list.items[i].kind == warning.kind;
    }
    warnings->left_out += earlier >= WARNINGS_PER_KIND;
    if (earlier >= WARNINGS_PER_KIND)
        return;
    warning.message = arena_string(&warnings->arena, warning.message, strlen(warning.message));
    VECTOR_PUSH(&warnings->arena, &warnings->list, warning);
}

void warnings_add(Warnings *warnings, const char *format, ...)
{
    Error text;
    va_list arguments;
    va_start(arguments, format);
    if (vsnprintf(text.message, sizeof text.message, format, arguments) >= 0)
        admit(warnings, (Warning){format, text.message});
    va_end(arguments);
}

void warnings_append(Warnings *warnings, const Warnings *more)
{
    for (Id i = 0; i < more->list.count; i++)
        admit(warnings, more->list.items[i]);
    warnings->left_out += more->left_out;
}

StringList warnings_spell(Arena *arena, const Warnings *warnings)
{
    StringList messages = {0};
    for (Id i = 0; i < warnings->list.count; i++)
        VECTOR_PUSH(arena, &messages, warnings->list.items[i].message);
    if (warnings->left_out > 0)
        VECTOR_PUSH(arena, &messages,
                    arena_printf(arena, "and %" PRIu64 " more like those", warnings->left_out));
    return messages;
}

Reason error_reason(int number)
{
    Reason reason;
    if (strerror_r(number, reason.text, sizeof reason.text) != 0)
        (void)snprintf(reason.text, sizeof reason.text, "error %d", number);
    return reason;
}
