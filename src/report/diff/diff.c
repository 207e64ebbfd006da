// Two profiles: the totals, the rows that changed, and the verdict.
#include "diff.h"

static void write_totals(Document *document, const Diff *diff)
{
    const Report *report = diff->report;
    const char *root = report->common->filter.root;
    const bool for_people = style_is_for_people(document->style);
    Table table = table_new(report->arena, document->style);
    // People get a row for each event; programs one row of them all.
    const char *title = root ? arena_printf(report->arena, "total under %s", root) : "total";
    for (Id i = 0; i < (for_people ? 1 : diff->order.shown.count); i++)
        change_add_columns(&table, "total", diff_shown(diff, i)->name, "change", true);
    table_add_column(&table, (Column){COLUMN_TEXT, title, {NULL}});
    table_add_column(&table, (Column){COLUMN_FLAG, NULL, {"exact"}, .sparse = true});
    bool exact = true;
    for (Id i = 0; i < diff->order.shown.count; i++) {
        const Bound bound = total_bound(diff->totals, diff->order.shown.items[i]);
        exact &= bound == EXACT;
        const Change total = total_change(diff->totals, diff->order.shown.items[i]);
        change_add_cells(&table, &total, bound);
        if (for_people || i + 1 == diff->order.shown.count) {
            table_add(&table, cell_text(metric_describe(report->arena, diff_shown(diff, i))));
            table_add(&table, cell_number_if(!exact, false));
        }
    }
    document_fields(document, &table);
    document_table(document, NULL, &table);
}

bool diff_report(Report *report, const DiffOptions *options, const Profile *old, const Profile *new)
{
    Diff diff = {report, .options = options};
    Failures failures = {0};
    if (!diff_prepare(&diff, old, new, report->arena, &failures))
        return false;
    report->over_limit = failures.count > 0;

    Table rows = table_new(report->arena, &report->style);
    diff_add_row_columns(&rows, &diff);
    diff_add_rows(&rows, &diff, rows_limit(report), NULL);

    Document document = document_begin(report->out, &report->style);
    document_verdict(&document, report->arena, !report->over_limit);
    write_totals(&document, &diff);
    document_table(&document, "rows", &rows);
    if (table_rows(&rows) == 0)
        document_heading(&document, "No change.");
    if (diff_has_limits(options))
        document_heading(&document, report->over_limit ? "FAILED: over the limit"
                                                       : "Passed: within the limits");
    document_failures(&document, report->arena, failures.items, failures.count);
    document_end(&document);
    return true;
}
