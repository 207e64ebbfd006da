// Two profiles: the totals, the rows that changed, and the verdict.
#include "diff.h"

unsigned diff_needs(const Request *request)
{
    (void)request;
    return FOLD_INLINED | KEEP_CALLS;
}

static void write_totals(Document *document, const Comparison *comparison)
{
    const Report *report = comparison->report;
    const Profile *old = comparison->views[OLD].profile;
    const bool for_people = style_is_for_people(document->style);
    Table table = table_new(report->arena, document->style);
    // People get a row for each event; programs one row of them all.
    const char *title = report->request->root
                            ? arena_printf(report->arena, "total under %s", report->request->root)
                            : "total";
    for (Id i = 0; i < (for_people ? 1 : comparison->shown.count); i++)
        change_add_columns(&table, "total", event_name(old, comparison->shown.items[i].id[OLD]),
                           "change", true);
    table_add_column(&table, (Column){COLUMN_TEXT, title, {NULL}});
    table_add_column(&table, (Column){COLUMN_FLAG, NULL, {"exact"}, .sparse = true});
    for (Id i = 0; i < comparison->shown.count; i++) {
        const Events event = comparison->shown.items[i];
        const Change total = comparison_total(comparison, event);
        change_add_cells(&table, &total, !comparison->totals_exact);
        if (for_people || i + 1 == comparison->shown.count) {
            table_add(&table, cell_text(event_describe(report->arena, old, event.id[OLD])));
            table_add(&table, cell_number_if(!comparison->totals_exact, false));
        }
    }
    document_fields(document, &table);
    document_table(document, NULL, &table);
}

bool diff_report(Report *report, Profile *old, Profile *new)
{
    Comparison *comparison = ARENA_NEW(report->arena, Comparison, 1);
    Failures failures = {0};
    if (!comparison_build(comparison, report, old, new) ||
        !gate_judge(comparison, report->arena, &failures))
        return false;
    report->over_limit = failures.count > 0;

    Table rows = table_new(report->arena, &report->style);
    diff_add_row_columns(&rows, comparison);
    diff_add_rows(&rows, comparison, rows_limit(report), NULL);

    Document document = document_begin(report->out, &report->style);
    document_verdict(&document, report->arena, !report->over_limit);
    write_totals(&document, comparison);
    document_table(&document, "rows", &rows);
    if (table_rows(&rows) == 0)
        document_heading(&document, "No change.");
    if (request_has_limits(report->request))
        document_heading(&document, report->over_limit ? "FAILED: over the limit"
                                                       : "Passed: within the limits");
    document_failures(&document, report->arena, failures.items, failures.count);
    document_end(&document);
    return true;
}
