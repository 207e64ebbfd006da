#include "callsift/model/homes.h"

#include "callsift/base/path.h"

// A name in a header, or a path of Rust in any file, may be a function of another file. In two
// source files, though, one name is two static functions, unless there is a sign of the opposite.
static bool may_be_away(const Names *names, const Function *function)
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
} Sightings;

static void note_sighting(const Names *names, Sightings *seen, const Function *function)
{
    if (function->file == NAME_UNKNOWN)
        return;
    NameId *first = may_be_away(names, function) ? &seen->header : &seen->source;
    seen->several_sources |=
        first == &seen->source && *first != ID_NONE && *first != function->file;
    if (*first == ID_NONE || names_compare(names, function->file, *first) < 0)
        *first = function->file;
}

static NameId home_of(const Names *names, const Function *function, const Sightings *seen)
{
    if (seen->source != ID_NONE &&
        (seen->is_one || text_is(names_text(names, function->name), "main")))
        return seen->source;
    if (function->name == NAME_UNKNOWN || !may_be_away(names, function))
        return function->file;
    return seen->source != ID_NONE && !seen->several_sources ? seen->source : seen->header;
}

typedef struct {
    Arena arena;
    KEY_TABLE(NameId) names;
    VECTOR(Sightings) sightings;
} Survey;

static Sightings *sightings_of(Survey *survey, NameId name)
{
    const Id id = KEY_TABLE_ADD(&survey->arena, &survey->names, &name);
    return VECTOR_REACH(&survey->arena, &survey->sightings, id, (Sightings){ID_NONE, ID_NONE});
}

// One caller can hardly reach two static functions of one name.
static void join_by_callers(Survey *survey, const Function *functions, const FrameCalls *calls)
{
    KEY_TABLE(Function) keys = {0};
    IdList files = {0};
    for (Id i = 0; i < calls->count; i++) {
        const Function *caller = &functions[calls->items[i].caller],
                       *callee = &functions[calls->items[i].callee];
        const Function key = {caller->name, caller->file, callee->name};
        const Id id = KEY_TABLE_ADD(&survey->arena, &keys, &key);
        if (*VECTOR_REACH(&survey->arena, &files, id, callee->file) != callee->file &&
            callee->name != NAME_UNKNOWN)
            sightings_of(survey, callee->name)->is_one = true;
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

void functions_find_homes(const Names *names, Function *functions, uint32_t count,
                          const FrameCalls *calls, const bool *is_inlined)
{
    Survey survey = {0};
    if (is_inlined)
        complete_paths(&survey.arena, names, functions, count, is_inlined);
    join_by_callers(&survey, functions, calls);
    for (Id i = 0; i < count; i++)
        if (!is_inlined || !is_inlined[i])
            note_sighting(names, sightings_of(&survey, functions[i].name), &functions[i]);
    for (Id i = 0; i < count; i++)
        if (!is_inlined || !is_inlined[i])
            functions[i].file =
                home_of(names, &functions[i], sightings_of(&survey, functions[i].name));
    arena_free(&survey.arena);
}
