// The runs of a trend, and the order of its rows.
#include "trend.h"

bool trend_check_options(const Report *report, const TrendOptions *options)
{
    const CommonOptions *common = report->common;
    if (options->as_chart && report->style.columns > 0)
        return FAIL(report->error, "a chart is an SVG file, not text for a terminal; add "
                                   "-o trend.svg and open that in a browser");
    return !options->as_chart || !common->show || !strchr(common->show, ',') ||
           FAIL(report->error, "a chart shows one event, not '%s'", common->show);
}

Trend *trend_begin(Report *report, const TrendOptions *options, const StringList *labels)
{
    Trend *trend = ARENA_NEW(report->arena, Trend, 1);
    *trend = (Trend){report, options, *labels};
    history_init(&trend->history, report->arena, labels->count);
    return trend;
}

StringList trend_events(Arena *arena, const Result *result)
{
    StringList events = {0};
    for (Id i = 0; i < result->shown.count; i++)
        VECTOR_PUSH(arena, &events, result_metric(result, result->shown.items[i])->name);
    return events;
}

static bool add_result(Trend *trend, const Report *report, const char *benchmark, Id run,
                       const Result *result)
{
    History *history = &trend->history;
    const StringList events = trend_events(report->arena, result);
    if (benchmark != trend->benchmark)
        history_begin_benchmark(history, trend->benchmark = benchmark, &events);
    ASSUME(events.items);
    const char *first = trend_string(trend, history->events.items[0]);
    if (!string_equal(events.items[0], first))
        return FAIL(report->error,
                    "%s: it is compared in %s, and the earlier runs in %s; choose one with --show",
                    result->profiles[NEW]->origin.path, events.items[0], first);
    history_add_run(report->arena, history, run, result, trend->options->by == TREND_BY_FUNCTION);
    return true;
}

TrendStep trend_add_run(Trend *trend, const char *benchmark, Id run, const Profile *old,
                        const Profile *new)
{
    Arena arena = {0};
    Report own = *trend->report;
    own.arena = &arena;
    const Result *result = report_open(&own, old ? old : new, new, (Needs){.both_roots = true});
    TrendStep step = RUN_ADDED;
    if (!result || !report_refuse_ratios(&own, result) ||
        !add_result(trend, &own, benchmark, run, result)) {
        if (!trend->first_error)
            trend->first_error = text_copy(trend->report->arena, text_of(own.error->message));
        // In a suite, a function need not run in every benchmark.
        step = own.error->is_absence ? RUN_PASSED_OVER : RUN_FAILED;
    }
    arena_free(&arena);
    return step;
}

static int by_names(const void *context, Id a, Id b)
{
    const History *history = context;
    const Series *left = &history->series.items[a], *right = &history->series.items[b];
    const int order = function_compare(&history->names, &left->function, &right->function);
    return order != 0 ? order : COMPARE(a, b);
}

// Among runs, the functions that moved most come first. Within one run, the costliest do.
static IdList choose_rows(const Trend *trend)
{
    Arena *arena = trend->report->arena;
    const History *history = &trend->history;
    IdList rows = {0};
    Ranked *entries = ARENA_NEW(arena, Ranked, history->series.count);
    uint32_t count = 0;
    for (Id id = 0; id < history->series.count; id++) {
        const Series *series = &history->series.items[id];
        const Cost peak = series_peak(series);
        const Cost moved =
            MAX(cost_magnitude(change_delta(series_span(series))), cost_magnitude(series->step));
        if (series->function.name != ID_NONE && peak > 0)
            entries[count++] = (Ranked){trend->is_within_run ? peak : moved, id};
        else if (series->function.name == ID_NONE &&
                 (trend->is_within_run || trend->options->by == TREND_BY_BENCHMARK))
            VECTOR_PUSH(arena, &rows, id);
    }
    Ranking ranking = ranking_start(arena, entries, count, by_names, history);
    for (Id id; (id = ranking_next(&ranking)) != ID_NONE;)
        VECTOR_PUSH(arena, &rows, id);
    return rows;
}

bool trend_finish(Trend *trend)
{
    const Report *report = trend->report;
    if (!trend->benchmark)
        return FAIL(report->error, "%s",
                    report->problems.count > 0 ? report->problems.items[0] : trend->first_error);
    if (trend->is_within_run && trend->first_error && !trend->has_any)
        return FAIL(report->error, "%s", trend->first_error);
    if (trend->is_within_run)
        history_end_moments(&trend->history, trend->has_functions);
    const IdList rows = choose_rows(trend);
    (trend->options->as_chart ? trend_write_chart : trend_write_table)(trend, &rows);
    return true;
}
