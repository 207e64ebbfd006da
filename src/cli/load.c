// From paths to the session's profiles.
#include "callsift/base/path.h"
#include "callsift/read/files.h"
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

static bool is_output(const Session *session, const char *name)
{
    const char *path = session->settings.output;
    struct stat output, input;
    return path && !string_equal(path, "-") && stat(path, &output) == 0 &&
           S_ISREG(output.st_mode) &&
           (string_equal(name, "-") ? fstat(STDIN_FILENO, &input) : stat(name, &input)) == 0 &&
           input.st_dev == output.st_dev && input.st_ino == output.st_ino;
}

bool session_check_output(Session *session, const StringList *inputs)
{
    // Adding a run to a stored sum is what merge is for.
    for (Id i = 0; i < inputs->count && session->command->bit != FOR_MERGE; i++)
        if (is_output(session, inputs->items[i]))
            return FAIL(&session->error, "-o %s would overwrite the input; name another file",
                        session->settings.output);
    return true;
}

// A folder stands for the profiles in it, but not for the sum that merge left there last time.
static bool expand_folders(Session *session, const StringList *operands, StringList *paths)
{
    for (Id i = 0; i < operands->count; i++) {
        const char *operand = operands->items[i];
        StringList found = {0};
        if (string_equal(operand, "-") || !path_is_directory(operand))
            VECTOR_PUSH(&session->arena, paths, operand);
        else if (!folder_list_profiles(&session->arena, operand, &found, &session->warnings,
                                       &session->error))
            return false;
        for (Id k = 0; k < found.count; k++)
            if (session->command->bit != FOR_MERGE || found.count == 1 ||
                !is_output(session, found.items[k]))
                VECTOR_PUSH(&session->arena, paths, found.items[k]);
    }
    return true;
}

bool session_load_sides(Session *session, unsigned keep, const StringList operands[SIDES])
{
    StringList paths[SIDES] = {{0}};
    SideLoad sides[SIDES];
    for (int s = 0; s < SIDES; s++) {
        if (!expand_folders(session, &operands[s], &paths[s]) ||
            !session_check_output(session, &paths[s]))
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
        Run run;
        if (!run_find_newest(&session->arena, &run, &session->error))
            return false;
        *operands = run.paths;
        const char *others =
            run.paths.count > 1
                ? arena_printf(&session->arena, ", with the %u other files of its run",
                               run.paths.count - 1)
                : "";
        // The classic report names it in its header.
        if (session->command->bit != FOR_ANNOTATE)
            warnings_add(&session->warnings, "no profile was named, so the newest was read: %s%s",
                         run.paths.items[0],
                         run.paths.count == 2 ? ", with the other file of its run" : others);
    }
    return session_load_sides(session, keep, (const StringList[SIDES]){*old_paths, *operands});
}

bool session_load(Session *session, unsigned keep)
{
    return session_load_against(session, keep, &(StringList){0});
}
