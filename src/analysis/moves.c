// When g is inlined into f, the calls from f to g vanish, g's self cost falls, and f's rises. Say g
// had 100, and f called it for 60 of that. Then up to 60 of f's growth has only moved, and anything
// more is real. If f itself was inlined, what it does not need goes on to its callers.
//
// Splitting a function out is the same thing, seen from the new side. Cost never moves up and then
// down, since removing one callee must not excuse adding another.
#include "callsift/analysis/moves.h"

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
    const DiffGraph *joint;
    int from;    // the side on which the callees stand apart
    Cost *spent; // by vertex: how much of its saving has excused another already
    Account *accounts;
    Cost *vanished,
        *flows; // by arc: the cost of the calls that the other side lacks; what moved along
    Cost *inlined_calls; // by vertex: see follow_remainders
    Cycles cycles;
    Pool *pools;
} Mover;

static Cost vanished_cost(const DiffLink *link, int from)
{
    const Cost lost = link->calls[from] - link->calls[!from];
    if (link->cost[from] <= 0 || lost < 0)
        return 0;
    if (link->calls[from] == 0) // they are not counted
        return link->cost[!from] == 0 ? link->cost[from] : 0;
    return cost_share(link->cost[from], lost, link->calls[from]);
}

static Account open_account(const Mover *mover, Id id)
{
    const DiffGraph *joint = mover->joint;
    const DiffVertex *vertex = &joint->vertices.items[id];
    const int from = mover->from;
    Cost all = 0, vanished = 0;
    for (uint32_t i = 0; i < buckets_size(&joint->incoming, id); i++) {
        const Id arc = buckets_at(&joint->incoming, id)[i];
        all = cost_saturated_sum(all, MAX(joint->links.items[arc].cost[from], 0));
        vanished = cost_saturated_sum(vanished, mover->vanished[arc]);
    }
    const Cost own = MAX(vertex->self[from], 0);
    Cost other = MAX(vertex->self[!from], 0);
    const Cost surplus = vanished > 0 ? MIN(own - other, cost_share(own, vanished, all)) : 0;
    // What a function saves by being called less was not split out of it.
    const Cost calls = cost_saturated_sum(vertex->calls[NEW], mover->inlined_calls[id]);
    if (from == NEW && calls < vertex->calls[OLD])
        other = cost_share(other, calls, vertex->calls[OLD]);
    return (Account){MAX(surplus, 0), MAX(other - own - mover->spent[id], 0)};
}

// Once n is split out of g, what remains of g is small, and is inlined into some callers. So where
// f calls n in place of g, and g calls n too, those calls count as made by g.
static void follow_remainders(Mover *mover)
{
    enum { MOST_CALLERS = 16 };
    const DiffGraph *joint = mover->joint;
    const Arc *arcs = joint->arcs.items;
    KEY_TABLE(Arc) fewer = {0};
    for (Id i = 0; i < joint->arcs.count; i++)
        if (sides_delta(joint->links.items[i].calls) < 0)
            KEY_TABLE_ADD(&mover->arena, &fewer, &arcs[i]);
    for (Id own = 0; own < joint->arcs.count; own++) {
        const Id *others = buckets_at(&joint->incoming, arcs[own].to);
        const uint32_t count =
            MIN(buckets_size(&joint->incoming, arcs[own].to), (uint32_t)MOST_CALLERS);
        for (uint32_t i = 0; i < count && mover->vanished[own] > 0 &&
                             joint->vertices.items[arcs[own].to].calls[OLD] == 0;
             i++) {
            const Arc replaced = {arcs[own].from, arcs[others[i]].from};
            if (mover->vanished[others[i]] == 0 || KEY_TABLE_FIND(&fewer, &replaced) == ID_NONE)
                continue;
            cost_add(&mover->vanished[others[i]], mover->vanished[own]);
            cost_add(&mover->inlined_calls[replaced.to], joint->links.items[own].calls[NEW]);
            mover->vanished[own] = 0;
        }
    }
}

