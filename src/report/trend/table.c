// A trend as a table.
#include "callsift/base/qualified.h"
#include "callsift/output/shorten.h"
#include "trend.h"

enum { MOST_MARKS = 100 };

typedef struct {
    const Trend *trend;
    Table table;
    bool names_functions;
    bool many_benchmarks, many_events; // if not, people need no column for them

    // How many runs of that set each mark stands for
    const RunSet *counted;
    uint32_t runs_in_mark[MOST_MARKS];
} Sheet;

static void add_columns(Sheet *sheet)
{
    const Trend *trend = sheet->trend;
    Table *table = &sheet->table;
    const bool is_csv = table->style->format == FORMAT_CSV, functions = sheet->names_functions;
    const char *event = trend_string(trend, trend->history.series.items[0].event);
    const Column names[] = {
        {COLUMN_TEXT, NULL, {"benchmark"}},
        {COLUMN_TEXT, NULL, {functions ? "function" : NULL}},
        {COLUMN_TEXT, NULL, {functions ? "file" : NULL}},
        {COLUMN_TEXT, NULL, {functions ? "object" : NULL}},
        {COLUMN_TEXT, NULL, {"event"}},
        {COLUMN_COUNT, trend->is_within_run ? "peak" : NULL, {NULL}},
        {COLUMN_COUNT,
         sheet->many_events || trend->is_within_run ? "last"
                                                    : arena_printf(table->arena, "last %s", event),
         {NULL},
         .expendable = 2},
        {COLUMN_PERCENT, trend->is_within_run ? NULL : "change", {NULL}},
        {COLUMN_SERIES, "trend", {is_csv ? NULL : "values"}},
        {COLUMN_TEXT, sheet->many_events ? "event" : NULL, {NULL}},
        {functions ? COLUMN_TEXT : COLUMN_CODE,
         sheet->many_benchmarks || !functions ? "benchmark" : NULL,
         {NULL}},
        {COLUMN_NAME, functions ? "function" : NULL, {NULL}},
        {COLUMN_NOTE, "largest step", {NULL}},
        {COLUMN_TEXT, NULL, {"step", "run"}, .nullable = true},
        {COLUMN_CHANGE, NULL, {"step", "delta"}},
        {COLUMN_TEXT, NULL, {"step", "cause"}},
        {COLUMN_FLAG, NULL, {"exact"}},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        table_add_column(table, names[i]);
    for (Id run = 0; run < trend->labels.count && is_csv; run++)
        table_add_column(table, (Column){COLUMN_COUNT, NULL, {"values", trend->labels.items[run]}});
}

const char *trend_describe_step(const Trend *trend, const Series *series)
{
    if (series->step_run == ID_NONE)
        return NULL;
    Arena *arena = trend->report->arena;
    const Cost before = cost_saturated_sum(series_value(series, series->step_run), -series->step);
    const double percent = percent_of(series->step, cost_magnitude(before));
    // Within a run, and from or to nothing, a percentage says too little.
    const bool as_count =
        trend->is_within_run || before == 0 || percent > 999 || (percent < 0.05 && percent > -0.05);
    const char *cause =
        trend_string(trend, series->cause == series->function.name ? ID_NONE : series->cause);
    cause = cause ? name_with_module(arena, cause) : NULL;
    if (cause && trend->report->style.short_names)
        shorten_names(arena, &cause, 1);
    return arena_printf(
        arena, "%s%s%s%s at %s%s%s", series->bound == EXACT ? "" : "~", series->step > 0 ? "+" : "",
        (as_count ? number_abbreviated(series->step) : number_fixed(percent, 1)).text,
        as_count ? "" : "%", trend->labels.items[series->step_run], cause ? ", in " : "",
        cause ? cause : "");
}

// For people, many runs share a mark, which shows the highest of them.
static NumberSeries outline(Sheet *sheet, const Series *series)
{
    const History *history = &sheet->trend->history;
    const uint64_t count = history->run_count;
    Arena *arena = sheet->table.arena;
    if (count <= MOST_MARKS || !style_is_for_people(sheet->table.style))
        return (NumberSeries){series_values(arena, history, series), history->run_count};
    if (sheet->counted != series->runs) {
        memset(sheet->runs_in_mark, 0, sizeof sheet->runs_in_mark);
        for (uint64_t run = 0; run < count; run++)
            sheet->runs_in_mark[run * MOST_MARKS / count] += series->runs->has[run];
        sheet->counted = series->runs;
    }
    Cost *marks = ARENA_NEW(arena, Cost, MOST_MARKS);
    const Point *points = series->points.items;
    for (Id mark = 0, next = 0; mark < MOST_MARKS; mark++) {
        uint32_t zeros = sheet->runs_in_mark[mark];
        marks[mark] = COST_ABSENT;
        for (;
             next < series->points.count && points[next].run * (uint64_t)MOST_MARKS / count == mark;
             next++, zeros--)
            marks[mark] = MAX(marks[mark], points[next].value);
        marks[mark] = zeros > 0 ? MAX(marks[mark], 0) : marks[mark];
    }
    return (NumberSeries){marks, MOST_MARKS};
}

static void add_row(Sheet *sheet, const Series *series)
{
    const Trend *trend = sheet->trend;
    Table *table = &sheet->table;
    const bool is_total = series->function.name == ID_NONE, has_step = series->step_run != ID_NONE;
    const Change span = series_span(series);
    const Cell benchmark = cell_text(trend_string(trend, series->benchmark)),
               function = cell_text(trend_string(trend, series->function.name)),
               event = cell_text(trend_string(trend, series->event));
    NumberSeries *values = ARENA_NEW(table->arena, NumberSeries, 1);
    *values = outline(sheet, series);
    const Cell cells[] = {
        benchmark,
        function,
        cell_text(is_total ? NULL : trend_string(trend, series->function.file)),
        cell_text(is_total ? NULL : trend_string(trend, series->function.object)),
        event,
        {.number = series_peak(series), true, (uint8_t)series->bound},
        {.number = span.new,
         !trend->is_within_run || series->runs->has[trend->labels.count - 1],
         (uint8_t)series->bound},
        cell_percent(change_delta(span), cost_magnitude(span.old)),
        {.series = values, true},
        event,
        benchmark,
        is_total ? cell_text("(total)") : function,
        cell_text(trend_describe_step(trend, series)),
        cell_text(has_step ? trend->labels.items[series->step_run] : NULL),
        cell_number_if(has_step, series->step),
        cell_text(trend_string(trend, series->cause)),
        cell_number(series->bound == EXACT),
    };
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        table_add(table, cells[i]);
    for (Id run = 0; table->next != 0; run++)
        table_add(table, cell_number_if(values->values[run] != COST_ABSENT, values->values[run]));
}

// Programs get a value for every run, so all rows at once might not fit in memory.
static void write_row(Document *document, Sheet sheet, const Series *series)
{
    Arena arena = {0};
    sheet.table = table_new(&arena, sheet.table.style);
    add_columns(&sheet);
    add_row(&sheet, series);
    document_table(document, "rows", &sheet.table);
    arena_free(&arena);
}

static const char *describe_runs(const Trend *trend)
{
    const StringList *labels = &trend->labels;
    const char *noun = !trend->is_within_run ? "run" : trend->times ? "snapshot" : "dump";
    Arena *arena = trend->report->arena;
    const char *scope = scope_describe(arena, &trend->report->common->filter);
    if (scope[0] != '\0')
        scope = arena_printf(arena, ";%s", scope);
    if (trend->is_within_run && trend->history.events.count == 1)
        scope = arena_printf(arena, "; in %s%s",
                             trend_string(trend, trend->history.events.items[0]), scope);
    if (labels->count == 1)
        return arena_printf(arena, "1 %s: %s%s", noun, labels->items[0], scope);
    return arena_printf(arena, "%u %ss, from %s to %s%s", labels->count, noun, labels->items[0],
                        VECTOR_LAST(labels), scope);
}

void trend_write_table(const Trend *trend, const IdList *rows)
{
    const Report *report = trend->report;
    const Series *all = trend->history.series.items;
    Sheet sheet = {trend, table_new(report->arena, &report->style),
                   trend->is_within_run || trend->options->by == TREND_BY_FUNCTION};
    for (Id id = 0; id < trend->history.series.count; id++) {
        sheet.many_benchmarks |= all[id].benchmark != all[0].benchmark;
        sheet.many_events |= all[id].event != all[0].event;
    }
    add_columns(&sheet);
    const uint32_t count = sheet.names_functions || report->common->rows.given
                               ? MIN(rows->count, rows_limit(report))
                               : rows->count;
    Document document = document_begin(report->out, &report->style);
    if (report->style.format == FORMAT_JSON)
        document_list(&document, report->arena, "runs", "", &trend->labels);
    document_heading(&document, describe_runs(trend));
    BoundSet seen = 0;
    for (Id i = 0; i < count; i++) {
        if (style_is_for_people(&report->style))
            add_row(&sheet, &all[rows->items[i]]);
        else
            write_row(&document, sheet, &all[rows->items[i]]);
        seen |= 1U << all[rows->items[i]].bound;
    }
    document_table(&document, "rows", &sheet.table);
    if (count < rows->count)
        document_remark(&document,
                        arena_printf(report->arena, "And %u more; --rows=0 shows them all.",
                                     rows->count - count));
    document_explain_bounds(&document, seen);
    if (report->problems.count > 0)
        document_list(&document, report->arena, "errors", "**Error:** ", &report->problems);
    document_close(&document, report);
}
