#include "flow.h"

#include "callsift/model/symbol.h"

enum { KEY_MASK = (1 << 24) - 1 };

typedef struct {
    Id from, to;
    Cost cost;
    bool nested, is_guess;
} DraftCall;

// A flow in the order of the profile's records.
typedef struct {
    Arena arena;
    Vertex *vertices; // with room for one for each function
    uint32_t vertex_count;
    const Function *labels; // by vertex
    const Names *names;
    bool has_guesses;
    VECTOR(DraftCall) calls; // several may join the same vertices
} Draft;

static inline void add_call(Draft *draft, DraftCall call)
{
    if (call.from != call.to && call.cost > 0)
        VECTOR_PUSH(&draft->arena, &draft->calls, call);
}

static void draft_from_functions(Draft *draft, const CallGraph *graph, MetricId metric)
{
    draft->labels = graph->grouping.groups.items;
    draft->names = graph->grouping.names;
    draft->vertex_count = graph->count;
    for (NodeId node = 0; node < graph->count; node++)
        draft->vertices[node] =
            (Vertex){node, .outermost = true, .self = cost_row(&graph->self, node)[metric]};
    for (Id id = 0; id < graph->edges.count; id++) {
        const Edge edge = graph->edges.items[id];
        add_call(draft,
                 (DraftCall){edge.caller, edge.callee, cost_row(&graph->edge_costs, id)[metric],
                             edge.recursive && graph->nodes[edge.callee].by_levels,
                             call_graph_edge_bound(graph, id) != EXACT});
    }
}

// f'2'main becomes f'main.
static NameId without_level(Names *names, NameId name, Buffer *spare)
{
    const SymbolParts parts = symbol_split(names_text(names, name));
    spare->length = 0;
    buffer_add(spare, parts.base);
    buffer_add(spare, parts.context);
    return names_add(names, buffer_text(spare));
}

// Returns the vertex of each function.
static Id *add_contexts(Draft *draft, const Profile *profile, const Grouping *grouping)
{
    Arena *arena = &draft->arena;
    Names *names = names_extend(arena, &profile->names);
    Id *vertex_of = arena_ids(arena, profile->functions.count);
    KEY_TABLE(Function) contexts = {0};
    hash_index_grow(arena, &contexts.index, profile->functions.count);
    Buffer spare = {.arena = arena};
    for (FunctionId id = 0; id < profile->functions.count; id++) {
        if (grouping->group_of[id] == ID_NONE)
            continue;
        Function context = profile->functions.items[id];
        // Each copy of an inlined function is known to lie where it does.
        if (profile_marks(profile, id) & MARK_INLINED)
            context.object = ID_NONE - id;
        else if (grouping->nested[id])
            context.name = without_level(names, context.name, &spare);
        vertex_of[id] = KEY_TABLE_ADD(arena, &contexts, &context);
        Vertex *vertex = &draft->vertices[vertex_of[id]];
        vertex->node = grouping->group_of[id];
        vertex->outermost |= !grouping->nested[id];
    }
    draft->vertex_count = contexts.count;
    for (FunctionId id = 0; id < profile->functions.count && profile->has_inlined; id++)
        if (vertex_of[id] != ID_NONE)
            contexts.items[vertex_of[id]].object = profile->functions.items[id].object;
    draft->labels = contexts.items;
    draft->names = names;
    return vertex_of;
}

static void draft_from_contexts(Draft *draft, const CallGraph *graph, MetricId metric)
{
    const FunctionCosts *functions = graph->costs;
    const Id *vertex_of = add_contexts(draft, graph->profile, &graph->grouping);
    for (FunctionId id = 0; id < functions->self.rows; id++) {
        if (vertex_of[id] == ID_NONE)
            continue;
        Vertex *vertex = &draft->vertices[vertex_of[id]];
        vertex->self += cost_row(&functions->self, id)[metric];
        vertex->self_is_guess |= functions->shared_self && functions->shared_self[id];
        draft->has_guesses |= vertex->self_is_guess;
    }
    for (Id id = 0; id < functions->calls.count; id++) {
        const Arc call = functions->calls.items[id];
        const bool is_nested = !graph->grouping.has_contexts && graph->grouping.nested[call.to] &&
                               !(profile_marks(graph->profile, call.to) & MARK_INLINED) &&
                               graph->nodes[graph->grouping.group_of[call.to]].by_levels;
        const bool is_share = functions->shared_self && functions->shared_self[call.from] &&
                              functions->direct_callers &&
                              functions->direct_callers[id] != call.from;
        add_call(draft,
                 (DraftCall){vertex_of[call.from], vertex_of[call.to],
                             cost_row(&functions->call_costs, id)[metric], is_nested, is_share});
    }
}

static int by_label(const void *context, Id a, Id b)
{
    const Draft *draft = context;
    return function_compare(draft->names, &draft->labels[a], &draft->labels[b]);
}

// Any order will do that follows from costs and names. Comparing names is slow, so each vertex gets
// a key that mixes its costs with those of its callers, and names only break the ties.
static Ranked *keys_of_vertices(Draft *draft)
{
    const Vertex *vertices = draft->vertices;
    Ranked *entries = ARENA_NEW(&draft->arena, Ranked, draft->vertex_count);
    for (Id id = 0; id < draft->vertex_count; id++)
        entries[id] = (Ranked){vertices[id].self & KEY_MASK, id};
    for (Id id = 0; id < draft->calls.count; id++) {
        const DraftCall *call = &draft->calls.items[id];
        const int64_t mix = (call->cost & KEY_MASK) * (vertices[call->from].self & KEY_MASK);
        entries[call->to].key = (entries[call->to].key + mix) & KEY_MASK;
    }
    return entries;
}

