// The rows of a comparison.
#include "callsift/view/comparison.h"

static Cost measure_node(const Pairs *pairs, Pair pair, int side, Measure measure,
                         MetricPair metric)
{
    const CallGraph *graph = &pairs->sides[side].graph;
    const NodeId node = pair.node[side];
    if (node == ID_NONE)
        return 0;
    if (measure == MEASURE_CALLS)
        return graph->nodes[node].calls;
    return cost_row(measure == MEASURE_SELF ? &graph->self : &graph->inclusive,
                    node)[metric.id[side]];
}

Change pair_change(const Pairs *pairs, Pair pair, Measure measure, MetricPair metric)
{
    return (Change){measure_node(pairs, pair, OLD, measure, metric),
                    measure_node(pairs, pair, NEW, measure, metric)};
}

Bound pair_bound(const Pairs *pairs, Pair pair, MetricPair metric)
{
    Bound bound = EXACT;
    for (int s = 0; s < SIDES; s++)
        if (pair.node[s] != ID_NONE)
            bound = bound_join(
                bound, call_graph_bound(&pairs->sides[s].graph, pair.node[s], metric.id[s]));
    return bound;
}

const char *pair_old_name(const Pairs *pairs, Pair pair)
{
    if (pair.node[OLD] == ID_NONE || pair.node[NEW] == ID_NONE ||
        pairs->how[pair.node[NEW]] == PAIRED_BY_NAME)
        return NULL;
    const char *name = call_graph_name(&pairs->sides[OLD].graph, pair.node[OLD]);
    return string_equal(name, call_graph_name(&pairs->sides[NEW].graph, pair.node[NEW])) ? NULL
                                                                                         : name;
}

typedef struct {
    const Pairs *pairs;
    const ChangeOrder *order;
} Sorting;

static Cost delta_of(const Sorting *sorting, Id pair, Measure measure, MetricPair metric)
{
    return change_delta(
        pair_change(sorting->pairs, sorting->pairs->pairs.items[pair], measure, metric));
}

static bool has_changed(const Sorting *sorting, Id pair)
{
    const ChangeOrder *order = sorting->order;
    bool changed = delta_of(sorting, pair, MEASURE_CALLS, order->sort) != 0 ||
                   pair_old_name(sorting->pairs, sorting->pairs->pairs.items[pair]);
    for (Id i = 0; i < order->telling; i++)
        changed |= delta_of(sorting, pair, MEASURE_SELF, order->shown.items[i]) != 0 ||
                   delta_of(sorting, pair, order->measure, order->shown.items[i]) != 0;
    return changed;
}

// Its name, file or object. The sides have their own ids, so only the strings compare.
static const char *pair_field(const Pairs *pairs, Id id, int field)
{
    const Pair pair = pairs->pairs.items[id];
    const CallGraph *graph = &pairs->sides[pair_side(pair)].graph;
    const Function *function = call_graph_identity(graph, pair.node[pair_side(pair)]);
    const NameId name = (NameId[]){function->name, function->file, function->object}[field];
    return name == ID_NONE ? "" : names_string(graph->grouping.names, name);
}

static int break_tie(const void *context, Id a, Id b)
{
    const Sorting *sorting = context;
    const ChangeOrder *by = sorting->order;
    const Cost left = delta_of(sorting, a, by->measure, by->sort),
               right = delta_of(sorting, b, by->measure, by->sort);
    int order = COMPARE(right, left);
    for (int field = 0; field < 3 && order == 0; field++)
        order = strcmp(pair_field(sorting->pairs, a, field), pair_field(sorting->pairs, b, field));
    return order;
}

ChangedRows query_changes(Arena *arena, const Pairs *pairs, const ChangeOrder *order,
                          uint32_t limit, ChangeFilter filter)
{
    const Sorting sorting = {pairs, order};
    Ranked *entries = ARENA_NEW(arena, Ranked, pairs->pairs.count);
    uint32_t count = 0;
    for (Id i = 0; i < pairs->pairs.count; i++) {
        const Cost delta = delta_of(&sorting, i, order->measure, order->sort);
        if (has_changed(&sorting, i) && !(filter == NO_SAVINGS && delta < 0) &&
            !(filter == NO_GROWTH && delta > 0))
            entries[count++] = (Ranked){cost_magnitude(delta), i};
    }
    Ranking ranking = ranking_start(arena, entries, count, break_tie, &sorting);
    const IdList first = ranking_take(&ranking, limit);

    // Inclusive costs overlap, so only self costs can be summed.
    Change *rest = ARENA_NEW(arena, Change, order->shown.count);
    for (uint32_t k = ranking.next; k < count; k++) {
        for (Id i = 0; i < order->shown.count; i++) {
            const Change change = pair_change(pairs, pairs->pairs.items[ranking.entries[k].id],
                                              MEASURE_SELF, order->shown.items[i]);
            rest[i] = (Change){rest[i].old + change.old, rest[i].new + change.new};
        }
    }
    return (ChangedRows){first, count - first.count, rest};
}

static int costlier_edge_first(const void *context, Id a, Id b)
{
    const CallGraph *graph = context;
    const int order =
        COMPARE(cost_row(&graph->edge_costs, b)[0], cost_row(&graph->edge_costs, a)[0]);
    return order != 0 ? order
                      : strcmp(call_graph_name(graph, graph->edges.items[a].caller),
                               call_graph_name(graph, graph->edges.items[b].caller));
}

IdList query_former_callers(Arena *arena, const Comparison *comparison, Pair pair)
{
    const CallGraph *graph = &comparison->functions.sides[OLD].graph;
    IdList callers = {0};
    for (uint32_t i = 0; i < buckets_size(&graph->incoming, pair.node[OLD]); i++) {
        const Id id = buckets_at(&graph->incoming, pair.node[OLD])[i];
        const Edge edge = graph->edges.items[id], plain = {edge.caller, edge.callee, false};
        if (edge.caller != edge.callee &&
            (!edge.recursive || call_graph_find_edge(graph, plain) == ID_NONE))
            VECTOR_PUSH(arena, &callers, id);
    }
    ids_sort(arena, callers.items, callers.count, costlier_edge_first, graph);
    for (Id i = 0; i < callers.count; i++)
        callers.items[i] = graph->edges.items[callers.items[i]].caller;
    return callers;
}
