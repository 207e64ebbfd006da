// From paths to the session's profiles.
#include "commands.h"
#include "terminal.h"

#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

// The reading of one side, which may run on a thread of its own.
typedef struct {
    Profile *profile;
    const StringList *paths;
    LoadOptions options;
    Warnings warnings;
    Error error;
    bool ok;
} SideLoad;

static void *load_side(void *argument)
{
    SideLoad *side = argument;
    side->ok = side->paths->count == 0 ||
               profile_load(side->profile, side->paths->items, side->paths->count, &side->options,
                            &side->warnings, &side->error);
    return NULL;
}

static void load_side_showing_progress(SideLoad *side)
{
    Progress progress;
    if (progress_start(&progress)) {
        side->options.progress = progress_update;
        side->options.progress_context = &progress;
    }
    load_side(side);
    side->options.progress_context = NULL;
    progress_end(&progress);
}

// Small inputs start no thread, and two readers must not share a pipe.
static bool paths_are_large(const StringList *paths)
{
    uint64_t size = 0;
    for (Id i = 0; i < paths->count; i++) {
        struct stat status;
        if (string_equal(paths->items[i], "-") || stat(paths->items[i], &status) != 0 ||
            !S_ISREG(status.st_mode))
            return false;
        size += (uint64_t)status.st_size;
    }
    return size >= THREADED_BYTES / 2;
}

bool session_check_output(Session *session, const StringList *inputs)
{
    const char *path = session->settings.output;
    struct stat output, input;
    // Adding a run to a stored sum is what merge is for.
    if (!path || session->command->bit == FOR_MERGE || string_equal(path, "-") ||
        stat(path, &output) != 0 || !S_ISREG(output.st_mode))
        return true;
    for (Id i = 0; i < inputs->count; i++) {
        const char *name = inputs->items[i];
        if ((string_equal(name, "-") ? fstat(STDIN_FILENO, &input) : stat(name, &input)) == 0 &&
            input.st_dev == output.st_dev && input.st_ino == output.st_ino)
            return FAIL(&session->error, "-o %s would overwrite the input; name another file",
                        path);
    }
    return true;
}

bool session_load_sides(Session *session, unsigned keep, const StringList paths[SIDES])
{
    SideLoad sides[SIDES];
    for (int s = 0; s < SIDES; s++) {
        if (!session_check_output(session, &paths[s]))
            return false;
        sides[s] = (SideLoad){&session->profiles[s], &paths[s], .options = session->settings.load};
        profile_free(sides[s].profile);
        profile_init(sides[s].profile, keep | session->least_keep);
    }
    const unsigned jobs = session->settings.load.jobs;
    sides[NEW].options.jobs = jobs / 2;
    pthread_t thread;
    if (jobs > 1 && paths_are_large(&paths[OLD]) && paths_are_large(&paths[NEW]) &&
        pthread_create(&thread, NULL, load_side, &sides[NEW]) == 0) {
        sides[OLD].options.jobs -= jobs / 2;
        load_side_showing_progress(&sides[OLD]);
        (void)pthread_join(thread, NULL);
    } else {
        sides[NEW].options.jobs = jobs;
        for (int s = 0; s < SIDES && (s == OLD || sides[OLD].ok); s++)
            load_side_showing_progress(&sides[s]);
    }
    for (int s = 0; s < SIDES; s++) {
        warnings_append(&session->warnings, &sides[s].warnings);
        arena_free(&sides[s].warnings.arena);
    }
    if (!sides[OLD].ok || !sides[NEW].ok)
        session->error = sides[sides[OLD].ok ? NEW : OLD].error;
    return sides[OLD].ok && sides[NEW].ok;
}

bool session_load_against(Session *session, unsigned keep, const StringList *old_paths)
{
    StringList *operands = &session->settings.operands;
    if (operands->count == 0) {
        const char *newest;
        if (!profile_find_newest(&session->arena, &newest, &session->error))
            return false;
        VECTOR_PUSH(&session->arena, operands, newest);
        // The classic report names it in its header.
        if (session->command->bit != FOR_ANNOTATE)
            warnings_add(&session->warnings, "no profile was named, so the newest was read: %s",
                         newest);
    }
    return session_load_sides(session, keep, (const StringList[SIDES]){*old_paths, *operands});
}

bool session_load(Session *session, unsigned keep)
{
    return session_load_against(session, keep, &(StringList){0});
}
