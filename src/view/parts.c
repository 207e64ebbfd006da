// The dumps, threads and processes of a profile.
#include "ranks.h"

// Dumps of several processes share a row if they have the same number and label.
typedef struct {
    uint64_t number, label;
} RowKey;

static RowKey key_of(const Part *part, GroupBy by)
{
    if (by == BY_PART)
        return (RowKey){part->key.number, part->label};
    return (RowKey){by == BY_THREAD ? part->key.thread : part->key.process, NAME_EMPTY};
}

// Returns the row of each part.
static const Id *sum_parts(Arena *arena, const Metrics *metrics, GroupBy by, PartRows *parts)
{
    const Profile *profile = metrics->profile;
    KEY_TABLE(RowKey) keys = {0};
    Id *row_of = arena_ids(arena, profile->parts.count);
    for (Id i = 0; i < profile->parts.count; i++) {
        const Part *part = &profile->parts.items[i];
        const RowKey key = key_of(part, by);
        const PartRow own = {key.number, by == BY_THREAD ? part->thread_name : (NameId)key.label,
                             part->command, ID_NONE};
        row_of[i] = KEY_TABLE_ADD(arena, &keys, &key);
        PartRow *row = VECTOR_REACH(arena, &parts->rows, row_of[i], own);
        if (row->name != own.name)
            row->name = NAME_EMPTY;
        if (row->command != own.command)
            row->command = NAME_EMPTY;
        metrics_sum(metrics, cost_table_reach(arena, &parts->self, row_of[i]),
                    cost_row(&profile->part_costs, i));
    }
    return row_of;
}

typedef struct {
    const Metrics *metrics;
    const Grouping *functions;
    MetricId metric;
    Buckets shares; // by row
    CostTable sums; // by node; all zeros between two rows
} Contest;

static NodeId node_of_share(const Contest *contest, Id row, uint32_t index)
{
    const Id share = buckets_at(&contest->shares, row)[index];
    return contest->functions
        ->group_of[contest->metrics->profile->part_shares.items[share].function];
}

static NodeId find_costliest(const Contest *contest, Id row)
{
    const uint32_t count = buckets_size(&contest->shares, row);
    for (uint32_t i = 0; i < count; i++)
        metrics_sum(contest->metrics, cost_row(&contest->sums, node_of_share(contest, row, i)),
                    cost_row(&contest->metrics->profile->part_share_costs,
                             buckets_at(&contest->shares, row)[i]));
    NodeId best = ID_NONE;
    Cost highest = 0;
    for (uint32_t i = 0; i < count; i++) {
        const NodeId node = node_of_share(contest, row, i);
        Cost *sums = cost_row(&contest->sums, node);
        const Cost cost = sums[contest->metric];
        if (cost > highest || (cost == highest && best != ID_NONE &&
                               grouping_compare(contest->functions, node, best) < 0)) {
            best = node;
            highest = cost;
        }
        memset(sums, 0, contest->sums.width * sizeof *sums);
    }
    return best;
}

typedef struct {
    const Names *names;
    const PartRow *rows;
} RowOrder;

static int by_number(const void *context, Id a, Id b)
{
    const RowOrder *by = context;
    const int order = COMPARE(by->rows[a].number, by->rows[b].number);
    return order != 0 ? order : names_compare(by->names, by->rows[a].name, by->rows[b].name);
}

PartRows query_parts(Arena *arena, const Metrics *metrics, const Grouping *functions, GroupBy by,
                     Order order, bool in_sequence)
{
    const Profile *profile = metrics->profile;
    PartRows parts = {.self = cost_table_new(arena, 0, metrics->count, 0)};
    const Id *row_of = parts.row_of = sum_parts(arena, metrics, by, &parts);
    const RowOrder numbers = {&profile->names, parts.rows.items};
    parts.top =
        take_top(arena, rank_rows(arena, &parts.self, NULL, order.metric, by_number, &numbers),
                 order.limit, &parts.self);
    if (in_sequence)
        ids_sort(arena, parts.top.ids.items, parts.top.ids.count, by_number, &numbers);

    Arena scratch = {0};
    Id *keys = arena_ids(&scratch, profile->part_shares.count);
    for (Id i = 0; i < profile->part_shares.count; i++)
        keys[i] = row_of[profile->part_shares.items[i].part];
    const Contest contest = {
        metrics, functions, order.metric,
        buckets_build(&scratch, keys, sizeof(Id), profile->part_shares.count, parts.rows.count),
        cost_table_new(&scratch, functions->groups.count, metrics->count, 0)};
    for (Id i = 0; i < parts.top.ids.count; i++)
        parts.rows.items[parts.top.ids.items[i]].function =
            find_costliest(&contest, parts.top.ids.items[i]);
    arena_free(&scratch);
    return parts;
}