static void mover_open(Mover *mover)
{
    Arena *arena = &mover->arena;
    const DiffGraph *joint = mover->joint;
    const uint32_t count = joint->vertices.count;
    mover->vanished = ARENA_NEW(arena, Cost, joint->arcs.count);
    mover->flows = ARENA_NEW(arena, Cost, joint->arcs.count);
    mover->inlined_calls = ARENA_NEW(arena, Cost, count);
    for (Id i = 0; i < joint->arcs.count; i++)
        mover->vanished[i] = vanished_cost(&joint->links.items[i], mover->from);
    if (mover->from == NEW)
        follow_remainders(mover);
    bool *joins = ARENA_NEW(arena, bool, joint->arcs.count);
    for (Id i = 0; i < joint->arcs.count; i++)
        joins[i] = mover->vanished[i] > 0;
    mover->accounts = ARENA_NEW(arena, Account, count);
    for (Id id = 0; id < count; id++)
        mover->accounts[id] = open_account(mover, id);
    mover->cycles = cycles_condense(arena, count, &joint->arcs, joins);
    mover->pools = ARENA_NEW(arena, Pool, mover->cycles.count);
}

static void move_up(const Mover *mover, Id id)
{
    Pool *pool = &mover->pools[id];
    const Id *members = buckets_at(&mover->cycles.members, id),
             *entrances = buckets_at(&mover->cycles.entrances, id);
    for (uint32_t i = 0; i < buckets_size(&mover->cycles.members, id); i++)
        pool->offered += mover->accounts[members[i]].surplus + mover->accounts[members[i]].received;
    for (uint32_t i = 0; i < buckets_size(&mover->cycles.members, id); i++) {
        Account *account = &mover->accounts[members[i]];
        pool->used += account->taken = MIN(account->need, pool->offered - pool->used);
    }
    Cost vanished = 0;
    for (uint32_t i = 0; i < buckets_size(&mover->cycles.entrances, id); i++)
        vanished = cost_saturated_sum(vanished, mover->vanished[entrances[i]]);
    const Cost left = MIN(pool->offered - pool->used, vanished);
    for (uint32_t i = 0; i < buckets_size(&mover->cycles.entrances, id) && vanished > 0; i++) {
        const Id arc = entrances[i];
        mover->flows[arc] = cost_share(left, mover->vanished[arc], vanished);
        mover->accounts[mover->joint->arcs.items[arc].from].received += mover->flows[arc];
    }
}

static Cost used_share(const Mover *mover, Id vertex, Cost offer)
{
    const Pool *pool = &mover->pools[mover->cycles.component[vertex]];
    return offer > 0 ? cost_share(offer, pool->used, pool->offered) : 0;
}

static void add_moves(const DiffGraph *joint, int from, Cost *moved, Cost *spent)
{
    Mover mover = {.joint = joint, from, spent};
    mover_open(&mover);
    for (Id pool = 0; pool < mover.cycles.count; pool++)
        move_up(&mover, pool);
    // Callers first: an offer counts as far as some function further up took it.
    for (Id pool = mover.cycles.count; pool-- > 0;) {
        for (uint32_t i = 0; i < buckets_size(&mover.cycles.entrances, pool); i++) {
            const Id arc = buckets_at(&mover.cycles.entrances, pool)[i];
            mover.pools[pool].used +=
                used_share(&mover, joint->arcs.items[arc].from, mover.flows[arc]);
        }
    }
    for (Id id = 0; id < joint->vertices.count; id++) {
        spent[id] = used_share(&mover, id, mover.accounts[id].surplus);
        cost_add(&moved[id], from == OLD ? mover.accounts[id].taken : spent[id]);
    }
    arena_free(&mover.arena);
}

Cost *moves_find(Arena *arena, const DiffGraph *joint)
{
    Cost *moved = ARENA_NEW(arena, Cost, joint->vertices.count);
    // A leak that is mended in one function excuses none in another.
    if (joint->sides[NEW]->profile->traits.is_heap)
        return moved;
    Cost *spent = ARENA_NEW(arena, Cost, joint->vertices.count);
    add_moves(joint, OLD, moved, spent);
    add_moves(joint, NEW, moved, spent);
    return moved;
}
