// Some producers leave out the callee's file or object, or decorate its name.
#include "loader.h"

// Two names that a function has. The table maps them to the one function that has both.
typedef struct {
    NameId name, other;
} NamePair;

typedef struct {
    KEY_TABLE(NamePair) pairs;
    IdList functions; // ID_NONE where several have the pair
} Lookup;

static void lookup_add(Arena *arena, Lookup *lookup, NamePair pair, FunctionId function)
{
    const Id id = KEY_TABLE_ADD(arena, &lookup->pairs, &pair);
    if (id == lookup->functions.count)
        VECTOR_PUSH(arena, &lookup->functions, function);
    else
        lookup->functions.items[id] = ID_NONE;
}

static FunctionId lookup_find(const Lookup *lookup, NamePair pair)
{
    const Id id = KEY_TABLE_FIND(&lookup->pairs, &pair);
    return id < lookup->functions.count ? lookup->functions.items[id] : ID_NONE;
}

// pprof -call_tree calls "g [1/2]", and puts the costs under "g".
static NameId undecorated(Profile *profile, NameId name)
{
    const Text text = names_text(&profile->names, name);
    const char *space = text_ends_with(text, "]") ? text_find_last(text, ' ') : NULL;
    if (!space)
        return name;
    Text suffix = text_between(space, text_end(text));
    uint64_t number;
    const bool decorated = text_take_prefix(&suffix, " [") && text_take_decimal(&suffix, &number) &&
                           text_take_prefix(&suffix, "/") && text_take_decimal(&suffix, &number) &&
                           text_is(suffix, "]");
    return decorated ? names_add(&profile->names, text_between(text.bytes, space)) : name;
}

static bool has_body(const Profile *profile, FunctionId function)
{
    return function != ID_NONE && profile->bodies.items[function].own != ID_NONE;
}

// Builds the table of calls anew, since calls that now have the same callee are one.
static bool replace_callees(Profile *profile, const FunctionId *target)
{
    const Profile old = *profile;
    memset(&profile->calls, 0, sizeof profile->calls);
    memset(&profile->call_counts, 0, sizeof profile->call_counts);
    memset(&profile->call_targets, 0, sizeof profile->call_targets);
    profile->call_costs = cost_table_new(&profile->arena, 0, old.call_costs.width, COST_ABSENT);
    bool fits = true;
    for (Id i = 0; i < old.calls.count; i++) {
        Call call = old.calls.items[i];
        if (target[call.callee] != ID_NONE)
            call.callee = target[call.callee];
        const Id id = profile_add_call(profile, &call);
        profile->call_counts.items[id] += old.call_counts.items[i];
        fits &= costs_add(cost_row(&profile->call_costs, id), cost_row(&old.call_costs, i),
                          old.call_costs.width);
        if (profile->keep & KEEP_INSTRUCTIONS)
            profile->call_targets.items[id] = old.call_targets.items[i];
    }
    return fits;
}

bool callees_redirect(Profile *profile)
{
    Arena arena = {0};
    const uint32_t count = profile->functions.count;
    IdList strays = {0};
    for (FunctionId id = 0; id < count; id++)
        if (!has_body(profile, id))
            VECTOR_PUSH(&arena, &strays, id);
    if (strays.count == 0)
        return true;

    NameId *meant = arena_ids(&arena, strays.count);
    for (Id i = 0; i < strays.count; i++)
        meant[i] = undecorated(profile, profile->functions.items[strays.items[i]].name);
    bool *wanted = ARENA_NEW(&arena, bool, names_count(&profile->names));
    for (Id i = 0; i < strays.count; i++)
        wanted[meant[i]] = true;

    Lookup by_object = {0}, by_file = {0};
    for (FunctionId id = 0; id < count; id++) {
        const Function function = profile->functions.items[id];
        if (wanted[function.name] && has_body(profile, id)) {
            lookup_add(&arena, &by_object, (NamePair){function.name, function.object}, id);
            lookup_add(&arena, &by_file, (NamePair){function.name, function.file}, id);
        }
    }

    // Valgrind always names the right object; pprof never writes cob=.
    const bool trusts_objects =
        profile->origin.recorder && strstr(profile->origin.recorder, "callgrind-");
    FunctionId *target = arena_ids(&arena, count);
    bool moved = false;
    for (Id i = 0; i < strays.count; i++) {
        Function function = profile->functions.items[strays.items[i]];
        function.name = meant[i];
        FunctionId found = profile_find_function(profile, function);
        if (!has_body(profile, found) && !trusts_objects && function.file > NAME_UNKNOWN)
            found = lookup_find(&by_file, (NamePair){function.name, function.file});
        if (!has_body(profile, found))
            found = lookup_find(&by_object, (NamePair){function.name, function.object});
        target[strays.items[i]] =
            found != ID_NONE ? found : profile_add_function(profile, function);
        moved |= target[strays.items[i]] != strays.items[i];
    }
    const bool fits = !moved || replace_callees(profile, target);
    arena_free(&arena);
    return fits;
}
