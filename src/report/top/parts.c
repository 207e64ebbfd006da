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

static Cell name_cell(const View *view, NameId name)
{
    return cell_text(name != NAME_EMPTY ? profile_string(view->profile, name) : NULL);
}

// People need no command beside each dump or thread of one program.
static bool has_several_commands(const PartRows *parts)
{
    for (Id i = 1; i < parts->rows.count; i++)
        if (parts->rows.items[i].command != parts->rows.items[0].command)
            return true;
    return false;
}

static void add_part_columns(Table *table, const View *view, GroupBy by, const PartRows *parts)
{
    static const char *const WORDS[] = {"part", "thread", "process"};
    static const char *const NAMES[] = {"label", "name", NULL};
    const char *word = WORDS[by - BY_PART], *name = NAMES[by - BY_PART];
    const bool shows_command = by == BY_PROCESS || has_several_commands(parts);
    table_add_column(table, (Column){COLUMN_LABEL, NULL, {word}});
    table_add_column(table, (Column){COLUMN_TEXT, word, {NULL}});
    costs_add_columns(table, view, "self", "self", true);
    table_add_column(table, (Column){COLUMN_TEXT, name, {name}});
    table_add_column(table, (Column){COLUMN_TEXT, shows_command ? "command" : NULL, {"command"}});
    table_add_column(table, (Column){COLUMN_NAME, "costliest function", {"function"}});
}

void top_add_parts(Table *table, const View *view, GroupBy by)
{
    if (view->profile->snapshots.count > 0 && by == BY_PART) {
        add_snapshots(table, view);
        return;
    }
    const Grouping functions = grouping_by_function(table->arena, view->profile);
    const PartRows parts =
        query_parts(table->arena, &view->metrics, &functions, by, rows_order(view),
                    by == BY_PART && !view->report->common->sort);
    add_part_columns(table, view, by, &parts);
    const char *unnumbered = parts.rows.count == 1 ? "all" : "unknown";
    for (Id i = 0; i < parts.top.ids.count; i++) {
        const Id id = parts.top.ids.items[i];
        const PartRow *row = &parts.rows.items[id];
        const bool known = row->number != NOT_RECORDED;
        table_add(table, cell_number_if(known, (int64_t)row->number));
        table_add(table, cell_text(known ? arena_printf(table->arena, "%s",
                                                        number_unsigned(row->number).text)
                                         : unnumbered));
        costs_add_cells(table, view, cost_row(&parts.self, id));
        table_add(table, name_cell(view, row->name));
        table_add(table, name_cell(view, row->command));
        // The calls that would charge a library's cost to the user are not kept for each part.
        table_add(table, cell_text(row->function == ID_NONE || view->report->common->filter.mine
                                       ? NULL
                                       : names_string(functions.names,
                                                      functions.groups.items[row->function].name)));
    }
    const char *label = rows_rest_label(table, parts.top.rest_count);
    if (label) {
        table_add(table, cell_blank());
        table_add(table, cell_text(label));
        costs_add_cells(table, view, parts.top.rest);
        table_end_row(table);
    }
}
