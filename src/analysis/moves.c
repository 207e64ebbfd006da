// When g is inlined into f, the calls from f to g vanish, g's self cost falls, and f's rises. Say g
// had 100, and f called it for 60 of that. Then up to 60 of f's growth has only moved, and anything
// more is real. If f itself was inlined, what it does not need goes on to its callers.
//
// Splitting a function out is the same thing, seen from the new side. Cost never moves up and then
// down, since removing one callee must not hide the adding of another.
#include "callsift/analysis/moves.h"

// The search for what a function was split out of looks at no more of its callers.
enum { MOST_CALLERS = 16 };

typedef struct {
    Cost surplus;  // its own cost that the other side has less of
    Cost need;     // how much it can take
    Cost received; // from its callees
    Cost taken;    // by itself
} Account;

// Of one cycle of vanished calls, or of a function on none.
typedef struct {
    Cost offered, used;
} Pool;

typedef struct {
    Arena arena;
    const DiffGraph *diff;
    int from;    // the side on which the callees stand apart
    Cost *spent; // by vertex: how much of its saving has explained the growth of another already
    Account *accounts;
    Cost *vanished;      // by arc: the cost of the calls that the other side lacks
    Cost *flows;         // by arc: what moved along it
    Cost *inlined_calls; // by vertex: see follow_remainders
    Cycles cycles;
    Pool *pools;
} MoveState;

static Cost vanished_cost(const DiffLink *link, int from)
{
    const Cost lost = link->calls[from] - link->calls[!from];
    if (link->cost[from] <= 0 || lost < 0)
        return 0;
    if (link->calls[from] == 0) // they are not counted
        return link->cost[!from] == 0 ? link->cost[from] : 0;
    return cost_share(link->cost[from], lost, link->calls[from]);
}

static Account open_account(const MoveState *state, Id id)
{
    const DiffGraph *diff = state->diff;
    const DiffVertex *vertex = &diff->vertices.items[id];
    const int from = state->from;
    Cost all = 0, vanished = 0;
    for (uint32_t i = 0; i < buckets_size(&diff->incoming, id); i++) {
        const Id arc = buckets_at(&diff->incoming, id)[i];
        all = cost_saturated_sum(all, MAX(diff->links.items[arc].cost[from], 0));
        vanished = cost_saturated_sum(vanished, state->vanished[arc]);
    }
    const Cost own = MAX(vertex->self[from], 0);
    Cost other = MAX(vertex->self[!from], 0);
    const Cost surplus = vanished > 0 ? MIN(own - other, cost_share(own, vanished, all)) : 0;
    // What a function saves by being called less was not split out of it.
    const Cost calls = cost_saturated_sum(vertex->calls[NEW], state->inlined_calls[id]);
    if (from == NEW && calls < vertex->calls[OLD])
        other = cost_share(other, calls, vertex->calls[OLD]);
    return (Account){MAX(surplus, 0), MAX(other - own - state->spent[id], 0)};
}

// Once n is split out of g, what remains of g is small, and is inlined into some callers. So where
// f calls n in place of g, and g calls n too, those calls count as made by g.
static void follow_remainders(MoveState *state)
{
    const DiffGraph *diff = state->diff;
    const Arc *arcs = diff->arcs.items;
    KEY_TABLE(Arc) fewer = {0};
    for (Id i = 0; i < diff->arcs.count; i++)
        if (sides_delta(diff->links.items[i].calls) < 0)
            KEY_TABLE_ADD(&state->arena, &fewer, &arcs[i]);
    for (Id own = 0; own < diff->arcs.count; own++) {
        const Id *others = buckets_at(&diff->incoming, arcs[own].to);
        const uint32_t count =
            MIN(buckets_size(&diff->incoming, arcs[own].to), (uint32_t)MOST_CALLERS);
        for (uint32_t i = 0; i < count && state->vanished[own] > 0 &&
                             diff->vertices.items[arcs[own].to].calls[OLD] == 0;
             i++) {
            const Arc replaced = {arcs[own].from, arcs[others[i]].from};
            if (state->vanished[others[i]] == 0 || KEY_TABLE_FIND(&fewer, &replaced) == ID_NONE)
                continue;
            cost_add(&state->vanished[others[i]], state->vanished[own]);
            cost_add(&state->inlined_calls[replaced.to], diff->links.items[own].calls[NEW]);
            state->vanished[own] = 0;
        }
    }
}

