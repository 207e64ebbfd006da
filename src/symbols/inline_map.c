// Takes what the profile's annex has, and asks addr2line for the rest. That is believed only if it
// gives the addresses the lines that Valgrind gave them.
#include "callsift/symbols/inline_map.h"

#include "callsift/base/path.h"
#include "mend.h"

// An object is another build if more than this part of its lines differ.
enum { TOLERATED_LINES = 200 };

typedef struct {
    Arena *arena, scratch;
    const Profile *profile;
    Names *names;
    const CodeContext *context;
    InlineMap *map;
    Names tidy_paths;
    IdList spellings; // by tidy path: the profile's name for that file
    IdList files;     // by addr2line's name for a file: the one to use
} Builder;

// The addresses of one object.
typedef struct {
    KEY_TABLE(uint64_t) table;
    VECTOR(Sighting) seen;
} Addresses;

static Id *spelling_of(Builder *builder, NameId file)
{
    const char *tidy = path_tidy(&builder->scratch, names_string(builder->names, file));
    return id_list_slot(&builder->scratch, &builder->spellings,
                        names_add(&builder->tidy_paths, text_of(tidy)));
}

static NameId usual_spelling(Builder *builder, NameId file)
{
    if (*id_list_slot(&builder->scratch, &builder->files, file) == ID_NONE) {
        Id *spelling = spelling_of(builder, file);
        *spelling = *spelling == ID_NONE ? file : *spelling;
        builder->files.items[file] = *spelling;
    }
    return builder->files.items[file];
}

static void add_chain(Builder *builder, uint64_t address, Function host, const SourceFrame *frames,
                      uint32_t count)
{
    InlinedCalls *calls = &builder->map->calls;
    CodeOrigin origin = {ID_NONE, KEY_TABLE_ADD(builder->arena, &calls->hosts, &host)};
    while (count-- > 0) {
        const SourceFrame frame = frames[count];
        const InlineScope scope = {origin.scope, frame.function,
                                   count > 0 ? usual_spelling(builder, frame.file) : frame.file,
                                   host.object, count > 0 ? frame.line : 0};
        origin.scope = KEY_TABLE_ADD(builder->arena, &calls->scopes, &scope);
    }
    inlined_calls_add(builder->arena, calls, address, origin);
}

// A function is believed as a whole or not at all.
static bool take_answers(Builder *builder, const Addresses *asked, SourceChains *chains)
{
    const Sighting *seen = asked->seen.items;
    KEY_TABLE(Function) doubted = {0};
    uint32_t differing = 0;
    for (Id i = 0; i < asked->seen.count; i++) {
        const Id first = chains->starts.items[i];
        if (first == chains->starts.items[i + 1])
            return false;
        if (seen[i].line > 0 && chains->frames.items[first].line != seen[i].line) {
            KEY_TABLE_ADD(&builder->scratch, &doubted, &seen[i].host);
            differing++;
        }
    }
    if (differing > asked->seen.count / TOLERATED_LINES)
        return false;
    chains_mend(&builder->scratch, builder->names, seen, chains);
    for (Id i = 0; i < asked->seen.count; i++) {
        const uint32_t depth = chains->starts.items[i + 1] - chains->starts.items[i];
        NameId *file = &chains->frames.items[chains->starts.items[i]].file;
        *file = *file == seen[i].file ? *file : usual_spelling(builder, *file);
        if (depth <= DEEPEST_SCOPE && KEY_TABLE_FIND(&doubted, &seen[i].host) == ID_NONE)
            add_chain(builder, asked->table.items[i], seen[i].host,
                      chains->frames.items + chains->starts.items[i], depth);
    }
    return true;
}

static bool ask_object(Builder *builder, NameId object, const Addresses *asked, Error *error)
{
    const char *name = profile_string(builder->profile, object), *problem = NULL;
    const SourceSearch *search = builder->context->search;
    SourceFile file;
    SourceChains chains = {.lacks_frames = false};
    if (!file_find(&builder->scratch, search, name, &file)) {
        problem = arena_printf(builder->arena, "%s was not found; try -I DIR or --path-map", name);
    } else if (!file_check_kept(search, &file, error)) {
        return false;
    } else {
        const ToolResult result = symbolize(&builder->scratch, builder->names, file.path,
                                            asked->table.items, asked->table.count, &chains);
        if (result == TOOL_IS_MISSING)
            problem = "addr2line is not on the PATH; install llvm or binutils";
        else if (result == TOOL_FAILED)
            problem = arena_printf(builder->arena, "addr2line cannot read %s", file.path);
        else if (!take_answers(builder, asked, &chains))
            problem =
                arena_printf(builder->arena,
                             chains.lacks_frames
                                 ? "GNU addr2line cannot read the debug information of %s, or that "
                                   "is not the build that was profiled; install llvm-addr2line"
                                 : "%s is not the build that was profiled, or has lost its debug "
                                   "information; record it anew",
                             file.path);
    }
    if (!builder->map->problem)
        builder->map->problem = problem;
    const ObjectState answered = chains.lacks_frames ? OBJECT_LACKS_FRAMES : OBJECT_RESOLVED;
    *id_list_slot(builder->arena, &builder->map->calls.states, object) =
        problem ? OBJECT_UNRESOLVED : answered;
    return true;
}

