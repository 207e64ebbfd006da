#include "callsift/analysis/places.h"

typedef struct {
    Arena *arena;
    const FunctionCosts *costs;
    VECTOR(Place) places;
    CostTable table;
} Gathering;

static Cost *add_place(Gathering *gathering, FragmentId fragment, Position position)
{
    const NameId file = gathering->costs->profile->fragments.items[fragment].file;
    VECTOR_PUSH(gathering->arena, &gathering->places, (Place){fragment, file, position});
    return cost_table_reach(gathering->arena, &gathering->table, gathering->places.count - 1);
}

static void add_unless_zero(Gathering *gathering, FragmentId fragment, Position position,
                            const Cost *costs)
{
    if (fragment != ID_NONE && !costs_are_zero(costs, gathering->table.width))
        costs_add(add_place(gathering, fragment, position), costs, gathering->table.width);
}

// A hidden frame's cost goes to the line at which the nearest visible one goes on.
static void charge_stacks(Gathering *gathering)
{
    const FunctionCosts *costs = gathering->costs;
    const StackTree *tree = &costs->unhidden->stacks;
    FrameId *heirs = arena_ids(gathering->arena, tree->frames.count);
    for (FrameId id = 0; id < tree->frames.count; id++) {
        const Frame *frame = &tree->frames.items[id];
        if (!costs->hidden[frame->item]) {
            heirs[id] = id;
            continue;
        }
        heirs[id] = frame->parent != ID_NONE ? heirs[frame->parent] : ID_NONE;
        const Frame *heir = heirs[id] != ID_NONE ? &tree->frames.items[heirs[id]] : NULL;
        if (heir)
            add_unless_zero(gathering, costs->profile->bodies.items[heir->item].own,
                            (Position){heir->line, 0}, cost_row(&tree->self, id));
    }
    arena_release(gathering->arena, heirs);
}

Places places_of(Arena *arena, const FunctionCosts *costs)
{
    const Profile *profile = costs->profile;
    if (!costs->hidden)
        return (Places){profile->places.items, profile->places.count, profile->place_costs,
                        costs->metrics};
    Gathering gathering = {arena, costs, .table = cost_table_new(arena, 0, costs->self.width, 0)};
    for (Id i = 0; i < profile->places.count; i++) {
        const Place *place = &profile->places.items[i];
        if (!costs->hidden[profile_owner(profile, place->fragment)])
            metrics_sum(costs->metrics, add_place(&gathering, place->fragment, place->position),
                        cost_row(&profile->place_costs, i));
    }
    if (profile_has_stacks(profile))
        charge_stacks(&gathering);
    IdList estimates = {0};
    for (Id i = 0; i < costs->charges.rows; i++) {
        const Id place = gathering.places.count;
        add_unless_zero(&gathering, profile->calls.items[i].caller,
                        profile->calls.items[i].position, cost_row(&costs->charges, i));
        if (costs->estimated_charges[i] && gathering.places.count > place)
            VECTOR_PUSH(arena, &estimates, place);
    }
    // What stays on a hidden function came from all that it calls, and has no line.
    for (FunctionId id = 0; id < profile->functions.count; id++)
        if (costs->hidden[id])
            add_unless_zero(&gathering, profile->bodies.items[id].own, (Position){0, 0},
                            cost_row(&costs->self, id));
    return (Places){gathering.places.items, gathering.places.count, gathering.table, NULL,
                    estimates};
}

bool places_is_estimate(const Places *places, Id place)
{
    uint32_t low = 0, high = places->estimates.count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (places->estimates.items[middle] < place)
            low = middle + 1;
        else
            high = middle;
    }
    return low < places->estimates.count && places->estimates.items[low] == place;
}
