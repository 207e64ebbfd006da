// Saves costly calls that untangling would drop. Say an interpreter's loop is called by `run`, and
// by `import`, which the loop calls too. The loop is placed before `import`, and so all its cost
// would fall on `run`. A detour leads from a placed vertex to the loop through a stand-in for
// `import`, which has no self cost and calls nothing else.
#include "flow.h"

enum { MOST_HOPS = 32 };

typedef struct {
    Id links[MOST_HOPS]; // from the callee back to a placed vertex
    uint32_t count;
    Cost cost; // of the cheapest
} Detour;

static bool passes_through(const Flow *flow, const Detour *detour, Id vertex)
{
    for (uint32_t i = 0; i < detour->count; i++)
        if (flow->arcs.items[detour->links[i]].to == vertex)
            return true;
    return false;
}

// Takes one step back, by the costliest call that makes no loop.
static bool extend(Detours *detours, Detour *detour, Id vertex)
{
    const Flow *flow = detours->flow;
    const uint32_t callers = buckets_size(&flow->incoming, vertex);
    if (detour->count == MOST_HOPS || callers > detours->steps_left)
        return false;
    detours->steps_left -= callers;
    Id best = ID_NONE;
    Cost most = detours->least - 1;
    for (uint32_t i = 0; i < callers; i++) {
        const Id id = buckets_at(&flow->incoming, vertex)[i];
        const Link *link = &flow->links.items[id];
        if (!link->dropped && link->cost > most &&
            !passes_through(flow, detour, flow->arcs.items[id].from)) {
            best = id;
            most = link->cost;
        }
    }
    detour->links[detour->count++] = best;
    detour->cost = MIN(detour->cost, most);
    return best != ID_NONE;
}

static bool find(Detours *detours, Id link, Detour *detour)
{
    const Flow *flow = detours->flow;
    *detour = (Detour){{link}, 1, flow->links.items[link].cost};
    for (;;) {
        const Id caller = flow->arcs.items[detour->links[detour->count - 1]].from;
        if (detours->placed[caller])
            return true;
        if (!extend(detours, detour, caller))
            return false;
    }
}

static void build(Flow *flow, const Detour *detour)
{
    Id caller = flow->arcs.items[detour->links[detour->count - 1]].from;
    for (uint32_t i = detour->count; i-- > 0;) {
        const Id original = detour->links[i];
        Id callee = flow->arcs.items[original].to;
        if (i > 0) {
            Vertex *passed = &flow->vertices.items[callee];
            const Vertex stand_in = {passed->node, .inclusive = detour->cost};
            passed->inclusive = MAX(passed->inclusive - detour->cost, 0);
            callee = flow->vertices.count;
            VECTOR_PUSH(flow->arena, &flow->vertices, stand_in);
            VECTOR_PUSH(flow->arena, &flow->order, callee);
        }
        Link link = flow->links.items[original];
        link.cost = detour->cost;
        flow->links.items[original].cost -= detour->cost;
        VECTOR_PUSH(flow->arena, &flow->links, link);
        VECTOR_PUSH(flow->arena, &flow->arcs, (Arc){caller, callee});
        caller = callee;
    }
}

void detours_add(Detours *detours, Id vertex)
{
    Flow *flow = detours->flow;
    for (uint32_t i = 0; i < buckets_size(&flow->incoming, vertex); i++) {
        const Id id = buckets_at(&flow->incoming, vertex)[i];
        if (flow->links.items[id].dropped || detours->placed[flow->arcs.items[id].from])
            continue;
        Detour detour;
        while (flow->links.items[id].cost >= detours->least && find(detours, id, &detour))
            build(flow, &detour);
    }
}
