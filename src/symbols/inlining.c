// Moves code along its chain of inlined calls. Say an instruction has this chain, of which only the
// first two frames are the user's:
//
//     rank at shop.cpp:26  >  weigh at shop.cpp:11  >  operator++ at stl_iterator.h:1107
//
// With `inlines`, its cost goes to a copy of operator++, which a copy of weigh calls, which rank
// calls. With `mine` it stays in rank, at shop.cpp:11. With both it goes to the copy of weigh.
#include "callsift/base/qualified.h"
#include "callsift/model/defining_file.h"
#include "rewrite.h"
#include "steps.h"

typedef struct {
    FunctionId parent;
    NameId name, file;
} CopyKey;

typedef struct {
    Arena arena;
    Profile *profile;
    InliningRules rules;
    KEY_TABLE(CopyKey) keys;
    IdList copies;         // by key
    IdList parents;        // by function
    IdList marked;         // by name: the same with its suffix
    IdList defining_files; // by name
    OwnerCache owners;
} Inlining;

static NameId defining_file_of(Inlining *inlining, const InlineFrame *frame)
{
    const NameId file = *id_list_slot(&inlining->arena, &inlining->defining_files, frame->function);
    return file != ID_NONE ? file : frame->file;
}

static FunctionId add_copy(Inlining *inlining, FunctionId parent, const InlineFrame *frame)
{
    Profile *profile = inlining->profile;
    Id *name = id_list_slot(&inlining->arena, &inlining->marked, frame->function);
    if (*name == ID_NONE)
        *name = names_add(&profile->names,
                          text_of(arena_printf(&inlining->arena, "%s" INLINED_SUFFIX,
                                               profile_string(profile, frame->function))));
    const Function function = {*name, defining_file_of(inlining, frame),
                               profile->functions.items[parent].object};
    const FunctionId copy = profile_add_twin(profile, function);
    profile_add_fragment(profile, copy, function.file);
    unsigned marks = MARK_INLINED | (frame->is_own ? MARK_OWN : MARK_FOREIGN);
    for (FunctionId above = parent; above != ID_NONE;
         above = *id_list_slot(&inlining->arena, &inlining->parents, above))
        if (memcmp(&profile->functions.items[above], &function, sizeof function) == 0)
            marks |= MARK_NESTED;
    profile_mark(profile, copy, marks);
    *id_list_slot(&inlining->arena, &inlining->parents, copy) = parent;
    return copy;
}

// A line that has no instruction of its own would have no row.
static void add_empty_place(Profile *profile, const Place *place)
{
    static const Cost NOTHING[MAX_EVENTS];
    const Id id = profile_add_place(profile, place);
    costs_add(cost_row(&profile->place_costs, id), NOTHING, profile->events.count);
}

// Goes from the call at `site` into the function of `frame`.
static FunctionId enter(Inlining *inlining, FunctionId parent, const InlineFrame *site,
                        const InlineFrame *frame, const Cost *costs)
{
    Profile *profile = inlining->profile;
    const CopyKey key = {parent, frame->function, defining_file_of(inlining, frame)};
    const Id id = KEY_TABLE_ADD(&inlining->arena, &inlining->keys, &key);
    if (id == inlining->copies.count) {
        const FunctionId copy = add_copy(inlining, parent, frame);
        VECTOR_PUSH(&inlining->arena, &inlining->copies, copy);
    }
    ASSUME(inlining->copies.items);
    const FunctionId copy = inlining->copies.items[id];
    if (costs) {
        const Call call = {
            profile_add_fragment(profile, parent, site->file), copy, {site->line, 0}};
        const Id row = profile_add_call(profile, &call);
        costs_add_saturating(cost_row(&profile->call_costs, row), costs, profile->events.count);
        if (inlining->rules.sums_lines)
            add_empty_place(profile, &(Place){call.caller, site->file, call.position});
    }
    return copy;
}

// Without a chain, only the function is known.
static Location relocate_without_chain(Inlining *inlining, Location location)
{
    const Function *host = &inlining->profile->functions.items[location.function];
    if (inlining->rules.mine && location.file != host->file && location.file > NAME_UNKNOWN &&
        !code_is_own(&inlining->owners, (Function){ID_NONE, location.file, host->object}))
        return (Location){location.function, host->file, {0, location.position.address}};
    return location;
}

static Location relocate(void *context, Location location, const Cost *costs)
{
    Inlining *inlining = context;
    InlineChain chain;
    inline_map_find(inlining->rules.map,
                    inlining->profile->functions.items[location.function].object, location.position,
                    &chain);
    if (chain.count == 0)
        return relocate_without_chain(inlining, location);
    const InlineFrame *at = chain.frames;
    // The user's code inside a library's function needs a function of its own to stay in sight.
    bool is_in_sight = !(profile_marks(inlining->profile, location.function) & MARK_FOREIGN);
    for (const InlineFrame *frame = at + 1; frame < chain.frames + chain.count; frame++) {
        if (inlining->rules.mine && !frame->is_own)
            continue;
        if (inlining->rules.inlines || !is_in_sight)
            location.function = enter(inlining, location.function, at, frame, costs);
        is_in_sight = true;
        at = frame;
    }
    location = (Location){location.function, at->file, {at->line, location.position.address}};
    return at->is_own ? location : relocate_without_chain(inlining, location);
}

bool inlining_apply(Profile *profile, InliningRules rules, const Function *identities,
                    const uint8_t *marks, Error *error)
{
    Inlining inlining = {.profile = profile, rules};
    inlining.owners = (OwnerCache){&inlining.arena, &profile->names, rules.ownership};
    inlining.defining_files = defining_files_of_inlined(&inlining.arena, rules.map);
    const bool fits = profile_rewrite(profile, identities, marks, relocate, &inlining, error);
    if (profile->has_inlined) {
        id_list_slot(&inlining.arena, &inlining.parents, profile->functions.count - 1);
        levels_mark_inlined(profile, &inlining.parents);
    }
    arena_free(&inlining.arena);
    return fits;
}
