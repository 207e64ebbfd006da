// The rows of a comparison: functions, files, objects or lines.
#include "callsift/view/base_rows.h"
#include "diff.h"

enum { MOST_FORMER_CALLERS = 10 };

void diff_add_row_columns(Table *table, const Diff *diff)
{
    static const char *const KEYS[] = {[MEASURE_SELF] = "self", [MEASURE_INCLUSIVE] = "inclusive"};
    identity_add_columns(table, diff->by);
    table_add_column(table, (Column){COLUMN_TEXT, NULL, {"status"}});
    change_add_columns(table, "calls", NULL, NULL, false);
    for (Measure measure = MEASURE_SELF; measure <= MEASURE_INCLUSIVE; measure++) {
        for (Id i = 0; i < diff->order.shown.count; i++) {
            const char *event = text_copy(table->arena, text_of(diff_shown(diff, i)->name));
            const char *title = arena_printf(table->arena, "%s %s",
                                             measure == MEASURE_SELF ? "self" : "incl.", event);
            change_add_columns(table, KEYS[measure], event,
                               measure == diff->order.measure ? title : NULL,
                               diff->order.shown.count == 1);
        }
    }
    table_add_column(table, (Column){COLUMN_CHANGE, "calls", {NULL}});
    table_add_column(table, (Column){COLUMN_TEXT, "note", {NULL}});
    table_add_column(table, (Column){COLUMN_FLAG, NULL, {"exact"}, .sparse = true});
    table_add_column(table,
                     (Column){COLUMN_LIST, "was called by", {"former_callers"}, .sparse = true});
    if (diff->by == BY_FUNCTION)
        table_add_column(table, (Column){COLUMN_NAME, "was", {"old_function"}, .sparse = true});
}

static const StringList *former_callers(Arena *arena, const Diff *diff, Pair pair)
{
    if (pair.node[NEW] != ID_NONE || diff->by != BY_FUNCTION)
        return NULL;
    const IdList nodes = query_former_callers(diff->report->arena, &diff->comparison, pair);
    StringList *names = ARENA_NEW(arena, StringList, 1);
    for (Id i = 0; i < nodes.count && i < MOST_FORMER_CALLERS; i++)
        VECTOR_PUSH(arena, names, call_graph_name(&diff->rows.sides[OLD].graph, nodes.items[i]));
    return names;
}

// Returns whether all are exact.
static bool add_costs(Table *table, const Diff *diff, Pair pair)
{
    bool exact = true;
    for (Measure measure = MEASURE_SELF; measure <= MEASURE_INCLUSIVE; measure++) {
        for (Id i = 0; i < diff->order.shown.count; i++) {
            const MetricPair metric = diff->order.shown.items[i];
            const Change change = pair_change(&diff->rows, pair, measure, metric);
            const Bound bound = measure == MEASURE_SELF ? comparison_bound(&diff->comparison)
                                                        : pair_bound(&diff->rows, pair, metric);
            change_add_cells(table, &change, bound);
            exact &= bound == EXACT;
        }
    }
    return exact;
}

static void add_row(Table *table, const Diff *diff, Pair pair)
{
    const Pairs *rows = &diff->rows;
    const CallGraph *graph = &rows->sides[pair_side(pair)].graph;
    const Change calls = pair_change(rows, pair, MEASURE_CALLS, diff->order.sort);
    const char *note = pair.node[OLD] == ID_NONE ? "new" : NULL;
    if (pair.node[NEW] == ID_NONE)
        note = "gone";

    identity_add_cells(table, diff->by, graph, pair.node[pair_side(pair)], cell_blank());
    table_add(table, cell_text(note ? note : "changed"));
    change_add_cells(table, profile_counts_calls(graph->profile) ? &calls : NULL, EXACT);
    const bool exact = add_costs(table, diff, pair);
    table_add(table, cell_number_if(change_delta(calls) != 0, change_delta(calls)));
    table_add(table, cell_text(note));
    table_add(table, cell_number_if(!exact || table->style->format == FORMAT_CSV, exact));
    table_add(table, cell_list(former_callers(table->arena, diff, pair)));
    if (diff->by == BY_FUNCTION)
        table_add(table, cell_text(pair_old_name(rows, pair)));
}

