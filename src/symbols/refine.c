#include "callsift/symbols/refine.h"

#include "callsift/model/defining_file.h"
#include "rewrite.h"
#include "steps.h"

static bool needs_chains(const Refinement *refinement)
{
    return refinement->inlines || (refinement->mine && refinement->uses_objects);
}

static bool renames(const Refinement *refinement)
{
    return refinement->symbols || refinement->demangle;
}

static bool relocates(const Refinement *refinement)
{
    return refinement->inlines || refinement->mine || refinement->finds_defining_files;
}

bool refine_changes(const Refinement *refinement)
{
    return renames(refinement) || relocates(refinement);
}

unsigned refine_needs(const Refinement *refinement)
{
    if (needs_chains(refinement))
        return KEEP_SOURCE | KEEP_INSTRUCTIONS;
    return refinement->finds_defining_files ? KEEP_FRAGMENTS : 0U;
}

typedef struct {
    Arena arena;
    Profile *profile;
    const Refinement *refinement;
    Function *identities; // by function, as the marks are
    uint8_t *marks;
    Grouping functions;
    // These leave the user's patterns out: they must not change which file defines a function.
    bool *foreign; // by whole function
    OwnerCache owners;
} Refiner;

static void start_identities(Refiner *refiner)
{
    const Profile *profile = refiner->profile;
    refiner->identities = ARENA_NEW(&refiner->arena, Function, profile->functions.count);
    refiner->marks = ARENA_NEW(&refiner->arena, uint8_t, profile->functions.count);
    for (FunctionId id = 0; id < profile->functions.count; id++)
        refiner->identities[id] = profile->functions.items[id];
}

static bool rename_functions(Refiner *refiner, Warnings *warnings, Error *error)
{
    Profile *profile = refiner->profile;
    const Refinement *refinement = refiner->refinement;
    start_identities(refiner);
    if (refinement->symbols) {
        if (!names_from_symbols(profile, refinement->symbols, refinement->context.search,
                                refiner->identities, error))
            return false;
        warnings_add(warnings, "Valgrind sees no tail calls in a stripped program, so a function "
                               "that is only jumped to counts as part of its caller");
    }
    const bool demangled =
        refinement->demangle && names_demangle(profile, refiner->identities, warnings);
    return !(refinement->symbols || demangled) ||
           profile_rewrite(profile, refiner->identities, NULL, NULL, NULL, error);
}

// ---- Defining files

// A plain --hide moves only a function that it would otherwise hide for its file.
static bool is_misplaced(Refiner *refiner, FunctionId function)
{
    const Refinement *refinement = refiner->refinement;
    const NameId file = refiner->profile->functions.items[function].file;
    return !file_is_own(&refiner->owners, file) &&
           (refinement->mine || patterns_match(refinement->context.ownership.hide,
                                               profile_string(refiner->profile, file)));
}

// Gives each misplaced function the file of its namesake in the guide. A name that the guide also
// has in a library's file may be another function, and so is passed over. So is a namesake that
// both have in the same file of the user's.
static void follow_guide(Refiner *refiner, const Profile *guide, NameId *files)
{
    Profile *profile = refiner->profile;
    const uint32_t count = names_count(&profile->names);
    NameId *by_name = arena_ids(&refiner->arena, count);
    KEY_TABLE(Function) own = {0};
    for (FunctionId id = 0; id < profile->functions.count; id++) {
        const Function key = {profile->functions.items[id].name, profile->functions.items[id].file};
        KEY_TABLE_ADD(&refiner->arena, &own, &key);
    }
    for (FunctionId id = 0; id < guide->functions.count; id++) {
        const Function *function = &guide->functions.items[id];
        const NameId name = names_find(&profile->names, names_text(&guide->names, function->name));
        if (name >= count || by_name[name] == NAME_UNKNOWN)
            continue;
        const NameId file = names_add(&profile->names, names_text(&guide->names, function->file));
        const Function key = {name, file};
        if (!file_is_own(&refiner->owners, file))
            by_name[name] = NAME_UNKNOWN;
        else if (KEY_TABLE_FIND(&own, &key) == ID_NONE)
            by_name[name] = file;
    }
    for (FunctionId id = 0; id < profile->functions.count; id++) {
        const NodeId node = refiner->functions.group_of[id];
        const NameId file = by_name[profile->functions.items[id].name];
        if (node != ID_NONE && file != ID_NONE && !refiner->foreign[node] &&
            is_misplaced(refiner, id))
            defining_file_offer(&profile->names, &files[node], file);
    }
}

