// Better names for functions: from an unstripped object, and from c++filt.
#include "callsift/analysis/libraries.h"
#include "callsift/base/path.h"
#include "callsift/base/qualified.h"
#include "callsift/model/symbol.h"
#include "callsift/symbols/binutils.h"
#include "steps.h"

// An object is another build if more than this part of the addresses lie inside a function of it,
// or if less than this part start one.
enum { TOLERATED_INSIDES = 20, LEAST_NAMED = 4 };

static SymbolParts split(const Profile *profile, NameId name)
{
    const Text text = names_text(&profile->names, name);
    return profile->traits.plain_names ? (SymbolParts){text, text_of("")} : symbol_split(text);
}

// The name with another base, and with its level and its callers as they were.
static NameId with_base(Profile *profile, Buffer *spare, NameId name, NameId base)
{
    const Text old = names_text(&profile->names, name);
    spare->length = 0;
    buffer_add(spare, names_text(&profile->names, base));
    buffer_add(spare, text_from(old, split(profile, name).base.length));
    return names_add(&profile->names, buffer_text(spare));
}

// ---- Symbols

static bool is_nameless(const Profile *profile, const Function *function)
{
    return symbol_is_address(split(profile, function->name).base);
}

// The object whose name the file's begins with, as in app.debug; or else the only one of the
// user's.
static NameId choose_object(const Profile *profile, const char *file)
{
    NameId named = ID_NONE, only = ID_NONE;
    size_t longest = 0;
    bool has_several = false;
    for (FunctionId id = 0; id < profile->functions.count; id++) {
        const Function *function = &profile->functions.items[id];
        const char *base = path_base(profile_string(profile, function->object));
        if (!is_nameless(profile, function) || function->object <= NAME_UNKNOWN)
            continue;
        if (strlen(base) > longest && text_starts_with(text_of(path_base(file)), base)) {
            named = function->object;
            longest = strlen(base);
        }
        if (!object_is_system(names_text(&profile->names, function->object))) {
            has_several |= only != ID_NONE && only != function->object;
            only = function->object;
        }
    }
    return named != ID_NONE || has_several ? named : only;
}

bool names_are_lacking(const Profile *profile)
{
    for (FunctionId id = 0; id < profile->functions.count; id++) {
        const Function *function = &profile->functions.items[id];
        if (function->object > NAME_UNKNOWN && is_nameless(profile, function) &&
            !object_is_system(names_text(&profile->names, function->object)))
            return true;
    }
    return false;
}

static SourceFrame outermost(const SourceChains *chains, Id address)
{
    const Id end = chains->starts.items[address + 1];
    return end > chains->starts.items[address] ? chains->frames.items[end - 1]
                                               : (SourceFrame){NAME_UNKNOWN, NAME_UNKNOWN};
}

// Callgrind names a function by the address that was called, so the byte before is another's. Or it
// is of the same function's cold part, and then only the table of symbols shows the start.
static bool take_symbols(Profile *profile, const IdList *functions, const SourceChains *chains,
                         const bool *is_start, Function *identities)
{
    Arena arena = {0};
    Buffer spare = {.arena = &arena};
    uint32_t starts = 0, insides = 0;
    for (Id i = 0; i < functions->count; i++) {
        const SourceFrame frame = outermost(chains, 2 * i), before = outermost(chains, 2 * i + 1);
        Function *identity = &identities[functions->items[i]];
        // Without a line, addr2line gives the nearest symbol, even for a stub that has none.
        const bool is_inside =
            !is_start[i] && frame.function == before.function && frame.file == before.file;
        insides += is_inside && frame.line > 0 && before.line > 0;
        if (is_inside || frame.function == NAME_UNKNOWN)
            continue;
        starts++;
        identity->name = with_base(profile, &spare, identity->name, frame.function);
        identity->file = frame.line > 0 ? frame.file : identity->file;
    }
    arena_free(&arena);
    return starts > 0 && insides <= functions->count / TOLERATED_INSIDES &&
           starts >= functions->count / LEAST_NAMED;
}

static bool name_functions(Arena *arena, Profile *profile, const char *file, Function *identities,
                           Error *error)
{
    const NameId object = choose_object(profile, file);
    if (object == ID_NONE)
        return FAIL(error,
                    "--symbols: %s fits no object with nameless functions; name the file after its "
                    "object, as app.debug",
                    file);
    IdList functions = {0};
    VECTOR(uint64_t) addresses = {0};
    for (FunctionId id = 0; id < profile->functions.count; id++) {
        Text name = names_text(&profile->names, identities[id].name);
        uint64_t address;
        if (identities[id].object == object && is_nameless(profile, &identities[id]) &&
            text_take_number(&name, &address) && address > 0) {
            VECTOR_PUSH(arena, &functions, id);
            VECTOR_PUSH(arena, &addresses, address);
            VECTOR_PUSH(arena, &addresses, address - 1);
        }
    }
    SourceChains chains;
    const ToolResult result =
        symbolize(arena, &profile->names, file, addresses.items, addresses.count, &chains);
    if (result != TOOL_ANSWERED)
        return result == TOOL_IS_MISSING
                   ? FAIL(error, "--symbols needs addr2line on the PATH; install binutils")
                   : FAIL(error, "--symbols: addr2line cannot read %s", file);
    const AddressSet starts = function_starts(arena, file);
    bool *is_start = ARENA_NEW(arena, bool, functions.count);
    for (Id i = 0; i < addresses.count; i += 2)
        is_start[i / 2] = KEY_TABLE_FIND(&starts, &addresses.items[i]) != ID_NONE;
    return take_symbols(profile, &functions, &chains, is_start, identities) ||
           FAIL(error, "--symbols: %s has no symbols, or is another build than %s", file,
                profile_string(profile, object));
}

bool names_from_symbols(Profile *profile, const char *path, const SourceSearch *search,
                        Function *identities, Error *error)
{
    SourceFile file = {path, path};
    if (!path_is_regular(file.path, &file.status))
        return FAIL(error, "--symbols: %s is no file", file.path);
    Arena arena = {0};
    const bool ok = file_check_kept(search, &file, error) &&
                    name_functions(&arena, profile, file.path, identities, error);
    arena_free(&arena);
    return ok;
}

// ---- Mangled names

bool names_demangle(Profile *profile, Function *identities, Warnings *warnings)
{
    Arena arena = {0};
    KEY_TABLE(NameId) mangled = {0};
    Id *index_of = arena_ids(&arena, profile->functions.count);
    for (FunctionId id = 0; id < profile->functions.count; id++) {
        const Text base = split(profile, identities[id].name).base;
        const NameId name = name_is_mangled(base) ? names_add(&profile->names, base) : ID_NONE;
        if (name != ID_NONE)
            index_of[id] = KEY_TABLE_ADD(&arena, &mangled, &name);
    }
    const ToolResult result = mangled.count > 0
                                  ? demangle(&arena, &profile->names, mangled.items, mangled.count)
                                  : TOOL_ANSWERED;
    if (result != TOOL_ANSWERED)
        warnings_add(warnings, "--demangle: c++filt %s, so the names stay as they are",
                     result == TOOL_IS_MISSING ? "is not on the PATH" : "failed");
    Buffer spare = {.arena = &arena};
    const bool changes = mangled.count > 0 && result == TOOL_ANSWERED;
    for (FunctionId id = 0; id < profile->functions.count && changes; id++)
        if (index_of[id] < mangled.count)
            identities[id].name =
                with_base(profile, &spare, identities[id].name, mangled.items[index_of[id]]);
    arena_free(&arena);
    return changes;
}
