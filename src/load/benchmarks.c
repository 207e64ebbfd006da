#include "callsift/load/benchmarks.h"

#include "callsift/base/order.h"
#include "callsift/base/path.h"
#include "callsift/read/files.h"

// A run, and what it is known by.
typedef struct {
    Run run;
    const char *name; // its base, from the folder on
    RunIdentity identity;
    Id partner; // on the other side, or ID_NONE
} Entry;

// One side of a suite.
typedef struct {
    size_t prefix_length; // of each path, before the benchmark's name
    VECTOR(Entry) entries;
} Folder;

static void add_entry(Arena *arena, Folder *folder, Run run)
{
    const Entry entry = {run, run.base + folder->prefix_length, run_identify(arena, &run), ID_NONE};
    VECTOR_PUSH(arena, &folder->entries, entry);
}

// In size.8.out, the 8 may be the process id by chance, but then size.16.out shows that it is none.
static void drop_chance_pids(Arena *arena, const Folder *folder)
{
    Names denied;
    names_init(&denied, arena);
    Entry *entries = folder->entries.items;
    for (Id i = 0; i < folder->entries.count; i++)
        for (Id k = 0; k < entries[i].identity.non_patterns.count; k++)
            names_add(&denied, text_of(entries[i].identity.non_patterns.items[k]));
    for (Id i = 0; i < folder->entries.count; i++) {
        const char **pattern = &entries[i].identity.pattern;
        if (*pattern)
            *pattern = names_find(&denied, text_of(*pattern)) == ID_NONE
                           ? *pattern + folder->prefix_length
                           : NULL;
    }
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
    drop_chance_pids(arena, folder);
    return true;
}

// ---- Pairing

// The two sides may have their programs in different folders.
typedef enum { BY_COMMAND, BY_PROGRAM_NAME, BY_FILE_NAME } Key;

// NULL if the run has none.
static const char *key_of(Arena *arena, const Entry *entry, Key key)
{
    const RunIdentity *own = &entry->identity;
    if (key == BY_FILE_NAME || !own->pattern)
        return key == BY_FILE_NAME ? entry->name : NULL;
    return arena_printf(arena, "%s (%s%s)", own->pattern,
                        key == BY_COMMAND ? own->program : path_base(own->program), own->arguments);
}

static int by_pid(const void *context, Id a, Id b)
{
    const Entry *entries = context;
    const RunIdentity *left = &entries[a].identity, *right = &entries[b].identity;
    const int order =
        strcmp(left->pattern ? left->program : "", right->pattern ? right->program : "");
    return order != 0 ? order : COMPARE(left->pid, right->pid);
}

// Runs with one key, such as a process and its forks, pair in the order of their process ids, if
// both sides have as many.
static void pair_entries(Arena *arena, const Folder folders[SIDES], Key by)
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
            const char *key = key_of(arena, &entries[order[i]], by);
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

static BenchmarkFiles files_of(const Folder sides[SIDES], const Run *const runs[SIDES])
{
    BenchmarkFiles files = {NULL};
    for (int s = 0; s < SIDES; s++) {
        if (!runs[s])
            continue;
        files.name =
            (runs[s]->is_tagged ? runs[s]->base : runs[s]->paths.items[0]) + sides[s].prefix_length;
        files.paths[s] = runs[s]->paths;
    }
    return files;
}

bool benchmarks_find(Arena *arena, const char *const folders[SIDES], BenchmarkList *list,
                     Warnings *warnings, Error *error)
{
    Folder sides[SIDES];
    if (!open_folder(arena, folders[OLD], &sides[OLD], error) ||
        !open_folder(arena, folders[NEW], &sides[NEW], error))
        return false;
    for (Key key = BY_COMMAND; key <= BY_FILE_NAME; key++)
        pair_entries(arena, sides, key);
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
        if (is_benchmark(runs, warnings))
            VECTOR_PUSH(arena, list, files_of(sides, runs));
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
        const char *name =
            key_of(arena, entry, entry->identity.pattern ? BY_PROGRAM_NAME : BY_FILE_NAME);
        Id *count = id_list_slot(arena, &uses, names_add(&commands, text_of(name)));
        *count = *count == ID_NONE ? 1 : *count + 1;
        if (*count > 1)
            name = arena_printf(arena, "%s %u", name, *count);
        if (is_benchmark((const Run *const[SIDES]){NULL, &entry->run}, warnings))
            VECTOR_PUSH(arena, list, (BenchmarkFiles){name, .paths[NEW] = entry->run.paths});
    }
    return list->count > 0 || FAIL(error, "no profiles in %s", folder);
}
