// Gives the calls that hidden functions make to their visible callers. Going down from the callers,
// each unit learns its heirs: the visible functions that it runs for, and how much for each. A unit
// that runs uncalled is its own heir for that part. Each call then goes straight to those, however
// long the chain of hidden functions above it.
#include "units.h"

// Each call out of a unit goes to all its heirs. Where that would make more copies than this, only
// the heaviest heirs are kept.
enum { MOST_COPIES = 1 << 20 };

// A range of Rerouting.heirs, heaviest first.
typedef struct {
    uint32_t first, count;
} Span;

typedef struct {
    Arena *arena; // of the result
    Units *units;
    uint32_t width;  // of the metrics
    bool *leads_out; // by unit: it calls something visible, directly or not
    uint32_t most_heirs;
    const Id *cycle_of; // by node

    IdList heirs; // ID_NONE stands for those that were left out
    CostTable heir_weights;
    Span *spans; // by unit

    FunctionCosts *result;
    VECTOR(Cost) counts;
    IdList direct_callers;
    VECTOR(bool) estimates;
} Rerouting;

static const Id *find_node_cycles(Units *units)
{
    const CallGraph *graph = units->graph;
    const NodeId *node_of = graph->grouping.group_of;
    ArcList arcs = {0};
    for (Id i = 0; i < graph->costs->calls.count; i++) {
        const Arc call = graph->costs->calls.items[i];
        VECTOR_PUSH(&units->arena, &arcs, (Arc){node_of[call.from], node_of[call.to]});
    }
    return cycles_find(&units->arena, graph->count, &arcs).component;
}

static void find_ways_out(Rerouting *state)
{
    const Units *units = state->units;
    const Id *unit_of = units->cycles.component;
    uint32_t copied_calls = 1;
    for (Id i = 0; i < units->calls.count; i++) {
        if (!units->hidden[units->calls.items[i].to]) {
            state->leads_out[unit_of[units->calls.items[i].from]] = true;
            copied_calls++;
        }
    }
    for (Id unit = 0; unit < units->cycles.count; unit++) {
        for (uint32_t i = 0;
             i < buckets_size(&units->cycles.entrances, unit) && state->leads_out[unit]; i++) {
            const FunctionId caller =
                units->calls.items[buckets_at(&units->cycles.entrances, unit)[i]].from;
            state->leads_out[unit_of[caller]] |= units->hidden[caller];
            copied_calls += units->hidden[caller];
        }
    }
    state->most_heirs = MAX(MOST_COPIES / copied_calls, 1);
}

// Where levels are marked, f makes no call to the outermost f, and only what lies on a cycle with f
// calls f'2.
static bool may_inherit(const Rerouting *state, FunctionId heir, FunctionId callee)
{
    const CallGraph *graph = state->units->graph;
    const NodeId *node_of = graph->grouping.group_of;
    if (heir == ID_NONE || !graph->nodes[node_of[callee]].by_levels)
        return true;
    return graph->grouping.nested[callee]
               ? state->cycle_of[node_of[heir]] == state->cycle_of[node_of[callee]]
               : node_of[heir] != node_of[callee];
}

// Splits a call that a unit makes among its heirs. The count goes as the first metric does, but
// each gets one call if there are enough.
static CostTable share_call(Arena *arena, const Rerouting *state, Span span, Id call)
{
    ASSUME(state->heirs.items);
    const CostTable shares = cost_table_new(arena, span.count, state->width + 1, 0);
    // Lightest first, since the last one gets what rounding leaves, such as a single call.
    Id *heirs = arena_ids(arena, span.count);
    uint32_t count = 0;
    for (uint32_t i = span.count; i-- > 0;)
        if (may_inherit(state, state->heirs.items[span.first + i],
                        state->units->calls.items[call].to))
            heirs[count++] = i;
    for (uint32_t i = count == 0 ? span.count : 0; i-- > 0;)
        heirs[count++] = i;
    Cost *weights = ARENA_NEW(arena, Cost, count);
    for (uint32_t column = 0; column < shares.width; column++) {
        for (uint32_t i = 0; i < count; i++)
            weights[i] =
                cost_row(&state->heir_weights, span.first + heirs[i])[column % state->width];
        const Cost amount = cost_row(&state->units->call_costs, call)[column];
        const Cost each = column == state->width && amount >= count;
        cost_apportion(amount - each * count, weights, count);
        for (uint32_t i = 0; i < count; i++)
            cost_row(&shares, heirs[i])[column] = weights[i] + each;
    }
    return shares;
}

// The heirs of one unit, while they are gathered.
typedef struct {
    Arena arena;
    const Units *units;
    KEY_TABLE(FunctionId) functions;
    CostTable weights;
} Heirs;

static void add_heir(Heirs *heirs, FunctionId function, const Cost *weights)
{
    const Id id = KEY_TABLE_ADD(&heirs->arena, &heirs->functions, &function);
    costs_add_saturating(cost_table_reach(&heirs->arena, &heirs->weights, id), weights,
                         heirs->weights.width);
}

static int heavier_heir_first(const void *context, Id a, Id b)
{
    const Heirs *heirs = context;
    const FunctionId left = heirs->functions.items[a], right = heirs->functions.items[b];
    if (left == ID_NONE || right == ID_NONE)
        return COMPARE(left, right);
    const int order = COMPARE(*cost_row(&heirs->weights, b), *cost_row(&heirs->weights, a));
    return order != 0 ? order : units_compare_functions(heirs->units, left, right);
}

