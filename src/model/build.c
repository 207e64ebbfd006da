#include "callsift/model/build.h"

#include "callsift/model/symbol.h"

const char *const OBJECT_STATE_NAMES[] = {"resolved", "incomplete", "unresolved"};

void inlined_calls_set_state(Arena *arena, InlinedCalls *calls, NameId object, ObjectState state)
{
    Id *known = id_list_slot(arena, &calls->states, object);
    *known = *known == ID_NONE ? (Id)state : MAX(*known, (Id)state);
}

void inlined_calls_add(Arena *arena, InlinedCalls *calls, uint64_t address, CodeOrigin origin)
{
    const NameId object = calls->scopes.items[origin.scope].object;
    const Id id = KEY_TABLE_ADD(arena, &calls->addresses, (&(CodeAddress){object, address}));
    if (VECTOR_REACH(arena, &calls->origins, id, origin)->scope != origin.scope)
        inlined_calls_set_state(arena, calls, object, OBJECT_UNRESOLVED);
}

Id inlined_calls_find(const InlinedCalls *calls, NameId object, uint64_t address)
{
    if (inlined_calls_state(calls, object) >= OBJECT_UNRESOLVED)
        return ID_NONE;
    const Id id = KEY_TABLE_FIND(&calls->addresses, (&(CodeAddress){object, address}));
    return id != ID_NONE ? calls->origins.items[id].scope : ID_NONE;
}

Function function_as_host(Names *names, const Profile *profile, FunctionId id)
{
    Function host = profile->functions.items[id];
    const Text name = names_text(names, host.name);
    const Text base = profile->traits.plain_names ? name : symbol_split(name).base;
    if (base.length < name.length)
        host.name = names_add(names, base);
    return host;
}

void build_add_source(Arena *arena, Build *build, NameId file, Sha1 hash)
{
    const Id id = KEY_TABLE_ADD(arena, &build->sources, &file);
    Sha1 *known = VECTOR_REACH(arena, &build->hashes, id, hash);
    if (!sha1_equal(known, &hash))
        *known = (Sha1){""};
}

static const Sha1 *find_source(const Profile *profile, Text file)
{
    const Build *build = profile->build;
    const NameId name = names_find(&profile->names, file);
    const Id id = build ? KEY_TABLE_FIND(&build->sources, &name) : ID_NONE;
    return id != ID_NONE ? &build->hashes.items[id] : NULL;
}

bool profile_doubts_source(const Profile *profile, Text file)
{
    const Sha1 *hash = find_source(profile, file);
    return hash && hash->hex[0] == '\0';
}

const Sha1 *profile_source_hash(const Profile *profile, Text file)
{
    const Sha1 *hash = find_source(profile, file);
    return hash && hash->hex[0] != '\0' ? hash : NULL;
}
