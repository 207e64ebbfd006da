#include "files.h"

#include "callsift/base/child.h"
#include "callsift/base/path.h"
#include "callsift/output/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

enum { COPY_BYTES = 256 << 10 };

static int copy_bytes(Arena *arena, int from, int to)
{
    Buffer buffer = {.arena = arena};
    for (;;) {
        buffer.length = 0;
        const ssize_t got = read_some(from, buffer_reserve(&buffer, COPY_BYTES), COPY_BYTES);
        if (got <= 0)
            return got == 0 ? 0 : errno;
        buffer.length = (size_t)got;
        const int problem = write_all(to, &buffer);
        if (problem != 0)
            return problem;
    }
}

// The copy has no name, so nothing stays behind however the program ends.
static bool copy_pipe(Arena *arena, Source *source, const char *path, Error *error)
{
    const char *folder = path_temporary_folder();
    char *name = arena_printf(arena, "%s/callsift.XXXXXX", folder);
    const int copy = mkstemp(name);
    if (copy < 0)
        return FAIL(error, "%s: cannot make a copy in %s: %s; set TMPDIR", path, folder,
                    error_reason(errno).text);
    (void)unlink(name);
    (void)fcntl(copy, F_SETFD, FD_CLOEXEC);
    VECTOR_PUSH(arena, &source->options.copies, (PipeCopy){path, copy});
    int from = path_open_input(path);
    const int problem = from < 0 ? errno : copy_bytes(arena, from, copy);
    descriptor_close(&from);
    return problem == 0 ||
           FAIL(error, "%s: cannot make a copy: %s", path, error_reason(problem).text);
}

bool pipes_copy(Arena *arena, Source sources[SIDES], Error *error)
{
    for (int s = 0; s < SIDES; s++) {
        for (Id i = 0; i < sources[s].paths.count; i++) {
            const char *path = sources[s].paths.items[i];
            struct stat status;
            const bool is_pipe =
                string_equal(path, "-") || (stat(path, &status) == 0 && S_ISFIFO(status.st_mode));
            if (is_pipe && !copy_pipe(arena, &sources[s], path, error))
                return false;
        }
    }
    return true;
}

void pipes_close(Source sources[SIDES])
{
    for (int s = 0; s < SIDES; s++)
        for (Id i = 0; i < sources[s].options.copies.count; i++)
            descriptor_close(&sources[s].options.copies.items[i].descriptor);
}

// Only a regular file has a stamp.
static struct stat stamp_of(const char *path)
{
    struct stat status;
    if (!path_is_regular(path, &status))
        memset(&status, 0, sizeof status);
    return status;
}

bool files_open(Arena *arena, ProfileFiles *files, const Source sources[SIDES], Warnings *warnings,
                Error *error)
{
    *files = (ProfileFiles){.size = 0};
    for (int s = 0; s < SIDES; s++) {
        Source *source = &files->sources[s];
        if (!source_list_files(arena, &sources[s], source, warnings, error))
            return false;
        for (Id i = 0; i < source->paths.count; i++) {
            VECTOR_PUSH(arena, &files->stamps, stamp_of(source->paths.items[i]));
            files->size += (uint64_t)VECTOR_LAST(&files->stamps).st_size;
        }
    }
    return true;
}

// A file that was recorded anew would put the figures of two runs on the screen.
static bool check_unchanged(const ProfileFiles *files, Error *error)
{
    const struct stat *then = files->stamps.items;
    for (int s = 0; s < SIDES; s++) {
        const StringList *paths = &files->sources[s].paths;
        for (Id i = 0; i < paths->count; i++, then++) {
            const struct stat now = stamp_of(paths->items[i]);
            if (!same_file(&now, then) || now.st_size != then->st_size ||
                file_is_newer(&now, then) || file_is_newer(then, &now))
                return FAIL(error, "%s has changed since it was read; press R to read it again",
                            paths->items[i]);
        }
    }
    return true;
}

bool files_read(const ProfileFiles *files, Slice slice, unsigned keep, Profile profiles[SIDES],
                Warnings *warnings, Error *error)
{
    if (!check_unchanged(files, error))
        return false;
    for (int s = 0; s < SIDES; s++) {
        Source source = files->sources[s];
        DumpChoice *choice = &source.options.choice;
        if (slice.part.given) {
            choice->part = slice.part;
            choice->label = source.part = NULL;
        }
        if (slice.thread.given)
            choice->thread = slice.thread;
        if (!source_read_files(&source, keep, &profiles[s], warnings, error))
            return false;
    }
    return check_unchanged(files, error);
}

Source files_source(const ProfileFiles *files, int side, bool mine)
{
    Source source = files->sources[side];
    source.refinement.mine = mine;
    source.refinement.finds_defining_files =
        mine || source.refinement.context.ownership.hide->count > 0;
    return source;
}