static void prepare(MoveState *state)
{
    Arena *arena = &state->arena;
    const DiffGraph *diff = state->diff;
    const uint32_t count = diff->vertices.count;
    state->vanished = ARENA_NEW(arena, Cost, diff->arcs.count);
    state->flows = ARENA_NEW(arena, Cost, diff->arcs.count);
    state->inlined_calls = ARENA_NEW(arena, Cost, count);
    for (Id i = 0; i < diff->arcs.count; i++)
        state->vanished[i] = vanished_cost(&diff->links.items[i], state->from);
    if (state->from == NEW)
        follow_remainders(state);
    bool *joins = ARENA_NEW(arena, bool, diff->arcs.count);
    for (Id i = 0; i < diff->arcs.count; i++)
        joins[i] = state->vanished[i] > 0;
    state->accounts = ARENA_NEW(arena, Account, count);
    for (Id id = 0; id < count; id++)
        state->accounts[id] = open_account(state, id);
    state->cycles = cycles_condense(arena, count, &diff->arcs, joins);
    state->pools = ARENA_NEW(arena, Pool, state->cycles.count);
}

static void move_up(const MoveState *state, Id id)
{
    Pool *pool = &state->pools[id];
    const Id *members = buckets_at(&state->cycles.members, id),
             *entrances = buckets_at(&state->cycles.entrances, id);
    for (uint32_t i = 0; i < buckets_size(&state->cycles.members, id); i++)
        pool->offered += state->accounts[members[i]].surplus + state->accounts[members[i]].received;
    for (uint32_t i = 0; i < buckets_size(&state->cycles.members, id); i++) {
        Account *account = &state->accounts[members[i]];
        pool->used += account->taken = MIN(account->need, pool->offered - pool->used);
    }
    Cost vanished = 0;
    for (uint32_t i = 0; i < buckets_size(&state->cycles.entrances, id); i++)
        vanished = cost_saturated_sum(vanished, state->vanished[entrances[i]]);
    const Cost left = MIN(pool->offered - pool->used, vanished);
    for (uint32_t i = 0; i < buckets_size(&state->cycles.entrances, id) && vanished > 0; i++) {
        const Id arc = entrances[i];
        state->flows[arc] = cost_share(left, state->vanished[arc], vanished);
        state->accounts[state->diff->arcs.items[arc].from].received += state->flows[arc];
    }
}

static Cost used_share(const MoveState *state, Id vertex, Cost offer)
{
    const Pool *pool = &state->pools[state->cycles.component[vertex]];
    return offer > 0 ? cost_share(offer, pool->used, pool->offered) : 0;
}

static void add_moves(const DiffGraph *diff, int from, Cost *moved, Cost *spent)
{
    MoveState state = {.diff = diff, from, spent};
    prepare(&state);
    for (Id pool = 0; pool < state.cycles.count; pool++)
        move_up(&state, pool);
    // Callers first: an offer counts as far as some function further up took it.
    for (Id pool = state.cycles.count; pool-- > 0;) {
        for (uint32_t i = 0; i < buckets_size(&state.cycles.entrances, pool); i++) {
            const Id arc = buckets_at(&state.cycles.entrances, pool)[i];
            state.pools[pool].used +=
                used_share(&state, diff->arcs.items[arc].from, state.flows[arc]);
        }
    }
    for (Id id = 0; id < diff->vertices.count; id++) {
        spent[id] = used_share(&state, id, state.accounts[id].surplus);
        cost_add(&moved[id], from == OLD ? state.accounts[id].taken : spent[id]);
    }
    arena_free(&state.arena);
}

Cost *moves_find(Arena *arena, const DiffGraph *diff)
{
    Cost *moved = ARENA_NEW(arena, Cost, diff->vertices.count);
    // A leak that is mended in one function does not make up for one in another.
    if (diff->sides[NEW]->profile->traits.is_heap)
        return moved;
    Cost *spent = ARENA_NEW(arena, Cost, diff->vertices.count);
    add_moves(diff, OLD, moved, spent);
    add_moves(diff, NEW, moved, spent);
    return moved;
}
