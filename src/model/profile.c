#include "callsift/model/profile.h"

void profile_init(Profile *profile, unsigned keep)
{
    *profile = (Profile){.keep = keep};
    Arena *arena = &profile->arena;
    names_init(&profile->names, arena);
    profile->self = cost_table_new(arena, 0, 0, COST_ABSENT);
    profile->call_costs = cost_table_new(arena, 0, 0, COST_ABSENT);
    profile->place_costs = cost_table_new(arena, 0, 0, COST_ABSENT);
    profile->part_costs = cost_table_new(arena, 0, 0, 0);
    profile->part_share_costs = cost_table_new(arena, 0, 0, 0);
    profile->stacks = stack_tree_new(arena, 0);
}

void profile_free(Profile *profile)
{
    arena_free(&profile->arena);
}

void profile_share(Profile *profile, const Profile *original)
{
    *profile = *original;
    profile->arena = (Arena){0};
    profile->names = *names_extend(&profile->arena, &original->names);
}

void profile_seal(Profile *profile)
{
    OwnedIndex *const indexes[] = {&profile->fragments.index, &profile->calls.index,
                                   &profile->places.index, &profile->jumps.index};
    for (size_t i = 0; i < COUNT_OF(indexes); i++)
        owned_index_release(&profile->arena, indexes[i]);
}

void profile_widen(Profile *profile)
{
    CostTable *const tables[] = {
        &profile->self,       &profile->call_costs,       &profile->place_costs,
        &profile->part_costs, &profile->part_share_costs, &profile->stacks.self};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        if (tables[i]->width < profile->events.count)
            cost_table_widen(&profile->arena, tables[i], profile->events.count);
}

FunctionId profile_add_rare_function(Profile *profile, Function function)
{
    Arena *arena = &profile->arena;
    FunctionId *first = id_list_slot(arena, &profile->first_function, function.name);
    FunctionId id;
    if (*first == ID_NONE) {
        id = *first = profile->functions.count;
        VECTOR_PUSH(arena, &profile->functions, function);
    } else {
        id = KEY_TABLE_ADD(arena, &profile->functions, &function);
    }
    if (id == profile->bodies.count)
        VECTOR_PUSH(arena, &profile->bodies, (FunctionBody){ID_NONE, 0});
    return id;
}

FunctionId profile_add_twin(Profile *profile, Function function)
{
    VECTOR_PUSH(&profile->arena, &profile->functions, function);
    VECTOR_PUSH(&profile->arena, &profile->bodies, (FunctionBody){ID_NONE, 0});
    return profile->functions.count - 1;
}

FunctionId profile_find_function(const Profile *profile, Function function)
{
    if (function.name >= profile->first_function.count)
        return ID_NONE;
    const FunctionId first = profile->first_function.items[function.name];
    if (first == ID_NONE ||
        memcmp(&profile->functions.items[first], &function, sizeof function) == 0)
        return first;
    return KEY_TABLE_FIND(&profile->functions, &function);
}

FragmentId profile_add_fragment(Profile *profile, FunctionId function, NameId file)
{
    Arena *arena = &profile->arena;
    FunctionBody *body = &profile->bodies.items[function];
    const NameId own_file = profile->functions.items[function].file;
    body->last_seen = ++profile->bodies_seen;
    if (body->own == ID_NONE) {
        body->own = profile->fragments.count;
        VECTOR_PUSH(arena, &profile->fragments, (Fragment){function, own_file});
    }
    const Fragment fragment = {function, file};
    const FragmentId id = file == own_file
                              ? body->own
                              : OWNED_TABLE_ADD(arena, &profile->fragments, function, &fragment);
    cost_table_reach(arena, &profile->self, profile->fragments.count - 1);
    return id;
}

Id profile_add_jump(Profile *profile, const Jump *jump)
{
    const Id id = OWNED_TABLE_ADD(&profile->arena, &profile->jumps,
                                  profile_owner(profile, jump->fragment), jump);
    if (id == profile->jump_counts.count)
        VECTOR_PUSH(&profile->arena, &profile->jump_counts, (JumpCounts){0, 0});
    return id;
}

int function_compare(const Names *names, const Function *a, const Function *b)
{
    if (a->name != b->name)
        return names_compare(names, a->name, b->name);
    if (a->file != b->file)
        return names_compare(names, a->file, b->file);
    return names_compare(names, a->object, b->object);
}

int position_compare(Position a, Position b)
{
    return a.address != b.address ? COMPARE(a.address, b.address) : COMPARE(a.line, b.line);
}

void profile_note_overcount(Profile *profile, const char *reason, Warnings *warnings)
{
    if (profile->coverage.overcount && string_equal(profile->coverage.overcount, reason))
        return;
    profile->coverage.overcount = text_copy(&profile->arena, text_of(reason));
    warnings_add(warnings, "%s: its costs are only upper bounds: %s", profile->origin.path, reason);
}
