// A function that was only renamed keeps its shape: the same callers call it as often, it calls the
// same callees as often, and it costs about the same. Say main called work once, for 600, and now
// calls work2 once, for 610. No other function that is new or gone has that shape, so they are one.
//
// A neighbour that is itself unpaired counts only as "some function", and a shape needs one that is
// paired. So each round may let the next one pair more.
#include "renames.h"

#include "callsift/base/path.h"

enum {
    MOST_ROUNDS = 8,
    LEAST_COST = 16,     // below this, many different functions look alike
    COST_TOLERANCE = 10, // a cost may change by this part
};

typedef struct {
    uint64_t neighbours; // a sum of hashes, so that the order of calls does not matter
    Cost self;
    Cost unknown; // the cost of its calls to unpaired functions
    bool is_anchored;
} Shape;

// A neighbour's hash is the same on both sides, since it is that of the old node.
static void add_neighbour(Shape *shape, const PairedSide *side, int s, NodeId neighbour,
                          bool is_caller, Cost count)
{
    const NodeId partner = side->partner[neighbour];
    const uint64_t key[] = {s == OLD && partner != ID_NONE ? neighbour : partner, is_caller};
    const uint64_t hash = (uint64_t)hash_bytes(0x243f6a8885a308d3U, key, sizeof key) << 32 |
                          hash_bytes(0x13198a2e03707345U, key, sizeof key);
    shape->neighbours += (hash | 1) * (uint64_t)count;
    shape->is_anchored |= partner != ID_NONE && count > 0;
}

static Shape *find_shapes(Arena *arena, const CallGraph *graph, const PairedSide *side, int s)
{
    const FunctionCosts *costs = graph->costs->unhidden;
    const NodeId *group_of = side->grouping.group_of;
    Shape *shapes = ARENA_NEW(arena, Shape, side->grouping.groups.count);
    for (FunctionId id = 0; id < costs->self.rows; id++)
        if (group_of[id] != ID_NONE)
            shapes[group_of[id]].self += *cost_row(&costs->self, id);
    for (Id i = 0; i < costs->calls.count; i++) {
        const NodeId from = group_of[costs->calls.items[i].from],
                     to = group_of[costs->calls.items[i].to];
        if (side->partner[to] == ID_NONE)
            add_neighbour(&shapes[to], side, s, from, true, costs->call_counts[i]);
        if (side->partner[from] == ID_NONE)
            add_neighbour(&shapes[from], side, s, to, false, costs->call_counts[i]);
        if (side->partner[to] == ID_NONE && from != to)
            cost_add(&shapes[from].unknown, *cost_row(&costs->call_costs, i));
    }
    return shapes;
}

// With the very same cost a function may also have moved; with another, it must be in the same
// file.
typedef struct {
    uint64_t neighbours, cost_or_file;
} Key;

static bool is_close(Cost old, Cost new)
{
    return cost_magnitude(cost_saturated_sum(new, -old)) <= old / COST_TOLERANCE;
}

static bool pair_round(Arena *arena, Shape *const shapes[SIDES], PairedSide sides[SIDES],
                       bool exact)
{
    Names files;
    names_init(&files, arena);
    KEY_TABLE(Key) keys = {0};
    VECTOR(Candidates) by_key = {0};
    for (int s = 0; s < SIDES; s++) {
        const Grouping *grouping = &sides[s].grouping;
        OwnerCache owners = {arena, grouping->names, sides[s].ownership};
        for (NodeId node = 0; node < grouping->groups.count; node++) {
            const Shape *shape = &shapes[s][node];
            const Function *function = &grouping->groups.items[node];
            if (sides[s].partner[node] != ID_NONE || !shape->is_anchored ||
                shape->self < LEAST_COST || function_is_surely_foreign(&owners, function))
                continue;
            const Key key = {
                shape->neighbours,
                exact
                    ? (uint64_t)shape->self
                    : names_add(&files, path_tail(names_text(grouping->names, function->file), 1))};
            const Id id = KEY_TABLE_ADD(arena, &keys, &key);
            Candidates *found = VECTOR_REACH(arena, &by_key, id, (Candidates){{0, 0}});
            found->count[s]++;
            found->pair.node[s] = node;
        }
    }
    bool paired_any = false;
    for (Id i = 0; i < by_key.count; i++) {
        const Candidates *found = &by_key.items[i];
        if (found->count[OLD] != 1 || found->count[NEW] != 1)
            continue;
        const Shape *old = &shapes[OLD][found->pair.node[OLD]],
                    *new = &shapes[NEW][found->pair.node[NEW]];
        if (!is_close(old->self, new->self) || !is_close(old->unknown, new->unknown))
            continue;
        sides_pair(sides, found->pair, PAIRED_BY_SHAPE);
        paired_any = true;
    }
    return paired_any;
}

static bool has_unpaired(const PairedSide *side)
{
    for (NodeId node = 0; node < side->grouping.groups.count; node++)
        if (side->partner[node] == ID_NONE)
            return true;
    return false;
}

void renames_find(const CallGraph *const graphs[SIDES], PairedSide sides[SIDES])
{
    bool goes_on = true;
    for (int round = 0;
         round < MOST_ROUNDS && goes_on && has_unpaired(&sides[OLD]) && has_unpaired(&sides[NEW]);
         round++) {
        Arena scratch = {0};
        Shape *const shapes[SIDES] = {find_shapes(&scratch, graphs[OLD], &sides[OLD], OLD),
                                      find_shapes(&scratch, graphs[NEW], &sides[NEW], NEW)};
        goes_on = pair_round(&scratch, shapes, sides, true);
        goes_on |= pair_round(&scratch, shapes, sides, false);
        arena_free(&scratch);
    }
}
