// The file:function table, with its threshold and its trees.
#include "classic.h"

#include "callsift/output/pieces.h"

enum { ROWS_IN_A_PIECE = 256 };

typedef struct {
    const Classic *classic;
    IdList rows; // those that are printed
    Columns columns;
    Buckets callers, callees; // calls, by the row that they go to and come from
    Cost covered[MAX_EVENTS]; // by sort key: how much of the total the printed rows account for
} RowWriter;

static int break_tie(const void *context, Id a, Id b)
{
    const Classic *classic = context;
    const CostTable *costs = &classic->rows.costs;
    const int order = classic->sort.count > 1
                          ? classic_compare_costs(classic, cost_row(costs, a), cost_row(costs, b))
                          : 0;
    return order != 0 ? order : fragment_rows_compare(&classic->rows, a, b);
}

static Ranking rank_rows(const Classic *classic, Columns *columns)
{
    const FragmentRows *rows = &classic->rows;
    Arena *arena = classic->report->arena;
    Ranked *entries = arena_resize(arena, NULL, rows->names.count, sizeof(Ranked));
    uint32_t count = 0;
    columns_start(classic, columns);
    for (RowId row = 0; row < rows->names.count; row++) {
        if (!rows->details.items[row].has_body && !classic->options->inclusive)
            continue;
        const Cost *costs = cost_row(&rows->costs, row);
        columns_measure(classic, columns, costs);
        entries[count++] = (Ranked){classic_sort_value(costs[classic->sort.items[0].metric]), row};
    }
    columns_settle(classic, columns);
    return ranking_start(arena, entries, count, break_tie, classic);
}

static bool thresholds_reached(const RowWriter *writer)
{
    const Classic *classic = writer->classic;
    for (Id i = 0; i < classic->sort.count; i++) {
        const SortKey *key = &classic->sort.items[i];
        if (writer->covered[i] < 0 ||
            percent_of(writer->covered[i], classic->metrics.items[key->metric].stated) <
                key->percent)
            return false;
    }
    return !classic->prints_all;
}

// Inclusive costs overlap, so there a row covers what it leaves of the total.
static void cover(RowWriter *writer, const Cost *costs)
{
    const Classic *classic = writer->classic;
    for (Id i = 0; i < classic->sort.count; i++) {
        const MetricId metric = classic->sort.items[i].metric;
        const Cost cost = cost_or_zero(costs[metric]);
        writer->covered[i] = classic->options->inclusive
                                 ? cost_saturated_sum(classic->metrics.items[metric].stated, -cost)
                                 : writer->covered[i] + cost;
    }
}

static void write_row(const Classic *classic, const RowWriter *writer, RowId row)
{
    const Tree tree = classic->options->tree;
    if (tree != TREE_NONE)
        write_char(classic->out, '\n');
    if (tree == TREE_CALLER || tree == TREE_BOTH)
        classic_write_calls(classic, &writer->columns, buckets_at(&writer->callers, row),
                            buckets_size(&writer->callers, row), LIST_CALLERS, NULL);
    classic_write_costs(classic, &writer->columns, cost_row(&classic->rows.costs, row));
    write_string(classic->out, tree == TREE_NONE ? " " : " *  ");
    classic_write_row_name(classic, row);
    classic_write_row_end(classic, row);
    if (tree == TREE_CALLING || tree == TREE_BOTH)
        classic_write_calls(classic, &writer->columns, buckets_at(&writer->callees, row),
                            buckets_size(&writer->callees, row), LIST_CALLEES, NULL);
}

static bool write_rows(void *context, uint32_t piece, Writer *out, Arena *scratch)
{
    (void)scratch;
    const RowWriter *writer = context;
    const Classic classic = classic_writing_to(writer->classic, out);
    const uint32_t first = piece * ROWS_IN_A_PIECE;
    for (uint32_t i = first; i < MIN(first + ROWS_IN_A_PIECE, writer->rows.count); i++)
        write_row(&classic, writer, writer->rows.items[i]);
    return true;
}

void classic_write_table(Classic *classic)
{
    RowWriter writer = {.classic = classic};
    Ranking ranking = rank_rows(classic, &writer.columns);
    if (classic->options->tree != TREE_NONE)
        fragment_rows_index_calls(classic->report->arena, &classic->rows, &writer.callers,
                                  &writer.callees);
    classic_write_rule(classic);
    classic_write_titles(classic, &writer.columns);
    write_string(classic->out, " file:function\n");
    classic_write_rule(classic);

    RowId row;
    while (!thresholds_reached(&writer) && (row = ranking_next(&ranking)) != ID_NONE) {
        VECTOR_PUSH(classic->report->arena, &writer.rows, row);
        cover(&writer, cost_row(&classic->rows.costs, row));
        if (classic->options->auto_annotate)
            VECTOR_PUSH(classic->report->arena, &classic->printed_files,
                        classic->rows.names.items[row].file);
    }
    const uint32_t pieces = (writer.rows.count + ROWS_IN_A_PIECE - 1) / ROWS_IN_A_PIECE;
    write_pieces(classic->out, pieces, write_rows, &writer);
    write_char(classic->out, '\n');
}
