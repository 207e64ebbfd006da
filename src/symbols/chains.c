// Which chains of inlined calls a refinement needs, and which of the profile's lines they take.
#include "callsift/model/defining_file.h"
#include "callsift/model/symbol.h"
#include "callsift/symbols/refine.h"

// For `mine`, an object matters only if it has both the user's code and other code with lines. A
// library's inlined calls are looked up only where the object is all that there is to go by.
static bool *choose_functions(Arena *arena, const Profile *profile, const Refinement *refinement,
                              bool *has_any)
{
    const Ownership ownership = refinement->context.ownership;
    const bool takes_libraries =
        refinement->inlines && !refinement->mine && !refinement->compares && !profile->build;
    const bool has_patterns = ownership_names_own(ownership) || ownership.hide->count > 0;
    OwnerCache owners = {arena, &profile->names, ownership};
    bool *is_shown = ARENA_NEW(arena, bool, names_count(&profile->names)),
         *has_other = ARENA_NEW(arena, bool, names_count(&profile->names));
    for (FragmentId id = 0; id < profile->fragments.count; id++) {
        const Fragment fragment = profile->fragments.items[id];
        const Function *function = &profile->functions.items[fragment.function];
        const NameId object = function->object;
        if (fragment.file <= NAME_UNKNOWN)
            continue;
        const bool is_own = code_is_own(
            &owners, (Function){has_patterns ? function->name : ID_NONE, fragment.file, object});
        is_shown[object] |= is_own || takes_libraries;
        has_other[object] |=
            !is_own || refinement->inlines ||
            ((has_patterns || refinement->sums_lines) && profile->contents.has_addresses);
    }
    for (NameId object = 0; object < names_count(&profile->names) && takes_libraries; object++)
        is_shown[object] =
            is_shown[object] && !patterns_match(ownership.hide, profile_string(profile, object));
    bool *wanted = ARENA_NEW(arena, bool, profile->functions.count);
    for (FunctionId id = 0; id < profile->functions.count; id++) {
        const NameId object = profile->functions.items[id].object;
        *has_any |= wanted[id] = is_shown[object] && has_other[object];
    }
    return wanted;
}

bool refine_find_chains(Profile *profile, const Refinement *refinement, InlineMap *map,
                        Error *error)
{
    *map = (InlineMap){&profile->names};
    // In a profile of stacks, inlined frames are functions already.
    if (!refine_needs_chains(refinement) || profile_has_stacks(profile))
        return true;
    Arena scratch = {0};
    bool has_any = profile->build != NULL;
    const bool *wanted = choose_functions(&scratch, profile, refinement, &has_any);
    const bool ok = !has_any || inline_map_build(&profile->arena, profile, &profile->names, wanted,
                                                 &refinement->context, map, error);
    arena_free(&scratch);
    return ok;
}

// Under `mine`, cost passes from one function to another only where a library's has the user's code
// in it.
static void find_hosts(LineChoice *choice, const Profile *profile)
{
    Arena *arena = &choice->arena;
    InlineMap map = {&profile->names, profile->build->inlined};
    const InlinedCalls *calls = &map.calls;
    inline_map_find_owners(arena, &map, choice->refinement->context.ownership);
    const Id *defining = defining_scopes_of_hosts(arena, &map);
    bool *has_own = ARENA_NEW(arena, bool, calls->scopes.count);
    for (Id id = 0; id < calls->scopes.count; id++) {
        const Id caller = calls->scopes.items[id].caller;
        has_own[id] = map.is_own[id] || (caller != ID_NONE && has_own[caller]);
    }
    for (Id i = 0; i < calls->origins.count; i++) {
        const CodeOrigin origin = calls->origins.items[i];
        if (has_own[origin.scope] && defining[origin.host] != ID_NONE &&
            !map.is_own[defining[origin.host]])
            names_add(&choice->hosts,
                      names_text(&profile->names, calls->hosts.items[origin.host].name));
    }
    for (NameId object = 0; object < calls->states.count; object++)
        choice->wants_all |= calls->states.items[object] == OBJECT_UNRESOLVED;
}

bool refine_wants_lines(void *line_choice, const Profile *profile, Text function)
{
    LineChoice *choice = line_choice;
    const Refinement *refinement = choice->refinement;
    // The reader's state starts with this function, and so asks for it before the annex is read.
    if (text_is(function, "???"))
        return false;
    if (!choice->is_ready) {
        names_init(&choice->hosts, &choice->arena);
        choice->is_ready = true;
        choice->has_annex = profile->build != NULL;
        choice->wants_all = profile->build ? refinement->inlines ||
                                                 ownership_names_own(refinement->context.ownership)
                                           : refinement->context.asks_objects;
        if (profile->build && !choice->wants_all)
            find_hosts(choice, profile);
    }
    return choice->wants_all || names_find(&choice->hosts, symbol_split(function).base) != ID_NONE;
}
