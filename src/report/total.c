// `total`: bare numbers for scripts.
#include "tables.h"

unsigned total_needs(const Filter *filter)
{
    return filter->root || filter_hides(filter) ? KEEP_CALLS : 0U;
}

static bool find_total(View *view, Total *total)
{
    const Report *report = view->report;
    const Filter *filter = &report->common->filter;
    const Selection *selection = &view->selection;
    if (total_needs(filter) == 0 && !filter_drops(filter)) {
        Cost *costs = ARENA_NEW(report->arena, Cost, view->metrics.count);
        for (MetricId id = 0; id < view->metrics.count; id++)
            costs[id] = metric_total(view_metric(view, id));
        *total = total_of_self_costs(report->arena, &view->metrics, costs);
        return true;
    }
    if (!view_select(view, filter->root ? GRAPH_WITHOUT_EDGES : GRAPH_SELF_ONLY) ||
        !view_check_filter(report, selection, total_needs(filter) == 0) ||
        !query_total(report->arena, &selection->graph, selection->kept, filter->root, total,
                     report->error))
        return false;
    for (Id i = 0; i < view->shown.count; i++) {
        const MetricId id = view->shown.items[i];
        if (total->bounds[id] != profile_bound(view->profile)) {
            warnings_add(report->warnings, "the cost of %s is %s", filter->root,
                         bound_reason(view->profile, view_metric(view, id), total->bounds[id]));
            break;
        }
    }
    return true;
}

bool total_report(Report *report, const Profile *profile)
{
    View view;
    Total total;
    if (!view_open(&view, report, profile) || !view_refuse_ratios_to_calls(&view) ||
        !find_total(&view, &total))
        return false;
    if (report->style.format == FORMAT_TEXT) {
        for (Id i = 0; i < view.shown.count && !view.shows_only_ratios; i++)
            write_format(report->out, "%s\n", number_plain(total.costs[view.shown.items[i]]).text);
        for (Id i = 0; i < view.ratios.count; i++) {
            const Cell ratio = ratio_cell(&view.ratios.items[i], total.costs, 0, EXACT);
            write_format(report->out, "%s\n",
                         ratio.given ? number_significant(ratio.ratio, RATIO_DIGITS).text : "nan");
        }
        return true;
    }
    Table table = table_new(report->arena, &report->style);
    costs_add_columns(&table, &view, "total", "", false);
    table_add_column(&table, (Column){COLUMN_FLAG, NULL, {"exact"}});
    bool exact = true;
    for (Id i = 0; i < view.shown.count; i++) {
        const MetricId id = view.shown.items[i];
        table_add(&table, (Cell){.number = total.costs[id], true, (uint8_t)total.bounds[id]});
        exact &= total.bounds[id] == EXACT;
    }
    for (Id i = 0; i < view.ratios.count; i++)
        table_add(&table,
                  ratio_cell(&view.ratios.items[i], total.costs, 0, exact ? EXACT : ESTIMATE));
    table_add(&table, cell_number(exact));
    Document document = document_begin(report->out, &report->style);
    if (report->style.format == FORMAT_JSON)
        document_fields(&document, &table);
    else
        document_table(&document, "rows", &table);
    document_close(&document, report);
    return true;
}
