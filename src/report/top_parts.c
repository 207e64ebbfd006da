#include "top_parts.h"

// Snapshots are moments, not shares: they come in their order, and all of them.
static void add_snapshots(Table *table, const Report *report, const Profile *profile)
{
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

static Cell name_cell(const Result *result, NameId name)
{
    return cell_text(name != NAME_EMPTY ? profile_string(result->profiles[NEW], name) : NULL);
}

// People need no command beside each dump or thread of one program.
static bool has_several_commands(const PartRows *parts)
{
    for (Id i = 1; i < parts->rows.count; i++)
        if (parts->rows.items[i].command != parts->rows.items[0].command)
            return true;
    return false;
}

static void add_part_columns(Table *table, const Result *result, GroupBy by, const PartRows *parts)
{
    static const char *const WORDS[] = {"part", "thread", "process"};
    static const char *const NAMES[] = {"label", "name", NULL};
    const char *word = WORDS[by - BY_PART], *name = NAMES[by - BY_PART];
    const bool shows_command = by == BY_PROCESS || has_several_commands(parts);
    table_add_column(table, (Column){COLUMN_LABEL, NULL, {word}});
    table_add_column(table, (Column){COLUMN_TEXT, word, {NULL}});
    costs_add_columns(table, result, "self", "self", true);
    table_add_column(table, (Column){COLUMN_TEXT, name, {name}});
    table_add_column(table, (Column){COLUMN_TEXT, shows_command ? "command" : NULL, {"command"}});
    table_add_column(table, (Column){COLUMN_NAME, "costliest function", {"function"}});
    // Even where hiding is exact, it is not known in which dump a function took over what.
    if (filter_hides(result->filter) && filter_drops(result->filter))
        table_add_column(table, (Column){COLUMN_FLAG, NULL, {"exact"}});
    else
        exact_add_column(table, result, "exact");
    changes_add_columns(table, result);
}

static BoundSet add_part(Table *table, const Result *result, const PartRow *row, bool is_alone)
{
    const bool known = row->number != NOT_RECORDED;
    const char *unnumbered = is_alone ? "all" : "unknown";
    table_add(table, cell_number_if(known, (int64_t)row->number));
    table_add(table,
              cell_text(known ? arena_printf(table->arena, "%s", number_unsigned(row->number).text)
                              : unnumbered));
    const BoundSet seen = costs_add_cells(table, result, &row->self, (Count){{0}});
    table_add(table, name_cell(result, row->name));
    table_add(table, name_cell(result, row->command));
    table_add(table, cell_text(row->function));
    table_add(table, exact_cell(result, &row->self));
    return seen | changes_add(table, result, row->self.costs[OLD] ? &row->self : &(Figure){{0}});
}

bool top_add_parts(Table *table, const Report *report, const Result *result, GroupBy by,
                   BoundSet *seen)
{
    const Profile *profile = result->profiles[NEW];
    if (profile->snapshots.count > 0 && by == BY_PART) {
        add_snapshots(table, report, profile);
        return (!result->has_old && !filter_narrows(result->filter)) ||
               FAIL(report->error,
                    "%s: most snapshots have only totals, which cannot be filtered or paired; "
                    "callsift trend follows the others",
                    profile->origin.path);
    }
    const PartRows parts = view_parts(table->arena, result, by, rows_limit(report),
                                      by == BY_PART && !report->common->sort);
    add_part_columns(table, result, by, &parts);
    for (Id i = 0; i < parts.sorted.ids.count; i++)
        *seen |= add_part(table, result, &parts.rows.items[parts.sorted.ids.items[i]],
                          parts.rows.count == 1);
    const char *label = rows_rest_label(table, parts.sorted.rest_count);
    if (label) {
        table_add(table, cell_blank());
        table_add(table, cell_text(label));
        *seen |= costs_add_cells(table, result, &parts.sorted.rest, (Count){{0}});
        table_end_row(table);
    }
    return true;
}
