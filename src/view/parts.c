// The dumps, threads and processes of a profile. It has the self cost of each function in each of
// them, but not the calls. So what a filter leaves of a function is shared out by those self costs.
#include "callsift/analysis/places.h"
#include "figures.h"

// Dumps of several processes share a row if they have the same number and label.
typedef struct {
    uint64_t number, label;
} RowKey;

// The rows of one side.
typedef struct {
    Arena *arena;
    const Selection *selection;
    const Profile *profile;
    PartRows parts;
    CostTable sums;   // by row
    LineCosts shares; // beside the profile's part_shares
    NodeId *nodes;    // and so are these; ID_NONE for a share that does not count
} Side;

static RowKey key_of(const Part *part, GroupBy by)
{
    if (by == BY_PART)
        return (RowKey){part->key.number, part->label};
    return (RowKey){by == BY_THREAD ? part->key.thread : part->key.process, NAME_EMPTY};
}

static void sum_parts(Side *side, GroupBy by)
{
    Arena *arena = side->arena;
    const Profile *profile = side->profile;
    KEY_TABLE(RowKey) keys = {0};
    Id *row_of = arena_ids(arena, profile->parts.count);
    for (Id i = 0; i < profile->parts.count; i++) {
        const Part *part = &profile->parts.items[i];
        const RowKey key = key_of(part, by);
        const PartRow own = {key.number, by == BY_THREAD ? part->thread_name : (NameId)key.label,
                             part->command};
        row_of[i] = KEY_TABLE_ADD(arena, &keys, &key);
        PartRow *row = VECTOR_REACH(arena, &side->parts.rows, row_of[i], own);
        if (row->name != own.name)
            row->name = NAME_EMPTY;
        if (row->command != own.command)
            row->command = NAME_EMPTY;
        metrics_sum(side->shares.unread, cost_table_reach(arena, &side->sums, row_of[i]),
                    cost_row(&profile->part_costs, i));
    }
    side->parts.row_of = row_of;
}

// ---- Under a filter

// Nothing runs under the root in a thread where the root itself never does.
static void keep_threads_of_root(const Side *side, const Focus *focus)
{
    const Profile *profile = side->profile;
    KEY_TABLE(PartKey) threads = {0};
    for (int pass = 0; pass < 2; pass++) {
        for (Id i = 0; i < profile->part_shares.count; i++) {
            const PartShare share = profile->part_shares.items[i];
            PartKey key = profile->parts.items[share.part].key;
            key.number = 0;
            if (pass == 0 && focus->is_root[share.function])
                KEY_TABLE_ADD(side->arena, &threads, &key);
            else if (pass == 1 && (focus->shares[share.function] == SHARE_NONE ||
                                   KEY_TABLE_FIND(&threads, &key) == ID_NONE))
                side->nodes[i] = ID_NONE;
        }
    }
}

// A function that has no self cost of its own anywhere is shared out as the whole run is.
static void spread_over_rows(const Side *side, const CostTable *wholes, const Cost *costs)
{
    Cost *weights = ARENA_NEW(side->arena, Cost, wholes->rows);
    for (MetricId metric = 0; metric < wholes->width; metric++) {
        for (Id row = 0; row < wholes->rows; row++)
            weights[row] = cost_row(wholes, row)[metric];
        cost_apportion(costs[metric], weights, wholes->rows);
        for (Id row = 0; row < wholes->rows; row++) {
            cost_row(&side->sums, row)[metric] += weights[row];
            side->parts.rows.items[row].self.bounds[NEW] |= wholes->rows > 1 ? ESTIMATE : EXACT;
        }
    }
}

