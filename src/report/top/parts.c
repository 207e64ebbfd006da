#include "top.h"

// Snapshots are moments, not shares: they come in their order, and all of them.
static void add_snapshots(Table *table, const View *view)
{
    const Profile *profile = view->profile;
    const Report *report = view->report;
    Cost highest = 0;
    for (Id i = 0; i < profile->snapshots.count; i++)
        highest = MAX(highest, profile->snapshots.items[i].heap);
    const char *unit = profile->origin.time_unit ? profile->origin.time_unit : "?";
    const Column columns[] = {
        {COLUMN_LABEL, "part", {"part"}},
        {COLUMN_COUNT, arena_printf(report->arena, "time (%s)", unit), {"time"}},
        {COLUMN_COUNT, "heap", {"self", "Bytes"}},
        {COLUMN_COUNT, "extra", {"extra"}},
        {COLUMN_COUNT, "stacks", {"stacks"}},
        {COLUMN_TEXT, "tree", {"kind"}},
        {COLUMN_BAR, "", {NULL}, .whole = highest},
    };
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        table_add_column(table, columns[i]);
    const uint32_t limit = report->request->rows.given ? rows_limit(report) : UINT32_MAX;
    for (Id i = 0; i < MIN(profile->snapshots.count, limit); i++) {
        const Snapshot *snapshot = &profile->snapshots.items[i];
        const Cost numbers[] = {(Cost)snapshot->number, snapshot->time, snapshot->heap,
                                snapshot->extra, snapshot->stacks};
        for (size_t k = 0; k < COUNT_OF(numbers); k++)
            table_add(table, cell_number(numbers[k]));
        const bool blank =
            style_is_for_people(&report->style) && string_equal(snapshot->kind, "empty");
        table_add(table, cell_text(blank ? NULL : snapshot->kind));
        table_add(table, cell_number(snapshot->heap));
    }
}

static int by_number(const void *context, Id a, Id b)
{
    const uint64_t *numbers = context;
    return COMPARE(numbers[a], numbers[b]);
}

static void add_parts(Table *table, const View *view)
{
    const Profile *profile = view->profile;
    const Report *report = view->report;
    const bool threads = report->request->by == BY_THREAD;
    KEY_TABLE(uint64_t) numbers = {0};
    CostTable costs = cost_table_new(report->arena, 0, profile->events.count, 0);
    for (Id i = 0; i < profile->parts.count; i++) {
        const PartKey *part = &profile->parts.items[i].key;
        const Id id =
            KEY_TABLE_ADD(report->arena, &numbers, threads ? &part->thread : &part->number);
        costs_add(cost_table_reach(report->arena, &costs, id), cost_row(&profile->part_costs, i),
                  costs.width);
    }
    Ranked *entries = ARENA_NEW(report->arena, Ranked, numbers.count);
    for (Id id = 0; id < numbers.count; id++)
        entries[id] = (Ranked){cost_row(&costs, id)[view->sort], id};
    Ranking ranking =
        ranking_start(report->arena, entries, numbers.count, by_number, numbers.items);

    const char *word = threads ? "thread" : "part";
    table_add_column(table, (Column){COLUMN_LABEL, NULL, {word}});
    table_add_column(table, (Column){COLUMN_TEXT, word, {NULL}});
    costs_add_columns(table, view, "self", "self", true);
    for (uint32_t left = MIN(numbers.count, rows_limit(report)); left > 0; left--) {
        const Id id = ranking_next(&ranking);
        ASSUME(id < numbers.count);
        const uint64_t number = numbers.items[id];
        const bool known = !threads || number != NOT_RECORDED;
        table_add(table, cell_number_if(known, (int64_t)number));
        table_add(table,
                  cell_text(known ? arena_printf(report->arena, "%s", number_unsigned(number).text)
                                  : "all"));
        costs_add_cells(table, view, cost_row(&costs, id), false);
    }
    Cost rest[MAX_EVENTS];
    const char *label = rows_rest_label(report, top_sum_rest(&ranking, &costs, rest));
    if (label) {
        table_add(table, cell_blank());
        table_add(table, cell_text(label));
        costs_add_cells(table, view, rest, false);
    }
}

bool top_parts(View *view)
{
    const Report *report = view->report;
    Table table = table_new(report->arena, &report->style);
    if (view->profile->snapshots.count > 0 && report->request->by == BY_PART)
        add_snapshots(&table, view);
    else
        add_parts(&table, view);
    Document document = document_open(view);
    document_table(&document, "rows", &table);
    document_end(&document);
    return true;
}