// Returns where each vertex of the draft went.
static Id *take_vertices(Flow *flow, Draft *draft)
{
    const uint32_t count = draft->vertex_count;
    Ranking ranking = ranking_start(&draft->arena, keys_of_vertices(draft), count, by_label, draft);

    Id *places = ARENA_NEW(&draft->arena, Id, count);
    VECTOR_RESERVE(flow->arena, &flow->vertices, count);
    for (Id id; (id = ranking_next(&ranking)) != ID_NONE;) {
        places[id] = flow->vertices.count;
        VECTOR_PUSH(flow->arena, &flow->vertices, draft->vertices[id]);
    }
    return places;
}

// The calls by caller, then by callee, then plain before nested: a radix sort, last key first.
static Id *sort_calls(Draft *draft, const Id *places)
{
    const DraftCall *calls = draft->calls.items;
    const uint32_t count = draft->calls.count, vertices = draft->vertex_count;
    Id *keys = ARENA_NEW(&draft->arena, Id, count);
    for (Id i = 0; i < count; i++)
        keys[i] = 2 * places[calls[i].to] + calls[i].nested;
    const Id *by_callee = buckets_build(&draft->arena, keys, sizeof(Id), count, 2 * vertices).items;
    for (Id i = 0; i < count; i++)
        keys[i] = places[calls[by_callee[i]].from];
    Id *order = buckets_build(&draft->arena, keys, sizeof(Id), count, vertices).items;
    for (Id i = 0; i < count; i++)
        order[i] = by_callee[order[i]];
    return order;
}

static void take_links(Flow *flow, Draft *draft, const Id *places)
{
    const Id *order = sort_calls(draft, places);
    VECTOR_RESERVE(flow->arena, &flow->arcs, draft->calls.count);
    VECTOR_RESERVE(flow->arena, &flow->links, draft->calls.count);
    const DraftCall *last = NULL;
    for (Id i = 0; i < draft->calls.count; i++) {
        const DraftCall *call = &draft->calls.items[order[i]];
        if (!last || last->from != call->from || last->to != call->to ||
            last->nested != call->nested) {
            VECTOR_PUSH(flow->arena, &flow->arcs, (Arc){places[call->from], places[call->to]});
            VECTOR_PUSH(flow->arena, &flow->links, (Link){.nested = call->nested});
        }
        Link *link = &VECTOR_LAST(&flow->links);
        link->cost = cost_saturated_sum(link->cost, call->cost);
        link->recorded = call->is_guess || link->recorded == COST_ABSENT ? COST_ABSENT : link->cost;
        last = call;
    }
    flow->outgoing = BUCKETS_BY(flow->arena, &flow->arcs, from, flow->vertices.count);
    flow->incoming = BUCKETS_BY(flow->arena, &flow->arcs, to, flow->vertices.count);
}

// What a vertex spends, it was called for, unless it was entered without a call. The calls within a
// cycle count the same work many times, so its function's inclusive cost is a bound too.
static void balance(Flow *flow, const CallGraph *graph, MetricId metric)
{
    Cost *calls_out = ARENA_NEW(flow->arena, Cost, flow->vertices.count);
    Cost *calls_in = ARENA_NEW(flow->arena, Cost, flow->vertices.count);
    bool *guesses_calls = ARENA_NEW(flow->arena, bool, flow->vertices.count);
    for (Id id = 0; id < flow->links.count; id++) {
        const Arc arc = flow->arcs.items[id];
        if (flow->links.items[id].recorded == COST_ABSENT && flow->has_guesses)
            flow->vertices.items[arc.to].callers_are_guesses = guesses_calls[arc.from] = true;
        calls_out[arc.from] = cost_saturated_sum(calls_out[arc.from], flow->links.items[id].cost);
        calls_in[arc.to] = cost_saturated_sum(calls_in[arc.to], flow->links.items[id].cost);
    }
    for (Id id = 0; id < flow->vertices.count; id++) {
        Vertex *vertex = &flow->vertices.items[id];
        const Cost spent = cost_saturated_sum(vertex->self, calls_out[id]);
        const Cost most = cost_row(&graph->inclusive, vertex->node)[metric];
        vertex->inclusive = MIN(spent, most);
        // Estimated costs need not add up.
        const bool spent_is_guess = vertex->self_is_guess || guesses_calls[id];
        vertex->uncalled = vertex->callers_are_guesses || (spent_is_guess && calls_in[id] > 0)
                               ? 0
                               : MAX(spent - calls_in[id], 0);
        vertex->known_width = spent_is_guess ? most : vertex->inclusive;
        vertex->known_base = spent_is_guess && vertex->uncalled != most ? 0 : vertex->uncalled;
    }
}

Flow flow_build(Arena *arena, const CallGraph *graph, MetricId metric)
{
    Draft draft = {0};
    draft.vertices = ARENA_NEW(&draft.arena, Vertex, graph->costs->self.rows);
    VECTOR_RESERVE(&draft.arena, &draft.calls, graph->costs->calls.count);
    if (graph->grouping.has_contexts || graph->profile->has_inlined || graph->costs->estimated)
        draft_from_contexts(&draft, graph, metric);
    else
        draft_from_functions(&draft, graph, metric);
    Flow flow = {arena, .has_guesses = draft.has_guesses};
    take_links(&flow, &draft, take_vertices(&flow, &draft));
    arena_free(&draft.arena);
    balance(&flow, graph, metric);

    flow.cycles = cycles_condense(arena, flow.vertices.count, &flow.arcs, NULL);
    const Id *component = flow.cycles.component;
    for (Id id = 0; id < flow.links.count; id++) {
        const Arc arc = flow.arcs.items[id];
        flow.links.items[id].in_cycle = component[arc.from] == component[arc.to];
    }
    return flow;
}
