// The functions whose self cost grew most are usually victims. Say format now calls malloc 3,000
// more times. Then malloc grows by 120,000 and format by 9,000, but format is called as often as
// before, and so it is the one that was edited.
//
// So each change in self cost climbs the calls that explain it, callees first, until it reaches a
// function that nothing above explains. Since only self costs move, recursion counts nothing twice.
// There are three explanations:
//
// - The function is called more or less often. Its change goes to the callers that do so.
// - It belongs to a library, or is inlined and so has no count of calls. Its change goes to the
//   callers whose calls cost more or less.
// - It costs more for one caller, which has changed too, and just the same for others. That one
//   passes it more work.
//
// A function that is known to be edited passes on only what the number of its calls explains, or
// if it is inlined, a caller that came or went. It gets what is left on the functions around it
// (handover.c). Where no edit is known, a change goes back down into an inlined function if the
// code around that runs as before.
#include "callsift/analysis/blame.h"

#include "callsift/analysis/libraries.h"
#include "handover.h"

// A change of up to 5% in the number of calls explains no change in cost of four times as much.
static const double FEW_CALLS = 0.05, OUT_OF_PROPORTION = 4;

// For the other callers to show that a function is as it was, they have this much of its cost, and
// change by no more than this part of their own cost, and this part of the one caller's change.
static const double OTHERS_SHARE = 0.05, OTHERS_CHANGE = 0.001, OTHERS_PART = 0.1;

// Ratios this close count as the same. A workload shows in many calls of many functions.
static const double SAME_RATIO = 0.03;
enum { MANY_CALLS = 10, MANY_FUNCTIONS = 3 };

// An inlined callee is the cause only if it has about all of its caller's blame. Two relative
// changes are alike if they differ by no more than this part.
static const double MOST_OF_IT = 0.75, IN_PROPORTION = 0.25;

typedef enum { STAYS, CLIMBS_BY_COUNT, CLIMBS_BY_COST, CLIMBS_BY_CALLER } Role;

typedef struct {
    Arena arena;
    const DiffGraph *diff;
    Blame blame;
    const Touch *touches; // or NULL
    double workload;      // by how much the calls of most functions were multiplied
    bool *is_library;
    bool *is_thread_setup; // library code that runs only at the start of a thread
    uint8_t *roles;
    Cycles cycles; // of the calls that explain something
} BlameState;

static double magnitude(double value)
{
    return value < 0 ? -value : value;
}

static double relative_change(const Cost values[SIDES])
{
    const double change = magnitude((double)sides_delta(values));
    return values[OLD] != 0 ? change / magnitude((double)values[OLD]) : change * OUT_OF_PROPORTION;
}

static Cost to_cost(double value)
{
    return (Cost)MAX(MIN(value, 0x1p62), -0x1p62);
}

static bool is_out_of_proportion(double calls, double cost)
{
    return calls <= FEW_CALLS && cost >= OUT_OF_PROPORTION * calls;
}

static bool calls_explain(const DiffGraph *diff, Id id)
{
    const DiffVertex *vertex = &diff->vertices.items[id];
    return !is_out_of_proportion(
        relative_change(vertex->calls),
        MAX(relative_change(vertex->self), relative_change(vertex->inclusive)));
}

static bool one_caller_explains(const DiffGraph *diff, Id id)
{
    double cost = 0, change = 0, largest = 0, its_cost = 0;
    Id caller = id;
    for (uint32_t i = 0; i < buckets_size(&diff->incoming, id); i++) {
        const Id arc = buckets_at(&diff->incoming, id)[i];
        const DiffLink *link = &diff->links.items[arc];
        const double own = magnitude((double)sides_delta(link->cost));
        cost += (double)link->cost[OLD];
        change += own;
        if (own > largest) {
            largest = own;
            its_cost = (double)link->cost[OLD];
            caller = diff->arcs.items[arc].from;
        }
    }
    return its_cost > 0 && sides_delta(diff->vertices.items[caller].self) != 0 &&
           cost - its_cost >= OTHERS_SHARE * cost &&
           change - largest <= MIN(OTHERS_CHANGE * (cost - its_cost), OTHERS_PART * largest);
}

