// Where stacks are recorded, hiding a function is leaving its frames out. Otherwise self cost moves
// up the calls, callees first, and is shared among the callers by what their calls cost. If a calls
// h for 30 and b calls it for 10, then a gets three quarters of what h has gathered. That is exact
// if h calls nothing visible, or if all ways to it start at one visible function, as long as the
// profile's calls cost what their callees spend.
#include "callsift/analysis/hide.h"

#include "units.h"

static void gather_calls(Units *units)
{
    const FunctionCosts *costs = units->graph->costs;
    const uint32_t width = costs->self.width;
    units->call_costs = cost_table_new(&units->arena, 0, width + 1, 0);
    for (Id i = 0; i < costs->calls.count; i++) {
        const Arc call = costs->calls.items[i];
        if (!units->hidden[call.from] && !units->hidden[call.to])
            continue;
        const Id id = KEY_TABLE_ADD(&units->arena, &units->calls, &call);
        Cost *sums = cost_table_reach(&units->arena, &units->call_costs, id);
        costs_add_saturating(sums, cost_row(&costs->call_costs, i), width);
        sums[width] += costs->call_counts[i];
    }
}

static int by_name(const void *context, Id a, Id b)
{
    return units_compare_functions(context, a, b);
}

static int costlier_call_first(const void *context, Id a, Id b)
{
    const Units *units = context;
    const Arc left = units->calls.items[a], right = units->calls.items[b];
    int order = COMPARE(*cost_row(&units->call_costs, b), *cost_row(&units->call_costs, a));
    if (order == 0)
        order = units_compare_functions(units, left.from, right.from);
    return order != 0 ? order : units_compare_functions(units, left.to, right.to);
}

static void find_units(Units *units)
{
    Arena *arena = &units->arena;
    const CostTable *self = &units->graph->costs->self;
    const ArcList calls = {units->calls.items, units->calls.count};
    bool *joins = ARENA_NEW(arena, bool, calls.count);
    for (Id i = 0; i < calls.count; i++)
        joins[i] = units->hidden[calls.items[i].from] && units->hidden[calls.items[i].to];
    units->cycles = cycles_condense(arena, self->rows, &calls, joins);
    const Id *unit_of = units->cycles.component;
    units->uncalled = cost_table_new(arena, units->cycles.count, self->width, 0);
    for (FunctionId id = 0; id < self->rows; id++)
        costs_add(cost_row(&units->uncalled, unit_of[id]), cost_row(self, id), self->width);
    for (Id i = 0; i < units->calls.count; i++) {
        const Id from = unit_of[units->calls.items[i].from], to = unit_of[units->calls.items[i].to];
        if (from == to)
            continue;
        const Cost *costs = cost_row(&units->call_costs, i);
        Cost *called = cost_row(&units->uncalled, to);
        costs_add_saturating(cost_row(&units->uncalled, from), costs, self->width);
        for (MetricId metric = 0; metric < self->width; metric++)
            called[metric] = cost_saturated_sum(called[metric], -costs[metric]);
    }
    for (Id unit = 0; unit < units->cycles.count; unit++) {
        ids_sort(arena, buckets_at(&units->cycles.members, unit),
                 buckets_size(&units->cycles.members, unit), by_name, units);
        ids_sort(arena, buckets_at(&units->cycles.entrances, unit),
                 buckets_size(&units->cycles.entrances, unit), costlier_call_first, units);
    }
}

typedef struct {
    const Units *units;
    uint32_t *heights; // by unit: the longest chain of hidden calls below it
} Climb;

static int lower_unit_first(const void *context, Id a, Id b)
{
    const Climb *climb = context;
    const Buckets *members = &climb->units->cycles.members;
    const int order = COMPARE(climb->heights[a], climb->heights[b]);
    return order != 0 ? order
                      : by_name(climb->units, *buckets_at(members, a), *buckets_at(members, b));
}

// Callees first. Units compete for their callers' room, so the rest must not follow the file.
static IdList order_units(Units *units)
{
    const Climb climb = {units, ARENA_NEW(&units->arena, uint32_t, units->cycles.count)};
    IdList order = {0};
    for (Id unit = 0; unit < units->cycles.count; unit++) {
        if (!units->hidden[*buckets_at(&units->cycles.members, unit)])
            continue;
        VECTOR_PUSH(&units->arena, &order, unit);
        for (uint32_t i = 0; i < buckets_size(&units->cycles.entrances, unit); i++) {
            const Arc call = units->calls.items[buckets_at(&units->cycles.entrances, unit)[i]];
            uint32_t *height = &climb.heights[units->cycles.component[call.from]];
            *height = MAX(*height, climb.heights[unit] + 1);
        }
    }
    ids_sort(&units->arena, order.items, order.count, lower_unit_first, &climb);
    return order;
}

