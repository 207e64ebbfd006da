// Asks addr2line, and believes it only if it gives the addresses the lines that Valgrind gave them.
#include "callsift/symbols/inline_map.h"

#include "callsift/base/path.h"
#include "callsift/model/symbol.h"
#include "callsift/symbols/binutils.h"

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
    OwnerCache owners;
} Builder;

// The addresses of one object, each with its line.
typedef struct {
    KEY_TABLE(uint64_t) table;
    VECTOR(uint64_t) lines;
    IdList functions;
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

static void add_chain(Builder *builder, NameId object, uint64_t address, const SourceFrame *frames,
                      uint32_t count)
{
    InlineMap *map = builder->map;
    KEY_TABLE_ADD(builder->arena, &map->addresses, (&(CodeAddress){object, address}));
    while (count-- > 0) {
        const SourceFrame frame = frames[count];
        const NameId file = usual_spelling(builder, frame.file);
        const bool is_own = code_is_own(&builder->owners, (Function){frame.function, file, object});
        VECTOR_PUSH(builder->arena, &map->frames,
                    (InlineFrame){frame.function, file, frame.line, is_own});
    }
    VECTOR_PUSH(builder->arena, &map->starts, map->frames.count);
}

// Where an inlined function with no linkage name begins at its host's first instruction, GNU
// addr2line gives it the host's name. Other answers have the right name for that line, or for that
// call.
typedef struct {
    KEY_TABLE(SourceFrame) keys; // a place; or, with the callee's file as its function, a call
    IdList names;
} NameMemory;

static bool has_hosts_name(const Builder *builder, const SourceFrame *chain, uint32_t count,
                           FunctionId host)
{
    const Text symbol =
        symbol_split(names_text(builder->names, builder->profile->functions.items[host].name)).base;
    return count > 1 && (chain[0].function == chain[count - 1].function ||
                         text_equal(names_text(builder->names, chain[0].function), symbol));
}

static Id *recall(Arena *arena, NameMemory *memory, const SourceFrame *frame, bool by_call)
{
    const SourceFrame key = by_call ? (SourceFrame){frame->file, frame[1].file, frame[1].line}
                                    : (SourceFrame){ID_NONE, frame->file, frame->line};
    return id_list_slot(arena, &memory->names, KEY_TABLE_ADD(arena, &memory->keys, &key));
}

static void mend_names(Builder *builder, const Addresses *asked, const SourceChains *chains)
{
    Arena *arena = &builder->scratch;
    const Id *starts = chains->starts.items;
    IdList doubtful = {0};
    for (Id i = 0; i < asked->lines.count; i++)
        if (has_hosts_name(builder, chains->frames.items + starts[i], starts[i + 1] - starts[i],
                           asked->functions.items[i]))
            VECTOR_PUSH(arena, &doubtful, starts[i]);
    NameMemory memory = {.names = {0}};
    for (Id i = 0, next = 0; i < asked->lines.count && doubtful.count > 0; i++) {
        const bool is_doubtful = next < doubtful.count && doubtful.items[next] == starts[i];
        next += is_doubtful;
        for (Id at = starts[i] + is_doubtful; at < starts[i + 1]; at++)
            for (int by_call = 0; by_call <= (at + 1 < starts[i + 1]); by_call++)
                *recall(arena, &memory, &chains->frames.items[at], by_call) =
                    chains->frames.items[at].function;
    }
    for (Id i = 0; i < doubtful.count; i++) {
        SourceFrame *frame = &chains->frames.items[doubtful.items[i]];
        NameId name = *recall(arena, &memory, frame, false);
        if (name == ID_NONE)
            name = *recall(arena, &memory, frame, true);
        if (name == ID_NONE)
            name = names_add(
                builder->names,
                text_of(arena_printf(arena, "(code of %s)",
                                     path_base(names_string(builder->names, frame->file)))));
        frame->function = name;
    }
}

// A function is believed as a whole or not at all.
static bool take_answers(Builder *builder, NameId object, const Addresses *asked,
                         const SourceChains *chains)
{
    bool *differs = ARENA_NEW(&builder->scratch, bool, builder->profile->functions.count);
    uint32_t differing = 0;
    for (Id i = 0; i < asked->lines.count; i++) {
        const Id first = chains->starts.items[i];
        const uint64_t line = asked->lines.items[i];
        if (first == chains->starts.items[i + 1] ||
            (line > 0 && chains->frames.items[first].line != line)) {
            differs[asked->functions.items[i]] = true;
            differing++;
        }
    }
    if (differing > asked->lines.count / TOLERATED_LINES)
        return false;
    mend_names(builder, asked, chains);
    for (Id i = 0; i < asked->lines.count; i++)
        if (!differs[asked->functions.items[i]])
            add_chain(builder, object, asked->table.items[i],
                      chains->frames.items + chains->starts.items[i],
                      chains->starts.items[i + 1] - chains->starts.items[i]);
    return true;
}

static bool ask_object(Builder *builder, NameId object, const Addresses *asked, Error *error)
{
    const char *name = profile_string(builder->profile, object), *problem = NULL;
    const SourceSearch *search = builder->context->search;
    SourceFile file;
    SourceChains chains;
    if (!file_find(&builder->scratch, search, name, &file)) {
        problem = arena_printf(builder->arena, "%s was not found; try -I DIR or --path-map", name);
    } else if (!file_check_kept(search, &file, error)) {
        return false;
    } else {
        const ToolResult result = symbolize(&builder->scratch, builder->names, file.path,
                                            asked->table.items, asked->table.count, &chains);
        if (result == TOOL_IS_MISSING)
            problem = "addr2line is not on the PATH; install binutils";
        else if (result == TOOL_FAILED)
            problem = arena_printf(builder->arena, "addr2line cannot read %s", file.path);
        else if (!take_answers(builder, object, asked, &chains))
            problem = arena_printf(builder->arena,
                                   "%s is not the build that was profiled, or has lost its debug "
                                   "information; record it anew",
                                   file.path);
    }
    if (!builder->map->problem)
        builder->map->problem = problem;
    return true;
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
        if (!wanted[function] || place->file <= NAME_UNKNOWN)
            continue;
        const Id id = KEY_TABLE_ADD(scratch, &objects, &profile->functions.items[function].object);
        Addresses *asked = VECTOR_REACH(scratch, &all, id, (Addresses){.lines = {0}});
        if (KEY_TABLE_ADD(scratch, &asked->table, &place->position.address) == asked->lines.count) {
            VECTOR_PUSH(scratch, &asked->lines, place->position.line);
            VECTOR_PUSH(scratch, &asked->functions, function);
        }
    }
    for (Id id = 0; id < all.count; id++)
        if (!ask_object(builder, objects.items[id], &all.items[id], error))
            return false;
    return true;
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
    Builder builder = {arena, .profile = profile, names, context, map};
    builder.owners = (OwnerCache){&builder.scratch, names, context->ownership};
    names_init(&builder.tidy_paths, &builder.scratch);
    for (FragmentId id = 0; id < profile->fragments.count; id++)
        usual_spelling(&builder, profile->fragments.items[id].file);
    VECTOR_PUSH(arena, &map->starts, 0);
    const bool ok = ask_objects(&builder, wanted, error);
    arena_free(&builder.scratch);
    return ok;
}