// Returns the functions that the user's code calls, directly or not. It does not call a thread.
static const bool *find_owners(BlameState *state)
{
    const DiffGraph *diff = state->diff;
    const uint32_t count = diff->vertices.count;
    bool *serves_user = ARENA_NEW(&state->arena, bool, count);
    state->is_library = ARENA_NEW(&state->arena, bool, count);
    state->is_thread_setup = ARENA_NEW(&state->arena, bool, count);
    // Where both sides have a function, the new one's word stands.
    for (int s = 0; s < SIDES; s++) {
        const PairedSide *side = &diff->paired[s];
        const Owner *owners = functions_find_owners(&state->arena, diff->sides[s]->profile,
                                                    &side->grouping, side->ownership);
        for (NodeId node = 0; node < diff->sides[s]->count; node++)
            state->is_library[diff->vertex_of[s][node]] = owners[node] == OWNER_LIBRARY;
    }
    for (Id id = 0; id < count; id++) {
        state->is_thread_setup[id] = diff_graph_function_is(diff, id, function_starts_thread);
        state->is_library[id] |= state->is_thread_setup[id];
        serves_user[id] = !state->is_library[id];
    }
    ArcList calls = {0};
    for (Id i = 0; i < diff->arcs.count; i++)
        if (!state->is_thread_setup[diff->arcs.items[i].to])
            VECTOR_PUSH(&state->arena, &calls, diff->arcs.items[i]);
    arcs_spread(&state->arena, count, &calls, ALONG_ARCS, serves_user);
    arcs_spread(&state->arena, count, &diff->arcs, ALONG_ARCS, state->is_thread_setup);
    for (Id id = 0; id < count; id++)
        state->is_thread_setup[id] &= !serves_user[id];
    return serves_user;
}

static bool is_edited(const BlameState *state, Id id)
{
    return state->touches && state->touches[id] < TOUCH_TYPE;
}

static Role choose_role(const BlameState *state, Id id, bool serves_user)
{
    const DiffGraph *diff = state->diff;
    const DiffVertex *vertex = &diff->vertices.items[id];
    // Samples are too coarse to show that a caller costs just the same.
    const bool counts_calls = profile_counts_calls(diff->sides[NEW]->profile);
    const bool is_inlined = counts_calls && diff_graph_is_inlined(diff, id);
    const bool is_on_both = vertex->pair.node[OLD] != ID_NONE && vertex->pair.node[NEW] != ID_NONE;
    if (is_edited(state, id) && is_on_both && is_inlined)
        return CLIMBS_BY_CALLER;
    if (is_edited(state, id) && is_on_both)
        return calls_explain(diff, id) ? CLIMBS_BY_COUNT : STAYS;
    // No caller is to blame for the variant that the C library chose.
    if (is_inlined || (state->is_library[id] && serves_user && vertex->how != PAIRED_AS_VARIANTS))
        return CLIMBS_BY_COST;
    if (calls_explain(diff, id))
        return CLIMBS_BY_COUNT;
    return counts_calls && !state->is_library[id] && one_caller_explains(diff, id) ? CLIMBS_BY_COST
                                                                                   : STAYS;
}

static void assign_roles(BlameState *state)
{
    const uint32_t count = state->diff->vertices.count;
    const bool *serves_user = find_owners(state);
    state->roles = ARENA_NEW(&state->arena, uint8_t, count);
    for (Id id = 0; id < count; id++)
        state->roles[id] = (uint8_t)choose_role(state, id, serves_user[id]);
}

// ---- A workload that grew

static double call_ratio(const DiffVertex *vertex)
{
    return (double)vertex->calls[NEW] / (double)vertex->calls[OLD];
}

static int by_ratio(const void *context, Id a, Id b)
{
    const DiffVertex *vertices = context;
    return COMPARE(call_ratio(&vertices[a]), call_ratio(&vertices[b]));
}

