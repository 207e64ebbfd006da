#include "callsift/base/error.h"

#include <stdio.h>
#include <string.h>

enum { WARNINGS_PER_KIND = 3 };

void error_set(Error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (vsnprintf(error->message, sizeof error->message, format, arguments) < 0)
        error->message[0] = '\0';
    va_end(arguments);
}

static bool admit(Warnings *warnings, const char *kind)
{
    unsigned earlier = 0;
    for (Id i = 0; i < warnings->list.count; i++)
        earlier += warnings->list.items[i].kind == kind;
    warnings->left_out += earlier >= WARNINGS_PER_KIND;
    return earlier < WARNINGS_PER_KIND;
}

void warnings_add(Warnings *warnings, const char *format, ...)
{
    if (!admit(warnings, format))
        return;
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vprintf(&warnings->arena, format, arguments);
    va_end(arguments);
    VECTOR_PUSH(&warnings->arena, &warnings->list, (Warning){format, message});
}

void warnings_append(Warnings *warnings, const Warnings *more)
{
    for (Id i = 0; i < more->list.count; i++) {
        Warning warning = more->list.items[i];
        if (!admit(warnings, warning.kind))
            continue;
        warning.message = arena_string(&warnings->arena, warning.message, strlen(warning.message));
        VECTOR_PUSH(&warnings->arena, &warnings->list, warning);
    }
    warnings->left_out += more->left_out;
}

Reason error_reason(int number)
{
    Reason reason;
    if (strerror_r(number, reason.text, sizeof reason.text) != 0)
        (void)snprintf(reason.text, sizeof reason.text, "error %d", number);
    return reason;
}
