#include "flow.h"

#include "callsift/model/symbol.h"

static void add_link(Flow *flow, Arc arc, Cost cost, bool nested)
{
    if (arc.from == arc.to || cost <= 0)
        return;
    VECTOR_PUSH(flow->arena, &flow->arcs, arc);
    VECTOR_PUSH(flow->arena, &flow->links, (Link){.cost = cost, .nested = nested});
}

static void fill_from_functions(Flow *flow, const CallGraph *graph, MetricId metric)
{
    for (NodeId node = 0; node < graph->count; node++)
        VECTOR_PUSH(
            flow->arena, &flow->vertices,
            (Vertex){node, .outermost = true, .self = cost_row(&graph->self, node)[metric]});
    for (Id id = 0; id < graph->edges.count; id++) {
        const Edge edge = graph->edges.items[id];
        add_link(flow, (Arc){edge.caller, edge.callee}, cost_row(&graph->edge_costs, id)[metric],
                 edge.recursive && graph->nodes[edge.callee].by_levels);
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
static Id *add_contexts(Flow *flow, const Profile *profile, const Grouping *grouping)
{
    Names *names = names_extend(flow->arena, &profile->names);
    Id *vertex_of = arena_ids(flow->arena, profile->functions.count);
    KEY_TABLE(Function) contexts = {0};
    Buffer spare = {.arena = flow->arena};
    for (FunctionId id = 0; id < profile->functions.count; id++) {
        if (grouping->group_of[id] == ID_NONE)
            continue;
        Function context = profile->functions.items[id];
        if (grouping->nested[id])
            context.name = without_level(names, context.name, &spare);
        vertex_of[id] = KEY_TABLE_ADD(flow->arena, &contexts, &context);
        if (vertex_of[id] == flow->vertices.count)
            VECTOR_PUSH(flow->arena, &flow->vertices, (Vertex){.node = grouping->group_of[id]});
        flow->vertices.items[vertex_of[id]].outermost |= !grouping->nested[id];
    }
    return vertex_of;
}

static void fill_from_contexts(Flow *flow, const CallGraph *graph, MetricId metric)
{
    const FunctionCosts *functions = graph->costs;
    const Id *vertex_of = add_contexts(flow, graph->profile, &graph->grouping);
    for (FunctionId id = 0; id < functions->self.rows; id++)
        if (vertex_of[id] != ID_NONE)
            flow->vertices.items[vertex_of[id]].self += cost_row(&functions->self, id)[metric];

    KEY_TABLE(Arc) arcs = {0};
    Cost *costs = ARENA_NEW(flow->arena, Cost, functions->calls.count);
    for (Id i = 0; i < functions->calls.count; i++) {
        const Arc call = functions->calls.items[i],
                  arc = {vertex_of[call.from], vertex_of[call.to]};
        const Id id = KEY_TABLE_ADD(flow->arena, &arcs, &arc);
        costs[id] = cost_saturated_sum(costs[id], cost_row(&functions->call_costs, i)[metric]);
    }
    for (Id id = 0; id < arcs.count; id++)
        add_link(flow, arcs.items[id], costs[id], false);
}

static Cost add_links(const Flow *flow, Cost sum, const Buckets *links, Id vertex)
{
    for (uint32_t i = 0; i < buckets_size(links, vertex); i++)
        sum = cost_saturated_sum(sum, flow->links.items[buckets_at(links, vertex)[i]].cost);
    return sum;
}

// What a vertex spends, it was called for, unless it was entered without a call.
static void balance(Flow *flow, const CallGraph *graph, MetricId metric)
{
    for (Id id = 0; id < flow->vertices.count; id++) {
        Vertex *vertex = &flow->vertices.items[id];
        const Cost spent = add_links(flow, vertex->self, &flow->outgoing, id);
        const Cost called = add_links(flow, 0, &flow->incoming, id);
        vertex->inclusive = MIN(spent, cost_row(&graph->inclusive, vertex->node)[metric]);
        vertex->uncalled = MIN(MAX(spent - called, 0), vertex->inclusive);
    }
}

void flow_index_links(Flow *flow)
{
    flow->outgoing = BUCKETS_BY(flow->arena, &flow->arcs, from, flow->vertices.count);
    flow->incoming = BUCKETS_BY(flow->arena, &flow->arcs, to, flow->vertices.count);
}

Flow flow_build(Arena *arena, const CallGraph *graph, MetricId metric)
{
    Flow flow = {.arena = arena, .total = metric_total(call_graph_metric(graph, metric))};
    VECTOR_RESERVE(arena, &flow.vertices, graph->costs->self.rows);
    VECTOR_RESERVE(arena, &flow.arcs, graph->costs->calls.count);
    VECTOR_RESERVE(arena, &flow.links, graph->costs->calls.count);
    if (graph->grouping.has_contexts)
        fill_from_contexts(&flow, graph, metric);
    else
        fill_from_functions(&flow, graph, metric);
    flow_index_links(&flow);
    balance(&flow, graph, metric);

    flow.cycles = cycles_find(arena, flow.vertices.count, &flow.arcs);
    const Id *component = flow.cycles.component;
    for (Id id = 0; id < flow.links.count; id++) {
        const Arc arc = flow.arcs.items[id];
        Link *link = &flow.links.items[id];
        link->in_cycle = component[arc.from] == component[arc.to];
        // Calls within a cycle may count the same work many times.
        const Cost bound =
            MIN(flow.vertices.items[arc.from].inclusive, flow.vertices.items[arc.to].inclusive);
        if (link->in_cycle)
            link->cost = MAX(MIN(link->cost, bound), 1);
    }
    return flow;
}
