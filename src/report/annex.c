// Names and scopes are numbered in the order of their first use, so each line comes just before the
// one that needs it.
#include "callsift/report/annex.h"

#include "callsift/base/order.h"

enum { LONGEST_CODE_LINE = 4000 };

typedef struct {
    Function host;
    Id scope;
    uint64_t address;
} Code;

typedef struct {
    Arena arena;
    Writer *out;
    Names *names;
    const InlinedCalls *calls;
    VECTOR(Code) code;
    IdList name_numbers, scope_numbers;
    uint32_t name_count, scope_count;
} AnnexWriter;

static Id number_name(AnnexWriter *writer, NameId name)
{
    Id *number = id_list_slot(&writer->arena, &writer->name_numbers, name);
    if (*number == ID_NONE) {
        *number = ++writer->name_count;
        write_format(writer->out, ANNEX_MARK "name %s\n", names_string(writer->names, name));
    }
    return *number;
}

static Id number_scope(AnnexWriter *writer, Id last)
{
    const InlineScope *scopes = writer->calls->scopes.items;
    Id path[DEEPEST_SCOPE], id = last;
    uint32_t depth = 0;
    for (; id != ID_NONE && *id_list_slot(&writer->arena, &writer->scope_numbers, id) == ID_NONE;
         id = scopes[id].caller)
        path[depth++] = id;
    Id number = id != ID_NONE ? writer->scope_numbers.items[id] : 0;
    while (depth-- > 0) {
        const InlineScope *scope = &scopes[path[depth]];
        const Id function = number_name(writer, scope->function);
        const Id file = number_name(writer, scope->file);
        write_format(writer->out, ANNEX_MARK "scope %u %u %u %u\n", number, function, file,
                     scope->line);
        number = writer->scope_numbers.items[path[depth]] = ++writer->scope_count;
    }
    return number;
}

static void find_code(AnnexWriter *writer, const Profile *profile)
{
    KEY_TABLE(CodeAddress) seen = {0};
    for (Id i = 0; i < profile->places.count; i++) {
        const FunctionId function = profile_owner(profile, profile->places.items[i].fragment);
        const CodeAddress key = {profile->functions.items[function].object,
                                 profile->places.items[i].position.address};
        const Id scope = inlined_calls_find(writer->calls, (NameId)key.object, key.address);
        if (scope != ID_NONE && KEY_TABLE_ADD(&writer->arena, &seen, &key) == writer->code.count)
            VECTOR_PUSH(
                &writer->arena, &writer->code,
                (Code){function_as_host(writer->names, profile, function), scope, key.address});
    }
}

static int compare_code(const void *context, Id a, Id b)
{
    const AnnexWriter *writer = context;
    const Code *left = &writer->code.items[a], *right = &writer->code.items[b];
    const int order = function_compare(writer->names, &left->host, &right->host);
    return order != 0 ? order : COMPARE(left->address, right->address);
}

// Writes a line for the first ones of `order` that have the same host, and returns how many.
static uint32_t write_code(AnnexWriter *writer, const Id *order, uint32_t count)
{
    const Function host = writer->code.items[order[0]].host;
    Buffer steps = {.arena = &writer->arena};
    Code last = {host, ID_NONE, 0};
    uint32_t done = 0;
    for (; done < count && steps.length < LONGEST_CODE_LINE; done++) {
        const Code code = writer->code.items[order[done]];
        if (function_compare(writer->names, &code.host, &host) != 0)
            break;
        if (code.scope != last.scope) {
            buffer_add_string(&steps, " @");
            buffer_add_string(&steps, number_unsigned(number_scope(writer, code.scope)).text);
        }
        buffer_add_string(&steps, " ");
        buffer_add_string(&steps, number_unsigned(code.address - last.address).text);
        last = code;
    }
    const Id name = number_name(writer, host.name);
    const Id file = number_name(writer, host.file);
    write_format(writer->out, ANNEX_MARK "code %u %u%s\n", name, file, buffer_text(&steps).bytes);
    arena_release(&writer->arena, steps.bytes);
    return done;
}

