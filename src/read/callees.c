#include "callees.h"

// Finds the one function that has a name and an object, or a name and a file. The field that does
// not matter is ID_NONE.
typedef struct {
    KEY_TABLE(Function) keys;
    IdList functions; // ID_NONE where several match
} Lookup;

static void lookup_add(Arena *arena, Lookup *lookup, Function key, FunctionId function)
{
    const Id id = KEY_TABLE_ADD(arena, &lookup->keys, &key);
    FunctionId *only = VECTOR_REACH(arena, &lookup->functions, id, function);
    if (*only != function)
        *only = ID_NONE;
}

static FunctionId lookup_find(const Lookup *lookup, Function key)
{
    const Id id = KEY_TABLE_FIND(&lookup->keys, &key);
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

static FunctionId find_meant(Profile *profile, const Lookup *lookup, Function callee)
{
    // Valgrind always names the right object; pprof never writes cob=.
    const bool trusts_objects =
        profile->origin.recorder && strstr(profile->origin.recorder, "callgrind-");
    callee.name = undecorated(profile, callee.name);
    FunctionId found = profile_find_function(profile, callee);
    if (!has_body(profile, found) && !trusts_objects && callee.file > NAME_UNKNOWN)
        found = lookup_find(lookup, (Function){callee.name, callee.file, ID_NONE});
    if (!has_body(profile, found))
        found = lookup_find(lookup, (Function){callee.name, ID_NONE, callee.object});
    return found != ID_NONE ? found : profile_add_function(profile, callee);
}

bool callees_redirect(Profile *profile)
{
    const uint32_t count = profile->functions.count;
    FunctionId first = 0;
    while (first < count && has_body(profile, first))
        first++;
    if (first == count)
        return true;

    Arena arena = {0};
    Lookup lookup = {0};
    for (FunctionId id = 0; id < count; id++) {
        const Function function = profile->functions.items[id];
        if (has_body(profile, id)) {
            lookup_add(&arena, &lookup, (Function){function.name, ID_NONE, function.object}, id);
            lookup_add(&arena, &lookup, (Function){function.name, function.file, ID_NONE}, id);
        }
    }
    FunctionId *target = arena_ids(&arena, count);
    bool moved = false;
    for (FunctionId id = 0; id < count; id++) {
        target[id] =
            has_body(profile, id) ? id : find_meant(profile, &lookup, profile->functions.items[id]);
        moved |= target[id] != id;
    }
    const bool fits = !moved || replace_callees(profile, target);
    arena_free(&arena);
    return fits;
}
