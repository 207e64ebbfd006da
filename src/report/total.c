// `total`: bare numbers for scripts.
#include "tables.h"

static unsigned total_needs(const Report *report, const ShowOptions *options)
{
    return options->has_base ? KEEP_CALLS : filter_needs(&report->common->filter);
}

static void warn_of_bounds(const Report *report, const Result *result)
{
    const Filter *filter = result->filter;
    for (int s = result->has_old ? OLD : NEW; s < SIDES; s++) {
        const Profile *profile = result->profiles[s];
        for (Id i = 0; i < result->shown.count; i++) {
            const MetricId id = result->shown.items[i].id[s];
            const Bound bound = result->totals.inside[s].bounds[id];
            if (bound == profile_bound(profile))
                continue;
            const char *end = filter->leaf ? filter->leaf : filter->root;
            warnings_add(report->warnings, "the cost of %s is %s",
                         end ? end : "the chosen functions",
                         bound_reason(profile, &result->metrics[s]->items[id], bound));
            break;
        }
    }
}

// With a base, each total is followed by its change: "1100 +100 +10.00%".
static void write_numbers(Writer *out, const Result *result)
{
    for (Id i = 0; i < result->shown.count && !result->shows_only_ratios; i++) {
        const Change total = total_change(result->totals.inside, result->shown.items[i]);
        const Cost delta = change_delta(total);
        const char *sign = delta >= 0 ? "+" : "";
        write_string(out, number_plain(total.new).text);
        if (result->has_old)
            write_format(out, " %s%s", sign, number_plain(delta).text);
        if (result->has_old && total.old != 0)
            write_format(out, " %s%s%%", sign,
                         number_fixed(percent_of(delta, cost_magnitude(total.old)), 2).text);
        write_char(out, '\n');
    }
    for (Id i = 0; i < result->ratios.count; i++) {
        const Cell ratio = ratio_cell(&result->ratios.items[i], result->totals.inside[NEW].costs,
                                      (Count){{0}}, EXACT);
        write_format(out, "%s\n",
                     ratio.given ? number_significant(ratio.ratio, RATIO_DIGITS).text : "nan");
    }
}

static void write_table(const Report *report, const Result *result)
{
    const Total *totals = result->totals.inside;
    Table table = table_new(report->arena, &report->style);
    costs_add_columns(&table, result, "total", "", false);
    table_add_column(&table, (Column){COLUMN_FLAG, NULL, {"exact"}});
    changes_add_columns(&table, result);
    Figure figure = {{totals[OLD].costs, totals[NEW].costs}};
    for (Id i = 0; i < result->shown.count; i++) {
        const MetricId id = result->shown.items[i].id[NEW];
        table_add(&table,
                  (Cell){.number = totals[NEW].costs[id], true, (uint8_t)totals[NEW].bounds[id]});
        figure.bounds[NEW] |= total_bound(totals, result->shown.items[i]);
    }
    const bool is_exact = figure.bounds[NEW] == EXACT;
    for (Id i = 0; i < result->ratios.count; i++)
        table_add(&table, ratio_cell(&result->ratios.items[i], totals[NEW].costs, (Count){{0}},
                                     is_exact ? EXACT : ESTIMATE));
    table_add(&table, cell_number(is_exact));
    changes_add(&table, result, &figure);
    Document document = document_begin(report->out, &report->style);
    if (report->style.format == FORMAT_JSON)
        document_fields(&document, &table);
    else
        document_table(&document, "rows", &table);
    document_close(&document, report);
}

static bool total_report(Report *report, const ShowOptions *options, const Profile *base,
                         const Profile *profile)
{
    const Needs needs = {GRAPH_SELF_ONLY, .only_total = true,
                         .only_code = total_needs(report, options) == 0};
    const Result *result = report_open(report, base, profile, needs);
    if (!result || !report_refuse_calls(report, result))
        return false;
    warn_of_bounds(report, result);
    if (report->style.format == FORMAT_TEXT)
        write_numbers(report->out, result);
    else
        write_table(report, result);
    return true;
}

const Viewer TOTAL_VIEWER = {total_needs, total_report};
