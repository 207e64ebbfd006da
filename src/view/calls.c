#include "callsift/view/calls.h"

#include "figures.h"

// The rows of one function's edges, and how far their listing has come.
typedef struct {
    CallRows rows;
    const Id *order;
    uint32_t done;
} Level;

typedef struct {
    Arena *arena;
    const Result *result;
    Direction direction;
    KEY_TABLE(NodeId) listed;
} Walk;

// The other side's edge between the same functions, or ID_NONE.
static Id other_edge(const Result *result, int side, Id id)
{
    if (!result->comparison)
        return ID_NONE;
    const NodeId *partner = result->comparison->paired[side].partner;
    const Edge own = result_graph(result, side)->edges.items[id];
    const Edge other = {partner[own.caller], partner[own.callee], own.recursive};
    return call_graph_find_edge(result_graph(result, !side), other);
}

// One of the edges may be ID_NONE.
static CallRow describe_edge(const Walk *walk, const Id edges[SIDES])
{
    const int named = edges[NEW] != ID_NONE ? NEW : OLD;
    const CallGraph *graph = result_graph(walk->result, named);
    const Edge *edge = &graph->edges.items[edges[named]];
    CallRow row = {.graph = graph,
                   edge_target(edge, walk->direction),
                   edges[NEW],
                   .cost.is_from_calls = true,
                   .calls.is_known = call_graph_counts_calls(graph, edge->callee),
                   .is_recursive = edge->recursive,
                   .is_gone = named == OLD};
    for (int s = walk->result->has_old ? OLD : NEW; s < SIDES; s++) {
        graph = result_graph(walk->result, s);
        const bool is_there = edges[s] != ID_NONE;
        if (!row.is_recursive)
            row.cost.costs[s] = is_there ? cost_row(&graph->edge_costs, edges[s]) : no_costs();
        if (!is_there)
            continue;
        row.cost.bounds[s] = call_graph_edge_bound(graph, edges[s]);
        *(s == OLD ? &row.calls.values.old : &row.calls.values.new) =
            graph->edge_counts.items[edges[s]];
        row.calls.is_known &= call_graph_counts_edge(graph, edges[s]);
        row.calls.bound |= call_graph_count_bound(graph, edges[s]);
    }
    return row;
}

CallRow view_edge(const Result *result, Id edge)
{
    return describe_edge(&(Walk){NULL, result, ALONG_ARCS},
                         (const Id[]){other_edge(result, NEW, edge), edge});
}

typedef struct {
    const Result *result;
    const CallRow *rows;
} CallOrder;

// Recursive calls have no cost to go by, so they come last, by their counts.
static int larger_first(const void *context, Id a, Id b)
{
    const CallOrder *by = context;
    const CallRow *left = &by->rows[a], *right = &by->rows[b];
    const bool by_calls = by->result->sorts_by_calls;
    int order = by_calls ? 0 : COMPARE(left->is_recursive, right->is_recursive);
    const bool by_count = by_calls || left->is_recursive;
    const Change first =
                     by_count ? left->calls.values : figure_change(&left->cost, by->result->sort),
                 second =
                     by_count ? right->calls.values : figure_change(&right->cost, by->result->sort);
    if (order == 0 && by->result->has_old)
        order = COMPARE(cost_magnitude(change_delta(second)), cost_magnitude(change_delta(first)));
    if (order == 0)
        order = COMPARE(second.new, first.new);
    return order != 0 ? order : grouping_compare(&left->graph->grouping, left->node, right->node);
}

// On the old side, only the edges that are gone.
static Level open_level(const Walk *walk, int side, NodeId node)
{
    const Selection *functions = walk->result->functions[side];
    const Buckets *leaving = call_graph_leaving(&functions->graph, walk->direction);
    Level level = {{0}};
    VECTOR_RESERVE(walk->arena, &level.rows, buckets_size(leaving, node));
    for (uint32_t i = 0; i < buckets_size(leaving, node); i++) {
        Id edges[SIDES];
        edges[side] = buckets_at(leaving, node)[i];
        edges[!side] = other_edge(walk->result, side, edges[side]);
        const CallRow row = describe_edge(walk, edges);
        if (row.is_gone == (side == OLD) && functions->kept[row.node])
            VECTOR_PUSH(walk->arena, &level.rows, row);
    }
    level.order = ids_sorted(walk->arena, level.rows.count, larger_first,
                             &(CallOrder){walk->result, level.rows.items});
    return level;
}

