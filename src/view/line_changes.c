// The lines of all functions, old beside new.
#include "callsift/base/path.h"
#include "callsift/view/base_rows.h"

// What is gone has a row for each function and file.
typedef struct {
    uint64_t line;
    NameId file;
    Id gone_from; // a pair, or ID_NONE
} RowKey;

// An old line that its own function no longer has.
typedef struct {
    Id pair;
    NameId file;
    uint64_t line;
} Stray;

typedef struct {
    Arena *arena;
    const Comparison *comparison;
    MetricPair sort;
    LineChanges lines;
    KEY_TABLE(RowKey) keys;
    VECTOR(Cost) largest; // by row: the change of its function

    VECTOR(Stray) strays;
    CostTable stray_costs;
    Names file_names;
    KEY_TABLE(RowKey) arrivals; // new lines of their functions, by the names of their files
    IdList arrival_rows;
} Summing;

static const Names *names_of(const Summing *summing, int side)
{
    return summing->comparison->functions.sides[side].graph.grouping.names;
}

// Either of the costs may be NULL.
static Id add_costs(Summing *summing, RowKey key, Pair pair, const Cost *const costs[SIDES])
{
    Arena *arena = summing->arena;
    LineChanges *lines = &summing->lines;
    const Id id = KEY_TABLE_ADD(arena, &summing->keys, &key);
    const char *file =
        names_string(names_of(summing, key.gone_from == ID_NONE ? NEW : OLD), key.file);
    LineChange *row = VECTOR_REACH(arena, &lines->rows, id, (LineChange){file, key.line, pair});
    Cost own[SIDES] = {0, 0};
    for (int s = 0; s < SIDES; s++) {
        Cost *sums = cost_table_reach(arena, &lines->self[s], id);
        if (costs[s]) {
            costs_add(sums, costs[s], lines->self[s].width);
            own[s] = costs[s][summing->sort.id[s]];
            row->is_on[s] = true;
        }
    }
    Cost *largest = VECTOR_REACH(arena, &summing->largest, id, -1);
    if (cost_magnitude(sides_delta(own)) > *largest &&
        (pair.node[NEW] != ID_NONE || key.gone_from != ID_NONE)) {
        *largest = cost_magnitude(sides_delta(own));
        row->function = pair;
    }
    return id;
}

static RowKey arrival_key(Summing *summing, int side, NameId file, uint64_t line)
{
    return (RowKey){
        line,
        names_add(&summing->file_names, path_tail(names_text(names_of(summing, side), file), 1)),
        ID_NONE};
}

static void add_function(Summing *summing, const PositionIndex indexes[SIDES], Id index)
{
    Arena scratch = {0};
    const Pair pair = summing->comparison->functions.pairs.items[index];
    const PositionChanges changes =
        query_position_changes(&scratch, summing->comparison, indexes, pair, summing->sort);
    const PositionRows *old = &changes.sides[OLD], *new = &changes.sides[NEW];
    for (Id id = 0; id < new->rows.count; id++) {
        const PositionRow *row = &new->rows.items[id];
        const Id partner = changes.old_of[id];
        if (row->kind != AT_SELF)
            continue;
        const Cost *const costs[SIDES] = {
            partner != ID_NONE ? cost_row(&old->costs, partner) : NULL, cost_row(&new->costs, id)};
        const Id sum =
            add_costs(summing, (RowKey){row->position.line, row->file, ID_NONE}, pair, costs);
        const RowKey key = arrival_key(summing, NEW, row->file, row->position.line);
        if (partner == ID_NONE &&
            KEY_TABLE_ADD(summing->arena, &summing->arrivals, &key) == summing->arrival_rows.count)
            VECTOR_PUSH(summing->arena, &summing->arrival_rows, sum);
    }
    for (Id i = 0; i < changes.gone.count; i++) {
        const PositionRow *row = &old->rows.items[changes.gone.items[i]];
        if (row->kind != AT_SELF)
            continue;
        costs_add(cost_table_reach(summing->arena, &summing->stray_costs, summing->strays.count),
                  cost_row(&old->costs, changes.gone.items[i]), old->costs.width);
        VECTOR_PUSH(summing->arena, &summing->strays,
                    (Stray){index, row->file, row->position.line});
    }
    arena_free(&scratch);
}

// A line that was inlined, or no longer is, turns up in another function.
static void add_strays(Summing *summing)
{
    for (Id i = 0; i < summing->strays.count; i++) {
        const Stray stray = summing->strays.items[i];
        const RowKey place = arrival_key(summing, OLD, stray.file, stray.line);
        const Id arrival = KEY_TABLE_FIND(&summing->arrivals, &place);
        const RowKey key = stray.line > 0 && arrival < summing->arrival_rows.count
                               ? summing->keys.items[summing->arrival_rows.items[arrival]]
                               : (RowKey){0, stray.file, stray.pair};
        add_costs(summing, key, summing->comparison->functions.pairs.items[stray.pair],
                  (const Cost *const[]){cost_row(&summing->stray_costs, i), NULL});
    }
}

static int by_place(const void *context, Id a, Id b)
{
    const LineChange *rows = context;
    const int order = strcmp(rows[a].file, rows[b].file);
    return order != 0 ? order : COMPARE(rows[a].line, rows[b].line);
}

static void rank_lines(Arena *arena, LineChanges *lines, const ChangeOrder *order, uint32_t limit)
{
    Ranked *entries = ARENA_NEW(arena, Ranked, lines->rows.count);
    uint32_t count = 0;
    for (Id row = 0; row < lines->rows.count; row++) {
        bool changed = false;
        for (Id i = 0; i < order->telling; i++)
            changed |= change_delta(line_change(lines, row, order->shown.items[i])) != 0;
        if (changed)
            entries[count++] =
                (Ranked){cost_magnitude(change_delta(line_change(lines, row, order->sort))), row};
    }
    Ranking ranking = ranking_start(arena, entries, count, by_place, lines->rows.items);
    lines->first = ranking_take(&ranking, limit);
    lines->rest_count = count - lines->first.count;
    Change *rest = ARENA_NEW(arena, Change, order->shown.count);
    for (uint32_t k = ranking.next; k < count; k++) {
        for (Id i = 0; i < order->shown.count; i++) {
            const Change change = line_change(lines, ranking.entries[k].id, order->shown.items[i]);
            rest[i] = (Change){rest[i].old + change.old, rest[i].new + change.new};
        }
    }
    lines->rest = rest;
}

LineChanges query_line_changes(Arena *arena, const Comparison *comparison, const ChangeOrder *order,
                               uint32_t limit)
{
    const Groups *sides = comparison->functions.sides;
    Summing summing = {arena, comparison, order->sort};
    PositionIndex indexes[SIDES];
    for (int s = 0; s < SIDES; s++) {
        indexes[s] = position_index_build(arena, &sides[s].graph);
        summing.lines.self[s] = cost_table_new(arena, 0, sides[s].graph.self.width, 0);
    }
    summing.stray_costs = cost_table_new(arena, 0, sides[OLD].graph.self.width, 0);
    names_init(&summing.file_names, arena);
    for (Id i = 0; i < comparison->functions.pairs.count; i++)
        add_function(&summing, indexes, i);
    add_strays(&summing);
    rank_lines(arena, &summing.lines, order, limit);
    return summing.lines;
}
