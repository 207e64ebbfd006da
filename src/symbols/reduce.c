// Makes a profile say less, so that it can be compared with another or stored.
#include "callsift/model/symbol.h"
#include "callsift/symbols/refine.h"
#include "rewrite.h"

// Cuts a name short after `most` of its callers, and returns how many it has then.
static uint32_t cut_callers(Text *name, uint32_t most)
{
    uint32_t count = 0;
    Text rest = symbol_split(*name).context;
    for (; rest.length > 0 && count < most; count++)
        rest = symbol_split(text_from(rest, 1)).context;
    name->length -= rest.length;
    return count;
}

uint32_t profile_count_callers(const Profile *profile)
{
    if (!(profile->keep & KEEP_CALLERS))
        return 0;
    if (profile->contents.recorded_callers > 0)
        return profile->contents.recorded_callers;
    uint32_t most = 0;
    for (FunctionId id = 0; id < profile->functions.count; id++) {
        Text name = names_text(&profile->names, profile->functions.items[id].name);
        const uint32_t count = cut_callers(&name, UINT32_MAX);
        most = MAX(most, count);
    }
    return most;
}

bool profile_keep_callers(Profile *profile, uint32_t count, Error *error)
{
    if (profile_count_callers(profile) <= count)
        return true;
    Arena arena = {0};
    Function *identities = ARENA_NEW(&arena, Function, profile->functions.count);
    for (FunctionId id = 0; id < profile->functions.count; id++) {
        identities[id] = profile->functions.items[id];
        Text name = names_text(&profile->names, identities[id].name);
        cut_callers(&name, count);
        identities[id].name = names_add(&profile->names, name);
    }
    const bool fits = profile_rewrite(profile, identities, NULL, NULL, NULL, error);
    profile->marks.count = 0; // their levels still say which run inside each other
    profile->contents.recorded_callers = count;
    arena_free(&arena);
    return fits;
}

typedef struct {
    Profile *profile;
    const InlinedCalls *full;
    InlinedCalls *reduced;
    const bool *is_kept; // by scope; NULL if all are
    Id *image;           // by scope
    uint64_t *hashes;    // by scope, of the names on the way to it
} Reduction;

// FNV-1a, which unlike the hash of the tables is the same on every machine.
static uint64_t add_to_hash(uint64_t hash, Text text)
{
    for (size_t i = 0; i <= text.length; i++)
        hash = (hash ^ (uint8_t)text.bytes[i]) * 0x100000001b3U;
    return hash;
}

static void reduce_scopes(const Reduction *reduction)
{
    const Names *names = &reduction->profile->names;
    for (Id id = 0; id < reduction->full->scopes.count; id++) {
        InlineScope scope = reduction->full->scopes.items[id];
        const bool is_first = scope.caller == ID_NONE;
        if (!is_first && reduction->is_kept && !reduction->is_kept[id]) {
            reduction->hashes[id] = reduction->hashes[scope.caller];
            reduction->image[id] = reduction->image[scope.caller];
            continue;
        }
        const uint64_t hash = is_first ? 0xcbf29ce484222325U : reduction->hashes[scope.caller];
        reduction->hashes[id] = add_to_hash(add_to_hash(hash, names_text(names, scope.function)),
                                            names_text(names, scope.file));
        scope.caller = is_first ? ID_NONE : reduction->image[scope.caller];
        scope.line = 0;
        reduction->image[id] =
            KEY_TABLE_ADD(&reduction->profile->arena, &reduction->reduced->scopes, &scope);
    }
}

static Location move_to_chain(void *context, Location location, const Cost *costs)
{
    (void)costs;
    const Reduction *reduction = context;
    Profile *profile = reduction->profile;
    const Function host = function_as_host(&profile->names, profile, location.function);
    const Id scope = inlined_calls_find(reduction->full, host.object, location.position.address);
    location = (Location){location.function, host.file, {0, 0}};
    if (scope == ID_NONE ||
        (reduction->is_kept &&
         reduction->reduced->scopes.items[reduction->image[scope]].caller == ID_NONE))
        return location;
    location.position.address =
        add_to_hash(reduction->hashes[scope], names_text(&profile->names, host.name)) >> 16;
    inlined_calls_add(
        &profile->arena, reduction->reduced, location.position.address,
        (CodeOrigin){reduction->image[scope],
                     KEY_TABLE_ADD(&profile->arena, &reduction->reduced->hosts, &host)});
    return location;
}

bool profile_keep_only_chains(Profile *profile, bool only_own, Error *error)
{
    Arena arena = {0};
    const Build full = profile->build ? *profile->build : (Build){.annex_count = 0};
    const uint32_t count = full.inlined.scopes.count;
    InlineMap map = {&profile->names, full.inlined};
    if (only_own)
        inline_map_find_owners(&arena, &map, (Ownership){0});
    // The hashes of the source would change with every edit.
    profile->build = ARENA_NEW(&profile->arena, Build, 1);
    profile->build->inlined.states = full.inlined.states;
    profile->build->compilers = full.compilers;
    profile->build->libraries = full.libraries;
    profile->build->has_only_own_frames = only_own;
    Reduction reduction = {profile,
                           &full.inlined,
                           &profile->build->inlined,
                           map.is_own,
                           arena_ids(&arena, count),
                           ARENA_NEW(&arena, uint64_t, count)};
    reduce_scopes(&reduction);
    profile->jumps.count = 0;
    for (Id i = 0; i < profile->call_targets.count; i++)
        profile->call_targets.items[i] = (Position){0, 0};
    const bool fits =
        profile_rewrite(profile, profile->functions.items, NULL, move_to_chain, &reduction, error);
    arena_free(&arena);
    return fits;
}