static void sum_shares(Side *side)
{
    Arena *arena = side->arena;
    const CallGraph *graph = &side->selection->graph;
    const uint32_t count = side->profile->part_shares.count;
    if (graph->focus && graph->focus->ends.root.nodes && !profile_has_stacks(side->profile))
        keep_threads_of_root(side, graph->focus);
    side->shares = (LineCosts){metrics_read(arena, side->shares.unread, &side->shares.costs),
                               NULL,
                               {ARENA_NEW(arena, bool, count), count, count}};
    line_costs_fit(arena, &side->shares, side->nodes, graph);
    const CostTable wholes = side->sums;
    side->sums = cost_table_new(arena, wholes.rows, wholes.width, 0);
    bool *is_placed = ARENA_NEW(arena, bool, graph->count);
    for (Id i = 0; i < count; i++) {
        const NodeId node = side->nodes[i];
        const Id row = side->parts.row_of[side->profile->part_shares.items[i].part];
        if (node == ID_NONE || costs_are_zero(cost_row(&graph->self, node), wholes.width))
            continue;
        is_placed[node] = true;
        line_costs_sum(&side->shares, cost_row(&side->sums, row), i);
        if ((line_cost_is_estimate(&side->shares, i) && wholes.rows > 1) ||
            call_graph_self_bound(graph, node) == ESTIMATE)
            side->parts.rows.items[row].self.bounds[NEW] = ESTIMATE;
    }
    Cost *unplaced = ARENA_NEW(arena, Cost, wholes.width);
    for (NodeId node = 0; node < graph->count; node++)
        if (side->selection->kept[node] && !is_placed[node])
            costs_add(unplaced, cost_row(&graph->self, node), wholes.width);
    if (!costs_are_zero(unplaced, wholes.width))
        spread_over_rows(side, &wholes, unplaced);
}

static Side read_side(Arena *arena, const Result *result, int which, GroupBy by)
{
    const Filter *filter = result->filter;
    const Profile *profile = result->profiles[which];
    const Metrics *metrics = result->metrics[which];
    Side side = {arena,
                 result->sides[which],
                 profile,
                 .sums = cost_table_new(arena, 0, metrics->count, 0),
                 {profile->part_share_costs, metrics},
                 arena_ids(arena, profile->part_shares.count)};
    sum_parts(&side, by);
    for (Id i = 0; i < profile->part_shares.count; i++) {
        const NodeId node =
            side.selection->graph.grouping.group_of[profile->part_shares.items[i].function];
        side.nodes[i] = side.selection->kept[node] ? node : ID_NONE;
    }
    // Hiding alone moves no cost from one part to another.
    if (filter_drops(filter) || filter_focuses(filter))
        sum_shares(&side);
    // A function that takes over its callees' cost need not spend its own in the same dump. In the
    // same thread it does, although a sample may not catch that.
    const bool takes_over =
        filter->leaf || (filter_hides(filter) && (filter->root || filter_drops(filter)));
    if (takes_over && side.sums.rows > 1 && (by == BY_PART || profile_has_stacks(profile)))
        for (Id row = 0; row < side.sums.rows; row++)
            side.parts.rows.items[row].self.bounds[NEW] = ESTIMATE;
    return side;
}

// ---- The costliest function of a row

// `sums` is by node, and all zeros before and after.
static NodeId find_costliest(const Side *side, const Id *shares, uint32_t count, MetricId metric,
                             const CostTable *sums)
{
    for (uint32_t i = 0; i < count; i++)
        line_costs_sum(&side->shares, cost_row(sums, side->nodes[shares[i]]), shares[i]);
    NodeId best = ID_NONE;
    Cost highest = 0;
    for (uint32_t i = 0; i < count; i++) {
        const NodeId node = side->nodes[shares[i]];
        const Cost cost = cost_row(sums, node)[metric];
        if (cost > highest ||
            (cost == highest && best != ID_NONE &&
             grouping_compare(&side->selection->graph.grouping, node, best) < 0)) {
            best = node;
            highest = cost;
        }
        memset(cost_row(sums, node), 0, sums->width * sizeof(Cost));
    }
    return best;
}