// The median of the ratios, weighed by cost.
static double find_workload(Arena *arena, const DiffGraph *diff)
{
    const DiffVertex *vertices = diff->vertices.items;
    IdList busy = {0};
    double cost = 0, changed = 0;
    for (Id id = 0; id < diff->vertices.count; id++) {
        if (vertices[id].calls[OLD] >= MANY_CALLS && vertices[id].self[OLD] > 0) {
            VECTOR_PUSH(arena, &busy, id);
            cost += (double)vertices[id].self[OLD];
            changed += sides_delta(vertices[id].calls) != 0 ? (double)vertices[id].self[OLD] : 0;
        }
    }
    if (changed <= cost / 2 || busy.count < MANY_FUNCTIONS)
        return 1;
    ids_sort(arena, busy.items, busy.count, by_ratio, vertices);
    Id i = 0;
    ASSUME(busy.items);
    for (double below = 0; i + 1 < busy.count; i++)
        if ((below += (double)vertices[busy.items[i]].self[OLD]) >= cost / 2)
            break;
    return call_ratio(&vertices[busy.items[i]]);
}

// If a function was edited, or its calls grew with the whole workload, they explain only that much
// of its change.
static Cost beyond_calls(const BlameState *state, Id id)
{
    const DiffGraph *diff = state->diff;
    const DiffVertex *vertex = &diff->vertices.items[id];
    if (state->roles[id] != CLIMBS_BY_COUNT || state->is_library[id] || vertex->calls[OLD] == 0)
        return 0;
    const double ratio = call_ratio(vertex);
    if (!is_edited(state, id) &&
        (state->workload == 1 || magnitude(ratio - state->workload) > SAME_RATIO * state->workload))
        return 0;
    double excess = (double)vertex->self[NEW] - ratio * (double)vertex->self[OLD];
    for (uint32_t i = 0; i < buckets_size(&diff->outgoing, id); i++) {
        const Id arc = buckets_at(&diff->outgoing, id)[i];
        const DiffLink *link = &diff->links.items[arc];
        const double added = (double)sides_delta(link->calls),
                     expected = (ratio - 1) * (double)link->calls[OLD];
        if (added != 0 && magnitude(added - expected) > FEW_CALLS * (double)link->calls[OLD])
            excess += (double)state->blame.flows[arc] * MIN(MAX(1 - expected / added, 0), 1);
    }
    return to_cost(excess);
}

// ---- Climbing

static bool explains(const BlameState *state, Id arc)
{
    const DiffLink *link = &state->diff->links.items[arc];
    const Arc ends = state->diff->arcs.items[arc];
    const Role role = state->roles[ends.to];
    // A thread's own function answers for it.
    if (state->is_thread_setup[ends.from] && role == CLIMBS_BY_COUNT)
        return false;
    if (role == CLIMBS_BY_CALLER)
        return (link->cost[OLD] == 0) != (link->cost[NEW] == 0);
    return role != STAYS && sides_delta(role == CLIMBS_BY_COUNT ? link->calls : link->cost) != 0;
}

// Functions that explain each other in a cycle climb as one.
static void find_cycles(BlameState *state)
{
    const DiffGraph *diff = state->diff;
    bool *joins = ARENA_NEW(&state->arena, bool, diff->arcs.count);
    for (Id i = 0; i < diff->arcs.count; i++)
        joins[i] = explains(state, i);
    state->cycles = cycles_condense(&state->arena, diff->vertices.count, &diff->arcs, joins);
}

// Within a cycle all are called more. The edited one is the user's that costs most more for a call,
// of those that may be.
static Id find_edited(const BlameState *state, Id cycle)
{
    Id edited = ID_NONE;
    double highest = 0;
    for (uint32_t i = 0; i < buckets_size(&state->cycles.members, cycle); i++) {
        const Id id = buckets_at(&state->cycles.members, cycle)[i];
        const DiffVertex *vertex = &state->diff->vertices.items[id];
        double score = state->is_library[id] ? -1 : 0;
        if (score == 0 && vertex->calls[OLD] > 0)
            score = magnitude((double)vertex->self[NEW] -
                              call_ratio(vertex) * (double)vertex->self[OLD]);
        int order = edited == ID_NONE ? 1 : COMPARE(is_edited(state, id), is_edited(state, edited));
        order = order != 0 ? order : COMPARE(score, highest);
        if (order > 0 || (order == 0 && diff_graph_compare(state->diff, id, edited) < 0)) {
            edited = id;
            highest = score;
        }
    }
    return edited;
}

