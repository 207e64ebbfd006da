#include "callsift/view/calls.h"

typedef struct {
    Arena *arena;
    const Selection *selection;
    Direction direction;
    Order order;
    KEY_TABLE(NodeId) listed;
} Walk;

// The edges of one node, and how far their listing has come.
typedef struct {
    Id *edges;
    uint32_t count, done;
} Level;

static NodeId far_end(const Walk *walk, Id edge)
{
    return edge_target(&walk->selection->graph.edges.items[edge], walk->direction);
}

// Recursive edges have no cost to go by, so they come last, by their counts.
static int costlier_edge_first(const void *context, Id a, Id b)
{
    const Walk *walk = context;
    const CallGraph *graph = &walk->selection->graph;
    const bool recursive = graph->edges.items[a].recursive;
    int order = COMPARE(recursive, (bool)graph->edges.items[b].recursive);
    if (order == 0 && walk->order.keys)
        order = COMPARE(walk->order.keys[b], walk->order.keys[a]);
    if (order == 0)
        order = recursive ? COMPARE(graph->edge_counts.items[b], graph->edge_counts.items[a])
                          : COMPARE(cost_row(&graph->edge_costs, b)[walk->order.metric],
                                    cost_row(&graph->edge_costs, a)[walk->order.metric]);
    return order != 0 ? order
                      : grouping_compare(&graph->grouping, far_end(walk, a), far_end(walk, b));
}

static Level open_level(Walk *walk, NodeId node)
{
    const Buckets *edges = call_graph_leaving(&walk->selection->graph, walk->direction);
    Level level = {.edges = ARENA_NEW(walk->arena, Id, buckets_size(edges, node))};
    for (uint32_t i = 0; i < buckets_size(edges, node); i++)
        if (walk->selection->kept[far_end(walk, buckets_at(edges, node)[i])])
            level.edges[level.count++] = buckets_at(edges, node)[i];
    ids_sort(walk->arena, level.edges, level.count, costlier_edge_first, walk);
    KEY_TABLE_ADD(walk->arena, &walk->listed, &node);
    return level;
}

static CallRow sum_rest(const Walk *walk, const Level *level, uint32_t depth)
{
    const CallGraph *graph = &walk->selection->graph;
    Cost *costs = ARENA_NEW(walk->arena, Cost, graph->edge_costs.width);
    CallRow row = {depth, ID_NONE, ID_NONE, level->count - level->done, .costs = costs};
    for (uint32_t i = level->done; i < level->count; i++) {
        row.calls += graph->edge_counts.items[level->edges[i]];
        if (!graph->edges.items[level->edges[i]].recursive)
            costs_add_saturating(costs, cost_row(&graph->edge_costs, level->edges[i]),
                                 graph->edge_costs.width);
    }
    return row;
}

CallRows query_calls(Arena *arena, const Selection *selection, NodeId start, Direction direction,
                     uint64_t depth, Order order)
{
    const CallGraph *graph = &selection->graph;
    Walk walk = {arena, selection, direction, .order = order};
    CallRows rows = {0};
    VECTOR(Level) levels = {0};
    if (depth > 0)
        VECTOR_PUSH(arena, &levels, open_level(&walk, start));
    while (levels.count > 0) {
        Level *level = &VECTOR_LAST(&levels);
        if (level->done == MIN(level->count, order.limit)) {
            if (level->done < level->count)
                VECTOR_PUSH(arena, &rows, sum_rest(&walk, level, levels.count));
            levels.count--;
            continue;
        }
        const Id edge = level->edges[level->done++];
        const NodeId node = far_end(&walk, edge);
        const bool goes_on = levels.count < depth;
        const CallRow row = {
            levels.count,
            edge,
            node,
            0,
            graph->edge_counts.items[edge],
            graph->edges.items[edge].recursive ? NULL : cost_row(&graph->edge_costs, edge),
            goes_on && KEY_TABLE_FIND(&walk.listed, &node) != ID_NONE};
        VECTOR_PUSH(arena, &rows, row);
        if (goes_on && !row.repeated)
            VECTOR_PUSH(arena, &levels, open_level(&walk, node));
    }
    return rows;
}

bool query_callees_overlap(const CallGraph *graph, NodeId node, MetricId metric)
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

// ---- Sites

Buckets calls_by_edge(Arena *arena, const CallGraph *graph)
{
    const Profile *profile = graph->profile;
    Id *edges = arena_ids(arena, profile->calls.count);
    for (Id i = 0; i < profile->calls.count; i++)
        if (profile->calls.items[i].position.line > 0)
            edges[i] = call_graph_edge_of(graph, &profile->calls.items[i]);
    return buckets_build(arena, edges, sizeof(Id), profile->calls.count, graph->edges.count);
}

// An edge's calls, less their addresses.
typedef struct {
    KEY_TABLE(Call) calls;
    CostTable costs;
    MetricId metric;
} LineCalls;

static int costlier_call_first(const void *context, Id a, Id b)
{
    const LineCalls *by = context;
    const int order =
        COMPARE(cost_row(&by->costs, b)[by->metric], cost_row(&by->costs, a)[by->metric]);
    return order != 0 ? order
                      : position_compare(by->calls.items[a].position, by->calls.items[b].position);
}

Sites query_call_sites(Arena *arena, const CallGraph *graph, const Buckets *by_edge, Id edge,
                       MetricId metric)
{
    const Profile *profile = graph->profile;
    Arena scratch = {0};
    VECTOR(Cost) counts = {0};
    LineCalls lines = {.costs = cost_table_new(&scratch, 0, graph->self.width, 0), metric};
    for (uint32_t i = 0; i < buckets_size(by_edge, edge); i++) {
        const Id id = buckets_at(by_edge, edge)[i];
        Call call = profile->calls.items[id];
        call.position.address = 0;
        const Id row = KEY_TABLE_ADD(&scratch, &lines.calls, &call);
        *VECTOR_REACH(&scratch, &counts, row, 0) += profile->call_counts.items[id];
        metrics_sum(graph->costs->metrics, cost_table_reach(&scratch, &lines.costs, row),
                    cost_row(&profile->call_costs, id));
    }
    const Id *order = ids_sorted(&scratch, lines.calls.count, costlier_call_first, &lines);
    KEY_TABLE(Place) seen = {0};
    Sites sites = {0};
    for (Id i = 0; i < lines.calls.count; i++) {
        const Call *call = &lines.calls.items[order[i]];
        const Place place = {0, profile->fragments.items[call->caller].file, call->position};
        if (place.position.line == 0)
            continue;
        const Id site = KEY_TABLE_ADD(&scratch, &seen, &place);
        ASSUME(counts.items);
        VECTOR_REACH(arena, &sites, site, (Site){place.file, place.position.line})->calls +=
            counts.items[order[i]];
    }
    arena_free(&scratch);
    return sites;
}
