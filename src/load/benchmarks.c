#include "callsift/load/benchmarks.h"

#include "callsift/base/order.h"
#include "callsift/base/path.h"
#include "callsift/read/files.h"

// A run, and what it is known by.
typedef struct {
    Run run;
    const char *name;        // its base, from the folder on
    const char *without_pid; // the same with %p, and its command; NULL if the name has no pid
    uint64_t pid;
    Id partner; // on the other side, or ID_NONE
} Entry;

// One side of a suite.
typedef struct {
    size_t prefix_length; // of each path, before the benchmark's name
    VECTOR(Entry) entries;
} Folder;

static void add_entry(Arena *arena, Folder *folder, Run run)
{
    Entry entry = {run, run.base + folder->prefix_length, .partner = ID_NONE};
    const char *described = run_describe_without_pid(arena, &run, &entry.pid);
    entry.without_pid = described ? described + folder->prefix_length : NULL;
    VECTOR_PUSH(arena, &folder->entries, entry);
}

static bool open_folder(Arena *arena, const char *path, Folder *folder, Error *error)
{
    StringList files = {0};
    if (!path_list_tree(arena, path, &files, error))
        return false;
    for (Id i = 0; i < files.count; i++)
        files.items[i] = path_join(arena, path, files.items[i]);
    *folder = (Folder){strlen(path_join(arena, path, ""))};
    const Runs runs = runs_of_folder(arena, &files);
    for (const Run *run = runs.items; run && run < runs.items + runs.count; run++) {
        const bool is_whole = run->has_base || run->is_tagged;
        if (is_whole)
            add_entry(arena, folder, *run);
        // Dumps that were kept without their run's own file are benchmarks by themselves.
        for (Id i = 0; i < run->paths.count && !is_whole; i++)
            add_entry(arena, folder,
                      (Run){run->paths.items[i], .paths = {&run->paths.items[i], 1, 1}});
    }
    return true;
}

// ---- Pairing

static const char *key_of(const Entry *entry, bool by_command)
{
    return by_command ? entry->without_pid : entry->name;
}

static int by_pid(const void *context, Id a, Id b)
{
    const Entry *entries = context;
    return COMPARE(entries[a].pid, entries[b].pid);
}

// Runs with one key, such as a process and its forks, pair in the order of their process ids, if
// both sides have as many.
static void pair_entries(Arena *arena, const Folder folders[SIDES], bool by_command)
{
    typedef struct {
        IdList sides[SIDES];
    } Group;
    Names keys;
    VECTOR(Group) groups = {0};
    names_init(&keys, arena);
    for (int s = 0; s < SIDES; s++) {
        const Entry *entries = folders[s].entries.items;
        const Id *order = ids_sorted(arena, folders[s].entries.count, by_pid, entries);
        for (Id i = 0; i < folders[s].entries.count; i++) {
            const char *key = key_of(&entries[order[i]], by_command);
            if (!key || entries[order[i]].partner != ID_NONE)
                continue;
            const NameId id = names_add(&keys, text_of(key));
            while (groups.count <= id)
                VECTOR_PUSH(arena, &groups, (Group){0});
            VECTOR_PUSH(arena, &groups.items[id].sides[s], order[i]);
        }
    }
    for (Id id = 0; id < groups.count; id++) {
        const IdList *sides = groups.items[id].sides;
        for (Id i = 0; i < sides[OLD].count && sides[OLD].count == sides[NEW].count; i++)
            for (int s = 0; s < SIDES; s++)
                folders[s].entries.items[sides[s].items[i]].partner = sides[!s].items[i];
    }
}

// ---- Listing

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

// The runs of a benchmark, of which one may be NULL.
typedef struct {
    const char *name;
    const Run *runs[SIDES];
} Found;

static int by_name(const void *context, Id a, Id b)
{
    const Found *found = context;
    return strcmp(found[a].name, found[b].name);
}

bool benchmarks_find(Arena *arena, const char *const folders[SIDES], BenchmarkList *list,
                     Warnings *warnings, Error *error)
{
    Folder sides[SIDES];
    if (!open_folder(arena, folders[OLD], &sides[OLD], error) ||
        !open_folder(arena, folders[NEW], &sides[NEW], error))
        return false;
    pair_entries(arena, sides, true);
    pair_entries(arena, sides, false);
    VECTOR(Found) found = {0};
    for (int s = 0; s < SIDES; s++) {
        for (Id i = 0; i < sides[s].entries.count; i++) {
            const Entry *entry = &sides[s].entries.items[i];
            Found own = {entry->name};
            own.runs[s] = &entry->run;
            if (entry->partner != ID_NONE)
                own.runs[!s] = &sides[!s].entries.items[entry->partner].run;
            if (s == NEW || entry->partner == ID_NONE)
                VECTOR_PUSH(arena, &found, own);
        }
    }
    const Id *order = ids_sorted(arena, found.count, by_name, found.items);
    for (Id i = 0; i < found.count; i++) {
        const Run *const *runs = found.items[order[i]].runs;
        BenchmarkFiles files = {NULL};
        for (int s = 0; s < SIDES; s++) {
            if (runs[s]) {
                files.name = (runs[s]->is_tagged ? runs[s]->base : runs[s]->paths.items[0]) +
                             sides[s].prefix_length;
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
    Names commands;
    IdList uses = {0}; // by command
    names_init(&commands, arena);
    const Id *order = ids_sorted(arena, side.entries.count, by_pid, side.entries.items);
    for (Id i = 0; i < side.entries.count; i++) {
        const Entry *entry = &side.entries.items[order[i]];
        const char *name = entry->without_pid ? entry->without_pid : entry->name;
        Id *count = id_list_slot(arena, &uses, names_add(&commands, text_of(name)));
        *count = *count == ID_NONE ? 1 : *count + 1;
        if (*count > 1)
            name = arena_printf(arena, "%s %u", name, *count);
        if (is_benchmark((const Run *const[SIDES]){NULL, &entry->run}, warnings))
            VECTOR_PUSH(arena, list, (BenchmarkFiles){name, .paths[NEW] = entry->run.paths});
    }
    return list->count > 0 || FAIL(error, "no profiles in %s", folder);
}