// The annex is the profile's, and must not grow.
static void copy_stored(Builder *builder)
{
    Arena *arena = builder->arena;
    InlinedCalls *calls = &builder->map->calls;
    const InlinedCalls stored = *calls;
    *calls = (InlinedCalls){.states = {0}};
    for (Id i = 0; i < stored.scopes.count; i++)
        KEY_TABLE_ADD(arena, &calls->scopes, &stored.scopes.items[i]);
    for (Id i = 0; i < stored.hosts.count; i++)
        KEY_TABLE_ADD(arena, &calls->hosts, &stored.hosts.items[i]);
    for (Id i = 0; i < stored.states.count; i++)
        VECTOR_PUSH(arena, &calls->states, stored.states.items[i]);
    for (Id i = 0; i < stored.addresses.count; i++)
        if (inlined_calls_state(&stored, (NameId)stored.addresses.items[i].object) <
            OBJECT_UNRESOLVED)
            inlined_calls_add(arena, calls, stored.addresses.items[i].address,
                              stored.origins.items[i]);
}

static bool ask_objects(Builder *builder, const bool *wanted, Error *error)
{
    const Profile *profile = builder->profile;
    Arena *scratch = &builder->scratch;
    KEY_TABLE(NameId) objects = {0};
    VECTOR(Addresses) all = {0};
    for (Id i = 0; i < profile->places.count; i++) {
        const Place *place = &profile->places.items[i];
        const FunctionId function = profile_owner(profile, place->fragment);
        const NameId object = profile->functions.items[function].object;
        if (!wanted[function] || place->file <= NAME_UNKNOWN ||
            inlined_calls_state(&builder->map->calls, object) < OBJECT_UNRESOLVED)
            continue;
        const Id id = KEY_TABLE_ADD(scratch, &objects, &object);
        Addresses *asked = VECTOR_REACH(scratch, &all, id, (Addresses){.seen = {0}});
        if (KEY_TABLE_ADD(scratch, &asked->table, &place->position.address) == asked->seen.count)
            VECTOR_PUSH(scratch, &asked->seen,
                        (Sighting){function_as_host(builder->names, profile, function), place->file,
                                   place->position.line});
    }
    if (all.count == 0)
        return true;
    copy_stored(builder);
    names_init(&builder->tidy_paths, scratch);
    for (FragmentId id = 0; id < profile->fragments.count; id++)
        usual_spelling(builder, profile->fragments.items[id].file);
    for (Id id = 0; id < all.count; id++)
        if (!ask_object(builder, objects.items[id], &all.items[id], error))
            return false;
    return true;
}

static void explain_states(Arena *arena, const Profile *profile, const bool *wanted,
                           const CodeContext *context, InlineMap *map)
{
    for (FunctionId id = 0; id < profile->functions.count; id++) {
        const NameId object = profile->functions.items[id].object;
        const Id state = inlined_calls_state(&map->calls, object);
        if (!wanted[id])
            continue;
        if (state == OBJECT_LACKS_FRAMES && !map->doubt)
            map->doubt = arena_printf(arena,
                                      "GNU addr2line cannot see all inlined calls in %s, so some "
                                      "of your code has no line "
                                      "or no name; install llvm-addr2line%s",
                                      profile_string(profile, object),
                                      profile->build ? " and record again" : "");
        if (state >= OBJECT_UNRESOLVED && !context->asks_objects && !map->problem)
            map->problem = arena_printf(arena, "the profile lacks the inlined calls of %s",
                                        profile_string(profile, object));
    }
}

void inline_map_find_owners(Arena *arena, InlineMap *map, Ownership ownership)
{
    Arena scratch = {0};
    OwnerCache owners = {&scratch, map->names, ownership};
    bool *is_own = ARENA_NEW(arena, bool, map->calls.scopes.count);
    for (Id id = 0; id < map->calls.scopes.count; id++) {
        const InlineScope *scope = &map->calls.scopes.items[id];
        is_own[id] = code_is_own(&owners, (Function){scope->function, scope->file, scope->object});
    }
    map->is_own = is_own;
    arena_free(&scratch);
}

bool inline_map_build(Arena *arena, const Profile *profile, Names *names, const bool *wanted,
                      const CodeContext *context, InlineMap *map, Error *error)
{
    *map = (InlineMap){names};
    if (!profile->contents.has_addresses) {
        map->problem = "the profile has no addresses; make it with callsift record, or with "
                       "valgrind --dump-instr=yes";
        return true;
    }
    if (profile->build)
        map->calls = profile->build->inlined;
    Builder builder = {arena, .profile = profile, names, context, map};
    const bool ok = !context->asks_objects || ask_objects(&builder, wanted, error);
    arena_free(&builder.scratch);
    explain_states(arena, profile, wanted, context, map);
    inline_map_find_owners(arena, map, context->ownership);
    return ok;
}
