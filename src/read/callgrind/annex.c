#include "annex.h"

#include "callsift/model/build.h"

static NameId add_name(Loader *loader, Text text)
{
    return loader_rename(loader,
                         text_starts_with(text, "/") ? loader->options->renaming.path : NULL, text);
}

static bool take_entry(Text *rest, const IdList *list, Id *entry)
{
    uint64_t number;
    if (!text_to_decimal(text_take_word(rest), &number) || number == 0 || number > list->count)
        return false;
    *entry = list->items[number - 1];
    return true;
}

// "HASH FILE", or "- FILE" if it is not known which text was built.
static bool read_source(Loader *loader, Text rest)
{
    Sha1 hash = {""};
    const Text word = text_take_word(&rest);
    if (!text_is(word, "-") && !sha1_parse(word, &hash))
        return false;
    build_add_source(&loader->profile->arena, loader->profile->build,
                     add_name(loader, text_trim(rest)), hash);
    return true;
}

// "STATE OBJECT"
static bool read_object(Annex *annex, Loader *loader, Text rest)
{
    const Text word = text_take_word(&rest);
    annex->object = add_name(loader, text_trim(rest));
    annex->scopes.count = annex->depths.count = 0;
    for (ObjectState state = 0; state <= OBJECT_UNRESOLVED; state++) {
        if (text_is(word, OBJECT_STATE_NAMES[state])) {
            inlined_calls_set_state(&loader->profile->arena, &loader->profile->build->inlined,
                                    annex->object, state);
            return true;
        }
    }
    return false;
}

// "CALLER FUNCTION FILE LINE"
static bool read_scope(Annex *annex, Loader *loader, Text rest)
{
    InlineScope scope = {ID_NONE, .object = annex->object};
    uint64_t caller, line;
    if (!text_to_decimal(text_take_word(&rest), &caller) || caller > annex->scopes.count ||
        !take_entry(&rest, &annex->names, &scope.function) ||
        !take_entry(&rest, &annex->names, &scope.file) ||
        !text_to_decimal(text_trim(rest), &line) || line > UINT32_MAX)
        return false;
    const uint32_t depth = caller > 0 ? annex->depths.items[caller - 1] + 1 : 1;
    if (depth > DEEPEST_SCOPE)
        return false;
    scope.caller = caller > 0 ? annex->scopes.items[caller - 1] : ID_NONE;
    scope.line = (uint32_t)line;
    Profile *profile = loader->profile;
    const Id id = KEY_TABLE_ADD(&profile->arena, &profile->build->inlined.scopes, &scope);
    VECTOR_PUSH(&loader->arena, &annex->scopes, id);
    VECTOR_PUSH(&loader->arena, &annex->depths, depth);
    return true;
}

// "FUNCTION FILE @SCOPE STEP...", where each step leads to the next address, from 0 on.
static bool read_code(const Annex *annex, Profile *profile, Text rest)
{
    InlinedCalls *calls = &profile->build->inlined;
    Function host = {.object = annex->object};
    if (!take_entry(&rest, &annex->names, &host.name) ||
        !take_entry(&rest, &annex->names, &host.file))
        return false;
    CodeOrigin origin = {ID_NONE, KEY_TABLE_ADD(&profile->arena, &calls->hosts, &host)};
    uint64_t address = 0, step;
    for (Text word; (word = text_take_word(&rest)).length > 0;) {
        const bool is_scope = text_take_prefix(&word, "@");
        if (is_scope ? !take_entry(&word, &annex->scopes, &origin.scope)
                     : origin.scope == ID_NONE || !text_to_decimal(word, &step))
            return false;
        if (!is_scope)
            inlined_calls_add(&profile->arena, calls, address += step, origin);
    }
    return true;
}

// "ADDRESS FUNCTION FILE", and a name and a file for each frame, with tabs between all of them.
static bool read_chain(const Annex *annex, Loader *loader, Text rest)
{
    Profile *profile = loader->profile;
    InlinedCalls *calls = &profile->build->inlined;
    uint64_t address;
    if (annex->object == NAME_EMPTY || !text_take_number(&rest, &address) ||
        !text_take_prefix(&rest, "\t"))
        return false;
    CodeOrigin origin = {ID_NONE, ID_NONE};
    for (uint32_t depth = 0; rest.length > 0 && depth <= DEEPEST_SCOPE; depth++) {
        const NameId name = add_name(loader, text_take_until(&rest, '\t'));
        const NameId file = add_name(loader, text_take_until(&rest, '\t'));
        const Function host = {name, file, annex->object};
        const InlineScope scope = {origin.scope, name, file, annex->object};
        if (depth == 0)
            origin.host = KEY_TABLE_ADD(&profile->arena, &calls->hosts, &host);
        else
            origin.scope = KEY_TABLE_ADD(&profile->arena, &calls->scopes, &scope);
    }
    if (origin.scope == ID_NONE || rest.length > 0)
        return false;
    inlined_calls_add(&profile->arena, calls, address, origin);
    return true;
}

// "SIZE OBJECT"
static bool read_library(Loader *loader, Text rest)
{
    Library library;
    if (!text_to_decimal(text_take_word(&rest), &library.size))
        return false;
    library.object = add_name(loader, text_trim(rest));
    KEY_TABLE_ADD(&loader->profile->arena, &loader->profile->build->libraries, &library);
    return true;
}

static void open_annex(Annex *annex, Loader *loader)
{
    Profile *profile = loader->profile;
    if (!profile->build)
        profile->build = ARENA_NEW(&profile->arena, Build, 1);
    profile->build->annex_count++;
    annex->is_open = true;
    annex->names.count = annex->scopes.count = annex->depths.count = 0;
}

// A later release may add other kinds of lines.
static bool read_entry(Annex *annex, Loader *loader, Text rest)
{
    Profile *profile = loader->profile;
    const Text kind = text_take_word(&rest);
    if (text_is(kind, "source"))
        return read_source(loader, rest);
    if (text_is(kind, "library"))
        return read_library(loader, rest);
    if (text_is(kind, "compiler")) {
        const NameId compiler = names_add(&profile->names, text_trim(rest));
        KEY_TABLE_ADD(&profile->arena, &profile->build->compilers, &compiler);
    }
    profile->build->has_only_own_frames |=
        text_is(kind, "frames") && text_is(text_trim(rest), "own");
    if (!(profile->keep & KEEP_INSTRUCTIONS))
        return true;
    if (text_is(kind, "chain"))
        return read_chain(annex, loader, text_trim(rest));
    if (text_is(kind, "name"))
        VECTOR_PUSH(&loader->arena, &annex->names, add_name(loader, text_trim(rest)));
    if (text_is(kind, "object"))
        return read_object(annex, loader, rest);
    if (text_is(kind, "scope"))
        return read_scope(annex, loader, rest);
    return !text_is(kind, "code") || read_code(annex, profile, rest);
}

bool annex_read_line(Annex *annex, Loader *loader, Text line)
{
    if (text_is(line, ANNEX_START))
        open_annex(annex, loader);
    else if (text_starts_with(line, ANNEX_OF_ANY_VERSION))
        annex->is_open = false;
    if (!annex->is_open || read_entry(annex, loader, line))
        return true;
    // The numbers of all that follows would be off.
    annex->is_open = false;
    loader->lacks_annex = true;
    return loader_damage(loader, "cut off or malformed line: '" ANNEX_MARK "%.*s'",
                         TEXT_QUOTED(line));
}