static CallRow sum_rest(const Walk *walk, const Level *level, uint32_t depth)
{
    const uint32_t width = walk->result->metrics[NEW]->count;
    Cost *costs = ARENA_NEW(walk->arena, Cost, width);
    CallRow rest = {depth,
                    NULL,
                    ID_NONE,
                    ID_NONE,
                    level->rows.count - level->done,
                    {{NULL, costs}, .is_from_calls = true}};
    rest.calls.is_known = profile_counts_calls(walk->result->profiles[NEW]);
    for (uint32_t i = level->done; i < level->rows.count; i++) {
        const CallRow *row = &level->rows.items[level->order[i]];
        rest.calls.values.new += row->calls.values.new;
        rest.calls.is_known &= call_graph_counts_edge(row->graph, row->edge);
        rest.calls.bound |= row->calls.bound;
        if (row->is_recursive)
            continue;
        costs_add_saturating(costs, row->cost.costs[NEW], width);
        rest.cost.bounds[NEW] |= row->cost.bounds[NEW];
    }
    rest.calls.values.old = rest.calls.values.new;
    return rest;
}

static void add_gone_calls(const Walk *walk, NodeId start, uint32_t limit, CallRows *rows)
{
    const NodeId partner = result_pair(walk->result, start).node[OLD];
    const Level gone = partner != ID_NONE ? open_level(walk, OLD, partner) : (Level){{0}};
    for (Id i = 0; i < MIN(gone.rows.count, limit); i++) {
        VECTOR_PUSH(walk->arena, rows, gone.rows.items[gone.order[i]]);
        VECTOR_LAST(rows).depth = 1;
    }
}

CallRows view_calls(Arena *arena, const Result *result, NodeId start, Direction direction,
                    uint64_t depth, uint32_t limit)
{
    Walk walk = {arena, result, direction};
    CallRows rows = {0};
    VECTOR(Level) levels = {0};
    if (depth == 0)
        return rows;
    KEY_TABLE_ADD(arena, &walk.listed, &start);
    VECTOR_PUSH(arena, &levels, open_level(&walk, NEW, start));
    while (levels.count > 0) {
        Level *level = &VECTOR_LAST(&levels);
        if (level->done == MIN(level->rows.count, limit)) {
            if (level->done < level->rows.count)
                VECTOR_PUSH(arena, &rows, sum_rest(&walk, level, levels.count));
            if (level->rows.items)
                arena_release(arena, level->rows.items);
            levels.count--;
            continue;
        }
        CallRow row = level->rows.items[level->order[level->done++]];
        const bool goes_on = levels.count < depth;
        const uint32_t known = walk.listed.count;
        row.depth = levels.count;
        row.is_repeated = goes_on && KEY_TABLE_ADD(arena, &walk.listed, &row.node) < known;
        VECTOR_PUSH(arena, &rows, row);
        if (goes_on && !row.is_repeated)
            VECTOR_PUSH(arena, &levels, open_level(&walk, NEW, row.node));
    }
    add_gone_calls(&walk, start, limit, &rows);
    return rows;
}

bool callees_overlap(const CallGraph *graph, NodeId node, MetricId metric)
{
    Cost sum = cost_row(&graph->self, node)[metric];
    for (uint32_t i = 0; i < buckets_size(&graph->outgoing, node); i++) {
        const Id edge = buckets_at(&graph->outgoing, node)[i];
        if (!graph->edges.items[edge].recursive)
            sum = cost_saturated_sum(sum, cost_row(&graph->edge_costs, edge)[metric]);
    }
    bool is_recursive = false;
    for (uint32_t i = 0; i < buckets_size(&graph->incoming, node); i++)
        is_recursive |= graph->edges.items[buckets_at(&graph->incoming, node)[i]].recursive;
    return is_recursive && sum > cost_row(&graph->inclusive, node)[metric];
}
