// Pairs in rounds. Each round gives the unpaired functions a key, and pairs those whose key is
// unique on both sides; what is ambiguous waits for a round that can tell it apart.
//
// Say both builds have a static helper in net/util.c and another in db/util.c. The key "helper in
// util.c" fits two on each side, so it pairs neither. The next has one more folder, and pairs both.
// Only the last rounds leave the file or the parameters out, for a function that moved or changed.
#include "callsift/analysis/pairing.h"

#include "callsift/analysis/ownership.h"
#include "callsift/base/brackets.h"
#include "callsift/base/path.h"
#include "callsift/base/qualified.h"
#include "canonical.h"
#include "folding.h"
#include "nameless.h"
#include "renames.h"

enum { WHOLE_PATH = 64 };

typedef enum { NAME, UNNUMBERED, STEM, BARE, UNVERSIONED, ROUTINE } NameKey;

// How much a key says: the components of each path's end, and how much of the name.
typedef struct {
    unsigned file, object;
    NameKey name;
} Round;

// clang-format off
static const Round FUNCTION_ROUNDS[] = {
    // Ever more of the file's path. The first pairs nearly all, and so spares the others the work.
    {1, 0, NAME}, {2, 0, NAME}, {3, 0, NAME}, {4, 0, NAME}, {5, 0, NAME}, {6, 0, NAME},
    {WHOLE_PATH, WHOLE_PATH, NAME},
    {1, 2, NAME}, {1, 3, NAME}, // libraries of one name in different folders
    {1, 0, NAME},               // its namesakes have been paired by now
    {1, 0, UNNUMBERED},         // the compiler numbered it anew
    {1, 0, STEM},               // its signature changed
    {1, 0, BARE},               // one side has it only inlined, and so without scope or parameters
    {1, 0, UNVERSIONED},        // its library's version is part of its name
    {0, 0, NAME},               // it moved
    {0, 0, STEM},               // both
    {0, 0, ROUTINE},            // the C library chose the variant for another CPU
};
// clang-format on

typedef struct {
    const Names *names;
    const Function *items;
    uint32_t count;
    const NodeId *partner;
    NameId program;      // the object that is the program itself, or ID_NONE
    bool may_be_inlined; // on either side
    NameId *path_keys;   // by the profile's NameId, for the round
    NameId *object_keys;
} Side;

typedef struct {
    Arena arena;
    const StringList *path_maps;
    Names keys; // common to both sides
    Side sides[SIDES];
    PairedSide *paired;
} Matcher;

// The only object that holds a main, or else the only one that is no library.
static NameId find_program(const Profile *profile)
{
    const NameId main = names_find(&profile->names, text_of("main"));
    NameId with_main = ID_NONE, candidate = ID_NONE, last = ID_NONE;
    bool several_mains = false, several = false;
    for (FunctionId id = 0; id < profile->functions.count; id++) {
        const Function *function = &profile->functions.items[id];
        if (function->object <= NAME_UNKNOWN)
            continue;
        if (function->name == main) {
            several_mains |= with_main != ID_NONE && with_main != function->object;
            with_main = function->object;
        }
        if (function->object != last &&
            path_library_name(names_text(&profile->names, function->object)).length == 0) {
            several |= candidate != ID_NONE && candidate != function->object;
            candidate = function->object;
        }
        last = function->object;
    }
    if (with_main != ID_NONE)
        return several_mains ? ID_NONE : with_main;
    return several ? ID_NONE : candidate;
}

static Text mapped_path(Matcher *matcher, const Side *side, NameId path)
{
    Arena *arena = &matcher->arena;
    return text_of(
        path_tidy(arena, path_map(arena, matcher->path_maps, names_string(side->names, path))));
}

static NameId file_key(Matcher *matcher, const Side *side, NameId file, unsigned components)
{
    if (file == ID_NONE || components == 0)
        return NAME_EMPTY;
    if (side->path_keys[file] == ID_NONE)
        side->path_keys[file] =
            names_add(&matcher->keys, path_tail(mapped_path(matcher, side, file), components));
    return side->path_keys[file];
}

static NameId object_key(Matcher *matcher, const Side *side, NameId object, unsigned components)
{
    if (object == ID_NONE || object == side->program)
        return ID_NONE;
    if (side->object_keys[object] == ID_NONE) {
        const Text path = mapped_path(matcher, side, object), library = path_library_name(path);
        side->object_keys[object] = names_add(
            &matcher->keys,
            components == 0 && library.length > 0 ? library : path_tail(path, MAX(components, 1)));
    }
    return side->object_keys[object];
}

static Function key_of(Matcher *matcher, const Side *side, const Function *item, Round round)
{
    Text name = item->name == ID_NONE ? text_of("") : names_text(side->names, item->name);
    name = name_without_inlined(name);
    if (round.name == BARE)
        name = name_last_word(name);
    else if (round.name == UNNUMBERED)
        name = name_without_serial(name);
    else if (round.name == UNVERSIONED)
        name = name_without_versions(&matcher->arena, name);
    else if (round.name != NAME)
        name = round.name == STEM ? brackets_stem(name) : function_cpu_routine(side->names, item);
    return (Function){item->name == ID_NONE ? ID_NONE : names_add(&matcher->keys, name),
                      file_key(matcher, side, item->file, round.file),
                      object_key(matcher, side, item->object, round.object)};
}

static bool takes_part(const Side *side, NodeId id, Round round)
{
    const Function *item = &side->items[id];
    if (side->partner[id] != ID_NONE || (round.name == BARE && !side->may_be_inlined))
        return false;
    if (round.name == ROUTINE)
        return item->name != ID_NONE && function_cpu_routine(side->names, item).length > 0;
    // A file is nothing but its path.
    return item->name != ID_NONE || item->file == ID_NONE || round.file > 0;
}

