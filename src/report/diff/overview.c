// The report on a suite: a row for each benchmark, and the causes and culprits of those that fail.
#include "suite.h"

enum { CAUSES_SHOWN = 2, MOST_UNFOLDED = 10 };

static const char *note_of(const Benchmark *benchmark)
{
    if (benchmark->error)
        return "ERROR";
    if (benchmark->totals.count + benchmark->failures.count == 0 &&
        !string_equal(benchmark->status, "changed"))
        return benchmark->status;
    return benchmark->passed ? NULL : "FAILED";
}

static void add_totals(Table *table, const Suite *suite, const Benchmark *benchmark)
{
    for (Id i = 0; i < suite->events.count; i++) {
        const EventTotal *total = NULL;
        for (Id k = 0; k < benchmark->totals.count; k++)
            if (benchmark->totals.items[k].event == suite->events.items[i])
                total = &benchmark->totals.items[k];
        change_add_cells(table, total ? &total->change : NULL, total ? total->bound : EXACT);
    }
}

static bool is_exact(const Benchmark *benchmark)
{
    for (Id i = 0; i < benchmark->totals.count; i++)
        if (benchmark->totals.items[i].bound != EXACT)
            return false;
    return true;
}

static bool has_bounds(const Suite *suite)
{
    for (Id b = 0; b < suite->benchmarks.count; b++)
        if (!is_exact(&suite->benchmarks.items[b]))
            return true;
    return false;
}

static void write_overview(Document *document, const Suite *suite, bool only_failed)
{
    Table table = table_new(suite->report->arena, document->style);
    table_add_column(&table, (Column){COLUMN_CODE, "benchmark", {"benchmark"}});
    table_add_column(&table, (Column){COLUMN_TEXT, NULL, {"status"}});
    table_add_column(&table, (Column){COLUMN_FLAG, NULL, {"passed"}});
    table_add_column(&table, (Column){COLUMN_TEXT, "note", {NULL}});
    for (Id i = 0; i < suite->events.count; i++)
        change_add_columns(&table, "total", suite->events.items[i], suite->events.items[i],
                           suite->events.count == 1);
    const bool is_json = document->style->format == FORMAT_JSON;
    table_add_column(&table, (Column){COLUMN_NAME, "cause", {NULL}, .expendable = 1});
    table_add_column(&table, (Column){COLUMN_TEXT, NULL, {suite->parts > 0 ? "part" : NULL}});
    table_add_column(&table,
                     (Column){COLUMN_TEXT, NULL, {is_json ? "error" : NULL}, .sparse = true});
    table_add_column(
        &table, (Column){COLUMN_TEXT, NULL, {is_json ? "needs_accept" : NULL}, .sparse = true});
    table_add_column(&table, (Column){COLUMN_FLAG,
                                      NULL,
                                      {is_json || has_bounds(suite) ? "exact" : NULL},
                                      .sparse = true});
    for (Id b = 0; b < suite->benchmarks.count; b++) {
        const Benchmark *benchmark = &suite->benchmarks.items[b];
        const Explanation *explanation = &benchmark->explanation;
        if (only_failed && benchmark->passed)
            continue;
        table_add(&table, cell_text(benchmark->name));
        table_add(&table, cell_text(benchmark->status));
        table_add(&table, cell_number(benchmark->passed));
        table_add(&table, cell_text(note_of(benchmark)));
        add_totals(&table, suite, benchmark);
        table_add(&table, cell_text(explanation->causes.count > 0 && !explanation->doubt
                                        ? explanation->causes.items[0].name
                                        : NULL));
        table_add(&table, cell_text(benchmark->part));
        table_add(&table, cell_text(benchmark->error));
        table_add(&table, cell_text(benchmark->objection));
        table_add(&table, cell_number_if(!is_json || !is_exact(benchmark), is_exact(benchmark)));
    }
    const bool is_long = table_rows(&table) > MOST_UNFOLDED;
    if (is_long)
        document_fold(document, only_failed ? "All that failed" : "All benchmarks");
    document_table(document, "rows", &table);
    if (is_long)
        document_unfold(document);
}

static bool is_only_stale(const Failures *failures)
{
    for (Id i = 0; i < failures->count; i++)
        if (failures->items[i].kind != LIMIT_STALE)
            return false;
    return failures->count > 0;
}

static const char *fate_of(const Benchmark *benchmark)
{
    if (benchmark->error)
        return " could not be compared";
    if (benchmark->objection && benchmark->failures.count == 0)
        return " cannot pass";
    if (is_only_stale(&benchmark->failures))
        return " got faster, so its baseline is stale";
    if (benchmark->totals.count + benchmark->failures.count == 0)
        return " is missing";
    return benchmark->passed ? " changed" : " is over the limit";
}