// Without debug information, a function of the user's is defined in one of the user's files that it
// has code from. By whole function; NAME_UNKNOWN for one that stays where it is.
static const NameId *guess_defining_files(Refiner *refiner)
{
    const Profile *profile = refiner->profile;
    NameId *files = arena_ids(&refiner->arena, refiner->functions.groups.count);
    for (NodeId node = 0; node < refiner->functions.groups.count; node++)
        files[node] = NAME_UNKNOWN;
    if (!refiner->refinement->finds_defining_files || profile->traits.is_heap)
        return files;
    for (FragmentId id = 0; id < profile->fragments.count; id++) {
        const Fragment fragment = profile->fragments.items[id];
        const NodeId node = refiner->functions.group_of[fragment.function];
        if (!refiner->foreign[node] && file_is_own(&refiner->owners, fragment.file) &&
            is_misplaced(refiner, fragment.function))
            defining_file_offer(&profile->names, &files[node], fragment.file);
    }
    if (refiner->refinement->guide)
        follow_guide(refiner, refiner->refinement->guide, files);
    return files;
}

// Returns whether any function has moved.
static bool move_to_defining_files(Refiner *refiner, const InlineMap *map)
{
    const Profile *profile = refiner->profile;
    const Grouping *functions = &refiner->functions;
    const NameId *guesses = guess_defining_files(refiner);
    const InlineFrame **frames = defining_files_from_map(
        &refiner->arena, profile, map, functions->group_of, functions->groups.count);
    bool has_moved = false;
    for (FunctionId id = 0; id < profile->functions.count; id++) {
        const NodeId node = functions->group_of[id];
        if (node == ID_NONE || (!frames[node] && guesses[node] == NAME_UNKNOWN))
            continue;
        refiner->identities[id].file = frames[node] ? frames[node]->file : guesses[node];
        if (frames[node])
            refiner->marks[id] = frames[node]->is_own ? MARK_OWN : MARK_FOREIGN;
        has_moved = true;
    }
    return has_moved;
}

// ---- Inlined code

// For `mine`, an object matters only if it has both the user's code and other code with lines.
static bool *choose_functions(Refiner *refiner, bool *has_any)
{
    const Profile *profile = refiner->profile;
    const Refinement *refinement = refiner->refinement;
    const bool takes_all =
        refinement->context.ownership.own->count > 0 || (refinement->inlines && !refinement->mine);
    bool *has_own = ARENA_NEW(&refiner->arena, bool, names_count(&profile->names)),
         *has_other = ARENA_NEW(&refiner->arena, bool, names_count(&profile->names));
    for (FragmentId id = 0; id < profile->fragments.count; id++) {
        const Fragment fragment = profile->fragments.items[id];
        const NameId object = profile->functions.items[fragment.function].object;
        has_own[object] |= !refiner->foreign[refiner->functions.group_of[fragment.function]];
        has_other[object] |=
            refinement->inlines || refinement->context.ownership.hide->count > 0 ||
            (fragment.file > NAME_UNKNOWN && !file_is_own(&refiner->owners, fragment.file));
    }
    bool *wanted = ARENA_NEW(&refiner->arena, bool, profile->functions.count);
    for (FunctionId id = 0; id < profile->functions.count; id++) {
        const NameId object = profile->functions.items[id].object;
        wanted[id] = takes_all || (has_own[object] && has_other[object]);
        *has_any |= wanted[id];
    }
    return wanted;
}

static bool relocate_code(Refiner *refiner, Warnings *warnings, Error *error)
{
    Profile *profile = refiner->profile;
    const Refinement *refinement = refiner->refinement;
    start_identities(refiner);
    refiner->functions = grouping_by_function(&refiner->arena, profile);
    refiner->foreign =
        functions_find_foreign(&refiner->arena, profile, &refiner->functions, (Ownership){0});
    refiner->owners = (OwnerCache){&refiner->arena, &profile->names};
    // The grouping's names extend the profile's, which now grow: from here on only its ids serve.
    InlineMap map = {0};
    bool has_any = false;
    // In a profile of stacks, inlined frames are functions already.
    const bool *wanted = needs_chains(refinement) && !profile_has_stacks(profile)
                             ? choose_functions(refiner, &has_any)
                             : NULL;
    if (has_any && !inline_map_build(&refiner->arena, profile, &profile->names, wanted,
                                     &refinement->context, &map, error))
        return false;
    if (map.problem)
        warnings_add(warnings, "%s: %s",
                     refinement->inlines ? "some inlined calls cannot be told apart"
                                         : "inlined code stays with its function, and has no line",
                     map.problem);
    const bool has_moved = move_to_defining_files(refiner, &map);
    const InliningRules rules = {refinement->inlines, refinement->mine,
                                 refinement->context.ownership, &map};
    return (!has_moved && !refinement->mine) ||
           inlining_apply(profile, rules, refiner->identities, refiner->marks, error);
}

bool profile_refine(Profile *profile, const Refinement *refinement, Warnings *warnings,
                    Error *error)
{
    Refiner refiner = {.profile = profile, .refinement = refinement};
    const bool ok = (!renames(refinement) || rename_functions(&refiner, warnings, error)) &&
                    (!relocates(refinement) || relocate_code(&refiner, warnings, error));
    arena_free(&refiner.arena);
    return ok;
}
