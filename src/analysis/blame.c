// The functions whose self cost grew most are usually victims. Say format now calls malloc 3,000
// more times. Then malloc grows by 120,000 and format by 9,000, but format is called as often as
// before, and so it is the one that was edited.
//
// So each change in self cost climbs the calls that explain it, callees first, until it reaches a
// function that nothing above explains. Since only self costs move, recursion counts nothing twice.
// There are three explanations:
//
// - The function is called more or less often. Its change goes to the callers that do so.
// - It belongs to a library. Its change goes to the callers whose calls cost more or less.
// - It costs more for one caller, and just the same for others. That one passes it more work.
#include "callsift/analysis/blame.h"

#include "callsift/analysis/ownership.h"

// A change of up to 5% in the number of calls explains no change in cost of four times as much.
static const double FEW_CALLS = 0.05, OUT_OF_PROPORTION = 4;

// For the other callers to show that a function is as it was, they have this much of its cost, and
// change by no more than this.
static const double WITNESS_SHARE = 0.05, WITNESS_CHANGE = 0.001;

// Ratios this close count as the same. A workload shows in many calls of many functions.
static const double SAME_RATIO = 0.03;
enum { MANY_CALLS = 10, MANY_FUNCTIONS = 3 };

typedef enum { STAYS, CLIMBS_BY_COUNT, CLIMBS_BY_COST } Role;

typedef struct {
    Arena arena;
    const DiffGraph *joint;
    Blame blame;
    bool *is_library;
    bool *is_prelude; // library code that runs only at the start of a thread
    uint8_t *roles;
    Cycles cycles; // of the calls that explain something
} Judge;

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

static bool calls_explain(const DiffGraph *joint, Id id)
{
    const DiffVertex *vertex = &joint->vertices.items[id];
    return !is_out_of_proportion(
        relative_change(vertex->calls),
        MAX(relative_change(vertex->self), relative_change(vertex->inclusive)));
}

static bool one_caller_explains(const DiffGraph *joint, Id id)
{
    double cost = 0, change = 0, largest = 0, its_cost = 0;
    for (uint32_t i = 0; i < buckets_size(&joint->incoming, id); i++) {
        const DiffLink *link = &joint->links.items[buckets_at(&joint->incoming, id)[i]];
        const double own = magnitude((double)sides_delta(link->cost));
        cost += (double)link->cost[OLD];
        change += own;
        its_cost = own > largest ? (double)link->cost[OLD] : its_cost;
        largest = MAX(largest, own);
    }
    return largest > 0 && its_cost > 0 && cost - its_cost >= WITNESS_SHARE * cost &&
           change - largest <= WITNESS_CHANGE * MIN(cost - its_cost, largest * 100);
}

// Returns the functions that the user's code calls, directly or not. It does not call a thread.
static const bool *find_owners(Judge *judge)
{
    const DiffGraph *joint = judge->joint;
    const uint32_t count = joint->vertices.count;
    bool *serves_user = ARENA_NEW(&judge->arena, bool, count);
    judge->is_library = ARENA_NEW(&judge->arena, bool, count);
    judge->is_prelude = ARENA_NEW(&judge->arena, bool, count);
    for (Id id = 0; id < count; id++) {
        judge->is_prelude[id] = diff_graph_function_is(joint, id, function_starts_thread);
        judge->is_library[id] =
            judge->is_prelude[id] || diff_graph_function_is(joint, id, function_is_library);
        serves_user[id] = !judge->is_library[id];
    }
    ArcList calls = {0};
    for (Id i = 0; i < joint->arcs.count; i++)
        if (!judge->is_prelude[joint->arcs.items[i].to])
            VECTOR_PUSH(&judge->arena, &calls, joint->arcs.items[i]);
    arcs_spread(&judge->arena, count, &calls, ALONG_ARCS, serves_user);
    arcs_spread(&judge->arena, count, &joint->arcs, ALONG_ARCS, judge->is_prelude);
    for (Id id = 0; id < count; id++)
        judge->is_prelude[id] &= !serves_user[id];
    return serves_user;
}

