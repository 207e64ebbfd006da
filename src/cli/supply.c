#include "supply.h"

#include "callsift/base/child.h"
#include "callsift/base/path.h"
#include "callsift/output/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

enum { COPY_BYTES = 256 << 10, LARGE_BYTES = 16 << 20 };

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
static bool copy_pipe(Session *session, const char *path)
{
    const char *folder = path_temporary_folder();
    char *name = arena_printf(&session->arena, "%s/callsift.XXXXXX", folder);
    const int copy = mkstemp(name);
    if (copy < 0)
        return FAIL(&session->error, "%s: cannot make a copy in %s: %s; set TMPDIR", path, folder,
                    error_reason(errno).text);
    (void)unlink(name);
    (void)fcntl(copy, F_SETFD, FD_CLOEXEC);
    VECTOR_PUSH(&session->arena, &session->settings.load.copies, (PipeCopy){path, copy});
    int from = path_open_input(path);
    const int problem = from < 0 ? errno : copy_bytes(&session->arena, from, copy);
    descriptor_close(&from);
    return problem == 0 ||
           FAIL(&session->error, "%s: cannot make a copy: %s", path, error_reason(problem).text);
}

// Only a regular file has a stamp.
static struct stat stamp_of(const char *path)
{
    struct stat status;
    if (!path_is_regular(path, &status))
        memset(&status, 0, sizeof status);
    return status;
}

bool supply_open(Supply *supply, Session *session, const Host *host)
{
    *supply = (Supply){session, .host = host};
    const Settings *settings = &session->settings;
    if (!session_choose_operands(session, settings->base.count == 0) ||
        !session_find_paths(session, (const StringList[SIDES]){settings->base, settings->operands},
                            supply->paths, supply->whole_runs))
        return false;
    for (int s = 0; s < SIDES; s++) {
        for (Id i = 0; i < supply->paths[s].count; i++) {
            const char *path = supply->paths[s].items[i];
            struct stat status;
            const bool is_pipe =
                string_equal(path, "-") || (stat(path, &status) == 0 && S_ISFIFO(status.st_mode));
            if (is_pipe && !copy_pipe(session, path))
                return false;
            VECTOR_PUSH(&session->arena, &supply->stamps, stamp_of(path));
        }
    }
    return true;
}

void supply_close(Supply *supply)
{
    LoadOptions *options = &supply->session->settings.load;
    for (Id i = 0; i < options->copies.count; i++)
        descriptor_close(&options->copies.items[i].descriptor);
}

// A file that was recorded anew would put the figures of two runs on the screen.
static bool check_unchanged(const Supply *supply, Error *error)
{
    const struct stat *then = supply->stamps.items;
    for (int s = 0; s < SIDES; s++) {
        for (Id i = 0; i < supply->paths[s].count; i++, then++) {
            const struct stat now = stamp_of(supply->paths[s].items[i]);
            if (!same_file(&now, then) || now.st_size != then->st_size ||
                file_is_newer(&now, then) || file_is_newer(then, &now))
                return FAIL(error, "%s has changed since it was read; start browse again",
                            supply->paths[s].items[i]);
        }
    }
    return true;
}

// The session's warnings and error go to the browser, which shows them.
static bool hand_over(Session *session, bool ok, Warnings *warnings, Error *error)
{
    warnings_append(warnings, &session->warnings);
    arena_free(&session->warnings.arena);
    session->warnings = (Warnings){0};
    if (!ok)
        *error = session->error;
    return ok;
}

static bool read_profiles(void *context, Profile profiles[SIDES], Slice slice, unsigned keep,
                          Warnings *warnings, Error *error)
{
    const Supply *supply = context;
    Session *session = supply->session;
    const Settings given = session->settings;
    if (!check_unchanged(supply, error))
        return false;
    if (slice.part.given) {
        session->settings.load.choice.part = slice.part;
        session->settings.load.choice.label = session->settings.part = NULL;
    }
    if (slice.thread.given)
        session->settings.load.choice.thread = slice.thread;
    supply->host->announce(context, "reading");
    const bool ok = session_read(session, profiles, (const unsigned[SIDES]){keep, keep},
                                 supply->paths, supply->whole_runs) &&
                    check_unchanged(supply, &session->error);
    session->settings = given;
    return hand_over(session, ok, warnings, error);
}

static Refinement refinement_for(const Supply *supply, bool mine)
{
    const Settings *settings = &supply->session->settings;
    return settings_refinement(settings, mine, settings->base.count == 0);
}

static unsigned needs(void *context, bool mine)
{
    const Refinement refinement = refinement_for(context, mine);
    return refine_needs(&refinement);
}

static bool refine(void *context, Profile profiles[SIDES], bool mine, Warnings *warnings,
                   Error *error)
{
    const Supply *supply = context;
    if (mine)
        supply->host->announce(context, "finding your own code");
    const bool ok =
        session_refine(supply->session, profiles, supply->paths, refinement_for(supply, mine));
    return hand_over(supply->session, ok, warnings, error);
}

// Instructions take many times the memory of all else, and so may the lines of a large profile.
// Those are read only when they are asked for.
Host supply_host(Supply *supply)
{
    off_t size = 0;
    for (Id i = 0; i < supply->stamps.count; i++)
        size += supply->stamps.items[i].st_size;
    const unsigned keep = CALLS_NEEDS | KEEP_PARTS | (size < LARGE_BYTES ? KEEP_LINES : 0U);
    return (Host){supply, supply->session->settings.base.count > 0, keep, needs, read_profiles,
                  refine};
}
