// A trend as a picture: a line for each row, or, within one run, the costliest functions stacked.
#include "callsift/output/line_chart.h"
#include "callsift/output/shorten.h"
#include "trend.h"

static const char *describe_peak(Arena *arena, Cost peak)
{
    return arena_printf(arena, "at most %s", number_grouped(peak).text);
}

static const char *describe(const Trend *trend, const Series *series)
{
    if (trend->is_within_run)
        return describe_peak(trend->report->arena, series_peak(series));
    const char *step = trend_describe_step(trend, series);
    return step ? step : "no change";
}

static void add_rows(LineChart *chart, const Trend *trend, const Id *rows, uint32_t count)
{
    Arena *arena = trend->report->arena;
    const Series *all = trend->history.series.items;
    const char **labels = ARENA_NEW(arena, const char *, count);
    bool many_benchmarks = false;
    for (Id i = 0; i < count; i++) {
        const Series *series = &all[rows[i]];
        labels[i] = trend_string(trend, series->function.name != ID_NONE ? series->function.name
                                                                         : series->benchmark);
        many_benchmarks |=
            series->function.name != ID_NONE && series->benchmark != all[0].benchmark;
        VECTOR_PUSH(arena, &chart->series,
                    (ChartSeries){NULL, labels[i], describe(trend, series),
                                  series_values(arena, &trend->history, series),
                                  trend->is_within_run && trend->labels.count > 1});
    }
    if (trend->report->style.short_names)
        shorten_names(arena, labels, count);
    for (Id i = 0; i < count; i++)
        chart->series.items[chart->series.count - count + i].label =
            many_benchmarks ? arena_printf(arena, "%s: %s",
                                           trend_string(trend, all[rows[i]].benchmark), labels[i])
                            : labels[i];
}

static Cost value_between(const Cost *known, const Cost *totals, Id before, Id run, Id after)
{
    const double weight = before == after ? 0 : (double)(run - before) / (after - before);
    const double share = percent_of(known[before], totals[before]) * (1 - weight) +
                         percent_of(known[after], totals[after]) * weight;
    return (Cost)(MIN(share, 99.999) / 100 * (double)totals[run]);
}

// Where only the total is known, the areas share it as they do at the nearest moments that have
// them.
static void fill_gaps(LineChart *chart, const Trend *trend, const Cost *totals)
{
    Arena *arena = trend->report->arena;
    const uint32_t count = trend->labels.count;
    Id *before = arena_ids(arena, count), *after = arena_ids(arena, count);
    for (Id run = 0, back = count - 1; run < count; run++, back--) {
        const Id earlier = run > 0 ? before[run - 1] : ID_NONE,
                 later = run > 0 ? after[back + 1] : ID_NONE;
        before[run] = trend->has_functions[run] && totals[run] > 0 ? run : earlier;
        after[back] = trend->has_functions[back] && totals[back] > 0 ? back : later;
    }
    for (Id id = 1; id < chart->series.count; id++) {
        const Cost *known = chart->series.items[id].values;
        Cost *values = ARENA_NEW(arena, Cost, count);
        for (Id run = 0; run < count; run++) {
            const Id a = before[run] != ID_NONE ? before[run] : after[run],
                     b = after[run] != ID_NONE ? after[run] : before[run];
            values[run] = known[run];
            if (known[run] != COST_ABSENT || totals[run] == COST_ABSENT || a == ID_NONE)
                continue;
            values[run] = value_between(known, totals, a, run, b);
        }
        chart->series.items[id].values = values;
    }
}