static Span keep_heaviest(Rerouting *state, Heirs *heirs)
{
    Arena *arena = &state->units->arena;
    const Span span = {state->heirs.count, MIN(heirs->functions.count, state->most_heirs + 1)};
    const Id *order = ids_sorted(&heirs->arena, heirs->functions.count, heavier_heir_first, heirs);
    for (uint32_t i = 0; i < heirs->functions.count; i++) {
        if (i < span.count)
            VECTOR_PUSH(arena, &state->heirs,
                        i < state->most_heirs ? heirs->functions.items[order[i]] : ID_NONE);
        costs_add_saturating(cost_table_reach(arena, &state->heir_weights, state->heirs.count - 1),
                             cost_row(&heirs->weights, order[i]), state->width);
    }
    return span;
}

static Span find_heirs(Rerouting *state, Id unit)
{
    const Units *units = state->units;
    const Id *entrances = buckets_at(&units->cycles.entrances, unit),
             *unit_of = units->cycles.component;
    const uint32_t count = buckets_size(&units->cycles.entrances, unit);
    Heirs heirs = {.units = units};
    heirs.weights = cost_table_new(&heirs.arena, 0, state->width, 0);
    if (unit_runs_uncalled(units, unit))
        add_heir(&heirs, *buckets_at(&units->cycles.members, unit),
                 cost_row(&units->uncalled, unit));
    for (uint32_t i = 0; i < count; i++) {
        const FunctionId caller = units->calls.items[entrances[i]].from;
        if (!units->hidden[caller]) {
            add_heir(&heirs, caller, cost_row(&units->call_costs, entrances[i]));
            continue;
        }
        const Span span = state->spans[unit_of[caller]];
        const CostTable shares = share_call(&heirs.arena, state, span, entrances[i]);
        ASSUME(state->heirs.items);
        for (uint32_t k = 0; k < span.count; k++)
            add_heir(&heirs, state->heirs.items[span.first + k], cost_row(&shares, k));
    }
    const Span span = keep_heaviest(state, &heirs);
    arena_free(&heirs.arena);
    return span;
}

static void add_call(Rerouting *state, Arc call, FunctionId direct_caller, const Cost *costs,
                     Cost count, bool is_estimate)
{
    FunctionCosts *result = state->result;
    memcpy(cost_table_reach(state->arena, &result->call_costs, result->calls.count), costs,
           state->width * sizeof(Cost));
    VECTOR_PUSH(state->arena, &result->calls, call);
    VECTOR_PUSH(state->arena, &state->counts, count);
    VECTOR_PUSH(state->arena, &state->direct_callers, direct_caller);
    VECTOR_PUSH(state->arena, &state->estimates, is_estimate);
}

static bool has_several_heirs(const Rerouting *state, Span span)
{
    const NodeId *node_of = state->units->graph->grouping.group_of;
    ASSUME(state->heirs.items);
    const FunctionId *heirs = state->heirs.items + span.first;
    for (uint32_t i = 1; i < span.count; i++)
        if (heirs[i] == ID_NONE || node_of[heirs[i]] != node_of[heirs[0]])
            return true;
    return false;
}

static void reroute_call(Rerouting *state, Id id)
{
    const Arc call = state->units->calls.items[id];
    const Span span = state->spans[state->units->cycles.component[call.from]];
    Arena scratch = {0};
    const CostTable shares = share_call(&scratch, state, span, id);
    const bool is_estimate = has_several_heirs(state, span);
    ASSUME(state->heirs.items);
    for (uint32_t i = 0; i < span.count; i++) {
        const FunctionId heir = state->heirs.items[span.first + i];
        const Cost *costs = cost_row(&shares, i);
        if (heir != ID_NONE && !costs_are_zero(costs, shares.width))
            add_call(state, (Arc){heir, call.to}, call.from, costs, costs[state->width],
                     is_estimate);
    }
    arena_free(&scratch);
}

void units_reroute_calls(Arena *arena, Units *units, bool with_calls, FunctionCosts *result)
{
    const FunctionCosts *costs = result->unhidden;
    const uint32_t width = costs->self.width;
    Rerouting state = {arena,
                       units,
                       width,
                       ARENA_NEW(&units->arena, bool, units->cycles.count),
                       .heir_weights = cost_table_new(&units->arena, 0, width, 0),
                       ARENA_NEW(&units->arena, Span, units->cycles.count),
                       result};
    state.cycle_of = find_node_cycles(units);
    find_ways_out(&state);
    bool *estimated_self = ARENA_NEW(arena, bool, costs->self.rows);
    bool *shared_self = ARENA_NEW(arena, bool, costs->self.rows);
    result->estimated_self = estimated_self;
    result->shared_self = shared_self;
    units->leads_out = state.leads_out;
    for (Id unit = units->cycles.count; unit-- > 0;) {
        if (!state.leads_out[unit])
            continue;
        const Span span = state.spans[unit] = find_heirs(&state, unit);
        const bool is_estimate = has_several_heirs(&state, span);
        result->estimated |= is_estimate;
        ASSUME(state.heirs.items);
        for (uint32_t i = span.first; i < span.first + span.count && span.count > 1; i++) {
            if (state.heirs.items[i] != ID_NONE) {
                shared_self[state.heirs.items[i]] = true;
                estimated_self[state.heirs.items[i]] |= is_estimate;
            }
        }
    }
    if (!with_calls)
        return;

    result->call_costs = cost_table_new(arena, 0, width, 0);
    for (Id i = 0; i < costs->calls.count; i++) {
        const Arc call = costs->calls.items[i];
        if (!units->hidden[call.from] && !units->hidden[call.to])
            add_call(&state, call, call.from, cost_row(&costs->call_costs, i),
                     costs->call_counts[i], false);
    }
    for (Id i = 0; i < units->calls.count; i++)
        if (!units->hidden[units->calls.items[i].to])
            reroute_call(&state, i);
    result->call_counts = state.counts.items;
    result->direct_callers = state.direct_callers.items;
    result->estimated_calls = state.estimates.items;
}
