#include "callsift/load/benchmarks.h"

#include "callsift/base/order.h"
#include "callsift/base/path.h"
#include "callsift/read/files.h"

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

static bool open_folder(Arena *arena, const char *path, Folder *folder, Error *error)
{
    StringList files = {0};
    if (!path_list_tree(arena, path, &files, error))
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
static bool is_benchmark(const Run *const runs[SIDES], Warnings *warnings)
{
    FileRole role = FILE_IS_OTHER;
    for (int s = 0; s < SIDES && role != FILE_IS_PROFILE; s++) {
        const FileRole own = runs[s] ? run_role(runs[s]) : FILE_IS_OTHER;
        role = MAX(role, own);
    }
    for (int s = 0; s < SIDES; s++)
        if (runs[s])
            run_warn_of_omissions(runs[s], role, warnings);
    return role >= FILE_IS_LOG;
}

bool benchmarks_find(Arena *arena, const char *const folders[SIDES], BenchmarkList *list,
                     Warnings *warnings, Error *error)
{
    Folder sides[SIDES];
    if (!open_folder(arena, folders[OLD], &sides[OLD], error) ||
        !open_folder(arena, folders[NEW], &sides[NEW], error))
        return false;
    for (const Run *runs[SIDES]; take_runs(sides, runs);) {
        BenchmarkFiles files = {NULL};
        for (int s = 0; s < SIDES; s++) {
            if (runs[s]) {
                files.name = runs[s]->paths.items[0] + sides[s].prefix_length;
                files.paths[s] = runs[s]->paths;
            }
        }
        if (is_benchmark(runs, warnings))
            VECTOR_PUSH(arena, list, files);
    }
    return list->count > 0 || FAIL(error, "no profiles in %s or %s", folders[OLD], folders[NEW]);
}

bool benchmarks_list(Arena *arena, const char *folder, BenchmarkList *list, Warnings *warnings,
                     Error *error)
{
    Folder side;
    if (!open_folder(arena, folder, &side, error))
        return false;
    for (const Run *run; (run = next_run(&side)); side.next++)
        if (is_benchmark((const Run *const[SIDES]){NULL, run}, warnings))
            VECTOR_PUSH(arena, list,
                        (BenchmarkFiles){run->base + side.prefix_length, .paths[NEW] = run->paths});
    return list->count > 0 || FAIL(error, "no profiles in %s", folder);
}
