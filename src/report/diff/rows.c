// The rows of a comparison: functions, files, objects or lines.
#include "diff.h"

enum { MOST_FORMER_CALLERS = 10 };

// Programs get both measures, and people the one that they asked for.
static void add_measure_columns(Table *table, const Diff *diff, bool inclusive)
{
    for (Id i = 0; i < diff->result->shown.count; i++) {
        const char *event = text_copy(table->arena, text_of(diff_shown(diff, i)->name));
        const char *title =
            arena_printf(table->arena, "%s %s", inclusive ? "incl." : "self", event);
        change_add_columns(table, inclusive ? "inclusive" : "self", event,
                           inclusive == diff->options->inclusive ? title : NULL,
                           diff->result->shown.count == 1);
    }
}

void diff_add_row_columns(Table *table, const Diff *diff)
{
    const GroupBy by = diff->rows.by;
    identity_add_columns(table, by);
    table_add_column(table, (Column){COLUMN_TEXT, NULL, {"status"}});
    table_add_column(table, (Column){COLUMN_TEXT, "note", {NULL}});
    if (by == BY_LINE) {
        add_measure_columns(table, diff, false);
        if (diff->options->inclusive)
            add_measure_columns(table, diff, true);
        table_add_column(table, (Column){COLUMN_FLAG, NULL, {"exact"}});
        table->is_inexact = comparison_bound(diff->result->comparison) != EXACT;
        return;
    }
    change_add_columns(table, "calls", NULL, NULL, false);
    add_measure_columns(table, diff, false);
    add_measure_columns(table, diff, true);
    table_add_column(table, (Column){COLUMN_CHANGE, "calls", {NULL}});
    table_add_column(table, (Column){COLUMN_FLAG, NULL, {"exact"}, .sparse = true});
    table_add_column(table,
                     (Column){COLUMN_LIST, "was called by", {"former_callers"}, .sparse = true});
    if (by == BY_FUNCTION)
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
    identity_add_cells(table, diff->rows.by, row);
    table_add(table, cell_text(note ? note : "changed"));
    table_add(table, cell_text(note));
    if (diff->rows.by == BY_LINE) {
        bool exact = add_changes(table, diff->result, &row->self);
        if (diff->options->inclusive)
            exact &= add_changes(table, diff->result, &row->inclusive);
        table_add(table, cell_number(exact));
        return;
    }
    change_add_cells(table, row->calls.is_known ? &row->calls.values : NULL, EXACT);
    bool exact = add_changes(table, diff->result, &row->self);
    exact &= add_changes(table, diff->result, &row->inclusive);
    table_add(table, added_calls_cell(row->calls));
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
    if (benchmark || !identity_add_rest(table, rows.by, sorted.rest_count))
        return;
    table_add(table, cell_blank());
    table_add(table, cell_blank());
    if (rows.by != BY_LINE)
        change_add_cells(table, NULL, EXACT);
    add_changes(table, diff->result, &sorted.rest);
    table_end_row(table);
}