// The self costs of one metric, on their way up.
typedef struct {
    const Units *units;
    const CostTable *self;
    MetricId metric;
    bool has_losses;
    Cost *node_room, *unit_room; // how much more a visible node or a unit can take
    Cost *weights, *shares;
} Lifting;

static Cost *self_of(const Lifting *lifting, FunctionId function)
{
    return &cost_row(lifting->self, function)[lifting->metric];
}

static void charge(const Lifting *lifting, Id call, Cost amount)
{
    cost_add(self_of(lifting, lifting->units->calls.items[call].from), amount);
    cost_add(&cost_row(&lifting->units->charges, call)[lifting->metric], amount);
}

static Cost *caller_room(const Lifting *lifting, Id call)
{
    const Units *units = lifting->units;
    const FunctionId caller = units->calls.items[call].from;
    return units->hidden[caller] ? &lifting->unit_room[units->cycles.component[caller]]
                                 : &lifting->node_room[units->graph->grouping.group_of[caller]];
}

// A call within a recursion counts the same work many times, so its cost can be far more than its
// caller ever spent. It weighs no more than the caller has room for.
static Cost weigh(const Lifting *lifting, Id call)
{
    const Cost cost = cost_row(&lifting->units->call_costs, call)[lifting->metric];
    return lifting->has_losses ? cost_magnitude(cost)
                               : MAX(MIN(cost, *caller_room(lifting, call)), 0);
}

// A visible function has room up to its inclusive cost, and a unit for what its callers have.
static void measure_rooms(const Lifting *lifting)
{
    const Units *units = lifting->units;
    const CallGraph *graph = units->graph;
    for (NodeId node = 0; node < graph->count; node++)
        lifting->node_room[node] = cost_row(&graph->inclusive, node)[lifting->metric] -
                                   cost_row(&graph->self, node)[lifting->metric];
    for (Id unit = units->cycles.count; unit-- > 0;) {
        Cost room = MAX(cost_row(&units->uncalled, unit)[lifting->metric], 0);
        for (uint32_t i = 0; i < buckets_size(&units->cycles.entrances, unit); i++)
            room = cost_saturated_sum(
                room, weigh(lifting, buckets_at(&units->cycles.entrances, unit)[i]));
        for (uint32_t i = 0; i < buckets_size(&units->cycles.members, unit); i++)
            room -= *self_of(lifting, buckets_at(&units->cycles.members, unit)[i]);
        lifting->unit_room[unit] = room;
    }
}

// Some events, such as those of --cacheuse, are missing from the costs of calls. What the calls do
// not account for then follows the first metric.
static void charge_as_first_metric(const Lifting *lifting, Id unit, Cost amount)
{
    const Units *units = lifting->units;
    const Id *entrances = buckets_at(&units->cycles.entrances, unit);
    const uint32_t count = buckets_size(&units->cycles.entrances, unit);
    for (uint32_t i = 0; i < count; i++)
        lifting->shares[i] = *cost_row(&units->call_costs, entrances[i]);
    cost_apportion(amount, lifting->shares, count);
    for (uint32_t i = 0; i < count; i++)
        charge(lifting, entrances[i], lifting->shares[i]);
}

// Returns the part of the pool that no caller takes.
static Cost charge_callers(const Lifting *lifting, Id unit, Cost pool)
{
    const Units *units = lifting->units;
    const Id *entrances = buckets_at(&units->cycles.entrances, unit);
    const uint32_t count = buckets_size(&units->cycles.entrances, unit);
    Cost *shares = lifting->shares, taken = 0;
    for (uint32_t i = 0; i < count; i++) {
        shares[i + 1] = lifting->weights[i] = weigh(lifting, entrances[i]);
        // Held back meanwhile, as one caller may have several entrances.
        cost_add(caller_room(lifting, entrances[i]), -shares[i + 1]);
        taken = cost_saturated_sum(taken, shares[i + 1]);
    }
    // With this, the weights sum to the pool at least, and so no share exceeds its weight.
    shares[0] = lifting->has_losses
                    ? 0
                    : MAX(cost_row(&units->uncalled, unit)[lifting->metric], pool - taken);
    cost_apportion(pool, shares, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        charge(lifting, entrances[i], shares[i + 1]);
        cost_add(caller_room(lifting, entrances[i]),
                 cost_saturated_sum(lifting->weights[i], -shares[i + 1]));
    }
    return shares[0];
}

