#include "callsift/analysis/grouping.h"

#include "callsift/model/defining_file.h"
#include "callsift/model/symbol.h"

static bool *find_used(Arena *arena, const Profile *profile)
{
    bool *used = ARENA_NEW(arena, bool, profile->functions.count);
    for (FunctionId id = 0; id < profile->functions.count; id++)
        used[id] = profile->bodies.items[id].own != ID_NONE;
    for (Id i = 0; i < profile->calls.count; i++)
        used[profile->calls.items[i].callee] = true;
    return used;
}

static const Function *find_identities(Arena *arena, const Profile *profile)
{
    if (!profile->traits.files_of_lines)
        return profile->functions.items;
    Function *functions = ARENA_NEW(arena, Function, profile->functions.count);
    for (FunctionId id = 0; id < profile->functions.count; id++)
        functions[id] = profile->functions.items[id];
    const Frame *frames = profile->stacks.frames.items;
    FrameCalls calls = {0};
    for (FrameId id = 0; id < profile->stacks.frames.count; id++)
        if (frames[id].parent != ID_NONE)
            VECTOR_PUSH(arena, &calls,
                        (FrameCall){frames[frames[id].parent].item, frames[id].item});
    defining_files_from_stacks(&profile->names, functions, profile->functions.count, &calls, NULL);
    return functions;
}

Grouping grouping_by_function(Arena *arena, const Profile *profile)
{
    const uint32_t count = profile->functions.count;
    Names *names = names_extend(arena, &profile->names);
    Grouping grouping = {names, .group_of = arena_ids(arena, count),
                         .nested = ARENA_NEW(arena, bool, count)};
    const bool *used = find_used(arena, profile);
    const Function *identities = find_identities(arena, profile);
    for (FunctionId id = 0; id < count; id++) {
        if (!used[id])
            continue;
        Function whole = identities[id];
        if (!profile->traits.plain_names) {
            const Text name = names_text(&profile->names, whole.name);
            const SymbolParts parts = symbol_split(name);
            if (parts.base.length < name.length)
                whole.name = names_add(names, parts.base);
            grouping.nested[id] = parts.nested;
            grouping.has_contexts |= parts.context.length > 0;
        }
        grouping.nested[id] |= (profile_marks(profile, id) & MARK_NESTED) != 0;
        grouping.group_of[id] = KEY_TABLE_ADD(arena, &grouping.groups, &whole);
    }
    grouping.whole_of = grouping.group_of;
    grouping.whole_count = grouping.groups.count;
    return grouping;
}

Grouping grouping_merge(Arena *arena, const Profile *profile, const Grouping *grouping,
                        const Names *names, const Function *identities, NodeId *image)
{
    Grouping merged = {names,
                       .group_of = arena_ids(arena, profile->functions.count),
                       .whole_of = grouping->whole_of,
                       .nested = grouping->nested,
                       .whole_count = grouping->whole_count,
                       .has_contexts = grouping->has_contexts};
    for (NodeId id = 0; id < grouping->groups.count; id++)
        image[id] = KEY_TABLE_ADD(arena, &merged.groups, &identities[id]);
    for (FunctionId id = 0; id < profile->functions.count; id++)
        if (grouping->group_of[id] != ID_NONE)
            merged.group_of[id] = image[grouping->group_of[id]];
    return merged;
}
