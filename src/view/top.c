#include "callsift/view/top.h"

#include "callsift/analysis/places.h"
#include "ranks.h"

Ranking rank_rows(Arena *arena, const CostTable *costs, const bool *wanted, MetricId metric,
                  IdOrder *break_tie, const void *context)
{
    Ranked *entries = arena_resize(arena, NULL, costs->rows, sizeof(Ranked));
    uint32_t count = 0;
    for (Id id = 0; id < costs->rows; id++)
        if (!wanted || wanted[id])
            entries[count++] = (Ranked){cost_row(costs, id)[metric], id};
    return ranking_start(arena, entries, count, break_tie, context);
}

TopRows take_top(Arena *arena, Ranking ranking, uint32_t limit, const CostTable *self)
{
    const IdList ids = ranking_take(&ranking, limit);
    Cost *rest = ARENA_NEW(arena, Cost, self->width);
    for (uint32_t i = ranking.next; i < ranking.count; i++)
        costs_add(rest, cost_row(self, ranking.entries[i].id), self->width);
    return (TopRows){ids, ranking.count - ranking.next, rest};
}

// ---- Functions

typedef struct {
    const Grouping *grouping;
    const CostTable *other; // the costs that the rows are not sorted by
    MetricId metric;
} FunctionTie;

static int break_function_tie(const void *context, Id a, Id b)
{
    const FunctionTie *tie = context;
    const int order =
        COMPARE(cost_row(tie->other, b)[tie->metric], cost_row(tie->other, a)[tie->metric]);
    return order != 0 ? order : grouping_compare(tie->grouping, a, b);
}

TopRows query_functions(Arena *arena, const Groups *groups, Order order, bool by_inclusive,
                        const IdList *busy_in)
{
    const CallGraph *graph = &groups->graph;
    bool *wanted = ARENA_NEW(arena, bool, graph->count);
    for (NodeId node = 0; node < graph->count; node++) {
        bool is_busy = !busy_in;
        for (Id i = 0; !is_busy && i < busy_in->count; i++)
            is_busy = cost_row(&graph->inclusive, node)[busy_in->items[i]] != 0;
        wanted[node] = groups->kept[node] && is_busy;
    }
    const FunctionTie tie = {&graph->grouping, by_inclusive ? &graph->self : &graph->inclusive,
                             order.metric};
    const Ranking ranking = rank_rows(arena, by_inclusive ? &graph->inclusive : &graph->self,
                                      wanted, order.metric, break_function_tie, &tie);
    return take_top(arena, ranking, order.limit, &graph->self);
}

// ---- Lines

typedef struct {
    const Grouping *grouping;
    const LineRow *rows;
} LineTie;

static int break_line_tie(const void *context, Id a, Id b)
{
    const LineTie *tie = context;
    const LineRow *left = &tie->rows[a], *right = &tie->rows[b];
    int order = names_compare(tie->grouping->names, left->file, right->file);
    if (order == 0)
        order = COMPARE(left->line, right->line);
    return order != 0 ? order : grouping_compare(tie->grouping, left->function, right->function);
}

typedef struct {
    NameId file;
    NodeId function; // only where there is no line
    uint64_t line;
} LineKey;

// What one function spends on one line.
typedef struct {
    Id line;
    NodeId node;
} Share;

typedef struct {
    KEY_TABLE(Share) keys;
    CostTable costs;
} Shares;

static void name_costliest(Arena *arena, const CallGraph *graph, const Shares *shares,
                           MetricId metric, LineRows *lines)
{
    Cost *highest = ARENA_NEW(arena, Cost, lines->rows.count);
    for (Id i = 0; i < shares->keys.count; i++) {
        const Share share = shares->keys.items[i];
        const Cost cost = cost_row(&shares->costs, i)[metric];
        ASSUME(lines->rows.items);
        NodeId *best = &lines->rows.items[share.line].function;
        if (*best == ID_NONE || cost > highest[share.line] ||
            (cost == highest[share.line] &&
             grouping_compare(&graph->grouping, share.node, *best) < 0)) {
            *best = share.node;
            highest[share.line] = cost;
        }
    }
}

LineRows query_lines(Arena *arena, const Selection *selection, Order order)
{
    const CallGraph *graph = &selection->graph;
    const Profile *profile = graph->profile;
    const Metrics *metrics = graph->costs->metrics;
    LineRows lines = {.self = cost_table_new(arena, 0, metrics->count, 0)};
    Arena scratch = {0};
    KEY_TABLE(LineKey) keys = {0};
    Shares shares = {.costs = cost_table_new(&scratch, 0, metrics->count, 0)};
    const Places places = places_of(&scratch, graph->costs);
    for (Id i = 0; i < places.count; i++) {
        const Place *place = &places.items[i];
        const NodeId node = graph->grouping.group_of[profile_owner(profile, place->fragment)];
        if (!selection->kept[node])
            continue;
        const LineKey key = {place->file, place->position.line == 0 ? node : ID_NONE,
                             place->position.line};
        const Share share = {KEY_TABLE_ADD(&scratch, &keys, &key), node};
        const Id id = KEY_TABLE_ADD(&scratch, &shares.keys, &share);
        LineRow *row = VECTOR_REACH(arena, &lines.rows, share.line,
                                    (LineRow){key.file, key.function, key.line});
        row->is_estimate |= places_is_estimate(&places, i);
        places_sum(&places, cost_table_reach(arena, &lines.self, share.line), i);
        places_sum(&places, cost_table_reach(&scratch, &shares.costs, id), i);
    }
    name_costliest(&scratch, graph, &shares, order.metric, &lines);
    arena_free(&scratch);
    const LineTie tie = {&graph->grouping, lines.rows.items};
    lines.top =
        take_top(arena, rank_rows(arena, &lines.self, NULL, order.metric, break_line_tie, &tie),
                 order.limit, &lines.self);
    return lines;
}
