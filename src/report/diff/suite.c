// Two folders: a row for each benchmark, and the culprits under those that fail. Profiles come one
// pair at a time and are gone afterwards, so every string is copied.
#include "diff.h"

enum { DEFAULT_CULPRITS = 5 };

typedef struct {
    const char *name, *status;
    Change *totals; // by shown event; NULL unless both sides have the benchmark
    Bound bound;
    bool passed;
    Failures failures;
    Table culprits;
} Benchmark;

struct Suite {
    Report *report;
    const DiffOptions *options;
    CommonOptions common; // the report's, with --show set by the first benchmark
    StringList events;    // those shown
    uint32_t telling;     // as in ChangeOrder
    VECTOR(Benchmark) benchmarks;
};

Suite *suite_begin(Report *report, const DiffOptions *options)
{
    Suite *suite = ARENA_NEW(report->arena, Suite, 1);
    suite->report = report;
    suite->options = options;
    suite->common = *report->common;
    return suite;
}

static void settle_events(Suite *suite, const Diff *diff)
{
    Arena *arena = suite->report->arena;
    Buffer show = {.arena = arena};
    for (Id i = 0; i < diff->order.shown.count; i++) {
        const char *name = diff_shown(diff, i)->name;
        VECTOR_PUSH(arena, &suite->events, text_copy(arena, text_of(name)));
        buffer_add_item(&show, ",", name);
    }
    suite->telling = diff->order.telling;
    suite->common.show = buffer_text(&show).bytes;
}

static void keep_results(Suite *suite, Benchmark *benchmark, const Diff *diff)
{
    const Report *report = suite->report;
    if (suite->events.count == 0)
        settle_events(suite, diff);
    benchmark->totals = ARENA_NEW(report->arena, Change, suite->events.count);
    benchmark->status = "unchanged";
    for (Id i = 0; i < MIN(suite->events.count, diff->order.shown.count); i++) {
        benchmark->totals[i] = total_change(diff->totals, diff->order.shown.items[i]);
        benchmark->bound =
            bound_join(benchmark->bound, total_bound(diff->totals, diff->order.shown.items[i]));
        if (i < suite->telling && change_delta(benchmark->totals[i]) != 0)
            benchmark->status = "changed";
    }
    benchmark->passed = benchmark->failures.count == 0;
    Table *culprits = &benchmark->culprits;
    table_add_column(culprits, (Column){COLUMN_TEXT, NULL, {"benchmark"}});
    diff_add_row_columns(culprits, diff);
    if (!benchmark->passed)
        diff_add_rows(culprits, diff,
                      report->common->rows.given ? rows_limit(report) : DEFAULT_CULPRITS,
                      benchmark->name);
    table_copy_strings(culprits);
}

bool suite_add(Suite *suite, const char *name, const Profile *old, const Profile *new)
{
    Report *report = suite->report;
    Benchmark benchmark = {name, old ? "missing" : "new",
                           .passed = !old || !diff_has_limits(suite->options),
                           .culprits = table_new(report->arena, &report->style)};
    bool ok = true;
    if (old && new) {
        Arena arena = {0};
        Report own = *report;
        own.arena = &arena;
        own.common = &suite->common;
        Diff diff = {&own, .options = suite->options};
        ok = diff_prepare(&diff, old, new, report->arena, &benchmark.failures);
        if (ok)
            keep_results(suite, &benchmark, &diff);
        arena_free(&arena);
    }
    report->over_limit |= ok && !benchmark.passed;
    VECTOR_PUSH(report->arena, &suite->benchmarks, benchmark);
    return ok;
}

static void write_overview(Document *document, const Suite *suite)
{
    Table table = table_new(suite->report->arena, document->style);
    table_add_column(&table, (Column){COLUMN_NAME, "benchmark", {"benchmark"}});
    table_add_column(&table, (Column){COLUMN_TEXT, NULL, {"status"}});
    table_add_column(&table, (Column){COLUMN_FLAG, NULL, {"passed"}});
    table_add_column(&table, (Column){COLUMN_TEXT, "note", {NULL}});
    for (Id i = 0; i < suite->events.count; i++)
        change_add_columns(&table, "total", suite->events.items[i], suite->events.items[i],
                           suite->events.count == 1);
    for (Id b = 0; b < suite->benchmarks.count; b++) {
        const Benchmark *benchmark = &suite->benchmarks.items[b];
        const char *note = benchmark->totals ? NULL : benchmark->status;
        table_add(&table, cell_text(benchmark->name));
        table_add(&table, cell_text(benchmark->status));
        table_add(&table, cell_number(benchmark->passed));
        table_add(&table, cell_text(note || benchmark->passed ? note : "FAILED"));
        for (Id i = 0; i < suite->events.count; i++)
            change_add_cells(&table, benchmark->totals ? &benchmark->totals[i] : NULL,
                             benchmark->bound);
    }
    document_table(document, "rows", &table);
}

static void write_for_people(Document *document, const Suite *suite)
{
    Arena *arena = suite->report->arena;
    uint32_t failed = 0;
    for (Id b = 0; b < suite->benchmarks.count; b++) {
        Benchmark *benchmark = &suite->benchmarks.items[b];
        if (benchmark->passed)
            continue;
        failed++;
        document_heading(document,
                         arena_printf(arena, "%s %s", benchmark->name,
                                      benchmark->totals ? "is over the limit" : "is missing"));
        document_failures(document, arena, benchmark->failures.items, benchmark->failures.count);
        document_table(document, NULL, &benchmark->culprits);
    }
    if (failed > 0)
        document_heading(document, arena_printf(arena, "FAILED: %u of %u benchmarks", failed,
                                                suite->benchmarks.count));
    else if (diff_has_limits(suite->options))
        document_heading(document, "Passed: within the limits");
}

static void write_for_programs(Document *document, const Suite *suite)
{
    Arena *arena = suite->report->arena;
    Table failures = table_new(arena, document->style);
    table_add_column(&failures, (Column){COLUMN_TEXT, NULL, {"benchmark"}});
    failures_add_columns(&failures);
    for (Id b = 0; b < suite->benchmarks.count; b++) {
        const Benchmark *benchmark = &suite->benchmarks.items[b];
        if (!benchmark->passed && !benchmark->totals) {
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
}

bool suite_finish(Suite *suite)
{
    const Report *report = suite->report;
    if (diff_has_limits(suite->options) && suite->events.count == 0 && !report->over_limit)
        return FAIL(report->error,
                    "the old folder has no profile, so nothing can be held to a limit");
    Document document = document_begin(report->out, &report->style);
    document_verdict(&document, report->arena, !report->over_limit);
    write_overview(&document, suite);
    (style_is_for_people(&report->style) ? write_for_people : write_for_programs)(&document, suite);
    document_end(&document);
    return true;
}
