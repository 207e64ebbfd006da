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

void change_add_cells(Table *table, const Change *change, bool is_bound)
{
    const Change values = change ? *change : (Change){0, 0};
    const Cost numbers[] = {change_delta(values), values.old, values.new, change_delta(values)};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        table_add(table, (Cell){.number = numbers[i], change != NULL, is_bound});
        if (i == 0)
            table_add(table, percent_cell(values));
    }
}

static Measure chosen_measure(const Comparison *comparison)
{
    return comparison->report->request->inclusive ? MEASURE_INCLUSIVE : MEASURE_SELF;
}

void diff_add_row_columns(Table *table, const Comparison *comparison)
{
    static const char *const KEYS[] = {[MEASURE_SELF] = "self", [MEASURE_INCLUSIVE] = "inclusive"};
    identity_add_columns(table, comparison->report->request->by);
    table_add_column(table, (Column){COLUMN_TEXT, NULL, {"status"}});
    change_add_columns(table, "calls", NULL, NULL, false);
    for (Measure measure = MEASURE_SELF; measure <= MEASURE_INCLUSIVE; measure++) {
        for (Id i = 0; i < comparison->shown.count; i++) {
            const char *event =
                text_copy(table->arena, text_of(event_name(comparison->views[OLD].profile,
                                                           comparison->shown.items[i].id[OLD])));
            const char *title = arena_printf(table->arena, "%s %s",
                                             measure == MEASURE_SELF ? "self" : "incl.", event);
            change_add_columns(table, KEYS[measure], event,
                               measure == chosen_measure(comparison) ? title : NULL,
                               comparison->shown.count == 1);
        }
    }
    table_add_column(table, (Column){COLUMN_CHANGE, "calls", {NULL}});
    table_add_column(table, (Column){COLUMN_TEXT, "note", {NULL}});
    table_add_column(table, (Column){COLUMN_FLAG, NULL, {"exact"}, .sparse = true});
    table_add_column(table,
                     (Column){COLUMN_LIST, "was called by", {"former_callers"}, .sparse = true});
}

static bool has_changed(const Comparison *comparison, Pair pair)
{
    const Pairs *rows = &comparison->rows;
    bool changed = change_delta(pair_change(rows, pair, MEASURE_CALLS, comparison->sort)) != 0;
    for (Id i = 0; i < comparison->shown.count; i++)
        changed |=
            change_delta(pair_change(rows, pair, MEASURE_SELF, comparison->shown.items[i])) != 0 ||
            change_delta(pair_change(rows, pair, chosen_measure(comparison),
                                     comparison->shown.items[i])) != 0;
    return changed;
}

static int break_tie(const void *context, Id a, Id b)
{
    const Comparison *comparison = context;
    const Pairs *rows = &comparison->rows;
    const Pair pairs[] = {rows->pairs.items[a], rows->pairs.items[b]};
    int order = COMPARE(
        change_delta(pair_change(rows, pairs[1], chosen_measure(comparison), comparison->sort)),
        change_delta(pair_change(rows, pairs[0], chosen_measure(comparison), comparison->sort)));
    for (int field = 0; field < 3 && order == 0; field++) {
        const char *strings[2];
        for (size_t i = 0; i < 2; i++) {
            const CallGraph *graph = &rows->sides[pair_side(pairs[i])].graph;
            const Function *function =
                call_graph_identity(graph, pairs[i].node[pair_side(pairs[i])]);
            const NameId name = (NameId[]){function->name, function->file, function->object}[field];
            strings[i] = name == ID_NONE ? "" : profile_string(graph->profile, name);
        }
        order = strcmp(strings[0], strings[1]);
    }
    return order;
}

static int costlier_edge_first(const void *context, Id a, Id b)
{
    const CallGraph *graph = context;
    const int order =
        COMPARE(cost_row(&graph->edge_costs, b)[0], cost_row(&graph->edge_costs, a)[0]);
    return order != 0 ? order
                      : strcmp(call_graph_name(graph, graph->edges.items[a].caller),
                               call_graph_name(graph, graph->edges.items[b].caller));
}

