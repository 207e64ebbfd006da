#include "callsift/symbols/refine.h"

#include "callsift/model/defining_file.h"
#include "rewrite.h"
#include "steps.h"

static bool renames(const Refinement *refinement)
{
    return refinement->symbols || refinement->demangle;
}

static bool relocates(const Refinement *refinement)
{
    return refinement->inlines || refinement->sums_lines || refinement->mine ||
           refinement->finds_defining_files;
}

bool refine_changes(const Refinement *refinement)
{
    return renames(refinement) || relocates(refinement);
}

unsigned refine_needs(const Refinement *refinement)
{
    if (refine_needs_chains(refinement))
        return KEEP_SOURCE | KEEP_INSTRUCTIONS;
    return refinement->finds_defining_files ? KEEP_FRAGMENTS : 0U;
}

typedef struct {
    Arena arena;
    Profile *profile;
    const Refinement *refinement;
    Function *identities; // by function, as the marks are
    uint8_t *marks;
    bool has_moved; // some function, to another file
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
    // One side of a comparison may have been recorded before the program was stripped.
    const bool has_symbols =
        refinement->symbols && (!refinement->compares || names_are_lacking(profile));
    if (has_symbols) {
        if (!names_from_symbols(profile, refinement->symbols, refinement->context.search,
                                refiner->identities, error))
            return false;
        warnings_add(warnings, "Valgrind sees no tail calls in a stripped program, so a function "
                               "that is only jumped to counts as part of its caller");
    }
    const bool demangled =
        refinement->demangle && names_demangle(profile, refiner->identities, warnings);
    if (!has_symbols && !demangled)
        return true;
    const bool fits =
        profile_rewrite(profile, refiner->identities, refiner->marks, NULL, NULL, error);
    start_identities(refiner);
    return fits;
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
    if (profile->traits.is_heap)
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

static void move_by_guesses(Refiner *refiner)
{
    const Profile *profile = refiner->profile;
    refiner->functions = grouping_by_function(&refiner->arena, profile);
    refiner->foreign =
        functions_find_foreign(&refiner->arena, profile, &refiner->functions, (Ownership){0});
    refiner->owners = (OwnerCache){&refiner->arena, &profile->names};
    // The grouping's names extend the profile's, which now grow: from here on only its ids serve.
    const NameId *guesses = guess_defining_files(refiner);
    for (FunctionId id = 0; id < profile->functions.count; id++) {
        const NodeId node = refiner->functions.group_of[id];
        const unsigned marks = profile_marks(profile, id) | refiner->marks[id];
        if (node != ID_NONE && guesses[node] != NAME_UNKNOWN &&
            !(marks & (MARK_OWN | MARK_FOREIGN))) {
            refiner->identities[id].file = guesses[node];
            refiner->has_moved = true;
        }
    }
}

static void move_by_debug_information(Refiner *refiner, const InlineMap *map)
{
    Profile *profile = refiner->profile;
    const Id *scopes = defining_scopes_of_hosts(&refiner->arena, map);
    for (FunctionId id = 0; id < profile->functions.count && map->calls.hosts.count > 0; id++) {
        const Function key = function_as_host(&profile->names, profile, id);
        const Id host = KEY_TABLE_FIND(&map->calls.hosts, &key);
        if (host == ID_NONE || scopes[host] == ID_NONE)
            continue;
        refiner->identities[id].file = map->calls.scopes.items[scopes[host]].file;
        refiner->marks[id] = map->is_own[scopes[host]] ? MARK_OWN : MARK_FOREIGN;
        refiner->has_moved = true;
    }
}

bool profile_refine(Profile *profile, const Refinement *refinement, const InlineMap *map,
                    Warnings *warnings, Error *error)
{
    if (!refine_changes(refinement))
        return true;
    if (map->problem)
        warnings_add(warnings, "%s: %s",
                     refinement->inlines || !refinement->mine
                         ? "some inlined calls cannot be told apart"
                         : "inlined code stays with its function, and has no line",
                     map->problem);
    if (map->doubt)
        warnings_add(warnings, "%s", map->doubt);
    Refiner refiner = {.profile = profile, .refinement = refinement};
    start_identities(&refiner);
    move_by_debug_information(&refiner, map);
    bool ok = !renames(refinement) || rename_functions(&refiner, warnings, error);
    if (ok && refinement->finds_defining_files)
        move_by_guesses(&refiner);
    const InliningRules rules = {refinement->inlines || refinement->sums_lines,
                                 refinement->sums_lines, refinement->mine,
                                 refinement->context.ownership, map};
    if (ok && (refiner.has_moved || refinement->mine))
        ok = inlining_apply(profile, rules, refiner.identities, refiner.marks, error);
    arena_free(&refiner.arena);
    return ok;
}
