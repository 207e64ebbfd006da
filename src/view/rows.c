#include "callsift/view/listing.h"
#include "figures.h"
#include "lines.h"

static bool find_groups(Arena *arena, const Result *result, GroupBy by, Pairs *groups, Error *error)
{
    if (result->comparison)
        return comparison_group(arena, result->comparison, by, groups, error);
    const Selection *new = &groups->sides[NEW];
    if (!selection_group(arena, result->functions[NEW], by, &groups->sides[NEW], error))
        return false;
    VECTOR_RESERVE(arena, &groups->pairs, new->graph.count);
    for (NodeId node = 0; node < new->graph.count; node++)
        if (new->kept[node])
            VECTOR_PUSH(arena, &groups->pairs, (Pair){{ID_NONE, node}});
    return true;
}

bool view_rows(Arena *arena, const Result *result, GroupBy by, Rows *rows, Error *error)
{
    *rows = (Rows){result, by};
    if (by != BY_LINE) {
        const bool ok = find_groups(arena, result, by, &rows->groups, error);
        rows->count = rows->groups.pairs.count;
        return ok;
    }
    if (!result_check_lines(result, error))
        return false;
    for (int s = 0; s < SIDES; s++)
        rows->line_costs[s] = cost_table_new(arena, 0, result->metrics[s]->count, 0);
    (result->has_old ? lines_compare : lines_gather)(arena, rows);
    rows->count = rows->lines.count;
    return true;
}

static Row line_row(const Rows *rows, Id id)
{
    const Result *result = rows->result;
    const Line *line = &rows->lines.items[id];
    const int side = pair_side(line->pair);
    Row row = {line->pair, result_graph(result, side), line->pair.node[side], .file = line->file,
               line->line};
    if (result->has_old && !(line->is_on[OLD] && line->is_on[NEW]))
        row.presence = line->is_on[NEW] ? ONLY_NEW : ONLY_OLD;
    for (int s = result->has_old ? OLD : NEW; s < SIDES; s++) {
        row.self.costs[s] = cost_row(&rows->line_costs[s], id);
        row.self.bounds[s] = line->is_estimate[s] ? ESTIMATE : EXACT;
        if (id < rows->line_inclusive[s].rows)
            row.inclusive.costs[s] = cost_row(&rows->line_inclusive[s], id);
        row.inclusive.bounds[s] = line->inclusive_bounds[s];
    }
    row.inclusive.is_from_calls = true;
    return row;
}

Row rows_at(const Rows *rows, Id id)
{
    const Selection *sides = rows->groups.sides;
    return rows->by == BY_LINE
               ? line_row(rows, id)
               : row_of_pair(rows->result, (const Selection *const[]){&sides[OLD], &sides[NEW]},
                             rows->groups.pairs.items[id]);
}

// ---- Their order

typedef struct {
    const Rows *rows;
    RowOrder order;
    Measure measure; // of the costs
    bool by_change;
} Sorting;

static Change measure_row(const Rows *rows, Id id, Measure measure, MetricPair metric)
{
    if (rows->by != BY_LINE)
        return pair_change(&rows->groups, rows->groups.pairs.items[id], measure, metric);
    const CostTable *costs = measure == MEASURE_SELF ? rows->line_costs : rows->line_inclusive;
    if (measure == MEASURE_CALLS || id >= costs[NEW].rows)
        return (Change){0, 0};
    return (Change){rows->result->has_old ? cost_row(&costs[OLD], id)[metric.id[OLD]] : 0,
                    cost_row(&costs[NEW], id)[metric.id[NEW]]};
}

static Change sort_key(const Sorting *sorting, Id id)
{
    const Result *result = sorting->rows->result;
    return measure_row(sorting->rows, id, result->sorts_by_calls ? MEASURE_CALLS : sorting->measure,
                       result->sort);
}

// Its name, file or object. The sides have their own ids, so only the strings compare.
static const char *name_field(const Rows *rows, Id id, int field)
{
    const bool is_line = rows->by == BY_LINE;
    const Pair pair = is_line ? rows->lines.items[id].pair : rows->groups.pairs.items[id];
    const int side = pair_side(pair);
    const CallGraph *graph =
        is_line ? result_graph(rows->result, side) : &rows->groups.sides[side].graph;
    const Function *function = call_graph_identity(graph, pair.node[side]);
    const NameId name = (NameId[]){function->name, function->file, function->object}[field];
    return name == ID_NONE ? "" : names_string(graph->grouping.names, name);
}

// Among equal changes growth comes first; among equal costs, the higher in the other measure.
static int compare_figures(const Sorting *sorting, Id a, Id b)
{
    const Result *result = sorting->rows->result;
    if (sorting->by_change)
        return COMPARE(change_delta(sort_key(sorting, b)), change_delta(sort_key(sorting, a)));
    const bool by_self = sorting->measure == MEASURE_SELF && !result->sorts_by_calls;
    const Measure other = by_self ? MEASURE_INCLUSIVE : MEASURE_SELF;
    const Change left = measure_row(sorting->rows, a, other, result->sort),
                 right = measure_row(sorting->rows, b, other, result->sort);
    return left.new != right.new ? COMPARE(right.new, left.new) : COMPARE(right.old, left.old);
}