static void write_benchmark(Document *document, const Suite *suite, Benchmark *benchmark)
{
    document_heading_about(document, "", benchmark->name, fate_of(benchmark));
    if (benchmark->error)
        document_remark(document, benchmark->error);
    if (benchmark->objection)
        document_remark(document, arena_printf(suite->report->arena, "It needs --accept: %s.",
                                               benchmark->objection));
    document_explanation(document, &benchmark->explanation, benchmark->passed ? 1 : CAUSES_SHOWN);
    document_failures(document, suite->report->arena, &benchmark->failures);
    if (table_rows(&benchmark->culprits) == 0)
        return;
    document_fold(document, "What changed");
    document_table(document, NULL, &benchmark->culprits);
    document_unfold(document);
}

// Under limits, a benchmark that passes has its cause only in the overview.
static void write_benchmarks(Document *document, const Suite *suite)
{
    Benchmark *all = suite->benchmarks.items;
    for (Id i = 0; i < suite->benchmarks.count; i++)
        if (!all[i].passed)
            write_benchmark(document, suite, &all[i]);
    for (Id i = 0; i < suite->benchmarks.count && !suite->has_limits; i++)
        if (all[i].passed && all[i].changed)
            write_benchmark(document, suite, &all[i]);
}

static void write_for_programs(Document *document, const Suite *suite)
{
    Arena *arena = suite->report->arena;
    Table failures = table_new(arena, document->style);
    table_add_column(&failures, (Column){COLUMN_TEXT, NULL, {"benchmark"}});
    failures_add_columns(&failures);
    for (Id b = 0; b < suite->benchmarks.count; b++) {
        const Benchmark *benchmark = &suite->benchmarks.items[b];
        if (!benchmark->passed && benchmark->failures.count == 0) {
            table_add(&failures, cell_text(benchmark->name));
            table_end_row(&failures);
        }
        for (Id i = 0; i < benchmark->failures.count; i++) {
            table_add(&failures, cell_text(benchmark->name));
            failures_add_row(&failures, &benchmark->failures.items[i]);
        }
    }
    document_table(document, "failures", &failures);
    for (Id b = 0; b < suite->benchmarks.count; b++)
        document_table(document, "culprits", &suite->benchmarks.items[b].culprits);
    for (Id b = 0; b < suite->benchmarks.count; b++)
        document_explanation(document, &suite->benchmarks.items[b].explanation, 0);
}

static const char *spell_verdict(const Suite *suite)
{
    Arena *arena = suite->report->arena;
    const uint32_t count = suite->benchmarks.count, errors = suite->errors;
    const char *noun = suite->parts == count ? "part" : "benchmark";
    const char *all = arena_printf(arena, "of %u %s%s", count, noun, count == 1 ? "" : "s");
    if (errors > 0)
        return arena_printf(
            arena, "ERROR: %u %s could not be compared%s", errors, all,
            suite->failed > 0 ? arena_printf(arena, ", and %u failed", suite->failed) : "");
    if (suite->failed > 0)
        return arena_printf(arena, "FAILED: %u %s failed", suite->failed, all);
    uint32_t changed = 0, unlimited = 0;
    for (Id b = 0; b < count; b++) {
        const Benchmark *benchmark = &suite->benchmarks.items[b];
        changed += benchmark->changed;
        unlimited += !benchmark->part && string_equal(benchmark->status, "new");
    }
    if (!suite->has_limits)
        return arena_printf(arena, "%u %s changed", changed, all);
    if (suite->compared == 0)
        return "Passed: nothing could be compared, since every benchmark is new";
    const char *pass = diff_spell_pass(arena, suite->unmeasured);
    return unlimited == 0
               ? pass
               : arena_printf(arena, "%s; %u %s had no old profile", pass, unlimited, all);
}

void suite_write(const Suite *suite, const SuiteEnding *ending)
{
    const char *verdict = ending->verdict ? ending->verdict : spell_verdict(suite);
    const Report *report = suite->report;
    const bool is_comment = report->style.format == FORMAT_MARKDOWN;
    Review review;
    Document *document = &review.document;
    review_begin(&review, report, suite->failed + report->problems.count == 0, verdict);
    if (is_comment)
        review_notes(&review, report, &ending->notes);
    // A comment may be cut, so it names many failures before it explains them.
    if (!is_comment || suite->failed > MOST_UNFOLDED)
        write_overview(document, suite, is_comment);
    if (style_is_for_people(&report->style))
        write_benchmarks(document, suite);
    else
        write_for_programs(document, suite);
    if (is_comment) {
        write_overview(document, suite, false);
    } else {
        document_heading(document, verdict);
        review_notes(&review, report, &ending->notes);
    }
    review_end(&review, report);
}
