#include "callsift/output/save.h"

#include "callsift/base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_LINK = 4096, MOST_LINKS = 40, TEMPORARY_NAMES = 100 };

// A file that is to take another's place.
typedef struct {
    const char *name, *target;
    int descriptor;
} Temporary;

// The one that a writer streams to, or NULL. The signal handler needs it.
static const Temporary *_Atomic streamed;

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

// Returns 0 or an errno value. Allocates nothing once the file exists, so running out of memory
// cannot leave it.
static int temporary_create(Arena *arena, const char *path, Temporary *temporary)
{
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    temporary->target = path = follow_links(arena, path);
    if (!path)
        return ELOOP;
    if (exists && access(path, W_OK) != 0)
        return errno;
    temporary->descriptor = -1;
    for (int attempt = 0; attempt < TEMPORARY_NAMES && temporary->descriptor < 0; attempt++) {
        // The file's own name may leave no room for a suffix.
        temporary->name =
            beside(arena, path, arena_printf(arena, ".callsift-%ld-%d", (long)getpid(), attempt));
        temporary->descriptor =
            open(temporary->name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (temporary->descriptor < 0 && errno != EEXIST)
            return errno;
    }
    if (temporary->descriptor < 0)
        return EEXIST;
    if (exists)
        (void)fchmod(temporary->descriptor, old.st_mode & 0777);
    return 0;
}

// Adds the rest, and renames the file or else removes it.
static int temporary_finish(const Temporary *temporary, const Buffer *rest)
{
    int problem = write_and_close(temporary->descriptor, rest, true);
    if (problem == 0 && rename(temporary->name, temporary->target) != 0)
        problem = errno;
    if (problem != 0)
        (void)unlink(temporary->name);
    return problem;
}

// Returns the mask to go back to.
static sigset_t block_signals(void)
{
    sigset_t all, before;
    (void)sigfillset(&all);
    (void)pthread_sigmask(SIG_BLOCK, &all, &before);
    return before;
}

static int replace_file(const Writer *writer, const char *path)
{
    // A signal waits until the temporary file is gone.
    const sigset_t before = block_signals();
    Temporary temporary = {0};
    int problem = 0;
    if (writer->descriptor == WRITER_IN_MEMORY)
        problem = temporary_create(writer->buffer.arena, path, &temporary);
    else
        temporary = *atomic_exchange(&streamed, NULL);
    if (problem == 0)
        problem = temporary_finish(&temporary, &writer->buffer);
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
    const bool exists = writer->descriptor == WRITER_IN_MEMORY && stat(path, &old) == 0;
    const int descriptor = exists ? find_descriptor(path, &old) : -1;
    // One that is only in memory has lost nothing by a failure, and may be saved elsewhere.
    if (writer->path && writer->problem != 0)
        save_abandon();
    else if (descriptor >= 0)
        writer->problem = write_all(descriptor, &writer->buffer);
    else if (exists && !S_ISREG(old.st_mode))
        writer->problem = write_and_close(open(path, O_WRONLY), &writer->buffer, false);
    else
        writer->problem = replace_file(writer, path);
    return writer->problem == 0 ||
           FAIL(error, "cannot write %s: %s", path, error_reason(writer->problem).text);
}

// ---- Streaming

void save_abandon(void)
{
    const Temporary *temporary = streamed;
    if (!temporary)
        return;
    // It is forgotten only once it is gone, since a signal or another thread may come in between.
    (void)unlink(temporary->name);
    (void)close(temporary->descriptor);
    streamed = NULL;
}

static void end_by_signal(int number)
{
    const Temporary *temporary = streamed;
    if (temporary)
        (void)unlink(temporary->name);
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

// The handler ends the program as the signal would have, so it need never be taken away again.
static void catch_fatal_signals(void)
{
    static const int SIGNALS[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM,   SIGALRM, SIGUSR1,
                                  SIGUSR2, SIGXCPU, SIGPROF, SIGVTALRM, SIGABRT, SIGBUS};
    struct sigaction action = {.sa_handler = end_by_signal}, before;
    (void)sigfillset(&action.sa_mask);
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++)
        if (sigaction(SIGNALS[i], NULL, &before) == 0 && before.sa_handler == SIG_DFL)
            (void)sigaction(SIGNALS[i], &action, NULL);
}

static void start_streaming(Writer *writer)
{
    struct stat old;
    if (stat(writer->path, &old) == 0 &&
        (!S_ISREG(old.st_mode) || find_descriptor(writer->path, &old) >= 0))
        return;
    const sigset_t before = block_signals();
    catch_fatal_signals();
    Temporary *temporary = ARENA_NEW(writer->buffer.arena, Temporary, 1);
    writer->problem = temporary_create(writer->buffer.arena, writer->path, temporary);
    if (writer->problem == 0) {
        writer->descriptor = temporary->descriptor;
        streamed = temporary;
    }
    (void)pthread_sigmask(SIG_SETMASK, &before, NULL);
}

Writer writer_for_file(Arena *arena, const char *path)
{
    Writer writer = writer_new(arena, WRITER_IN_MEMORY);
    writer.open = start_streaming;
    writer.path = path;
    return writer;
}