// A baseline is for version control, where a new function must not renumber the others.
static void write_chain(const AnnexWriter *writer, const Code *code)
{
    const InlineScope *scopes = writer->calls->scopes.items;
    NameId names[2 * (DEEPEST_SCOPE + 1)];
    uint32_t count = 0;
    for (Id id = code->scope; id != ID_NONE; id = scopes[id].caller) {
        names[count++] = scopes[id].file;
        names[count++] = scopes[id].function;
    }
    names[count++] = code->host.file;
    names[count++] = code->host.name;
    for (uint32_t i = 0; i < count; i++)
        if (strchr(names_string(writer->names, names[i]), '\t'))
            return;
    write_format(writer->out, ANNEX_MARK "chain %s", number_hex(code->address).text);
    while (count-- > 0)
        write_format(writer->out, "\t%s", names_string(writer->names, names[count]));
    write_char(writer->out, '\n');
}

static int by_name(const void *context, Id a, Id b)
{
    return names_compare(context, a, b);
}

static void write_objects(AnnexWriter *writer, bool as_chains)
{
    const IdList *states = &writer->calls->states;
    const Buckets by_object = BUCKETS_BY(&writer->arena, &writer->code, host.object, states->count);
    IdList objects = {0};
    for (NameId object = 0; object < states->count; object++)
        if (states->items[object] != ID_NONE)
            VECTOR_PUSH(&writer->arena, &objects, object);
    ids_sort(&writer->arena, objects.items, objects.count, by_name, writer->names);
    for (Id i = 0; i < objects.count; i++) {
        const NameId object = objects.items[i];
        Id *order = buckets_at(&by_object, object);
        const uint32_t count = buckets_size(&by_object, object);
        write_format(writer->out, ANNEX_MARK "object %s %s\n",
                     OBJECT_STATE_NAMES[states->items[object]],
                     names_string(writer->names, object));
        writer->scope_count = 0;
        ids_sort(&writer->arena, order, count, compare_code, writer);
        for (uint32_t done = 0; done < count && as_chains; done++)
            write_chain(writer, &writer->code.items[order[done]]);
        for (uint32_t done = 0; done < count && !as_chains;)
            done += write_code(writer, order + done, count - done);
    }
}

static void write_sources(AnnexWriter *writer, const Build *build)
{
    IdList files = {0};
    for (Id i = 0; i < build->sources.count; i++)
        VECTOR_PUSH(&writer->arena, &files, build->sources.items[i]);
    ids_sort(&writer->arena, files.items, files.count, by_name, writer->names);
    for (Id i = 0; i < files.count; i++) {
        const Sha1 *hash = &build->hashes.items[KEY_TABLE_FIND(&build->sources, &files.items[i])];
        write_format(writer->out, ANNEX_MARK "source %s %s\n", hash->hex[0] ? hash->hex : "-",
                     names_string(writer->names, files.items[i]));
    }
}

static int by_string(const void *context, Id a, Id b)
{
    const char *const *strings = context;
    return strcmp(strings[a], strings[b]);
}

static void write_conditions(AnnexWriter *writer, const Build *build)
{
    Arena *arena = &writer->arena;
    StringList lines = {0};
    for (Id i = 0; i < build->compilers.count; i++)
        VECTOR_PUSH(arena, &lines,
                    arena_printf(arena, "compiler %s",
                                 names_string(writer->names, build->compilers.items[i])));
    for (Id i = 0; i < build->libraries.count; i++) {
        const Library library = build->libraries.items[i];
        VECTOR_PUSH(arena, &lines,
                    arena_printf(arena, "library %s %s", number_unsigned(library.size).text,
                                 names_string(writer->names, (NameId)library.object)));
    }
    if (build->has_only_own_frames)
        VECTOR_PUSH(arena, &lines, "frames own");
    const Id *order = ids_sorted(arena, lines.count, by_string, lines.items);
    for (Id i = 0; i < lines.count; i++)
        write_format(writer->out, ANNEX_MARK "%s\n", lines.items[order[i]]);
}

void annex_write(Writer *out, const Profile *profile, const Build *build)
{
    AnnexWriter writer = {.out = out, .calls = &build->inlined};
    writer.names = names_extend(&writer.arena, &profile->names);
    write_string(out, ANNEX_MARK ANNEX_START "\n");
    write_conditions(&writer, build);
    write_sources(&writer, build);
    find_code(&writer, profile);
    write_objects(&writer, build->has_only_own_frames);
    arena_free(&writer.arena);
}