static void cast_roles(Judge *judge)
{
    const DiffGraph *joint = judge->joint;
    const uint32_t count = joint->vertices.count;
    const bool *serves_user = find_owners(judge);
    judge->roles = ARENA_NEW(&judge->arena, uint8_t, count);
    // Samples are too coarse to show that a caller costs just the same.
    const bool counts_calls = profile_counts_calls(joint->sides[NEW]->profile);
    for (Id id = 0; id < count; id++) {
        // No caller is to blame for the variant that the C library chose.
        const bool serves = judge->is_library[id] && serves_user[id] &&
                            joint->vertices.items[id].how != PAIRED_AS_VARIANTS;
        if (!serves && calls_explain(joint, id))
            judge->roles[id] = CLIMBS_BY_COUNT;
        else if (serves ||
                 (counts_calls && !judge->is_library[id] && one_caller_explains(joint, id)))
            judge->roles[id] = CLIMBS_BY_COST;
    }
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
static double find_workload(Arena *arena, const DiffGraph *joint)
{
    const DiffVertex *vertices = joint->vertices.items;
    IdList busy = {0};
    double cost = 0, changed = 0;
    for (Id id = 0; id < joint->vertices.count; id++) {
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

// If a function's calls grew with the whole workload, they explain only that much of its change.
static Cost beyond_workload(const Judge *judge, Id id)
{
    const DiffGraph *joint = judge->joint;
    const DiffVertex *vertex = &joint->vertices.items[id];
    if (judge->roles[id] != CLIMBS_BY_COUNT || judge->is_library[id] || vertex->calls[OLD] == 0 ||
        judge->blame.workload == 1 ||
        magnitude(call_ratio(vertex) - judge->blame.workload) > SAME_RATIO * judge->blame.workload)
        return 0;
    const double ratio = call_ratio(vertex);
    double excess = (double)vertex->self[NEW] - ratio * (double)vertex->self[OLD];
    for (uint32_t i = 0; i < buckets_size(&joint->outgoing, id); i++) {
        const Id arc = buckets_at(&joint->outgoing, id)[i];
        const DiffLink *link = &joint->links.items[arc];
        const double added = (double)sides_delta(link->calls),
                     expected = (ratio - 1) * (double)link->calls[OLD];
        if (added != 0 && magnitude(added - expected) > FEW_CALLS * (double)link->calls[OLD])
            excess += (double)judge->blame.flows[arc] * MIN(MAX(1 - expected / added, 0), 1);
    }
    return to_cost(excess);
}

// ---- Climbing

static bool explains(const Judge *judge, Id arc)
{
    const DiffLink *link = &judge->joint->links.items[arc];
    const Role role = judge->roles[judge->joint->arcs.items[arc].to];
    const Arc ends = judge->joint->arcs.items[arc];
    // A thread's own function answers for it.
    if (judge->is_prelude[ends.from] && judge->roles[ends.to] == CLIMBS_BY_COUNT)
        return false;
    return role != STAYS && sides_delta(role == CLIMBS_BY_COUNT ? link->calls : link->cost) != 0;
}

// Functions that explain each other in a cycle climb as one.
static void find_cycles(Judge *judge)
{
    const DiffGraph *joint = judge->joint;
    bool *joins = ARENA_NEW(&judge->arena, bool, joint->arcs.count);
    for (Id i = 0; i < joint->arcs.count; i++)
        joins[i] = explains(judge, i);
    judge->cycles = cycles_condense(&judge->arena, joint->vertices.count, &joint->arcs, joins);
}

// Within a cycle all are called more. The edited one is the user's that costs most more for a call.
static Id find_culprit(const Judge *judge, Id cycle)
{
    Id culprit = ID_NONE;
    double highest = -2;
    for (uint32_t i = 0; i < buckets_size(&judge->cycles.members, cycle); i++) {
        const Id id = buckets_at(&judge->cycles.members, cycle)[i];
        const DiffVertex *vertex = &judge->joint->vertices.items[id];
        double score = judge->is_library[id] ? -1 : 0;
        if (score == 0 && vertex->calls[OLD] > 0)
            score = magnitude((double)vertex->self[NEW] -
                              call_ratio(vertex) * (double)vertex->self[OLD]);
        if (score > highest ||
            (score == highest && diff_graph_compare(judge->joint, id, culprit) < 0)) {
            culprit = id;
            highest = score;
        }
    }
    return culprit;
}

static Cost weight_of(const Judge *judge, Id arc)
{
    const DiffLink *link = &judge->joint->links.items[arc];
    if (!explains(judge, arc))
        return 0;
    return sides_delta(sides_delta(link->cost) != 0 ? link->cost : link->calls);
}

// What a caller's calls have changed by at most.
static double most_change(const Judge *judge, Id arc)
{
    const DiffGraph *joint = judge->joint;
    const double weight = magnitude((double)weight_of(judge, arc));
    const DiffVertex *caller = &joint->vertices.items[joint->arcs.items[arc].from];
    return weight > 0 && joint->links.items[arc].is_estimate
               ? MAX(weight, magnitude((double)sides_delta(caller->inclusive)))
               : weight;
}

// Callers answer for no more than their calls have changed. And a cycle of the user's may run more
// because of an edit inside it.
static Cost explained_part(const Judge *judge, Id cycle, Cost amount)
{
    double calls = 0, changed = 0, cost = 0, most = 0;
    for (uint32_t i = 0; i < buckets_size(&judge->cycles.entrances, cycle); i++) {
        const Id arc = buckets_at(&judge->cycles.entrances, cycle)[i];
        const DiffLink *link = &judge->joint->links.items[arc];
        calls += (double)link->calls[OLD];
        changed += magnitude((double)sides_delta(link->calls));
        cost += (double)link->cost[OLD];
        most += most_change(judge, arc);
    }
    if (buckets_size(&judge->cycles.members, cycle) > 1 &&
        !judge->is_library[find_culprit(judge, cycle)] && calls > 0 && cost > 0 &&
        is_out_of_proportion(changed / calls, magnitude((double)amount) / cost))
        return 0;
    return magnitude((double)amount) <= most ? amount : to_cost(amount > 0 ? most : -most);
}

// Each caller gets the change in the cost of its calls, and a part of what that leaves over. False
// if no call explains anything.
static bool share_out(const Judge *judge, Id cycle, Cost amount)
{
    const Id *entrances = buckets_at(&judge->cycles.entrances, cycle);
    const uint32_t count = buckets_size(&judge->cycles.entrances, cycle);
    double net = 0, gross = 0;
    Id heaviest = ID_NONE;
    for (uint32_t i = 0; i < count; i++) {
        const Cost weight = weight_of(judge, entrances[i]);
        net += (double)weight;
        gross += magnitude((double)weight);
        if (weight != 0 && (heaviest == ID_NONE ||
                            cost_magnitude(weight) > cost_magnitude(weight_of(judge, heaviest))))
            heaviest = entrances[i];
    }
    if (heaviest == ID_NONE)
        return false;
    // The calls' costs also hold what functions further down are blamed for. That is not shared.
    const double trust = net * (double)amount > 0 ? MIN((double)amount / net, 1) : 0;
    Cost left = amount;
    for (uint32_t i = 0; i < count; i++) {
        const double weight = (double)weight_of(judge, entrances[i]);
        const Cost flow =
            to_cost(trust * weight + ((double)amount - trust * net) * magnitude(weight) / gross);
        judge->blame.flows[entrances[i]] = flow;
        left = cost_saturated_sum(left, -flow);
    }
    cost_add(&judge->blame.flows[heaviest], left);
    for (uint32_t i = 0; i < count; i++)
        cost_add(&judge->blame.amounts[judge->joint->arcs.items[entrances[i]].from],
                 judge->blame.flows[entrances[i]]);
    return true;
}

static void climb(const Judge *judge, Id cycle)
{
    Cost *amounts = judge->blame.amounts, amount = 0;
    for (uint32_t i = 0; i < buckets_size(&judge->cycles.members, cycle); i++) {
        const Id id = buckets_at(&judge->cycles.members, cycle)[i];
        const Cost kept = beyond_workload(judge, id);
        amount = cost_saturated_sum(amount, cost_saturated_sum(amounts[id], -kept));
        amounts[id] = kept;
    }
    const Cost explained = amount != 0 ? explained_part(judge, cycle, amount) : 0;
    if (explained != 0 && share_out(judge, cycle, explained))
        amount -= explained;
    if (amount != 0)
        cost_add(&amounts[find_culprit(judge, cycle)], amount);
}

Blame blame_assign(Arena *arena, const DiffGraph *joint)
{
    Judge judge = {
        .joint = joint,
        {ARENA_NEW(arena, Cost, joint->vertices.count), ARENA_NEW(arena, Cost, joint->arcs.count)}};
    for (Id id = 0; id < joint->vertices.count; id++)
        judge.blame.amounts[id] = sides_delta(joint->vertices.items[id].self);
    cast_roles(&judge);
    judge.blame.workload = find_workload(&judge.arena, joint);
    find_cycles(&judge);
    for (Id cycle = 0; cycle < judge.cycles.count; cycle++)
        climb(&judge, cycle);
    arena_free(&judge.arena);
    return judge.blame;
}