static ChangeFilter choose_culprits(const Failures *failures)
{
    uint32_t falls = 0;
    for (Id i = 0; i < failures->count; i++)
        falls += failures->items[i].kind == LIMIT_DROP || failures->items[i].kind == LIMIT_STALE;
    if (falls == failures->count)
        return falls > 0 ? NO_GROWTH : ALL_CHANGES;
    return falls > 0 ? ALL_CHANGES : NO_SAVINGS;
}

void diff_add_rows(Table *table, const Diff *diff, uint32_t limit, const char *benchmark)
{
    const ChangedRows rows =
        query_changes(diff->report->arena, &diff->rows, &diff->order, limit,
                      benchmark ? choose_culprits(&diff->verdict.failures) : ALL_CHANGES);
    if (!benchmark)
        table_expect_rows(table, rows.pairs.count + 1);
    for (Id i = 0; i < rows.pairs.count; i++) {
        if (benchmark)
            table_add(table, cell_text(benchmark));
        add_row(table, diff, diff->rows.pairs.items[rows.pairs.items[i]]);
    }
    const char *label = benchmark ? NULL : rows_rest_label(table, rows.rest_count);
    if (!label)
        return;
    identity_add_cells(table, diff->by, NULL, ID_NONE, cell_text(label));
    table_add(table, cell_blank());
    change_add_cells(table, NULL, EXACT);
    for (Id i = 0; i < diff->order.shown.count; i++)
        change_add_cells(table, &rows.rest[i], comparison_bound(&diff->comparison));
    table_end_row(table);
}

static void add_line(Table *table, const Diff *diff, const LineChanges *lines, Id id)
{
    const LineChange *row = &lines->rows.items[id];
    const int side = pair_side(row->function);
    const char *note = row->is_on[OLD] ? NULL : "new";
    if (!row->is_on[NEW])
        note = "gone";
    table_add(table, cell_text(row->file));
    table_add(table, cell_number_if(row->is_on[NEW], (int64_t)row->line));
    const char *line = row->line > 0
                           ? arena_printf(table->arena, ":%s", number_unsigned(row->line).text)
                           : " (no line)";
    table_add(table, cell_text(row->is_on[NEW] ? arena_printf(table->arena, "%s%s", row->file, line)
                                               : row->file));
    table_add(table,
              cell_text(call_graph_name(&diff->rows.sides[side].graph, row->function.node[side])));
    table_add(table, cell_text(note ? note : "changed"));
    table_add(table, cell_text(note));
    for (Id i = 0; i < diff->order.shown.count; i++) {
        const Change change = line_change(lines, id, diff->order.shown.items[i]);
        change_add_cells(table, &change, comparison_bound(&diff->comparison));
    }
}

void diff_add_lines(Table *table, const Diff *diff, uint32_t limit)
{
    const Column columns[] = {
        {COLUMN_PATH, NULL, {"file"}},   {COLUMN_LABEL, NULL, {"line"}},
        {COLUMN_PATH, "line", {NULL}},   {COLUMN_NAME, "mostly in", {"function"}},
        {COLUMN_TEXT, NULL, {"status"}}, {COLUMN_TEXT, "note", {NULL}},
    };
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        table_add_column(table, columns[i]);
    for (Id i = 0; i < diff->order.shown.count; i++)
        change_add_columns(table, "self", diff_shown(diff, i)->name,
                           arena_printf(table->arena, "self %s", diff_shown(diff, i)->name),
                           diff->order.shown.count == 1);
    table->is_inexact = comparison_bound(&diff->comparison) != EXACT;
    const LineChanges lines =
        query_line_changes(table->arena, &diff->comparison, &diff->order, limit);
    for (Id i = 0; i < lines.first.count; i++)
        add_line(table, diff, &lines, lines.first.items[i]);
    const char *label = rows_rest_label(table, lines.rest_count);
    for (size_t i = 0; i < COUNT_OF(columns) && label; i++)
        table_add(table, cell_text(i == 2 ? label : NULL));
    for (Id i = 0; i < diff->order.shown.count && label; i++)
        change_add_cells(table, &lines.rest[i], comparison_bound(&diff->comparison));
}