static void run_round(Matcher *matcher, Round round)
{
    Arena scratch = {0};
    KEY_TABLE(Function) keys = {0};
    VECTOR(Candidates) by_key = {0};
    for (int s = 0; s < SIDES; s++) {
        Side *side = &matcher->sides[s];
        side->path_keys = side->object_keys = NULL;
        for (NodeId id = 0; id < side->count; id++) {
            if (!takes_part(side, id, round))
                continue;
            if (!side->path_keys) {
                side->path_keys = arena_ids(&scratch, names_count(side->names));
                side->object_keys = arena_ids(&scratch, names_count(side->names));
            }
            const Function key = key_of(matcher, side, &side->items[id], round);
            const Id key_id = KEY_TABLE_ADD(&scratch, &keys, &key);
            Candidates *found = VECTOR_REACH(&scratch, &by_key, key_id, (Candidates){{0, 0}});
            found->count[s]++;
            found->pair.node[s] = id;
        }
    }
    const PairedBy how = round.name == ROUTINE ? PAIRED_AS_VARIANTS : PAIRED_BY_NAME;
    for (Id i = 0; i < by_key.count; i++)
        if (by_key.items[i].count[OLD] == 1 && by_key.items[i].count[NEW] == 1)
            sides_pair(matcher->paired, by_key.items[i].pair, how);
    arena_free(&scratch);
}

// Paths that differ only in spelling are alike in every round. If both sides spell them alike,
// that settles it.
static void pair_identical(const Matcher *matcher, const Grouping *new_groups)
{
    const Side *old = &matcher->sides[OLD], *new = &matcher->sides[NEW];
    for (NodeId id = 0; id < old->count; id++) {
        if (old->partner[id] != ID_NONE)
            continue;
        Function twin = old->items[id];
        NameId *const fields[] = {&twin.name, &twin.file, &twin.object};
        bool known = true;
        for (size_t i = 0; i < COUNT_OF(fields); i++)
            if (*fields[i] != ID_NONE)
                known &= (*fields[i] = names_find(new->names,
                                                  names_text(old->names, *fields[i]))) != ID_NONE;
        const NodeId partner = known ? KEY_TABLE_FIND(&new_groups->groups, &twin) : ID_NONE;
        if (partner != ID_NONE && new->partner[partner] == ID_NONE)
            sides_pair(matcher->paired, (Pair){{id, partner}}, PAIRED_BY_NAME);
    }
}

void pairing_match(Arena *arena, const Profile *const profiles[SIDES], const StringList *path_maps,
                   PairedSide sides[SIDES])
{
    Matcher matcher = {.path_maps = path_maps, .paired = sides};
    names_init(&matcher.keys, &matcher.arena);
    for (int s = 0; s < SIDES; s++) {
        const Grouping *grouping = &sides[s].grouping;
        sides[s].partner = arena_ids(arena, grouping->groups.count);
        sides[s].how = ARENA_NEW(arena, uint8_t, grouping->groups.count);
        matcher.sides[s] = (Side){grouping->names,
                                  grouping->groups.items,
                                  grouping->groups.count,
                                  sides[s].partner,
                                  .program = find_program(profiles[s]),
                                  profiles[OLD]->has_inlined || profiles[NEW]->has_inlined};
    }
    if (matcher.sides[OLD].program == ID_NONE || matcher.sides[NEW].program == ID_NONE)
        matcher.sides[OLD].program = matcher.sides[NEW].program = ID_NONE;
    if (path_maps->count == 0)
        pair_identical(&matcher, &sides[NEW].grouping);
    for (size_t i = 0; i < COUNT_OF(FUNCTION_ROUNDS); i++)
        run_round(&matcher, FUNCTION_ROUNDS[i]);
    pair_identical(&matcher, &sides[NEW].grouping);
    arena_free(&matcher.arena);
}

// Rust's own library is built with v0 whatever the program is, so only other functions tell.
static bool has_v0_names(const CallGraph *graph)
{
    const Names *names = graph->grouping.names;
    for (NodeId node = 0; node < graph->count; node++) {
        const Function *function = call_graph_identity(graph, node);
        const Text name = names_text(names, function->name),
                   file = names_text(names, function->file);
        if (name_is_rust(name, file) && name_is_rust_v0(name) &&
            !object_is_system(names_text(names, function->object)) &&
            !function_has_standard_name(names, function) && source_owner(file) == SOURCE_OF_USER)
            return true;
    }
    return false;
}

PairedSide pairing_fold(Arena *arena, const CallGraph *graph)
{
    PairedSide side = {0};
    folding_apply(arena, graph, &(Patterns){0}, false, NULL, &side);
    return side;
}

void pairing_build(Arena *arena, const CallGraph *const graphs[SIDES], const PairingRules *rules,
                   PairedSide sides[SIDES])
{
    const bool plain_rust =
        rules->joins_manglings && has_v0_names(graphs[OLD]) != has_v0_names(graphs[NEW]);
    bool *unmoved[SIDES];
    nameless_find_unmoved(arena, graphs, unmoved);
    for (int s = 0; s < SIDES; s++) {
        folding_apply(arena, graphs[s], rules->renames, plain_rust, unmoved[s], &sides[s]);
        sides[s].ownership = rules->ownership;
    }
    pairing_match(arena, (const Profile *const[]){graphs[OLD]->profile, graphs[NEW]->profile},
                  rules->path_maps, sides);
    renames_find(graphs, sides);
}
