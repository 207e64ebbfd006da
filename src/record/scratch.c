// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): macOS hides mkdtemp
#define _DARWIN_C_SOURCE

#include "callsift/record/scratch.h"

#include "callsift/base/path.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

const char *scratch_make(Arena *arena, Error *error)
{
    const char *parent = path_temporary_folder();
    // The program may change its directory.
    const char *absolute = path_real(arena, parent);
    const char *path =
        mkdtemp(arena_printf(arena, "%s/callsift-XXXXXX", absolute ? absolute : parent));
    if (!path)
        error_set(error, "cannot make a temporary folder in %s: %s; set TMPDIR to another", parent,
                  error_reason(errno).text);
    return path;
}

void scratch_remove(Arena *arena, const char *path)
{
    StringList names = {0};
    Error ignored;
    path_list_directory(arena, path, &names, &ignored);
    for (Id i = 0; i < names.count; i++)
        (void)unlink(path_join(arena, path, names.items[i]));
    (void)rmdir(path);
}
