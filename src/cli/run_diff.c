// From the operands of `diff` to pairs of profiles.
#include "callsift/base/order.h"
#include "callsift/base/path.h"
#include "callsift/read/files.h"
#include "commands.h"

// One side of a suite.
typedef struct {
    size_t prefix_length; // of each path, before the benchmark's name
    Runs runs;
    Id *order;
    uint32_t next;
} Folder;

static int by_base(const void *context, Id a, Id b)
{
    const Run *runs = context;
    return strcmp(runs[a].base, runs[b].base);
}

// Dumps that were kept without their run's own file are benchmarks by themselves.
static void add_run(Arena *arena, const Run *run, Runs *runs)
{
    if (run->has_base)
        VECTOR_PUSH(arena, runs, *run);
    for (Id i = 0; i < run->paths.count && !run->has_base; i++)
        VECTOR_PUSH(arena, runs, (Run){run->paths.items[i], .paths = {&run->paths.items[i], 1, 1}});
}

static bool open_folder(Session *session, const char *path, Folder *folder)
{
    Arena *arena = &session->arena;
    StringList files = {0};
    if (!path_list_tree(arena, path, &files, &session->error))
        return false;
    for (Id i = 0; i < files.count; i++)
        files.items[i] = path_join(arena, path, files.items[i]);
    *folder = (Folder){strlen(path_join(arena, path, ""))};
    const Runs runs = runs_group(arena, &files);
    for (Id i = 0; i < runs.count; i++)
        add_run(arena, &runs.items[i], &folder->runs);
    folder->order = ids_sorted(arena, folder->runs.count, by_base, folder->runs.items);
    return true;
}

static const Run *next_run(const Folder *folder)
{
    return folder->next < folder->runs.count ? &folder->runs.items[folder->order[folder->next]]
                                             : NULL;
}

// Takes the runs that have the first name, of which one may be NULL. False after the last.
static bool take_runs(Folder folders[SIDES], const Run *runs[SIDES])
{
    for (int s = 0; s < SIDES; s++)
        runs[s] = next_run(&folders[s]);
    if (runs[OLD] && runs[NEW]) {
        const int order = strcmp(runs[OLD]->base + folders[OLD].prefix_length,
                                 runs[NEW]->base + folders[NEW].prefix_length);
        if (order != 0)
            runs[order < 0 ? NEW : OLD] = NULL;
    }
    for (int s = 0; s < SIDES; s++)
        folders[s].next += runs[s] != NULL;
    return runs[OLD] || runs[NEW];
}

// A folder may also hold logs and notes. A name counts if it is a profile on either side.
typedef struct {
    const char *name;
    const Run *runs[SIDES];
    FileRole role;
} Entry;

typedef VECTOR(Entry) Entries;

static Entries list_benchmarks(Session *session, Folder folders[SIDES])
{
    Entries profiles = {0};
    for (Entry entry; take_runs(folders, entry.runs);) {
        entry.role = FILE_IS_OTHER;
        for (int s = 0; s < SIDES; s++) {
            const FileRole role = entry.runs[s] ? run_role(entry.runs[s]) : FILE_IS_OTHER;
            entry.role = MAX(entry.role, role);
        }
        for (int s = 0; s < SIDES; s++)
            if (entry.runs[s])
                run_warn_of_omissions(entry.runs[s], entry.role, &session->warnings);
        const int side = entry.runs[NEW] ? NEW : OLD;
        entry.name = entry.runs[side]->paths.items[0] + folders[side].prefix_length;
        if (entry.role >= FILE_IS_LOG)
            VECTOR_PUSH(&session->arena, &profiles, entry);
    }
    return profiles;
}

static bool add_benchmark(Session *session, Suite *suite, const Entry *entry)
{
    StringList paths[SIDES] = {{0}};
    for (int s = 0; s < SIDES; s++)
        if (entry->runs[s])
            paths[s] = entry->runs[s]->paths;
    // One that a side lacks is only listed, but a damaged file must not go unnoticed.
    return session_load_sides(session, (const unsigned[SIDES]){DIFF_NEEDS, DIFF_NEEDS}, paths) &&
           suite_add(suite, entry->name, entry->runs[OLD] ? &session->profiles[OLD] : NULL,
                     entry->runs[NEW] ? &session->profiles[NEW] : NULL);
}

static bool diff_folders(Session *session, const char *old, const char *new)
{
    Folder folders[SIDES];
    if (!open_folder(session, old, &folders[OLD]) || !open_folder(session, new, &folders[NEW]))
        return false;
    const Entries entries = list_benchmarks(session, folders);
    if (entries.count == 0)
        return FAIL(&session->error, "no profiles in %s or %s", old, new);
    session->settings.load.has_whole_runs = true;
    Suite *suite = suite_begin(&session->report, &session->settings.diff);
    for (Id i = 0; i < entries.count; i++)
        if (!add_benchmark(session, suite, &entries.items[i]))
            return false;
    return suite_finish(suite);
}

// A suite's sum against one of its benchmarks would pass any limit.
static bool check_lone_folder(Session *session, const char *const paths[SIDES])
{
    StringList files = {0};
    Warnings repeated = {0};
    const bool is_sum =
        diff_has_limits(&session->settings.diff) && path_is_directory(paths[OLD]) &&
        folder_list_profiles(&session->arena, paths[OLD], &files, &repeated, &session->error) &&
        runs_group(&session->arena, &files).count > 1;
    arena_free(&repeated.arena);
    return !is_sum ||
           FAIL(&session->error,
                "%s holds several runs and %s is one file; name two folders, or put --vs "
                "between the two to compare the sum",
                paths[OLD], paths[NEW]);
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
    return session_load_sides(session, (const unsigned[SIDES]){DIFF_NEEDS, DIFF_NEEDS}, sides) &&
           (settings->versus.given || check_lone_folder(session, paths)) &&
           diff_report(&session->report, &settings->diff, &session->profiles[OLD],
                       &session->profiles[NEW]);
}