static void name_costliest(const Side *side, MetricId metric)
{
    const CallGraph *graph = &side->selection->graph;
    const PartRows *parts = &side->parts;
    const uint32_t count = side->profile->part_shares.count;
    Arena scratch = {0};
    Id *rows = arena_ids(&scratch, count);
    for (Id i = 0; i < count; i++)
        if (side->nodes[i] != ID_NONE)
            rows[i] = parts->row_of[side->profile->part_shares.items[i].part];
    const Buckets shares = buckets_build(&scratch, rows, sizeof(Id), count, parts->rows.count);
    const CostTable sums = cost_table_new(&scratch, graph->count, graph->self.width, 0);
    for (Id i = 0; i < parts->sorted.ids.count; i++) {
        const Id row = parts->sorted.ids.items[i];
        const NodeId node = find_costliest(side, buckets_at(&shares, row),
                                           buckets_size(&shares, row), metric, &sums);
        parts->rows.items[row].function = node != ID_NONE ? call_graph_name(graph, node) : NULL;
    }
    arena_free(&scratch);
}

// ---- The view

static int by_number(const void *context, Id a, Id b)
{
    const Side *side = context;
    const PartRow *rows = side->parts.rows.items;
    const int order = COMPARE(rows[a].number, rows[b].number);
    return order != 0 ? order : names_compare(&side->profile->names, rows[a].name, rows[b].name);
}

static void add_old_costs(const Side *old, const Side *new)
{
    KEY_TABLE(RowKey) keys = {0};
    for (Id id = 0; id < new->parts.rows.count; id++) {
        PartRow *row = &new->parts.rows.items[id];
        KEY_TABLE_ADD(new->arena, &keys, (&(RowKey){row->number, row->name}));
        row->self.costs[OLD] = no_costs();
    }
    for (Id id = 0; id < old->parts.rows.count; id++) {
        const PartRow *row = &old->parts.rows.items[id];
        const RowKey key = {row->number, names_find(&new->profile->names,
                                                    names_text(&old->profile->names, row->name))};
        const Id partner = KEY_TABLE_FIND(&keys, &key);
        if (partner == ID_NONE)
            continue;
        Figure *figure = &new->parts.rows.items[partner].self;
        figure->costs[OLD] = cost_row(&old->sums, id);
        figure->bounds[OLD] = row->self.bounds[NEW];
    }
}

PartRows view_parts(Arena *arena, const Result *result, GroupBy by, uint32_t limit,
                    bool in_sequence)
{
    Side side = read_side(arena, result, NEW, by);
    PartRows *parts = &side.parts;
    if (result->has_old && by != BY_PROCESS) {
        const Side old = read_side(arena, result, OLD, by);
        add_old_costs(&old, &side);
    }
    Ranked *entries = ARENA_NEW(arena, Ranked, parts->rows.count);
    for (Id id = 0; id < parts->rows.count; id++) {
        parts->rows.items[id].self.costs[NEW] = cost_row(&side.sums, id);
        entries[id] = (Ranked){cost_row(&side.sums, id)[result->sort.id[NEW]], id};
    }
    Ranking ranking = ranking_start(arena, entries, parts->rows.count, by_number, &side);
    SortedRows *sorted = &parts->sorted;
    sorted->ids = ranking_take(&ranking, limit);
    Cost *rest = ARENA_NEW(arena, Cost, side.sums.width);
    sorted->rest.costs[NEW] = rest;
    for (uint32_t i = ranking.next; i < ranking.count; i++, sorted->rest_count++) {
        const Figure *self = &parts->rows.items[ranking.entries[i].id].self;
        costs_add(rest, self->costs[NEW], side.sums.width);
        sorted->rest.bounds[NEW] |= self->bounds[NEW];
    }
    if (in_sequence)
        ids_sort(arena, sorted->ids.items, sorted->ids.count, by_number, &side);
    // The calls that would charge hidden cost to a function are not kept for each part.
    if (!filter_hides(result->filter))
        name_costliest(&side, result->sort.id[NEW]);
    return *parts;
}
