#include "callsift/output/save.h"

#include "callsift/base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_LINK = 4096, MOST_LINKS = 40, TEMPORARY_NAMES = 100 };

static int write_and_close(int descriptor, const Buffer *buffer, bool durable)
{
    if (descriptor < 0)
        return errno;
    int problem = write_all(descriptor, buffer);
    if (problem == 0 && durable && fsync(descriptor) != 0 && errno != EINVAL)
        problem = errno;
    if (close(descriptor) != 0 && problem == 0)
        problem = errno;
    return problem;
}

static const char *beside(Arena *arena, const char *path, const char *name)
{
    const char *slash = strrchr(path, '/');
    return arena_printf(arena, "%.*s%s", slash ? (int)(slash + 1 - path) : 0, path, name);
}

// Where a chain of links ends, whether or not a file is there yet. NULL for a loop.
static const char *follow_links(Arena *arena, const char *path)
{
    char target[LONGEST_LINK];
    for (int links = 0; links < MOST_LINKS; links++) {
        const ssize_t length = readlink(path, target, sizeof target - 1);
        if (length < 0)
            return path;
        target[length] = '\0';
        path = beside(arena, target[0] == '/' ? "" : path, target);
    }
    return NULL;
}

// Allocates nothing while the temporary file exists, so running out of memory cannot leave it.
static int replace_through_temporary(const Buffer *buffer, const char *path, const struct stat *old)
{
    const char *temporary = NULL;
    int descriptor = -1;
    for (int attempt = 0; attempt < TEMPORARY_NAMES && descriptor < 0; attempt++) {
        // The file's own name may leave no room for a suffix.
        temporary =
            beside(buffer->arena, path,
                   arena_printf(buffer->arena, ".callsift-%ld-%d", (long)getpid(), attempt));
        descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL, 0666);
        if (descriptor < 0 && errno != EEXIST)
            return errno;
    }
    if (descriptor < 0)
        return EEXIST;
    if (old)
        (void)fchmod(descriptor, old->st_mode & 0777);
    int problem = write_and_close(descriptor, buffer, true);
    if (problem == 0 && rename(temporary, path) != 0)
        problem = errno;
    if (problem != 0)
        (void)unlink(temporary);
    return problem;
}

static int replace_file(const Buffer *buffer, const char *path, const struct stat *old)
{
    path = follow_links(buffer->arena, path);
    if (!path)
        return ELOOP;
    if (old && access(path, W_OK) != 0)
        return errno;
    // A signal waits until the temporary file is gone.
    sigset_t all, before;
    (void)sigfillset(&all);
    (void)pthread_sigmask(SIG_BLOCK, &all, &before);
    const int problem = replace_through_temporary(buffer, path, old);
    (void)pthread_sigmask(SIG_SETMASK, &before, NULL);
    return problem;
}

// The descriptor through which the file is already written, or -1. To replace such a file would
// lose what it holds, as with a log behind /dev/stderr.
static int find_descriptor(const char *path, const struct stat *file)
{
    uint64_t named;
    const bool is_numbered = strstr(path, "/fd/") &&
                             text_to_decimal(text_of(path_base(path)), &named) && named <= INT_MAX;
    const int candidates[] = {is_numbered ? (int)named : -1, STDOUT_FILENO, STDERR_FILENO};
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        struct stat status;
        if (candidates[i] >= 0 && fstat(candidates[i], &status) == 0 && same_file(&status, file))
            return candidates[i];
    }
    return -1;
}

bool writer_save(Writer *writer, const char *path, Error *error)
{
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    const int descriptor = exists ? find_descriptor(path, &old) : -1;
    if (descriptor >= 0)
        writer->problem = write_all(descriptor, &writer->buffer);
    else if (exists && !S_ISREG(old.st_mode))
        writer->problem = write_and_close(open(path, O_WRONLY), &writer->buffer, false);
    else
        writer->problem = replace_file(&writer->buffer, path, exists ? &old : NULL);
    return writer->problem == 0 ||
           FAIL(error, "cannot write %s: %s", path, error_reason(writer->problem).text);
}
