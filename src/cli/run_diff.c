// The commands that read two sides: from operands to pairs of profiles.
#include "callsift/analysis/pairing.h"
#include "callsift/base/path.h"
#include "callsift/report/pictures.h"
#include "commands.h"

#include <pthread.h>
#include <sys/stat.h>

// The new side, read on a thread of its own.
typedef struct {
    Profile *profile;
    const StringList *paths;
    LoadOptions options;
    Warnings warnings;
    Error error;
    bool ok;
} Errand;

static void *run_errand(void *argument)
{
    Errand *errand = argument;
    errand->ok = profile_load(errand->profile, errand->paths->items, errand->paths->count,
                              &errand->options, &errand->warnings, &errand->error);
    return NULL;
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

static bool load_sides(Session *session, Profile profiles[2], unsigned keep,
                       const StringList paths[2])
{
    LoadOptions *options = &session->settings.load;
    const unsigned jobs = options->jobs;
    Errand errand = {&profiles[NEW], &paths[NEW], .options = *options};
    profile_init(&profiles[NEW], keep);
    errand.options.jobs = jobs / 2;
    pthread_t thread;
    const bool threaded = jobs > 1 && paths_are_large(&paths[OLD]) &&
                          paths_are_large(&paths[NEW]) &&
                          pthread_create(&thread, NULL, run_errand, &errand) == 0;
    if (threaded)
        options->jobs -= jobs / 2;
    const bool old_ok = session_load(session, &profiles[OLD], keep, &paths[OLD]);
    options->jobs = jobs;
    if (threaded) {
        (void)pthread_join(thread, NULL);
    } else if (old_ok) {
        errand.options.jobs = jobs;
        run_errand(&errand);
    }
    warnings_append(&session->warnings, &errand.warnings);
    arena_free(&errand.warnings.arena);
    if (old_ok && !errand.ok)
        session->error = errand.error;
    return old_ok && errand.ok;
}

static bool compare(Session *session, const StringList paths[2],
                    bool (*report)(Report *, Profile *, Profile *))
{
    Profile profiles[SIDES];
    const bool ok =
        load_sides(session, profiles, session->command->needs(&session->settings.request), paths) &&
        report(&session->report, &profiles[OLD], &profiles[NEW]);
    profile_free(&profiles[OLD]);
    profile_free(&profiles[NEW]);
    return ok;
}

typedef struct {
    const char *path;
    StringList names; // sorted
    bool *taken;      // by a benchmark, as its file or as one of that file's further dumps
    uint32_t next;
} Folder;

static const char *next_name(Folder *folder)
{
    while (folder->next < folder->names.count && folder->taken[folder->next])
        folder->next++;
    return folder->next < folder->names.count ? folder->names.items[folder->next] : NULL;
}

// The file of that name, if it is the folder's next, and the dumps that belong to its run.
static bool take_run(Session *session, Folder *folder, const char *name, StringList *paths)
{
    Arena *arena = &session->arena;
    const char *next = next_name(folder), *base = path_join(arena, folder->path, name);
    for (Id i = folder->next; next && string_equal(next, name) && i < folder->names.count; i++) {
        if (!text_starts_with(text_of(folder->names.items[i]), name))
            break;
        const char *path = path_join(arena, folder->path, folder->names.items[i]);
        bool belongs = i == folder->next;
        if (!belongs && !folder->taken[i] &&
            !path_continues_run(base, path, &belongs, &session->error))
            return false;
        if (belongs) {
            folder->taken[i] = true;
            VECTOR_PUSH(arena, paths, path);
        }
    }
    return true;
}

// A folder may also hold logs and notes. A name counts if it is a profile on either side.
static bool check_benchmark(Session *session, const char *name, const StringList paths[SIDES],
                            bool *is_benchmark)
{
    *is_benchmark = false;
    for (int s = 0; s < SIDES && !*is_benchmark; s++)
        if (paths[s].count > 0 &&
            !path_holds_profile(paths[s].items[0], is_benchmark, &session->error))
            return false;
    if (!*is_benchmark)
        warnings_add(&session->warnings, "skipped %s, which is not a profile", name);
    return true;
}

static bool add_benchmark(Session *session, Suite *suite, const char *name,
                          const StringList paths[SIDES])
{
    const unsigned keep = diff_needs(&session->settings.request);
    Profile profiles[SIDES];
    if (paths[OLD].count == 0 || paths[NEW].count == 0) {
        // It is only listed, but a damaged file must not go unnoticed.
        const int side = paths[OLD].count > 0 ? OLD : NEW;
        const bool ok = session_load(session, &profiles[side], FOLD_INLINED, &paths[side]) &&
                        suite_add(suite, name, side == OLD ? &profiles[OLD] : NULL,
                                  side == NEW ? &profiles[NEW] : NULL);
        profile_free(&profiles[side]);
        return ok;
    }
    const bool ok = load_sides(session, profiles, keep, paths) &&
                    suite_add(suite, name, &profiles[OLD], &profiles[NEW]);
    profile_free(&profiles[OLD]);
    profile_free(&profiles[NEW]);
    return ok;
}

static bool diff_folders(Session *session, const char *old, const char *new)
{
    Arena *arena = &session->arena;
    Folder folders[SIDES] = {{.path = old}, {.path = new}};
    for (int s = 0; s < SIDES; s++) {
        if (!path_list_tree(arena, folders[s].path, &folders[s].names, &session->error))
            return false;
        folders[s].taken = ARENA_NEW(arena, bool, folders[s].names.count);
    }
    Suite *suite = suite_begin(&session->report);
    bool any = false;
    for (;;) {
        const char *name = next_name(&folders[OLD]), *other = next_name(&folders[NEW]);
        if (!name || (other && strcmp(other, name) < 0))
            name = other;
        if (!name)
            break;
        StringList paths[SIDES] = {{0}};
        bool is_benchmark;
        if (!take_run(session, &folders[OLD], name, &paths[OLD]) ||
            !take_run(session, &folders[NEW], name, &paths[NEW]) ||
            !check_benchmark(session, name, paths, &is_benchmark) ||
            (is_benchmark && !add_benchmark(session, suite, name, paths)))
            return false;
        any |= is_benchmark;
    }
    return any ? suite_finish(suite) : FAIL(&session->error, "no profiles in %s or %s", old, new);
}

bool run_diff(Session *session)
{
    const Settings *settings = &session->settings;
    const StringList *operands = &settings->operands;
    const uint32_t split = settings->versus.given ? (uint32_t)settings->versus.number : 1;
    if (split == 0 || split >= operands->count || (!settings->versus.given && operands->count > 2))
        return FAIL(&session->error,
                    "diff takes OLD NEW, or OLD... --vs NEW... for several files on a side");
    const char **paths = operands->items;
    if (operands->count == 2 && path_is_directory(paths[OLD]) && path_is_directory(paths[NEW]))
        return diff_folders(session, paths[OLD], paths[NEW]);
    const StringList sides[SIDES] = {{paths, split, 0},
                                     {paths + split, operands->count - split, 0}};
    return compare(session, sides, diff_report);
}

bool run_flame(Session *session)
{
    const Settings *settings = &session->settings;
    if (settings->base.count == 0)
        return run_on_profiles(session);
    return session_default_profile(session) &&
           compare(session, (const StringList[SIDES]){settings->base, settings->operands},
                   flame_report_change);
}
