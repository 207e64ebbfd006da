#include "baseline.h"

#include "picture.h"

bool baseline_open(Baseline *baseline, View *view, Report *report, const Profile *base,
                   const Profile *profile)
{
    *baseline = (Baseline){view_start(report, base)};
    Comparison *comparison = &baseline->comparison;
    if (!view_open_with(view, report, profile,
                        comparison_default_event(base, profile, report->warnings)) ||
        !view_pair_metrics(view, (Metrics *const[]){&baseline->old.metrics, &view->metrics},
                           &baseline->shown, &baseline->sort) ||
        !view_compare(&baseline->old, view, comparison))
        return false;
    comparison_check_conditions(report->arena, comparison, report->warnings);
    view->selection = comparison_selection(report->arena, comparison, NEW);
    return true;
}

bool baseline_pair_stacks(Baseline *baseline, View *view)
{
    const Report *report = view->report;
    // The base must show the same event, whichever would be its own default.
    if (!metric_pair_add(report->arena, (Metrics *const[]){&baseline->old.metrics, &view->metrics},
                         view_metric(view, view->sort)->name, &baseline->sort, report->error))
        return false;
    baseline->old.sort = baseline->sort.id[OLD];
    return view_check_drawable(&baseline->old) && view_select(&baseline->old, GRAPH_WHOLE) &&
           view_compare(&baseline->old, view, &baseline->comparison);
}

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
         .nullable = key && string_equal(key, "change"),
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

void change_add_cells(Table *table, const Change *change, Bound bound)
{
    const Change values = change ? *change : (Change){0, 0};
    const Cost numbers[] = {change_delta(values), values.old, values.new, change_delta(values)};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        table_add(table, (Cell){.number = numbers[i], change != NULL, (uint8_t)bound});
        if (i == 0)
            table_add(table, cell_percent(change_delta(values), cost_magnitude(values.old)));
    }
}

void baseline_add_columns(Table *table, const Baseline *baseline)
{
    for (Id i = 0; baseline && i < baseline->shown.count; i++) {
        const char *event = view_metric(&baseline->old, baseline->shown.items[i].id[OLD])->name;
        change_add_columns(
            table, "change", event,
            baseline->shown.count == 1 ? "change" : arena_printf(table->arena, "%s change", event),
            false);
    }
}

void baseline_add_cells(Table *table, const Baseline *baseline, const Cost *old, const Cost *new,
                        Bound bound)
{
    for (Id i = 0; baseline && i < baseline->shown.count; i++) {
        const MetricPair metric = baseline->shown.items[i];
        const Change change = {old ? old[metric.id[OLD]] : 0, new ? new[metric.id[NEW]] : 0};
        // Beside source, the few lines that changed should stand out.
        const bool shows =
            style_is_for_people(table->style) ? change_delta(change) != 0 : old || new;
        change_add_cells(table, shows ? &change : NULL, bound);
    }
}
