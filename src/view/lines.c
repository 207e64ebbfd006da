// The lines of all functions of one profile.
#include "lines.h"

#include "callsift/analysis/places.h"

// What one function spends on one line.
typedef struct {
    Id line;
    NodeId node;
} LineShare;

typedef struct {
    KEY_TABLE(LineShare) keys;
    CostTable costs;
} Shares;

static void name_costliest(Arena *arena, const CallGraph *graph, const Shares *shares,
                           MetricId metric, Rows *rows)
{
    Cost *highest = ARENA_NEW(arena, Cost, rows->lines.count);
    for (Id i = 0; i < shares->keys.count; i++) {
        const LineShare share = shares->keys.items[i];
        const Cost cost = cost_row(&shares->costs, i)[metric];
        ASSUME(rows->lines.items);
        NodeId *best = &rows->lines.items[share.line].pair.node[NEW];
        if (*best == ID_NONE || cost > highest[share.line] ||
            (cost == highest[share.line] &&
             grouping_compare(&graph->grouping, share.node, *best) < 0)) {
            *best = share.node;
            highest[share.line] = cost;
        }
    }
}

void lines_gather(Arena *arena, Rows *rows)
{
    const Selection *selection = rows->result->functions[NEW];
    const CallGraph *graph = &selection->graph;
    const Profile *profile = graph->profile;
    Arena scratch = {0};
    KEY_TABLE(LineKey) keys = {0};
    Shares shares = {.costs = cost_table_new(&scratch, 0, graph->self.width, 0)};
    const Places places = places_of(&scratch, graph);
    for (Id i = 0; i < places.list.count; i++) {
        const Place *place = &places.list.items[i];
        const NodeId node = graph->grouping.group_of[profile_owner(profile, place->fragment)];
        if (!selection->kept[node])
            continue;
        const LineKey key = line_key(place->file, place->position.line, node);
        const LineShare share = {KEY_TABLE_ADD(&scratch, &keys, &key), node};
        const Id id = KEY_TABLE_ADD(&scratch, &shares.keys, &share);
        Line *line = VECTOR_REACH(
            arena, &rows->lines, share.line,
            (Line){{{ID_NONE, key.function}}, profile_string(profile, key.file), key.line});
        line->is_estimate[NEW] |= line_cost_is_estimate(&places.costs, i);
        line_costs_sum(&places.costs, cost_table_reach(arena, &rows->line_costs[NEW], share.line),
                       i);
        line_costs_sum(&places.costs, cost_table_reach(&scratch, &shares.costs, id), i);
    }
    for (Id id = 0; id < keys.count; id++)
        VECTOR_PUSH(arena, &rows->members, (LineMember){keys.items[id], id, NEW});
    name_costliest(&scratch, graph, &shares, rows->result->sort.id[NEW], rows);
    arena_free(&scratch);
}
