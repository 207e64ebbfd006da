// Inclusive cost from calls. A call's cost includes all below it, so under recursion a plain sum
// counts work many times. Say main calls f, which costs 1 and calls g, which costs 2 and calls f
// again, for 4 more. The calls to f cost 7 + 4, but only 7 was spent under f. Three figures avoid
// that, and each node takes the best one that holds:
//
// - Callgrind names the outermost activation f and nested ones f'2, so f never runs inside f:
//   self plus outgoing cost of the unsuffixed f is exact, even on a cycle. Here that is 1 + 6.
// - Self plus the calls to other nodes is exact off every cycle, and an upper bound on one. With no
//   levels marked, that is 5 + 6 here.
// - What a whole cycle costs is an upper bound for each of its members: 5 + 2.
#include "inclusive.h"

#include "callsift/model/symbol.h"

// Cache simulation charges the calls that are open at exit a few instructions too many.
enum { EXIT_SLACK = 16 };

typedef struct {
    bool called_by_sibling; // by another whole function of its node
    bool entered;           // from outside its node
    bool counted;
} Whole;

typedef struct {
    Arena arena;
    const Profile *profile;
    const Grouping *grouping;
    const FunctionCosts *costs; // before any hiding
    bool after_hiding;
    const ArcList *arcs;
    const Cycles *cycles;
    Cost *unexplained; // by FunctionId: the cost that no call accounts for, in the first event
    Whole *wholes;
    uint32_t *entries; // by node: how many of its whole functions are entered from outside
    bool *misleading;  // by node: its unsuffixed activations are not all the outermost ones
    CostTable outermost, self_and_calls, of_cycle;
} Analysis;

static void find_unexplained(Analysis *analysis)
{
    const FunctionCosts *costs = analysis->costs;
    Cost *unexplained = analysis->unexplained = ARENA_NEW(&analysis->arena, Cost, costs->self.rows);
    for (FunctionId id = 0; id < costs->self.rows; id++)
        unexplained[id] = cost_row(&costs->self, id)[0];
    for (Id i = 0; i < costs->calls.count; i++) {
        const Arc call = costs->calls.items[i];
        const Cost cost = cost_row(&costs->call_costs, i)[0];
        unexplained[call.from] = cost_saturated_sum(unexplained[call.from], cost);
        unexplained[call.to] = cost_saturated_sum(unexplained[call.to], -cost);
    }
}

// Finds the functions at which a program or a thread starts.
static bool *find_starts(Analysis *analysis, const ArcList *calls)
{
    const Profile *profile = analysis->profile;
    const Grouping *grouping = analysis->grouping;
    bool *starts = ARENA_NEW(&analysis->arena, bool, profile->functions.count);
    FunctionId costliest = 0;
    bool found = false;
    for (FunctionId id = 0; id < profile->functions.count; id++) {
        const NodeId node = grouping->group_of[id];
        const NameId own = node == ID_NONE ? ID_NONE : grouping->groups.items[node].name;
        const Text name = names_text(grouping->names, own == ID_NONE ? NAME_EMPTY : own);
        starts[id] =
            text_is(name, "main") || text_is(name, "(below main)") || symbol_starts_thread(name);
        found |= starts[id];
        if (analysis->unexplained[id] > analysis->unexplained[costliest])
            costliest = id;
    }
    starts[costliest] |= !found;
    arcs_spread(&analysis->arena, profile->functions.count, calls, AGAINST_ARCS, starts);
    return starts;
}

// Levels hold only below a call. A signal handler runs uncalled, and names f'2 an f whose outermost
// activation it interrupted. When instrumentation starts again, all that was running when it
// stopped comes back uncalled as f'2. Either cost is missing from f's, so levels say nothing of
// what such a function can reach.
static void distrust_uncalled(Analysis *analysis)
{
    const Profile *profile = analysis->profile;
    const Grouping *grouping = analysis->grouping;
    const uint32_t count = profile->functions.count;
    uint32_t uncalled = 0;
    bool has_nested = false;
    for (FunctionId id = 0; id < count; id++) {
        uncalled += analysis->unexplained[id] > 0;
        has_nested |= analysis->unexplained[id] > 0 && grouping->nested[id];
    }
    if (uncalled < 2 && !has_nested)
        return;

    const ArcList *calls = &analysis->costs->calls;
    const bool *starts = find_starts(analysis, calls);
    bool *reached = ARENA_NEW(&analysis->arena, bool, count);
    for (FunctionId id = 0; id < count; id++)
        reached[id] = analysis->unexplained[id] > 0 && (!starts[id] || grouping->nested[id]);
    arcs_spread(&analysis->arena, count, calls, ALONG_ARCS, reached);
    for (FunctionId id = 0; id < count; id++)
        if (reached[id] && grouping->nested[id])
            analysis->misleading[grouping->group_of[id]] = true;
}

static void study_calls(const Analysis *analysis)
{
    const Grouping *grouping = analysis->grouping;
    const Id *component = analysis->cycles->component;
    for (Id i = 0; i < analysis->arcs->count; i++) {
        const Arc call = analysis->costs->calls.items[i], arc = analysis->arcs->items[i];
        const Id whole = grouping->whole_of[call.to];
        if (grouping->nested[call.to])
            analysis->misleading[arc.to] |= component[arc.from] != component[arc.to];
        else if (grouping->whole_of[call.from] == whole)
            analysis->misleading[arc.to] = true;
        else if (arc.from == arc.to)
            analysis->wholes[whole].called_by_sibling = true;
        else
            analysis->wholes[whole].entered = true;
    }
}