static Cost weight_of(const BlameState *state, Id arc)
{
    const DiffLink *link = &state->diff->links.items[arc];
    if (!explains(state, arc))
        return 0;
    return sides_delta(sides_delta(link->cost) != 0 ? link->cost : link->calls);
}

// What a caller's calls have changed by at most.
static double most_change(const BlameState *state, Id arc)
{
    const DiffGraph *diff = state->diff;
    const double weight = magnitude((double)weight_of(state, arc));
    const DiffVertex *caller = &diff->vertices.items[diff->arcs.items[arc].from];
    return weight > 0 && diff->links.items[arc].is_estimate
               ? MAX(weight, magnitude((double)sides_delta(caller->inclusive)))
               : weight;
}

// Callers answer for no more than their calls have changed. And a cycle of the user's may run more
// because of an edit inside it.
static Cost explained_part(const BlameState *state, Id cycle, Cost amount)
{
    double calls = 0, changed = 0, cost = 0, most = 0;
    for (uint32_t i = 0; i < buckets_size(&state->cycles.entrances, cycle); i++) {
        const Id arc = buckets_at(&state->cycles.entrances, cycle)[i];
        const DiffLink *link = &state->diff->links.items[arc];
        calls += (double)link->calls[OLD];
        changed += magnitude((double)sides_delta(link->calls));
        cost += (double)link->cost[OLD];
        most += most_change(state, arc);
    }
    if (buckets_size(&state->cycles.members, cycle) > 1 &&
        !state->is_library[find_edited(state, cycle)] && calls > 0 && cost > 0 &&
        is_out_of_proportion(changed / calls, magnitude((double)amount) / cost))
        return 0;
    return magnitude((double)amount) <= most ? amount : to_cost(amount > 0 ? most : -most);
}

// Each caller gets the change in the cost of its calls, and a part of what that leaves over. False
// if no call explains anything.
static bool share_out(const BlameState *state, Id cycle, Cost amount)
{
    const Id *entrances = buckets_at(&state->cycles.entrances, cycle);
    const uint32_t count = buckets_size(&state->cycles.entrances, cycle);
    double net = 0, gross = 0;
    Id heaviest = ID_NONE;
    for (uint32_t i = 0; i < count; i++) {
        const Cost weight = weight_of(state, entrances[i]);
        net += (double)weight;
        gross += magnitude((double)weight);
        if (weight != 0 && (heaviest == ID_NONE ||
                            cost_magnitude(weight) > cost_magnitude(weight_of(state, heaviest))))
            heaviest = entrances[i];
    }
    if (heaviest == ID_NONE)
        return false;
    // The calls' costs also hold what functions further down are blamed for. That is not shared.
    const double trust = net * (double)amount > 0 ? MIN((double)amount / net, 1) : 0;
    Cost left = amount;
    for (uint32_t i = 0; i < count; i++) {
        const double weight = (double)weight_of(state, entrances[i]);
        const Cost flow =
            to_cost(trust * weight + ((double)amount - trust * net) * magnitude(weight) / gross);
        state->blame.flows[entrances[i]] = flow;
        left = cost_saturated_sum(left, -flow);
    }
    cost_add(&state->blame.flows[heaviest], left);
    for (uint32_t i = 0; i < count; i++)
        cost_add(&state->blame.amounts[state->diff->arcs.items[entrances[i]].from],
                 state->blame.flows[entrances[i]]);
    return true;
}

