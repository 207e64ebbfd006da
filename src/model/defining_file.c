#include "callsift/model/defining_file.h"

#include "callsift/base/path.h"

// What comes from a header was probably inlined.
void defining_file_offer(const Names *names, NameId *best, NameId file)
{
    if (file == *best || file == NAME_UNKNOWN)
        return;
    const int order =
        COMPARE(path_is_header(names_text(names, file)), path_is_header(names_text(names, *best)));
    if (*best == NAME_UNKNOWN || (order != 0 ? order : names_compare(names, file, *best)) < 0)
        *best = file;
}

// ---- Stacks

// A name in a header, or a path of Rust in any file, may be a function of another file. In two
// source files, though, one name is two static functions, unless there is a sign of the opposite.
static bool may_be_inlined(const Names *names, const Function *function)
{
    const Text file = names_text(names, function->file);
    if (text_ends_with(file, ".rs"))
        return text_find(names_text(names, function->name), "::");
    return function->file > NAME_UNKNOWN && path_is_header(file);
}

// The files in which one name was seen: of each kind the first by name, or ID_NONE.
typedef struct {
    NameId source, header;
    bool several_sources;
    bool is_one; // whatever its files
} FilesSeen;

static void note_file(const Names *names, FilesSeen *seen, const Function *function)
{
    if (function->file == NAME_UNKNOWN)
        return;
    NameId *first = may_be_inlined(names, function) ? &seen->header : &seen->source;
    seen->several_sources |=
        first == &seen->source && *first != ID_NONE && *first != function->file;
    if (*first == ID_NONE || names_compare(names, function->file, *first) < 0)
        *first = function->file;
}

static NameId choose_file(const Names *names, const Function *function, const FilesSeen *seen)
{
    if (seen->source != ID_NONE &&
        (seen->is_one || text_is(names_text(names, function->name), "main")))
        return seen->source;
    if (function->name == NAME_UNKNOWN || !may_be_inlined(names, function))
        return function->file;
    return seen->source != ID_NONE && !seen->several_sources ? seen->source : seen->header;
}

typedef struct {
    Arena arena;
    KEY_TABLE(NameId) names;
    VECTOR(FilesSeen) files;
} FilesByName;

static FilesSeen *files_of(FilesByName *by_name, NameId name)
{
    const Id id = KEY_TABLE_ADD(&by_name->arena, &by_name->names, &name);
    return VECTOR_REACH(&by_name->arena, &by_name->files, id, (FilesSeen){ID_NONE, ID_NONE});
}

// One caller can hardly reach two static functions of one name.
static void join_by_callers(FilesByName *by_name, const Function *functions,
                            const FrameCalls *calls)
{
    KEY_TABLE(Function) keys = {0};
    IdList files = {0};
    for (Id i = 0; i < calls->count; i++) {
        const Function *caller = &functions[calls->items[i].caller],
                       *callee = &functions[calls->items[i].callee];
        const Function key = {caller->name, caller->file, callee->name};
        const Id id = KEY_TABLE_ADD(&by_name->arena, &keys, &key);
        if (*VECTOR_REACH(&by_name->arena, &files, id, callee->file) != callee->file &&
            callee->name != NAME_UNKNOWN)
            files_of(by_name, callee->name)->is_one = true;
    }
}

// Valgrind gives the file of an inlined frame now with its folder, and now without.
static void complete_paths(Arena *arena, const Names *names, Function *functions, uint32_t count,
                           const bool *is_inlined)
{
    KEY_TABLE(Function) keys = {0};
    IdList paths = {0};
    Id *key_of = arena_ids(arena, count); // of those that have no folder
    for (Id i = 0; i < count; i++) {
        const Function *function = &functions[i];
        const NameId base = names_find(names, path_tail(names_text(names, function->file), 1));
        if (!is_inlined[i] || base == ID_NONE)
            continue;
        const Function key = {function->name, base, function->object};
        const Id id = KEY_TABLE_ADD(arena, &keys, &key);
        NameId *path = VECTOR_REACH(arena, &paths, id, base);
        if (function->file == base)
            key_of[i] = id;
        else if (*path == base || names_compare(names, function->file, *path) < 0)
            *path = function->file;
    }
    for (Id i = 0; i < count; i++)
        if (key_of[i] < paths.count)
            functions[i].file = paths.items[key_of[i]];
}

