#include "parts.h"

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
    const uint32_t limit = report->common->rows.given ? rows_limit(report) : UINT32_MAX;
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

static void add_part(Table *table, const View *view, Cell number, const char *label,
                     const Cost *costs)
{
    table_add(table, number);
    table_add(table, cell_text(label));
    costs_add_cells(table, view, costs, false);
}

void top_add_parts(Table *table, const View *view, GroupBy by)
{
    if (view->profile->snapshots.count > 0 && by == BY_PART) {
        add_snapshots(table, view);
        return;
    }
    const PartRows parts = query_parts(table->arena, &view->metrics, by, rows_order(view));
    const char *word = by == BY_THREAD ? "thread" : "part";
    table_add_column(table, (Column){COLUMN_LABEL, NULL, {word}});
    table_add_column(table, (Column){COLUMN_TEXT, word, {NULL}});
    costs_add_columns(table, view, "self", "self", true);
    for (Id i = 0; i < parts.top.ids.count; i++) {
        const Id id = parts.top.ids.items[i];
        const uint64_t number = parts.numbers.items[id];
        const bool known = number != NOT_RECORDED;
        add_part(table, view, cell_number_if(known, (int64_t)number),
                 known ? arena_printf(table->arena, "%s", number_unsigned(number).text) : "all",
                 cost_row(&parts.self, id));
    }
    const char *label = rows_rest_label(table, parts.top.rest_count);
    if (label)
        add_part(table, view, cell_blank(), label, parts.top.rest);
}
