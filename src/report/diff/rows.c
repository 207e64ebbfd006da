// The tables of a comparison.
#include "diff.h"

enum { MOST_FORMER_CALLERS = 10, MOST_FAILURES = 10 };

void change_add_columns(Table *table, const char *key, const char *event, const char *title,
                        bool in_full)
{
    const bool has_detail = title && in_full;
    const Column columns[] = {
        {COLUMN_CHANGE, title, {NULL}},
        {COLUMN_PERCENT, title && event ? "%" : NULL, {NULL}},
        {COLUMN_COUNT,
         has_detail ? "old" : NULL,
         {key, event ? event : "old", event ? "old" : NULL},
         .expendable = 2},
        {COLUMN_COUNT,
         has_detail ? "new" : NULL,
         {key, event ? event : "new", event ? "new" : NULL},
         .expendable = 2},
        {COLUMN_CHANGE, NULL, {key, event ? event : "delta", event ? "delta" : NULL}},
    };
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        table_add_column(table, columns[i]);
}

// Blank for growth from nothing, or beyond all measure.
static Cell percent_cell(Change change)
{
    const double hundredths = 100 * percent_of(change_delta(change), cost_magnitude(change.old));
    if (change.old == 0 || hundredths > 1e15 || hundredths < -1e15)
        return cell_blank();
    return cell_number((int64_t)(hundredths + (hundredths < 0 ? -0.5 : 0.5)));
}

void change_add_cells(Table *table, const Change *change, Bound bound)
{
    const Change values = change ? *change : (Change){0, 0};
    const Cost numbers[] = {change_delta(values), values.old, values.new, change_delta(values)};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        table_add(table, (Cell){.number = numbers[i], change != NULL, (uint8_t)bound});
        if (i == 0)
            table_add(table, percent_cell(values));
    }
}

void diff_add_row_columns(Table *table, const Diff *diff)
{
    static const char *const KEYS[] = {[MEASURE_SELF] = "self", [MEASURE_INCLUSIVE] = "inclusive"};
    identity_add_columns(table, diff->options->by);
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
}

static const StringList *former_callers(Arena *arena, const Diff *diff, Pair pair)
{
    if (pair.node[NEW] != ID_NONE || diff->options->by != BY_FUNCTION)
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
            const Bound bound =
                measure == MEASURE_SELF ? EXACT : pair_bound(&diff->rows, pair, metric);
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

    identity_add_cells(table, diff->options->by, graph, pair.node[pair_side(pair)], cell_blank());
    table_add(table, cell_text(note ? note : "changed"));
    change_add_cells(table, profile_counts_calls(graph->profile) ? &calls : NULL, EXACT);
    const bool exact = add_costs(table, diff, pair);
    table_add(table, cell_number_if(change_delta(calls) != 0, change_delta(calls)));
    table_add(table, cell_text(note));
    table_add(table, cell_number_if(!exact || table->style->format == FORMAT_CSV, exact));
    table_add(table, cell_list(former_callers(table->arena, diff, pair)));
}

void diff_add_rows(Table *table, const Diff *diff, uint32_t limit, const char *benchmark)
{
    const ChangedRows rows =
        query_changes(diff->report->arena, &diff->rows, &diff->order, limit, benchmark != NULL);
    for (Id i = 0; i < rows.pairs.count; i++) {
        if (benchmark)
            table_add(table, cell_text(benchmark));
        add_row(table, diff, diff->rows.pairs.items[rows.pairs.items[i]]);
    }
    const char *label = benchmark ? NULL : rows_rest_label(table, rows.rest_count);
    if (!label)
        return;
    identity_add_cells(table, diff->options->by, NULL, ID_NONE, cell_text(label));
    table_add(table, cell_blank());
    change_add_cells(table, NULL, EXACT);
    for (Id i = 0; i < diff->order.shown.count; i++)
        change_add_cells(table, &rows.rest[i], EXACT);
    table_end_row(table);
}

void failures_add_columns(Table *table)
{
    const Column columns[] = {
        {COLUMN_NAME, NULL, {"function"}},
        {COLUMN_TEXT, "event", {"event"}},
        {COLUMN_TEXT, "limit", {"limit"}},
        {COLUMN_NAME, "failed", {NULL}},
        {COLUMN_PATH, "file", {NULL}, .expendable = 1},
    };
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        table_add_column(table, columns[i]);
    change_add_columns(table, NULL, "", "growth", true);
}

void failures_add_row(Table *table, const Failure *failure)
{
    table_add(table, cell_text(failure->function));
    table_add(table, cell_text(failure->event));
    table_add(table, cell_text(failure->limit));
    table_add(table, cell_text(failure->function ? failure->function : "(total)"));
    table_add(table, cell_text(failure->file));
    change_add_cells(table, &failure->change, EXACT);
}

void document_verdict(Document *document, Arena *arena, bool passed)
{
    Table table = table_new(arena, document->style);
    table_add_column(&table, (Column){COLUMN_FLAG, NULL, {"passed"}});
    table_add(&table, cell_number(passed));
    document_fields(document, &table);
}

void document_failures(Document *document, Arena *arena, const Failure *failures, uint32_t count)
{
    const uint32_t shown =
        style_is_for_people(document->style) ? MIN(count, (uint32_t)MOST_FAILURES) : count;
    Table table = table_new(arena, document->style);
    failures_add_columns(&table);
    for (Id i = 0; i < shown; i++)
        failures_add_row(&table, &failures[i]);
    document_table(document, "failures", &table);
    if (shown < count)
        document_remark(document, arena_printf(arena, "And %u more; --format=json lists them all.",
                                               count - shown));
}
