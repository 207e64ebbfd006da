// Charges hidden functions to their callers. Callees go first, and a cycle of hidden functions
// goes as one unit. What a unit has gathered is shared among its callers by the cost of their
// calls, which is exact if it has one caller or calls nothing that stays visible.
#include "graph_parts.h"

// Every call that a unit makes is copied to each of its callers. These bound that product.
enum { COPIES_PER_UNIT = 1 << 14, COPIES_IN_ALL = 1 << 24 };

// A call from a hidden unit to a visible function.
typedef struct {
    Id unit;
    NodeId callee;
    uint32_t recursive;
} Exit;

typedef struct {
    Arena *arena, scratch;
    CallGraph *graph, before;
    Cycles units;
    Buckets entrances; // by unit: the edges into it from outside
    CostTable pools;   // by unit: the self cost gathered in it

    KEY_TABLE(Exit) exits;
    CostTable exit_costs; // one more column holds the count of calls
    IdList first_exit, next_exit;
    size_t copies;
} Hiding;

static bool is_hidden(const Hiding *hiding, NodeId node)
{
    return hiding->graph->nodes[node].hidden;
}

// `costs` has the count of calls after the events.
static bool add_call(Hiding *hiding, NodeId caller, NodeId callee, bool recursive,
                     const Cost *costs)
{
    const uint32_t width = hiding->pools.width;
    if (!is_hidden(hiding, caller))
        return graph_add_edge(hiding->arena, hiding->graph,
                              (Edge){caller, callee, recursive || caller == callee}, costs[width],
                              costs);
    const Exit exit = {hiding->units.component[caller], callee, recursive};
    const uint32_t known = hiding->exits.count;
    const Id id = KEY_TABLE_ADD(&hiding->scratch, &hiding->exits, &exit);
    if (id == known) {
        Id *first = id_list_slot(&hiding->scratch, &hiding->first_exit, exit.unit);
        VECTOR_PUSH(&hiding->scratch, &hiding->next_exit, *first);
        *first = id;
    }
    costs_add_saturating(cost_table_reach(&hiding->scratch, &hiding->exit_costs, id), costs,
                         width + 1);
    return true;
}

// Splits each of the amounts over the edges. Row i of the result is the share of edges[i].
static CostTable share_out(Hiding *hiding, const Cost *amounts, uint32_t width, const Id *edges,
                           uint32_t count)
{
    const CallGraph *before = &hiding->before;
    const CostTable shares = cost_table_new(&hiding->scratch, count, width, 0);
    Cost *weights = ARENA_NEW(&hiding->scratch, Cost, count);
    for (uint32_t column = 0; column < width; column++) {
        // Calls from within a recursion would weigh the same work many times.
        bool has_plain = false;
        for (uint32_t i = 0; i < count; i++)
            has_plain |= !before->edges.items[edges[i]].recursive;
        for (uint32_t i = 0; i < count; i++) {
            const Cost cost =
                cost_row(&before->edge_costs, edges[i])[column < before->self.width ? column : 0];
            weights[i] = has_plain && before->edges.items[edges[i]].recursive ? 0 : cost;
        }
        cost_apportion(amounts[column], weights, count);
        for (uint32_t i = 0; i < count; i++)
            cost_row(&shares, i)[column] = weights[i];
    }
    arena_release(&hiding->scratch, weights);
    return shares;
}

static int heavier_edge_first(const void *context, Id a, Id b)
{
    const CostTable *costs = context;
    return COMPARE(cost_row(costs, b)[0], cost_row(costs, a)[0]);
}

static bool pass_on_exits(Hiding *hiding, Id unit, const Id *entrances, uint32_t count)
{
    const Id first = *id_list_slot(&hiding->scratch, &hiding->first_exit, unit);
    uint32_t exit_count = 0;
    for (Id id = first; id != ID_NONE; id = hiding->next_exit.items[id])
        exit_count++;
    if (exit_count == 0)
        return true;
    hiding->graph->estimated |= count > 1;
    count = MIN(count, MAX(COPIES_PER_UNIT / exit_count, 1));
    if ((hiding->copies += (size_t)count * exit_count) > COPIES_IN_ALL)
        return false;

    bool fits = true;
    for (Id id = first; id != ID_NONE; id = hiding->next_exit.items[id]) {
        const Exit exit = hiding->exits.items[id];
        const CostTable shares = share_out(hiding, cost_row(&hiding->exit_costs, id),
                                           hiding->exit_costs.width, entrances, count);
        for (uint32_t i = 0; i < count; i++)
            if (!costs_are_zero(cost_row(&shares, i), shares.width))
                fits &= add_call(hiding, hiding->before.edges.items[entrances[i]].caller,
                                 exit.callee, exit.recursive, cost_row(&shares, i));
        arena_release(&hiding->scratch, shares.cells);
    }
    return fits;
}

