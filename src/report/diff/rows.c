// The rows of a comparison: functions, files, objects or lines.
#include "diff.h"

enum { MOST_FORMER_CALLERS = 10 };

void diff_add_row_columns(Table *table, const Diff *diff)
{
    static const char *const KEYS[] = {[MEASURE_SELF] = "self", [MEASURE_INCLUSIVE] = "inclusive"};
    identity_add_columns(table, diff->rows.by);
    table_add_column(table, (Column){COLUMN_TEXT, NULL, {"status"}});
    change_add_columns(table, "calls", NULL, NULL, false);
    for (Measure measure = MEASURE_SELF; measure <= MEASURE_INCLUSIVE; measure++) {
        for (Id i = 0; i < diff->result->shown.count; i++) {
            const char *event = text_copy(table->arena, text_of(diff_shown(diff, i)->name));
            const char *title = arena_printf(table->arena, "%s %s",
                                             measure == MEASURE_SELF ? "self" : "incl.", event);
            change_add_columns(table, KEYS[measure], event,
                               (measure == MEASURE_INCLUSIVE) == diff->options->inclusive ? title
                                                                                          : NULL,
                               diff->result->shown.count == 1);
        }
    }
    table_add_column(table, (Column){COLUMN_CHANGE, "calls", {NULL}});
    table_add_column(table, (Column){COLUMN_TEXT, "note", {NULL}});
    table_add_column(table, (Column){COLUMN_FLAG, NULL, {"exact"}, .sparse = true});
    table_add_column(table,
                     (Column){COLUMN_LIST, "was called by", {"former_callers"}, .sparse = true});
    if (diff->rows.by == BY_FUNCTION)
        table_add_column(table, (Column){COLUMN_NAME, "was", {"old_function"}, .sparse = true});
}

static const StringList *former_callers(Arena *arena, const Diff *diff, const Row *row)
{
    if (row->presence != ONLY_OLD || diff->rows.by != BY_FUNCTION)
        return NULL;
    const IdList nodes =
        comparison_former_callers(diff->report->arena, diff->result->comparison, row->pair);
    StringList *names = ARENA_NEW(arena, StringList, 1);
    for (Id i = 0; i < nodes.count && i < MOST_FORMER_CALLERS; i++)
        VECTOR_PUSH(arena, names, call_graph_name(row->graph, nodes.items[i]));
    return names;
}

// Returns whether all are exact.
static bool add_changes(Table *table, const Result *result, const Figure *figure)
{
    bool exact = true;
    for (Id i = 0; i < result->shown.count; i++) {
        const Change change = figure_change(figure, result->shown.items[i]);
        const Bound bound = figure_change_bound(result, figure, result->shown.items[i]);
        change_add_cells(table, &change, bound);
        exact &= bound == EXACT;
    }
    return exact;
}

static void add_row(Table *table, const Diff *diff, const Row *row)
{
    const char *note = presence_note(row->presence);
    const Cost added = change_delta(row->calls.values);
    identity_add_cells(table, diff->rows.by, row->graph, row->node, cell_blank());
    table_add(table, cell_text(note ? note : "changed"));
    change_add_cells(table, row->calls.is_known ? &row->calls.values : NULL, EXACT);
    bool exact = add_changes(table, diff->result, &row->self);
    exact &= add_changes(table, diff->result, &row->inclusive);
    table_add(table, cell_number_if(row->calls.is_known && added != 0, added));
    table_add(table, cell_text(note));
    table_add(table, cell_number_if(!exact || table->style->format == FORMAT_CSV, exact));
    table_add(table, cell_list(former_callers(table->arena, diff, row)));
    if (diff->rows.by == BY_FUNCTION)
        table_add(table, cell_text(pair_old_name(&diff->rows.groups, row->pair)));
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

// What lies outside the focus may be why a limit failed.
static Rows choose_rows(const Diff *diff, const char *benchmark)
{
    Rows rows = diff->rows;
    for (Id i = 0; i < diff->verdict.failures.count && benchmark; i++) {
        const Failure *failure = &diff->verdict.failures.items[i];
        if (failure->is_unfocused || failure_scope(failure))
            rows.groups = pairs_unfocused(&diff->rows.groups);
    }
    return rows;
}

void diff_add_rows(Table *table, const Diff *diff, uint32_t limit, const char *benchmark)
{
    const Rows rows = choose_rows(diff, benchmark);
    const RowOrder order = {CHANGES_ONLY, diff->options->inclusive, limit,
                            .changes =
                                benchmark ? choose_culprits(&diff->verdict.failures) : ALL_CHANGES};
    const SortedRows sorted = rows_sort(diff->report->arena, &rows, order);
    if (!benchmark)
        table_expect_rows(table, sorted.ids.count + 1);
    for (Id i = 0; i < sorted.ids.count; i++) {
        const Row row = rows_at(&rows, sorted.ids.items[i]);
        if (benchmark)
            table_add(table, cell_text(benchmark));
        add_row(table, diff, &row);
    }
    const char *label = benchmark ? NULL : rows_rest_label(table, sorted.rest_count);
    if (!label)
        return;
    identity_add_cells(table, rows.by, NULL, ID_NONE, cell_text(label));
    table_add(table, cell_blank());
    change_add_cells(table, NULL, EXACT);
    add_changes(table, diff->result, &sorted.rest);
    table_end_row(table);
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
    for (Id i = 0; i < diff->result->shown.count; i++)
        change_add_columns(table, "self", diff_shown(diff, i)->name,
                           arena_printf(table->arena, "self %s", diff_shown(diff, i)->name),
                           diff->result->shown.count == 1);
    exact_add_column(table, diff->result, "exact");
    table->is_inexact = comparison_bound(diff->result->comparison) != EXACT;
    const SortedRows sorted =
        rows_sort(table->arena, &diff->rows, (RowOrder){CHANGES_ONLY, .limit = limit});
    for (Id i = 0; i < sorted.ids.count; i++) {
        const Row row = rows_at(&diff->rows, sorted.ids.items[i]);
        const char *note = presence_note(row.presence);
        line_add_cells(table, &row);
        table_add(table, cell_text(note ? note : "changed"));
        table_add(table, cell_text(note));
        table_add(table, cell_number(add_changes(table, diff->result, &row.self)));
    }
    const char *label = rows_rest_label(table, sorted.rest_count);
    if (!label)
        return;
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        table_add(table, cell_text(i == 2 ? label : NULL));
    add_changes(table, diff->result, &sorted.rest);
    table_end_row(table);
}