// The total is a line, and what the areas leave of it is one more.
static void stack_functions(LineChart *chart, const Trend *trend, const IdList *rows, uint32_t most)
{
    Arena *arena = trend->report->arena;
    const Series *total = &trend->history.series.items[rows->items[0]];
    const uint32_t count = MIN(rows->count - 1, most);
    VECTOR_PUSH(arena, &chart->series,
                (ChartSeries){"total", "total", describe(trend, total),
                              series_values(arena, &trend->history, total), false, true});
    add_rows(chart, trend, rows->items + 1, count);
    if (count == rows->count - 1)
        return;
    const Series *all = trend->history.series.items;
    Cost *rest = series_values(arena, &trend->history, &all[rows->items[count + 1]]), peak = 0;
    for (Id i = count + 2; i < rows->count; i++)
        for (Id k = 0; k < all[rows->items[i]].points.count; k++)
            cost_add(&rest[all[rows->items[i]].points.items[k].run],
                     all[rows->items[i]].points.items[k].value);
    for (Id run = 0; run < trend->labels.count; run++)
        peak = MAX(peak, cost_magnitude(cost_or_zero(rest[run])));
    const char *label =
        arena_printf(arena, "(%s more)", number_grouped(rows->count - 1 - count).text);
    VECTOR_PUSH(arena, &chart->series,
                (ChartSeries){label, label, describe_peak(arena, peak), rest,
                              trend->labels.count > 1, true});
}

static double movement(const History *history, Id id)
{
    const Series *series = &history->series.items[id];
    return percent_of(cost_magnitude(series->step), series_peak(series));
}

static int moved_most(const void *context, Id a, Id b)
{
    return COMPARE(movement(context, b), movement(context, a));
}

static const char *spell_time_unit(const char *unit)
{
    if (string_equal(unit, "i"))
        return "time, in instructions";
    return string_equal(unit, "B") ? "time, in bytes allocated and freed" : "time, in milliseconds";
}

static void add_notes(LineChart *chart, const Trend *trend, const IdList *rows, uint32_t most)
{
    const Report *report = trend->report;
    Arena *arena = report->arena;
    Bound bound = EXACT;
    for (Id i = 0; i < rows->count; i++)
        bound = bound_join(bound, trend->history.series.items[rows->items[i]].bound);
    if (trend->times)
        VECTOR_PUSH(
            arena, &chart->notes,
            "Each area is what one function has allocated. Only Massif's detailed snapshots "
            "tell them apart, so between those the shares are estimates.");
    else if (trend->is_within_run)
        VECTOR_PUSH(arena, &chart->notes,
                    "Each area is the self cost of one function in each dump.");
    else if (rows->count > most)
        VECTOR_PUSH(
            arena, &chart->notes,
            arena_printf(arena, "These are the %u of %u that moved most.", most, rows->count));
    if (bound != EXACT)
        VECTOR_PUSH(arena, &chart->notes,
                    "Some of these figures are only bounds or estimates; the table marks which.");
    if (report->problems.count > 0)
        VECTOR_PUSH(arena, &chart->notes,
                    arena_printf(arena, "Left out: %s", report->problems.items[0]));
}

void trend_write_chart(const Trend *trend, const IdList *rows)
{
    const Report *report = trend->report;
    Arena *arena = report->arena;
    const History *history = &trend->history;
    const uint32_t most = MIN(rows_limit(report), (uint32_t)CHART_COLOURS);
    const bool by_benchmark = !trend->is_within_run && trend->options->by == TREND_BY_BENCHMARK;
    LineChart chart = {.unit = trend_string(trend, history->series.items[0].event),
                       .labels = trend->labels,
                       .times = trend->times,
                       .time_unit = trend->times ? spell_time_unit(trend->time_unit) : NULL,
                       .scale = SCALE_PLAIN};
    if (!trend->is_within_run && rows->count > 1)
        chart.scale = by_benchmark ? SCALE_PERCENT : SCALE_CHANGE;
    for (Id i = 0; i < history->series.count; i++)
        if (history->series.items[i].event != history->series.items[0].event)
            chart.unit = "(each in its own event)";
    const char *subject = by_benchmark ? "" : " by function";
    if (trend->is_within_run)
        subject = arena_printf(arena, " of %s", trend->command);
    chart.title = arena_printf(arena, "%s%s%s%s", chart.unit, subject,
                               scope_describe(arena, &report->common->filter),
                               chart.scale != SCALE_PLAIN ? ": change since the first run" : "");
    if (by_benchmark && rows->count > most)
        ids_sort(arena, rows->items, rows->count, moved_most, history);
    add_notes(&chart, trend, rows, most);
    if (trend->is_within_run) {
        stack_functions(&chart, trend, rows, most);
        fill_gaps(&chart, trend, chart.series.items[0].values);
    } else {
        add_rows(&chart, trend, rows->items, MIN(rows->count, most));
    }
    line_chart_write(report->out, &chart);
}