static int break_tie(const void *context, Id a, Id b)
{
    const Sorting *sorting = context;
    const Rows *rows = sorting->rows;
    const Line *lines = rows->lines.items;
    int order =
        rows->by == BY_LINE ? strcmp(lines[a].file, lines[b].file) : compare_figures(sorting, a, b);
    if (order == 0 && rows->by == BY_LINE)
        order = COMPARE(lines[a].line, lines[b].line);
    for (int field = 0; field < 3 && order == 0; field++)
        order = strcmp(name_field(rows, a, field), name_field(rows, b, field));
    return order;
}

static bool is_idle(const Rows *rows, Id id)
{
    const Result *result = rows->result;
    for (Id i = 0; i <= result->shown.count; i++) {
        const Change cost = measure_row(
            rows, id,
            rows->by == BY_LINE && id >= rows->line_inclusive[NEW].rows ? MEASURE_SELF
                                                                        : MEASURE_INCLUSIVE,
            i < result->shown.count ? result->shown.items[i] : result->sort);
        if (cost.old != 0 || cost.new != 0)
            return false;
    }
    return true;
}

static bool has_changed(const Sorting *sorting, Id id)
{
    const Rows *rows = sorting->rows;
    const MetricPairs *shown = &rows->result->shown;
    bool changed =
        change_delta(measure_row(rows, id, MEASURE_CALLS, rows->result->sort)) != 0 ||
        (rows->by != BY_LINE && pair_old_name(&rows->groups, rows->groups.pairs.items[id]));
    for (Id i = 0; i < shown->count; i++)
        changed |= change_delta(measure_row(rows, id, MEASURE_SELF, shown->items[i])) != 0 ||
                   change_delta(measure_row(rows, id, sorting->measure, shown->items[i])) != 0;
    return changed;
}

static bool is_wanted(const Sorting *sorting, Id id)
{
    const RowOrder *order = &sorting->order;
    const bool skips_idle = order->skips_idle || filter_focuses(sorting->rows->result->filter);
    if (skips_idle && is_idle(sorting->rows, id))
        return false;
    if (!sorting->by_change)
        return order->sequence == COSTLIEST_FIRST || !has_changed(sorting, id);
    const Cost delta = change_delta(sort_key(sorting, id));
    return has_changed(sorting, id) && !(order->changes == NO_SAVINGS && delta < 0) &&
           !(order->changes == NO_GROWTH && delta > 0);
}

// Inclusive costs overlap, so only self costs can be summed.
static void add_to_rest(const Rows *rows, Id id, Cost *const sums[SIDES], SortedRows *sorted)
{
    const Figure self = rows_at(rows, id).self;
    sorted->rest_count++;
    for (int s = 0; s < SIDES; s++) {
        if (self.costs[s])
            costs_add(sums[s], self.costs[s], rows->result->metrics[s]->count);
        sorted->rest.bounds[s] = bound_join(sorted->rest.bounds[s], self.bounds[s]);
    }
}

SortedRows rows_sort(Arena *arena, const Rows *rows, RowOrder order)
{
    const Result *result = rows->result;
    Cost *const sums[SIDES] = {ARENA_NEW(arena, Cost, result->metrics[OLD]->count),
                               ARENA_NEW(arena, Cost, result->metrics[NEW]->count)};
    SortedRows sorted = {.rest = {{result->has_old ? sums[OLD] : NULL, sums[NEW]}}};
    for (int by_change = order.sequence != COSTLIEST_FIRST;
         by_change >= (order.sequence == CHANGES_ONLY); by_change--) {
        const Sorting sorting = {rows, order, order.by_inclusive ? MEASURE_INCLUSIVE : MEASURE_SELF,
                                 by_change};
        Ranked *entries = arena_resize(arena, NULL, rows->count, sizeof(Ranked));
        uint32_t count = 0;
        for (Id id = 0; id < rows->count; id++) {
            const Change key = sort_key(&sorting, id);
            if (is_wanted(&sorting, id))
                entries[count++] =
                    (Ranked){by_change ? cost_magnitude(change_delta(key)) : key.new, id};
        }
        Ranking ranking = ranking_start(arena, entries, count, break_tie, &sorting);
        for (Id id; sorted.ids.count < order.limit && (id = ranking_next(&ranking)) != ID_NONE;)
            VECTOR_PUSH(arena, &sorted.ids, id);
        for (uint32_t i = ranking.next; i < count; i++)
            add_to_rest(rows, ranking.entries[i].id, sums, &sorted);
    }
    return sorted;
}