static void lift_unit(const Lifting *lifting, Id unit)
{
    const FunctionId *members = buckets_at(&lifting->units->cycles.members, unit);
    const uint32_t count = buckets_size(&lifting->units->cycles.members, unit);
    Cost pool = 0;
    for (uint32_t i = 0; i < count; i++)
        cost_add(&pool, *self_of(lifting, members[i]));
    Cost left = pool != 0 ? charge_callers(lifting, unit, pool) : 0;
    if (left != 0 && lifting->metric > 0 && !unit_runs_uncalled(lifting->units, unit)) {
        charge_as_first_metric(lifting, unit, left);
        left = 0;
    }
    for (uint32_t i = 0; i < count; i++)
        lifting->shares[i] = *self_of(lifting, members[i]);
    cost_apportion(left, lifting->shares, count);
    for (uint32_t i = 0; i < count; i++)
        *self_of(lifting, members[i]) = lifting->shares[i];
}

static void lift_self_costs(Units *units, const CostTable *self)
{
    const CallGraph *graph = units->graph;
    const size_t most = (size_t)MAX(units->calls.count, self->rows) + 1;
    Lifting lifting = {units,
                       self,
                       .node_room = ARENA_NEW(&units->arena, Cost, graph->count),
                       ARENA_NEW(&units->arena, Cost, units->cycles.count),
                       ARENA_NEW(&units->arena, Cost, most),
                       ARENA_NEW(&units->arena, Cost, most)};
    units->charges = cost_table_new(&units->arena, units->calls.count, self->width, 0);
    const IdList order = order_units(units);
    for (; lifting.metric < self->width; lifting.metric++) {
        lifting.has_losses = call_graph_metric(graph, lifting.metric)->losses != 0;
        if (!lifting.has_losses)
            measure_rooms(&lifting);
        for (Id i = 0; i < order.count; i++)
            lift_unit(&lifting, order.items[i]);
    }
}

// A function may call another from several lines. They share the charge by what their calls cost.
static CostTable charge_lines(Arena *arena, Units *units)
{
    const FunctionCosts *costs = units->graph->costs;
    const CostTable charges = cost_table_new(arena, costs->calls.count, costs->self.width, 0);
    Id *keys = arena_ids(&units->arena, costs->calls.count);
    for (Id i = 0; i < costs->calls.count; i++)
        if (!units->hidden[costs->calls.items[i].from])
            keys[i] = KEY_TABLE_FIND(&units->calls, &costs->calls.items[i]);
    const Buckets sites =
        buckets_build(&units->arena, keys, sizeof(Id), costs->calls.count, units->calls.count);
    Cost *weights = ARENA_NEW(&units->arena, Cost, costs->calls.count);
    for (Id call = 0; call < units->calls.count; call++) {
        const uint32_t count = buckets_size(&sites, call);
        for (MetricId metric = 0; metric < charges.width && count > 0; metric++) {
            const MetricId by = cost_row(&units->call_costs, call)[metric] > 0 ? metric : 0;
            for (uint32_t i = 0; i < count; i++)
                weights[i] = cost_row(&costs->call_costs, buckets_at(&sites, call)[i])[by];
            cost_apportion(cost_row(&units->charges, call)[metric], weights, count);
            for (uint32_t i = 0; i < count; i++)
                cost_row(&charges, buckets_at(&sites, call)[i])[metric] = weights[i];
        }
    }
    return charges;
}

// Which lines lead into a unit that calls back.
typedef struct {
    Id call;        // one of the profile's that does; or ID_NONE
    bool has_calls; // others too
    bool has_lines; // and those are on other lines
} WaysIn;

static bool share_line(const Units *units, Id a, Id b)
{
    const Profile *profile = units->graph->profile;
    const NodeId *node_of = units->graph->grouping.group_of;
    const Call *left = &profile->calls.items[a], *right = &profile->calls.items[b];
    return left->position.line == right->position.line &&
           profile->fragments.items[left->caller].file ==
               profile->fragments.items[right->caller].file &&
           node_of[profile_caller(profile, left)] == node_of[profile_caller(profile, right)];
}

