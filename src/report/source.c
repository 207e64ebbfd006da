#include "source.h"

#include "callsift/base/child.h"
#include "callsift/base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { LARGEST_SOURCE = 1 << 28, LONGEST_PATH = 4096 };

static bool try_path(const char *path, SourceFile *file)
{
    file->label = file->path = path;
    return stat(path, &file->status) == 0 && S_ISREG(file->status.st_mode) &&
           access(path, R_OK) == 0;
}

static bool try_directories(const Report *report, const char *tail, SourceFile *file)
{
    const StringList *directories = &report->request->include_directories;
    for (Id i = 0; i < directories->count; i++) {
        const char *directory = path_join(report->arena, directories->items[i], "");
        if (try_path(arena_printf(report->arena, "%s%s", directory, tail), file)) {
            file->label = arena_printf(report->arena, "%s + %s", directory, tail);
            return true;
        }
    }
    return false;
}

bool file_find(const Report *report, const char *name, SourceFile *file)
{
    if (name[0] == '\0' || string_equal(name, "???") || strlen(name) > LONGEST_PATH)
        return false;
    const char *mapped = path_map(report->arena, &report->request->path_maps, name);
    if (try_path(mapped, file) || (mapped != name && try_path(name, file)))
        return true;
    for (const char *tail = mapped; *tail != '\0'; tail += strspn(tail, "/\\")) {
        if (try_directories(report, tail, file))
            return true;
        tail += strcspn(tail, "/\\");
    }
    return false;
}

bool source_find(const Report *report, const char *name, SourceFile *file)
{
    return file_find(report, name, file) && file->status.st_size <= LARGEST_SOURCE;
}

bool source_read(const Report *report, const Profile *profile, const SourceFile *file, Buffer *text)
{
    // No more than the size that stat gave: some regular files never end.
    const size_t size = (size_t)file->status.st_size;
    text->length = 0;
    buffer_reserve(text, size + 1);
    const int descriptor = open(file->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    ssize_t got = descriptor < 0 ? -1 : 1;
    while (got > 0 && text->length < size)
        if ((got = read_some(descriptor, text->bytes + text->length, size - text->length)) > 0)
            text->length += (size_t)got;
    const int problem = errno;
    if (descriptor >= 0)
        (void)close(descriptor);
    if (got < 0)
        return FAIL(report->error, "%s: cannot read: %s", file->path, error_reason(problem).text);

    source_warn_if_newer(report, profile, file);
    return true;
}

void source_warn_if_newer(const Report *report, const Profile *profile, const SourceFile *file)
{
    struct stat recorded;
    if (stat(profile->origin.path, &recorded) == 0 && S_ISREG(recorded.st_mode) &&
        file->status.st_mtime > recorded.st_mtime)
        warnings_add(report->warnings,
                     "%s is newer than the profile, so its costs may stand beside the wrong lines",
                     file->path);
}

void source_warn_short(const Report *report, const SourceFile *file)
{
    warnings_add(report->warnings,
                 "%s ends before lines that have costs: it may not be the file that was compiled",
                 file->path);
}
