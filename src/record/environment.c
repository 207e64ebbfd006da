#include "environment.h"

#include "callsift/base/path.h"

#include <stdlib.h>

extern char **environ;

// The strings on a stable program's stack are padded to a multiple of this.
enum { PADDING_UNIT = 4096 };

static const char PADDING[] = "CALLSIFT_PADDING=";

static Id find_variable(const StringList *environment, Text name)
{
    Id at = 0;
    while (at < environment->count &&
           (strncmp(environment->items[at], name.bytes, name.length) != 0 ||
            environment->items[at][name.length] != '='))
        at++;
    return at;
}

const char *environment_find(const StringList *environment, const char *name)
{
    const Id at = find_variable(environment, text_of(name));
    return at < environment->count ? environment->items[at] + strlen(name) + 1 : NULL;
}

static void set_variable(Arena *arena, StringList *environment, const char *entry)
{
    const Text name = {entry, strcspn(entry, "=")};
    if (entry[name.length] == '\0') {
        const char *value = getenv(entry);
        if (!value)
            return;
        entry = arena_printf(arena, "%s=%s", entry, value);
    }
    const Id at = find_variable(environment, name);
    *VECTOR_REACH(arena, environment, at, entry) = entry;
}

// Whether the first cd in the command has an absolute path.
static bool goes_to_fixed_folder(const StringList *command)
{
    for (Id i = 0; i < command->count; i++) {
        const char *cd = strstr(command->items[i], "cd ");
        if (cd)
            return cd[strlen("cd") + strspn(cd + strlen("cd"), " '\"")] == '/';
    }
    return false;
}

static void set_folders(Arena *arena, StringList *environment, const StringList *command,
                        const char *folder)
{
    // On Debian, valgrind is a script whose shell would add PWD behind the padding's back.
    set_variable(arena, environment, arena_printf(arena, "PWD=%s", folder));
    // After a shell's "cd sub" the folder is in both variables, and the padding can only allow for
    // that if it was there twice before. After "cd /tmp" it is there once.
    if (!goes_to_fixed_folder(command))
        set_variable(arena, environment, arena_printf(arena, "OLDPWD=%s", folder));
}

StringList environment_make(Arena *arena, const Recording *recording, const char *folder)
{
    const RecordOptions *options = recording->options;
    StringList environment = {0};
    for (char **entry = environ; *entry && !options->stable; entry++)
        VECTOR_PUSH(arena, &environment, *entry);
    if (options->stable) {
        // A Valgrind that was moved needs this to find its tools.
        set_variable(arena, &environment, "VALGRIND_LIB");
        folder = folder ? folder : path_real(arena, ".");
        if (folder)
            set_folders(arena, &environment, &recording->command, folder);
    }
    for (Id i = 0; i < options->environment.count; i++)
        set_variable(arena, &environment, options->environment.items[i]);
    return environment;
}

// The arguments and the environment lie at the base of the stack, so their length decides how all
// of it is aligned. Routines such as strcmp take other paths at other alignments.
void environment_pad(Arena *arena, StringList *environment, const StringList *command)
{
    // The program's path is there twice.
    size_t length = strlen(command->items[0]);
    for (Id i = 0; i < command->count; i++)
        length += strlen(command->items[i]);
    for (Id i = 0; i < environment->count; i++)
        length += strlen(environment->items[i]);
    const size_t missing = PADDING_UNIT - length % PADDING_UNIT;
    char *entry = ARENA_NEW(arena, char, sizeof PADDING + missing);
    memset(entry, 'x', sizeof PADDING - 1 + missing);
    memcpy(entry, PADDING, sizeof PADDING - 1);
    VECTOR_PUSH(arena, environment, entry);
}