static void add_ways(const Units *units, WaysIn *ways, WaysIn more)
{
    const bool are_two = ways->call != ID_NONE && more.call != ID_NONE && ways->call != more.call;
    ways->has_calls |= more.has_calls || are_two;
    ways->has_lines |= more.has_lines || (are_two && !share_line(units, ways->call, more.call));
    ways->call = MIN(ways->call, more.call);
}

// What hidden code spends itself and what it spends in calls back is known only for all its callers
// together. So the doubt goes down from the lines, and then up again to all that share a unit.
static const uint8_t *judge_charges(Arena *arena, Units *units)
{
    const ArcList *calls = &units->graph->costs->calls;
    const Id *unit_of = units->cycles.component;
    const uint32_t count = units->cycles.count;
    WaysIn *ways = ARENA_NEW(&units->arena, WaysIn, count);
    for (Id unit = 0; unit < count; unit++) {
        const bool is_shared = units->leads_out[unit] && unit_runs_uncalled(units, unit);
        ways[unit] = (WaysIn){ID_NONE, is_shared, is_shared};
    }
    for (Id i = 0; i < calls->count; i++)
        if (!units->hidden[calls->items[i].from] && units->leads_out[unit_of[calls->items[i].to]])
            add_ways(units, &ways[unit_of[calls->items[i].to]], (WaysIn){i});
    for (Id step = 0; step < 2 * count; step++) {
        const Id unit = step < count ? count - 1 - step : step - count;
        for (uint32_t i = 0;
             units->leads_out[unit] && i < buckets_size(&units->cycles.entrances, unit); i++) {
            const FunctionId caller =
                units->calls.items[buckets_at(&units->cycles.entrances, unit)[i]].from;
            if (units->hidden[caller] && step < count)
                add_ways(units, &ways[unit], ways[unit_of[caller]]);
            else if (units->hidden[caller])
                add_ways(units, &ways[unit_of[caller]], ways[unit]);
        }
    }
    uint8_t *doubts = ARENA_NEW(arena, uint8_t, calls->count);
    for (Id i = 0; i < calls->count; i++) {
        const WaysIn own = ways[unit_of[calls->items[i].to]];
        doubts[i] = own.has_lines   ? CHARGE_ESTIMATED
                    : own.has_calls ? CHARGE_EXACT_FOR_LINE
                                    : CHARGE_EXACT;
    }
    return doubts;
}

static void hide_in_stacks(Arena *arena, const bool *hidden, FunctionCosts *result)
{
    const StackTree *tree = &result->stacks;
    result->stacks = stack_tree_map(arena, &result->unhidden->stacks, NULL, hidden);
    for (FrameId id = 0; id < tree->frames.count; id++)
        costs_add(cost_row(&result->self, tree->frames.items[id].item), cost_row(&tree->self, id),
                  tree->self.width);
}

const FunctionCosts *hide_functions(Arena *arena, const CallGraph *graph, const bool *hide,
                                    bool with_calls)
{
    const FunctionCosts *costs = graph->costs;
    const uint32_t count = costs->self.rows, width = costs->self.width;
    FunctionCosts *result = ARENA_NEW(arena, FunctionCosts, 1);
    *result = (FunctionCosts){costs->profile, costs->metrics,
                              cost_table_new(arena, count, width, 0), .unhidden = costs};
    Units units = {.graph = graph};
    bool *hidden = ARENA_NEW(arena, bool, count);
    for (FunctionId id = 0; id < count; id++)
        hidden[id] = graph->grouping.group_of[id] != ID_NONE && hide[graph->grouping.group_of[id]];
    result->hidden = units.hidden = hidden;

    if (profile_has_stacks(costs->profile)) {
        hide_in_stacks(arena, hidden, result);
    } else {
        memcpy(result->self.cells, costs->self.cells, (size_t)count * width * sizeof(Cost));
        gather_calls(&units);
        find_units(&units);
        lift_self_costs(&units, &result->self);
        units_reroute_calls(arena, &units, with_calls, result);
        if (with_calls || costs->profile->keep & KEEP_LINES) {
            result->charges = charge_lines(arena, &units);
            result->charge_doubts = judge_charges(arena, &units);
        }
    }
    // One that runs uncalled stays in sight, as the caller of what it calls then.
    bool *in_sight = ARENA_NEW(arena, bool, count);
    for (FunctionId id = 0; id < count; id++)
        in_sight[id] =
            !hidden[id] || !costs_are_zero(cost_row(&result->self, id), width) ||
            (units.cycles.component && unit_runs_uncalled(&units, units.cycles.component[id]));
    result->in_sight = in_sight;
    arena_free(&units.arena);
    return result;
}
