// Breaks the cycles of a flow, so that a recursion is drawn as its outermost activation.
//
// Vertices are placed in a row, callers first, and a call to one that is placed already is dropped.
// What that call cost then falls on the other callers of its callee. To keep such cost small, the
// next vertex of a cycle is always the readiest: the one that has the largest part of its calls, by
// cost, from vertices that are placed.
//
// Say main calls a for 90 and b for 10, a calls b for 80, and b calls a for 5. After main, a has 90
// of its 95, and b only 10 of its 90. So a comes next, and the call for 5 is dropped. Placing b
// first would drop the call for 80, and draw all of b on main's cheap call.
#include "flow.h"

typedef struct {
    double readiness;
    Id vertex;
} Candidate;

typedef struct {
    Flow *flow;
    const bool *root, *may_run; // by node; or NULL
    bool *starts, *reached, *placed;
    double *expected, *arrived; // by vertex: the cost of all calls to it, and of those from placed
    VECTOR(Candidate) heap;     // of the cycle at hand; a vertex may be in it more than once
} Untangling;

static bool comes_before(Candidate a, Candidate b)
{
    return a.readiness != b.readiness ? a.readiness > b.readiness : a.vertex < b.vertex;
}

static void heap_push(Untangling *state, Id vertex)
{
    const double expected = state->expected[vertex];
    const Candidate added = {expected > 0 ? state->arrived[vertex] / expected : 1, vertex};
    VECTOR_PUSH(state->flow->arena, &state->heap, added);
    Candidate *heap = state->heap.items;
    uint32_t at = state->heap.count - 1;
    for (; at > 0 && comes_before(added, heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = added;
}

static Id heap_pop(Untangling *state)
{
    Candidate *heap = state->heap.items;
    const uint32_t count = --state->heap.count;
    const Id first = heap[0].vertex;
    uint32_t at = 0;
    for (uint32_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && comes_before(heap[child + 1], heap[child]);
        if (!comes_before(heap[child], heap[count]))
            break;
        heap[at] = heap[child];
    }
    heap[at] = heap[count];
    return first;
}

// The vertices that the starts lead to.
static bool *spread(const Untangling *state, bool through_nested)
{
    const Flow *flow = state->flow;
    const uint32_t count = flow->vertices.count;
    bool *reached = memcpy(ARENA_NEW(flow->arena, bool, count), state->starts, count);
    Arena scratch = {0};
    ArcList arcs = {0};
    for (Id id = 0; id < flow->arcs.count; id++) {
        const Arc arc = flow->arcs.items[id];
        if ((through_nested || !flow->links.items[id].nested) &&
            (!state->may_run || state->may_run[flow->vertices.items[arc.to].node]))
            VECTOR_PUSH(&scratch, &arcs, arc);
    }
    arcs_spread(&scratch, count, &arcs, ALONG_ARCS, reached);
    arena_free(&scratch);
    return reached;
}

// One node of the root that only another one calls, as a function its clone, stays on top of that.
static bool begins_root(const Untangling *state, Id id)
{
    const Flow *flow = state->flow;
    const Vertex *vertex = &flow->vertices.items[id];
    if (!state->root[vertex->node] || !vertex->outermost)
        return false;
    const uint32_t callers = buckets_size(&flow->incoming, id);
    for (uint32_t i = 0; i < callers; i++) {
        const Id caller = flow->arcs.items[buckets_at(&flow->incoming, id)[i]].from;
        const NodeId node = flow->vertices.items[caller].node;
        if (!state->root[node] || node == vertex->node)
            return true;
    }
    return callers == 0 || vertex->uncalled > 0;
}

static void find_starts(Untangling *state)
{
    const Flow *flow = state->flow;
    const bool has_root = state->root != NULL;
    for (Id id = 0; id < flow->vertices.count; id++) {
        const Vertex *vertex = &flow->vertices.items[id];
        state->starts[id] = has_root ? begins_root(state, id) : vertex->uncalled > 0;
        state->expected[id] = state->arrived[id] = has_root ? 0 : (double)vertex->uncalled;
        state->reached[id] = true;
    }
    if (has_root)
        state->reached = spread(state, true);
}

// The outermost activations of a function account for all of its cost, so the nested ones serve
// only where there is no other way to it, as when the root lies inside a recursion.
static void drop_needless_links(const Untangling *state)
{
    const Flow *flow = state->flow;
    const bool *reached_plainly = spread(state, false);
    for (Id id = 0; id < flow->links.count; id++) {
        const Arc arc = flow->arcs.items[id];
        Link *link = &flow->links.items[id];
        const bool enters_root = state->root && state->starts[arc.to];
        link->dropped = !state->reached[arc.from] || !state->reached[arc.to] ||
                        (link->nested && reached_plainly[arc.to]) || enters_root;
        link->is_void = enters_root && !state->reached[arc.from];
        if (!link->dropped)
            state->expected[arc.to] += (double)link->cost;
    }
}

static void place(Untangling *state, Id vertex)
{
    Flow *flow = state->flow;
    if (state->placed[vertex])
        return;
    state->placed[vertex] = true;
    VECTOR_PUSH(flow->arena, &flow->order, vertex);
    for (uint32_t i = 0; i < buckets_size(&flow->outgoing, vertex); i++) {
        const Id id = buckets_at(&flow->outgoing, vertex)[i];
        const Id callee = flow->arcs.items[id].to;
        Link *link = &flow->links.items[id];
        link->dropped |= state->placed[callee];
        if (link->dropped)
            continue;
        state->arrived[callee] += (double)link->cost;
        if (link->in_cycle)
            heap_push(state, callee);
    }
}

static void place_all(Untangling *state)
{
    const Flow *flow = state->flow;
    const Buckets *members = &flow->cycles.members;
    for (Id cycle = flow->cycles.count; cycle-- > 0;) {
        for (uint32_t i = 0; i < buckets_size(members, cycle); i++) {
            const Id vertex = buckets_at(members, cycle)[i];
            if (state->reached[vertex] && flow->cycles.sizes[cycle] == 1)
                place(state, vertex);
            else if (state->reached[vertex])
                heap_push(state, vertex);
        }
        while (state->heap.count > 0)
            place(state, heap_pop(state));
    }
}

// Keeps of a vertex, and of the calls that it makes, the part that its callers have passed down.
static void scale_to_callers(const Flow *flow, Id id)
{
    Vertex *vertex = &flow->vertices.items[id];
    Cost part = 0;
    for (uint32_t i = 0; i < buckets_size(&flow->incoming, id); i++) {
        const Link *link = &flow->links.items[buckets_at(&flow->incoming, id)[i]];
        if (!link->dropped)
            part = cost_saturated_sum(part, link->cost);
    }
    const Cost whole = MAX(vertex->inclusive, 1);
    if (part >= whole)
        return;
    vertex->self_is_guess |= vertex->self > 0 && vertex->self < whole;
    vertex->elsewhere = vertex->self - cost_share(vertex->self, part, whole);
    vertex->self -= vertex->elsewhere;
    for (uint32_t i = 0; i < buckets_size(&flow->outgoing, id); i++) {
        Link *link = &flow->links.items[buckets_at(&flow->outgoing, id)[i]];
        link->cost = cost_share(link->cost, part, whole);
    }
}

void flow_untangle(Flow *flow, const Ends *ends)
{
    const bool *root = ends->root.nodes;
    Arena *arena = flow->arena;
    const uint32_t count = flow->vertices.count;
    Untangling state = {flow,
                        root,
                        root ? ends->may_run : NULL,
                        .starts = ARENA_NEW(arena, bool, count),
                        .reached = ARENA_NEW(arena, bool, count),
                        .placed = ARENA_NEW(arena, bool, count),
                        .expected = ARENA_NEW(arena, double, count),
                        .arrived = ARENA_NEW(arena, double, count)};
    find_starts(&state);
    drop_needless_links(&state);
    place_all(&state);
    for (Id i = 0; i < flow->order.count && root; i++) {
        const Id id = flow->order.items[i];
        Vertex *vertex = &flow->vertices.items[id];
        if (!state.starts[id])
            scale_to_callers(flow, id);
        vertex->self_is_guess |= !state.starts[id] && vertex->uncalled > 0;
        vertex->uncalled = 0;
        vertex->known_base =
            state.starts[id] && ends->root.bound == EXACT ? vertex->known_width : 0;
    }
}
