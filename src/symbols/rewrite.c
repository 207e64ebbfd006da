#include "rewrite.h"

typedef struct {
    Profile *profile;
    const Profile *old;
    const FunctionId *image;
    Relocator *relocate;
    void *context;
} Rewrite;

void profile_mark(Profile *profile, FunctionId function, unsigned marks)
{
    while (profile->marks.count <= function)
        VECTOR_PUSH(&profile->arena, &profile->marks, 0);
    profile->marks.items[function] |= (uint8_t)marks;
    profile->has_inlined |= (marks & MARK_INLINED) != 0;
}

static void empty_tables(Profile *profile)
{
    Arena *arena = &profile->arena;
    const uint32_t width = profile->events.count;
#define EMPTY(field) memset(&profile->field, 0, sizeof profile->field)
    EMPTY(functions), EMPTY(bodies), EMPTY(first_function), EMPTY(marks), EMPTY(fragments);
    EMPTY(calls), EMPTY(call_counts), EMPTY(call_targets), EMPTY(lossy_callers), EMPTY(places);
    EMPTY(jumps), EMPTY(jump_counts), EMPTY(part_shares);
#undef EMPTY
    profile->self = cost_table_new(arena, 0, width, COST_ABSENT);
    profile->call_costs = cost_table_new(arena, 0, width, COST_ABSENT);
    profile->place_costs = cost_table_new(arena, 0, width, COST_ABSENT);
    profile->part_share_costs = cost_table_new(arena, 0, width, 0);
    profile->stacks = stack_tree_new(arena, width);
}

// Two functions that become one may call each other, and no level in their names says so.
static FunctionId *add_functions(Arena *arena, const Rewrite *rewrite, const Function *identities,
                                 const uint8_t *marks)
{
    Profile *profile = rewrite->profile;
    const Profile *old = rewrite->old;
    FunctionId *image = arena_ids(arena, old->functions.count);
    for (FunctionId id = 0; id < old->functions.count; id++) {
        const uint32_t known = profile->functions.count;
        const Function *before = &old->functions.items[id];
        image[id] = profile_add_function(profile, identities[id]);
        const unsigned all =
            profile_marks(old, id) | (marks ? marks[id] : 0) |
            (image[id] < known && old->bodies.items[id].own != ID_NONE ? MARK_UNLEVELLED : 0);
        if (all != 0)
            profile_mark(profile, image[id], all);
        if (KEY_TABLE_FIND(&old->lossy_callers, &before->name) != ID_NONE)
            KEY_TABLE_ADD(&profile->arena, &profile->lossy_callers, &identities[id].name);
    }
    return image;
}

static FragmentId place_code(const Rewrite *rewrite, FragmentId old, Position *position,
                             const Cost *costs)
{
    const Fragment fragment = rewrite->old->fragments.items[old];
    Location location = {rewrite->image[fragment.function], fragment.file, *position};
    // Code without a file takes the one that its function has been given.
    if (location.file <= NAME_UNKNOWN &&
        location.file == rewrite->old->functions.items[fragment.function].file)
        location.file = rewrite->profile->functions.items[location.function].file;
    if (rewrite->relocate)
        location = rewrite->relocate(rewrite->context, location, costs);
    *position = location.position;
    return profile_add_fragment(rewrite->profile, location.function, location.file);
}

static bool costs_are_absent(const Cost *costs, uint32_t width)
{
    for (uint32_t i = 0; i < width; i++)
        if (costs[i] != COST_ABSENT)
            return false;
    return true;
}