static bool dissolve(Hiding *hiding, Id unit)
{
    const uint32_t count = buckets_size(&hiding->entrances, unit), width = hiding->pools.width;
    Id *entrances = buckets_at(&hiding->entrances, unit);
    ids_sort(&hiding->scratch, entrances, count, heavier_edge_first, &hiding->before.edge_costs);
    const CostTable shares =
        share_out(hiding, cost_row(&hiding->pools, unit), width, entrances, count);
    for (uint32_t i = 0; i < count; i++) {
        const NodeId caller = hiding->before.edges.items[entrances[i]].caller;
        Cost *row = is_hidden(hiding, caller)
                        ? cost_row(&hiding->pools, hiding->units.component[caller])
                        : cost_row(&hiding->graph->self, caller);
        costs_add(row, cost_row(&shares, i), width);
    }
    arena_release(&hiding->scratch, shares.cells);
    return pass_on_exits(hiding, unit, entrances, count);
}

static void find_units(Hiding *hiding, const bool *hide)
{
    const CallGraph *before = &hiding->before;
    Arena *scratch = &hiding->scratch;
    ArcList arcs = {0};
    for (Id i = 0; i < before->edges.count; i++) {
        const Edge edge = before->edges.items[i];
        if (hide[edge.caller] && hide[edge.callee])
            VECTOR_PUSH(scratch, &arcs, (Arc){edge.caller, edge.callee});
    }
    hiding->units = cycles_find(scratch, before->count, &arcs);
    const Id *unit_of = hiding->units.component;
    Id *entered = arena_ids(scratch, before->edges.count);
    for (Id i = 0; i < before->edges.count; i++) {
        const Edge edge = before->edges.items[i];
        if (hide[edge.callee] && unit_of[edge.caller] != unit_of[edge.callee])
            entered[i] = unit_of[edge.callee];
    }
    hiding->entrances =
        buckets_build(scratch, entered, sizeof(Id), before->edges.count, hiding->units.count);
}

static bool hide_in_calls(Hiding *hiding, const bool *hide)
{
    CallGraph *graph = hiding->graph;
    const CallGraph *before = &hiding->before;
    const uint32_t width = graph->self.width;
    find_units(hiding, hide);
    hiding->pools = cost_table_new(&hiding->scratch, hiding->units.count, width, 0);
    hiding->exit_costs = cost_table_new(&hiding->scratch, 0, width + 1, 0);
    for (NodeId id = 0; id < graph->count; id++) {
        const Id unit = hiding->units.component[id];
        graph->nodes[id].hidden = buckets_size(&hiding->entrances, unit) > 0;
        if (is_hidden(hiding, id)) {
            costs_add(cost_row(&hiding->pools, unit), cost_row(&graph->self, id), width);
            memset(cost_row(&graph->self, id), 0, width * sizeof(Cost));
        }
    }

    bool ok = true;
    graph_clear_edges(hiding->arena, graph);
    for (Id i = 0; i < before->edges.count; i++) {
        const Edge edge = before->edges.items[i];
        Cost costs[MAX_EVENTS + 1];
        memcpy(costs, cost_row(&before->edge_costs, i), width * sizeof(Cost));
        costs[width] = before->edge_counts.items[i];
        if (!is_hidden(hiding, edge.callee))
            ok &= add_call(hiding, edge.caller, edge.callee, edge.recursive, costs);
    }
    for (Id unit = 0; unit < hiding->units.count && ok; unit++)
        if (buckets_size(&hiding->entrances, unit) > 0)
            ok = dissolve(hiding, unit);
    graph_index_edges(hiding->arena, graph);
    return ok;
}

static void hide_in_stacks(Arena *arena, CallGraph *graph, const bool *hide)
{
    graph->stacks = stack_tree_map(arena, &graph->stacks, NULL, hide);
    graph_fill_from_stacks(arena, graph);
    for (NodeId id = 0; id < graph->count; id++)
        graph->nodes[id].hidden = hide[id];
    for (FrameId id = 0; id < graph->stacks.frames.count; id++)
        graph->nodes[graph->stacks.frames.items[id].item].hidden = false;
}

bool call_graph_hide(Arena *arena, CallGraph *graph, const bool *hide, Error *error)
{
    if (profile_has_stacks(graph->profile)) {
        hide_in_stacks(arena, graph, hide);
        return true;
    }
    Hiding hiding = {.arena = arena, .graph = graph, .before = *graph};
    const bool ok = hide_in_calls(&hiding, hide);
    arena_free(&hiding.scratch);
    return ok ||
           FAIL(error, "--hide: too many calls pass through the hidden functions; hide fewer");
}