static void climb(const BlameState *state, Id cycle)
{
    Cost *amounts = state->blame.amounts, amount = 0;
    for (uint32_t i = 0; i < buckets_size(&state->cycles.members, cycle); i++) {
        const Id id = buckets_at(&state->cycles.members, cycle)[i];
        const Cost kept = beyond_calls(state, id);
        amount = cost_saturated_sum(amount, cost_saturated_sum(amounts[id], -kept));
        amounts[id] = kept;
    }
    const Cost explained = amount != 0 ? explained_part(state, cycle, amount) : 0;
    if (explained != 0 && share_out(state, cycle, explained))
        amount -= explained;
    if (amount != 0)
        cost_add(&amounts[find_edited(state, cycle)], amount);
}

// ---- Inlined functions

static bool is_in_proportion(const Cost part[SIDES], const Cost whole[SIDES])
{
    return magnitude(relative_change(part) - relative_change(whole)) <=
           IN_PROPORTION * relative_change(whole);
}

// Inlined calls are not counted. But if there were more of them, the caller's own code and all
// parts of the callee would have grown alike.
static bool seems_called_more(const DiffGraph *diff, Id arc)
{
    const Arc ends = diff->arcs.items[arc];
    const DiffVertex *callee = &diff->vertices.items[ends.to];
    for (uint32_t i = 0; i < buckets_size(&diff->outgoing, ends.to); i++)
        if (!is_in_proportion(diff->links.items[buckets_at(&diff->outgoing, ends.to)[i]].cost,
                              callee->inclusive))
            return false;
    return is_in_proportion(diff->vertices.items[ends.from].self, diff->links.items[arc].cost);
}

static bool explains_alone(const BlameState *state, Id arc)
{
    const DiffGraph *diff = state->diff;
    const Arc ends = diff->arcs.items[arc];
    const Cost *cost = diff->links.items[arc].cost;
    const double share = (double)state->blame.flows[arc] / (double)state->blame.amounts[ends.from];
    return diff_graph_is_inlined(diff, ends.to) && !state->is_library[ends.to] && cost[OLD] != 0 &&
           cost[NEW] != 0 && share >= MOST_OF_IT && share <= 1 / MOST_OF_IT &&
           !seems_called_more(diff, arc);
}

// Returns the inlined callee that takes the function's blame, or ID_NONE.
static Id descend(const BlameState *state, Id id)
{
    const DiffGraph *diff = state->diff;
    const Blame *blame = &state->blame;
    for (uint32_t i = 0; i < buckets_size(&diff->outgoing, id); i++) {
        const Id arc = buckets_at(&diff->outgoing, id)[i];
        if (blame->amounts[id] == 0 || is_edited(state, id) || !explains_alone(state, arc))
            continue;
        cost_add(&blame->amounts[id], -blame->flows[arc]);
        cost_add(&blame->amounts[diff->arcs.items[arc].to], blame->flows[arc]);
        blame->flows[arc] = 0;
        return diff->arcs.items[arc].to;
    }
    return ID_NONE;
}

Blame blame_assign(Arena *arena, const DiffGraph *diff, KnownEdits edits)
{
    BlameState state = {.diff = diff,
                        {ARENA_NEW(arena, Cost, diff->vertices.count),
                         ARENA_NEW(arena, Cost, diff->arcs.count),
                         ARENA_NEW(arena, Cost, diff->vertices.count)},
                        edits.touches};
    for (Id id = 0; id < diff->vertices.count; id++)
        state.blame.amounts[id] = sides_delta(diff->vertices.items[id].self);
    assign_roles(&state);
    state.workload = find_workload(&state.arena, diff);
    find_cycles(&state);
    for (Id cycle = 0; cycle < state.cycles.count; cycle++)
        climb(&state, cycle);
    if (edits.touches && edits.are_alone)
        handovers_make(arena, diff, edits.touches, state.is_library, &state.blame);
    for (Id id = 0; id < diff->vertices.count && diff->sides[NEW]->profile->has_inlined; id++)
        for (Id inner = id; inner != ID_NONE;)
            inner = descend(&state, inner);
    arena_free(&state.arena);
    return state.blame;
}