// The reader may have left out the lines of some files, whose fragments then have no places.
static void copy_self_costs(Arena *arena, const Rewrite *rewrite)
{
    Profile *profile = rewrite->profile;
    const Profile *old = rewrite->old;
    const uint32_t width = profile->events.count;
    bool *has_places = ARENA_NEW(arena, bool, old->fragments.count);
    for (Id i = 0; i < old->places.count; i++)
        has_places[old->places.items[i].fragment] = true;
    for (FragmentId id = 0; id < old->fragments.count; id++) {
        const FunctionId function = rewrite->image[profile_owner(old, id)];
        profile_add_fragment(profile, function, profile->functions.items[function].file);
        if (has_places[id] ||
            (profile->keep & KEEP_LINES && costs_are_absent(cost_row(&old->self, id), width)))
            continue;
        const FragmentId fragment =
            place_code(rewrite, id, &(Position){0, 0}, cost_row(&old->self, id));
        costs_add(cost_row(&profile->self, fragment), cost_row(&old->self, id), width);
    }
    for (Id i = 0; i < old->places.count; i++) {
        const Cost *costs = cost_row(&old->place_costs, i);
        Place place = old->places.items[i];
        place.fragment = place_code(rewrite, place.fragment, &place.position, costs);
        place.file = profile->fragments.items[place.fragment].file;
        const Id id = profile_add_place(profile, &place);
        costs_add(cost_row(&profile->place_costs, id), costs, width);
        costs_add(cost_row(&profile->self, place.fragment), costs, width);
    }
}

static bool copy_transfers(const Rewrite *rewrite)
{
    Profile *profile = rewrite->profile;
    const Profile *old = rewrite->old;
    bool fits = true;
    for (Id i = 0; i < old->calls.count; i++) {
        Call call = old->calls.items[i];
        call.caller =
            place_code(rewrite, call.caller, &call.position, cost_row(&old->call_costs, i));
        call.callee = rewrite->image[call.callee];
        const Id id = profile_add_call(profile, &call);
        profile->call_counts.items[id] += old->call_counts.items[i];
        fits &= costs_add(cost_row(&profile->call_costs, id), cost_row(&old->call_costs, i),
                          profile->events.count);
        if (profile->keep & KEEP_INSTRUCTIONS)
            profile->call_targets.items[id] = old->call_targets.items[i];
    }
    for (Id i = 0; i < old->jumps.count; i++) {
        Jump jump = old->jumps.items[i];
        jump.fragment = place_code(rewrite, jump.fragment, &jump.from, NULL);
        const Id id = profile_add_jump(profile, &jump);
        JumpCounts *counts = &profile->jump_counts.items[id];
        fits &= cost_add(&counts->executed, old->jump_counts.items[i].executed) &&
                cost_add(&counts->taken, old->jump_counts.items[i].taken);
    }
    return fits;
}

static void copy_stacks_and_parts(Arena *arena, const Rewrite *rewrite)
{
    Profile *profile = rewrite->profile;
    const Profile *old = rewrite->old;
    const uint32_t width = profile->events.count;
    FrameId *frames = arena_ids(arena, old->stacks.frames.count);
    for (FrameId id = 0; id < old->stacks.frames.count; id++) {
        const Frame frame = old->stacks.frames.items[id];
        const FunctionId function = rewrite->image[frame.item];
        // Unless it names another, a frame's line is one of its function's own file.
        const bool has_moved =
            frame.file == NAME_EMPTY &&
            profile->functions.items[function].file != old->functions.items[frame.item].file;
        frames[id] =
            stack_tree_frame(&profile->arena, &profile->stacks,
                             (Frame){frame.parent == ID_NONE ? ID_NONE : frames[frame.parent],
                                     function, has_moved ? 0 : frame.line, frame.file});
        costs_add(cost_row(&profile->stacks.self, frames[id]), cost_row(&old->stacks.self, id),
                  width);
    }
    for (Id i = 0; i < old->part_shares.count; i++) {
        const PartShare share = {old->part_shares.items[i].part,
                                 rewrite->image[old->part_shares.items[i].function]};
        const Id id = KEY_TABLE_ADD(&profile->arena, &profile->part_shares, &share);
        costs_add(cost_table_reach(&profile->arena, &profile->part_share_costs, id),
                  cost_row(&old->part_share_costs, i), width);
    }
}

bool profile_rewrite(Profile *profile, const Function *identities, const uint8_t *marks,
                     Relocator *relocate, void *context, Error *error)
{
    Arena arena = {0};
    const Profile old = *profile;
    empty_tables(profile);
    Rewrite rewrite = {profile, &old, NULL, relocate, context};
    rewrite.image = add_functions(&arena, &rewrite, identities, marks);
    copy_self_costs(&arena, &rewrite);
    const bool fits = copy_transfers(&rewrite);
    copy_stacks_and_parts(&arena, &rewrite);
    arena_free(&arena);
    return fits ||
           FAIL(error, "%s: the costs of calls do not fit in signed 64 bits", profile->origin.path);
}