static void count_entries(const Analysis *analysis)
{
    const Grouping *grouping = analysis->grouping;
    for (FunctionId id = 0; id < analysis->profile->functions.count; id++) {
        if (grouping->group_of[id] == ID_NONE || grouping->nested[id])
            continue;
        analysis->misleading[grouping->group_of[id]] |=
            (profile_marks(analysis->profile, id) & MARK_UNLEVELLED) != 0;
        Whole *whole = &analysis->wholes[grouping->whole_of[id]];
        whole->entered |= !whole->called_by_sibling || analysis->unexplained[id] > 0;
        analysis->entries[grouping->group_of[id]] += whole->entered && !whole->counted;
        whole->counted = whole->entered;
    }
}

// Adds a self or outgoing cost of a function to the figures that it belongs in.
static ALWAYS_INLINE void add_cost(const Analysis *analysis, FunctionId function, NodeId callee,
                                   const Cost *costs)
{
    const Grouping *grouping = analysis->grouping;
    const Id *component = analysis->cycles->component;
    const NodeId node = grouping->group_of[function];
    const uint32_t width = analysis->self_and_calls.width;
    if (!grouping->nested[function] && analysis->wholes[grouping->whole_of[function]].entered)
        costs_add_saturating(cost_row(&analysis->outermost, node), costs, width);
    if (callee != node)
        costs_add_saturating(cost_row(&analysis->self_and_calls, node), costs, width);
    if (callee == ID_NONE || component[callee] != component[node])
        costs_add_saturating(cost_row(&analysis->of_cycle, component[node]), costs, width);
}

static void choose(const Analysis *analysis, NodeId id, const Cost *selves, const Inclusive *result)
{
    const Profile *profile = analysis->profile;
    const Id component = analysis->cycles->component[id];
    const Cost *outermost = cost_row(&analysis->outermost, id),
               *self_and_calls = cost_row(&analysis->self_and_calls, id);
    const Cost *of_cycle = cost_row(&analysis->of_cycle, component);
    const bool trusted = profile->contents.levels_marked && !analysis->misleading[id] &&
                         analysis->entries[id] > 0 &&
                         outermost[0] <= cost_saturated_sum(of_cycle[0], EXIT_SLACK);
    const bool by_levels = result->by_levels[id] = trusted && analysis->entries[id] == 1;
    const bool exact = by_levels || analysis->cycles->sizes[component] == 1;

    bool raised = false;
    for (MetricId column = 0; column < result->costs.width; column++) {
        const Metric *metric = &analysis->costs->metrics->items[column];
        const Cost self = selves[column];
        Cost cost = by_levels ? outermost[column] : self_and_calls[column];
        if (!exact)
            cost = MIN(trusted ? MIN(cost, outermost[column]) : cost, of_cycle[column]);
        if (metric->losses == 0) {
            raised |= self > cost;
            cost = MAX(MIN(cost, metric_total(metric)), self);
        }
        cost_row(&result->costs, id)[column] = cost;
    }
    // Hiding can give a node more than its calls account for.
    const bool may_be_low = (raised && analysis->after_hiding) || profile->traits.lacks_calls;
    result->bounds[id] = bound_join(exact ? EXACT : UPPER_BOUND, may_be_low ? LOWER_BOUND : EXACT);
}

// What is lost of one call may be missing from every call that led to it.
static void mark_lost_calls(Analysis *analysis, Bound *bounds)
{
    const Profile *profile = analysis->profile;
    const uint32_t count = analysis->grouping->groups.count;
    const NodeId *node_of = analysis->grouping->group_of;
    bool *is_low = ARENA_NEW(&analysis->arena, bool, count);
    for (FunctionId id = 0; id < profile->functions.count; id++)
        if (node_of[id] != ID_NONE &&
            KEY_TABLE_FIND(&profile->lossy_callers, &profile->functions.items[id].name) != ID_NONE)
            is_low[node_of[id]] = true;
    arcs_spread(&analysis->arena, count, analysis->arcs, AGAINST_ARCS, is_low);
    for (NodeId id = 0; id < count; id++)
        if (is_low[id])
            bounds[id] = bound_join(bounds[id], LOWER_BOUND);
}

void inclusive_compute(const FunctionCosts *costs, const Grouping *grouping, const CostTable *self,
                       const ArcList *arcs, const Cycles *cycles, const Inclusive *result)
{
    const Profile *profile = costs->profile;
    const FunctionCosts *unhidden = costs->unhidden;
    const uint32_t count = grouping->groups.count;
    Analysis analysis = {.profile = profile, grouping, unhidden, costs != unhidden, arcs, cycles};
    Arena *arena = &analysis.arena;
    analysis.wholes = ARENA_NEW(arena, Whole, grouping->whole_count);
    analysis.entries = ARENA_NEW(arena, uint32_t, count);
    analysis.misleading = ARENA_NEW(arena, bool, count);
    analysis.outermost = cost_table_new(arena, count, self->width, 0);
    analysis.self_and_calls = cost_table_new(arena, count, self->width, 0);
    analysis.of_cycle = cost_table_new(arena, cycles->count, self->width, 0);
    if (profile->contents.levels_marked) {
        find_unexplained(&analysis);
        distrust_uncalled(&analysis);
        study_calls(&analysis);
        count_entries(&analysis);
    }
    for (FunctionId id = 0; id < profile->functions.count; id++)
        if (grouping->group_of[id] != ID_NONE)
            add_cost(&analysis, id, ID_NONE, cost_row(&unhidden->self, id));
    for (Id i = 0; i < arcs->count; i++)
        add_cost(&analysis, unhidden->calls.items[i].from, arcs->items[i].to,
                 cost_row(&unhidden->call_costs, i));
    for (NodeId id = 0; id < count; id++)
        choose(&analysis, id, cost_row(self, id), result);
    if (profile->lossy_callers.count > 0)
        mark_lost_calls(&analysis, result->bounds);
    arena_free(arena);
}