void defining_files_from_stacks(const Names *names, Function *functions, uint32_t count,
                                const FrameCalls *calls, const bool *is_inlined)
{
    FilesByName by_name = {0};
    if (is_inlined)
        complete_paths(&by_name.arena, names, functions, count, is_inlined);
    join_by_callers(&by_name, functions, calls);
    for (Id i = 0; i < count; i++)
        if (!is_inlined || !is_inlined[i])
            note_file(names, files_of(&by_name, functions[i].name), &functions[i]);
    for (Id i = 0; i < count; i++)
        if (!is_inlined || !is_inlined[i])
            functions[i].file =
                choose_file(names, &functions[i], files_of(&by_name, functions[i].name));
    arena_free(&by_name.arena);
}

// ---- Debug information

// The lowest address decides. But a macro of a library may put some of a function's own code in
// that library's file, so a file of the user's goes first.
Id *defining_scopes_of_hosts(Arena *arena, const InlineMap *map)
{
    const InlinedCalls *calls = &map->calls;
    const InlineScope *scopes = calls->scopes.items;
    Id *best = arena_ids(arena, calls->hosts.count), *first = arena_ids(arena, calls->scopes.count);
    uint64_t *lowest = ARENA_NEW(arena, uint64_t, calls->hosts.count);
    for (Id id = 0; id < calls->scopes.count; id++)
        first[id] = scopes[id].caller == ID_NONE ? id : first[scopes[id].caller];
    for (Id i = 0; i < calls->addresses.count; i++) {
        const Id host = calls->origins.items[i].host, scope = first[calls->origins.items[i].scope];
        const uint64_t address = calls->addresses.items[i].address;
        if (scopes[scope].file <= NAME_UNKNOWN ||
            inlined_calls_state(calls, scopes[scope].object) >= OBJECT_UNRESOLVED)
            continue;
        if (best[host] == ID_NONE ||
            (map->is_own[scope] == map->is_own[best[host]] ? address < lowest[host]
                                                           : map->is_own[scope])) {
            best[host] = scope;
            lowest[host] = address;
        }
    }
    return best;
}

// By scope: how many addresses lie in it or under it.
static uint32_t *count_addresses(Arena *arena, const InlinedCalls *calls)
{
    uint32_t *counts = ARENA_NEW(arena, uint32_t, calls->scopes.count);
    for (Id i = 0; i < calls->origins.count; i++)
        counts[calls->origins.items[i].scope]++;
    for (Id id = calls->scopes.count; id-- > 0;)
        if (calls->scopes.items[id].caller != ID_NONE)
            counts[calls->scopes.items[id].caller] += counts[id];
    return counts;
}

// Some of a function's code may have a line of what was inlined into it, so the file of most frames
// decides. A name with a namespace is one function; a bare one, such as `helper`, may be several.
IdList defining_files_of_inlined(Arena *arena, const InlineMap *map)
{
    Arena scratch = {0};
    KEY_TABLE(Function) candidates = {0};
    IdList votes = {0}, most_votes = {0}, files = {0};
    const uint32_t *weights = count_addresses(&scratch, &map->calls);
    for (Id i = 0; i < map->calls.scopes.count; i++) {
        const Function key = {map->calls.scopes.items[i].function, map->calls.scopes.items[i].file};
        const Id id = KEY_TABLE_ADD(&scratch, &candidates, &key);
        const uint32_t count = *VECTOR_REACH(&scratch, &votes, id, 0) += weights[i];
        Id *most = id_list_slot(&scratch, &most_votes, key.name);
        NameId *file = id_list_slot(arena, &files, key.name);
        if (*most == ID_NONE || count > *most ||
            (count == *most && names_compare(map->names, key.file, *file) < 0)) {
            *most = count;
            *file = key.file;
        }
    }
    for (NameId name = 0; name < files.count; name++) {
        const char *text = files.items[name] != ID_NONE ? names_string(map->names, name) : "";
        if (!strstr(text, "::") || strstr(text, "(anonymous"))
            files.items[name] = ID_NONE;
    }
    arena_free(&scratch);
    return files;
}
