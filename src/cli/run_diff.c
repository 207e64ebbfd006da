// From the operands of `diff` to pairs of profiles.
#include "callsift/base/path.h"
#include "commands.h"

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
    // One that a side lacks is only listed, but a damaged file must not go unnoticed.
    return session_load_sides(session, DIFF_NEEDS, paths) &&
           suite_add(suite, name, paths[OLD].count > 0 ? &session->profiles[OLD] : NULL,
                     paths[NEW].count > 0 ? &session->profiles[NEW] : NULL);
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
    Suite *suite = suite_begin(&session->report, &session->settings.diff);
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
    return session_load_sides(session, DIFF_NEEDS, sides) &&
           diff_report(&session->report, &settings->diff, &session->profiles[OLD],
                       &session->profiles[NEW]);
}