// A function that is gone may have been inlined into these.
static const StringList *former_callers(Arena *arena, const Comparison *comparison, Pair pair)
{
    if (pair.node[NEW] != ID_NONE || comparison->report->request->by != BY_FUNCTION)
        return NULL;
    const CallGraph *graph = &comparison->rows.sides[OLD].graph;
    Id *edges = buckets_at(&graph->incoming, pair.node[OLD]);
    const uint32_t count = buckets_size(&graph->incoming, pair.node[OLD]);
    ids_sort(arena, edges, count, costlier_edge_first, graph);
    StringList *callers = ARENA_NEW(arena, StringList, 1);
    for (uint32_t i = 0; i < count && callers->count < MOST_FORMER_CALLERS; i++) {
        const Edge edge = graph->edges.items[edges[i]], plain = {edge.caller, edge.callee, false};
        if (edge.caller != edge.callee &&
            (!edge.recursive || KEY_TABLE_FIND(&graph->edges, &plain) == ID_NONE))
            VECTOR_PUSH(arena, callers, call_graph_name(graph, edge.caller));
    }
    return callers;
}

static void add_costs(Table *table, const Comparison *comparison, Pair pair, bool exact)
{
    for (Measure measure = MEASURE_SELF; measure <= MEASURE_INCLUSIVE; measure++) {
        for (Id i = 0; i < comparison->shown.count; i++) {
            const Change change =
                pair_change(&comparison->rows, pair, measure, comparison->shown.items[i]);
            change_add_cells(table, &change, measure == MEASURE_INCLUSIVE && !exact);
        }
    }
}

static void add_row(Table *table, const Comparison *comparison, Pair pair)
{
    const Pairs *rows = &comparison->rows;
    const CallGraph *graph = &rows->sides[pair_side(pair)].graph;
    const Change calls = pair_change(rows, pair, MEASURE_CALLS, comparison->sort);
    const char *note = pair.node[OLD] == ID_NONE ? "new" : NULL;
    bool exact = true;
    for (int s = 0; s < SIDES; s++)
        exact &= pair.node[s] == ID_NONE || rows->sides[s].graph.nodes[pair.node[s]].exact;
    if (pair.node[NEW] == ID_NONE)
        note = "gone";

    identity_add_cells(table, comparison->report->request->by, graph->profile,
                       call_graph_identity(graph, pair.node[pair_side(pair)]), cell_blank());
    table_add(table, cell_text(note ? note : "changed"));
    change_add_cells(table, profile_counts_calls(graph->profile) ? &calls : NULL, false);
    add_costs(table, comparison, pair, exact);
    table_add(table, cell_number_if(change_delta(calls) != 0, change_delta(calls)));
    table_add(table, cell_text(note));
    table_add(table, cell_number_if(!exact || table->style->format == FORMAT_CSV, exact));
    table_add(table, cell_list(former_callers(table->arena, comparison, pair)));
}

// Inclusive costs overlap, so only self costs can be summed.
static void add_rest(Table *table, const Comparison *comparison, const Ranking *ranking)
{
    const char *label = rows_rest_label(comparison->report, ranking->count - ranking->next);
    if (!label)
        return;
    identity_add_cells(table, comparison->report->request->by, NULL, NULL, cell_text(label));
    table_add(table, cell_blank());
    change_add_cells(table, NULL, false);
    for (Id i = 0; i < comparison->shown.count; i++) {
        Change sum = {0, 0};
        for (uint32_t k = ranking->next; k < ranking->count; k++) {
            const Change change =
                pair_change(&comparison->rows, comparison->rows.pairs.items[ranking->entries[k].id],
                            MEASURE_SELF, comparison->shown.items[i]);
            sum = (Change){sum.old + change.old, sum.new + change.new};
        }
        change_add_cells(table, &sum, false);
    }
    table_end_row(table);
}

void diff_add_rows(Table *table, const Comparison *comparison, uint32_t limit,
                   const char *benchmark)
{
    const Pairs *rows = &comparison->rows;
    Arena *arena = comparison->report->arena;
    Ranked *entries = ARENA_NEW(arena, Ranked, rows->pairs.count);
    uint32_t count = 0;
    for (Id i = 0; i < rows->pairs.count; i++) {
        const Cost delta = change_delta(
            pair_change(rows, rows->pairs.items[i], chosen_measure(comparison), comparison->sort));
        if (has_changed(comparison, rows->pairs.items[i]) && (!benchmark || delta >= 0))
            entries[count++] = (Ranked){cost_magnitude(delta), i};
    }
    Ranking ranking = ranking_start(arena, entries, count, break_tie, comparison);
    for (uint32_t left = MIN(count, limit); left > 0; left--) {
        if (benchmark)
            table_add(table, cell_text(benchmark));
        add_row(table, comparison, rows->pairs.items[ranking_next(&ranking)]);
    }
    if (!benchmark)
        add_rest(table, comparison, &ranking);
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
    change_add_cells(table, &failure->change, false);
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
