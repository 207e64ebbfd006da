// Compares the benchmarks of a suite, and keeps what its report needs.
#include "suite.h"

enum { DEFAULT_CULPRITS = 5 };

Suite *suite_begin(Report *report)
{
    Suite *suite = ARENA_NEW(report->arena, Suite, 1);
    suite->report = report;
    return suite;
}

static const char *note_event(Suite *suite, const char *name)
{
    Arena *arena = suite->report->arena;
    for (Id i = 0; i < suite->events.count; i++)
        if (string_equal(suite->events.items[i], name))
            return suite->events.items[i];
    VECTOR_PUSH(arena, &suite->events, text_copy(arena, text_of(name)));
    return VECTOR_LAST(&suite->events);
}

static bool guard_the_same(const Limit *a, const Limit *b)
{
    return a->kind == b->kind && string_equal(a->function, b->function);
}

static bool is_idle_in(const Diff *diff, const Limit *limit)
{
    for (Id i = 0; i < diff->verdict.idle.count; i++)
        if (guard_the_same(&diff->gate.limits.items[diff->verdict.idle.items[i]], limit))
            return true;
    return false;
}

// A function need not run in every benchmark that has a limit on it.
static void note_named_limits(Suite *suite, const Diff *diff)
{
    Arena *arena = suite->report->arena;
    for (Id i = 0; i < diff->gate.limits.count; i++) {
        const Limit *limit = &diff->gate.limits.items[i];
        if (!limit->function)
            continue;
        Id at = 0;
        while (at < suite->named.count && !guard_the_same(&suite->named.items[at].limit, limit))
            at++;
        NamedLimit *named = VECTOR_REACH(
            arena, &suite->named, at,
            (NamedLimit){{limit->kind, text_copy(arena, text_of(limit->function))}, true});
        named->is_idle &= is_idle_in(diff, limit);
    }
}

// A root that is a sliver of its run may have handed the work to another process.
static void note_narrow_root(Suite *suite, const Benchmark *benchmark, const Diff *diff)
{
    const char *root = filter_sole_root(diff->result->filter);
    const MetricId metric = diff->result->sort.id[NEW];
    const Cost whole = metric_total(result_metric(diff->result, diff->result->sort));
    Cost held = diff->result->totals.inside[NEW].costs[metric];
    for (StartedKind kind = 0; kind < STARTED_KINDS; kind++)
        if (started_has_costs(&diff->result->totals.started[kind]))
            held = cost_saturated_sum(held,
                                      diff->result->totals.started[kind].totals[NEW].costs[metric]);
    Arena *arena = suite->report->arena;
    if (root && !benchmark->part && diff->gate.limits.count > 0 && held < whole / 2)
        VECTOR_PUSH(arena, &suite->notes,
                    arena_printf(arena, "%s%% of %s lies outside its root, %s.",
                                 number_fixed(100 - percent_of(held, whole), 1).text,
                                 benchmark->name, root));
}

static void keep_results(Suite *suite, Benchmark *benchmark, const Diff *diff)
{
    const Report *report = suite->report;
    const Totals *totals = &diff->result->totals;
    for (Id i = 0; i < diff->result->shown.count; i++) {
        const MetricPair metric = diff->result->shown.items[i];
        const EventTotal total = {note_event(suite, diff_shown(diff, i)->name),
                                  total_change(totals->inside, metric),
                                  total_bound(totals->inside, metric)};
        VECTOR_PUSH(report->arena, &benchmark->totals, total);
        benchmark->changed |=
            (change_delta(total.change) != 0 || totals_started_delta(totals, metric) != 0);
    }
    benchmark->status = benchmark->changed ? "changed" : "unchanged";
    benchmark->failures = diff->verdict.failures;
    benchmark->objection = diff->options->has_baseline ? diff->verdict.objection : NULL;
    benchmark->passed = benchmark->failures.count == 0 && !benchmark->objection;
    for (StartedKind kind = 0; kind < STARTED_KINDS; kind++)
        suite->unmeasured[kind] |= diff->verdict.unmeasured[kind];
    if (benchmark->changed || !benchmark->passed)
        benchmark->explanation = explanation_build(report, diff, benchmark->name);
    Table *culprits = &benchmark->culprits;
    table_add_column(culprits, (Column){COLUMN_TEXT, NULL, {"benchmark"}});
    diff_add_row_columns(culprits, diff);
    if (benchmark->failures.count > 0)
        diff_add_rows(culprits, diff,
                      diff->report->common->rows.given ? rows_limit(diff->report)
                                                       : DEFAULT_CULPRITS,
                      benchmark->name);
    table_copy_strings(culprits);
    note_named_limits(suite, diff);
    note_narrow_root(suite, benchmark, diff);
    suite->compared++;
}

static Benchmark *add_benchmark(Suite *suite, const char *name, const char *status)
{
    Report *report = suite->report;
    const Table empty = table_new(report->arena, &report->style);
    VECTOR_PUSH(report->arena, &suite->benchmarks,
                (Benchmark){name, .status = status, .explanation.data = empty, .culprits = empty});
    return &VECTOR_LAST(&suite->benchmarks);
}

static void mark_error(Suite *suite, Benchmark *benchmark)
{
    Report *report = suite->report;
    benchmark->status = "error";
    benchmark->passed = false;
    benchmark->error = text_copy(report->arena, text_of(report->error->message));
    VECTOR_PUSH(report->arena, &report->problems, benchmark->error);
}

void suite_add_error(Suite *suite, const char *name)
{
    mark_error(suite, add_benchmark(suite, name, NULL));
}

// The benchmark was held against itself, but it has no old cost.
static void keep_new_failures(Benchmark *benchmark, Failures failures)
{
    for (Id i = 0; i < failures.count; i++)
        failures.items[i].change.old = 0;
    benchmark->failures = failures;
    benchmark->passed &= failures.count == 0;
}

// A ceiling needs no baseline, so a benchmark that is new is held against itself.
static DiffOptions ceilings_only(Arena *arena, const DiffOptions *options)
{
    DiffOptions ceilings = *options;
    ceilings.limits = (GivenLimits){0};
    for (Id i = 0; i < options->limits.count; i++)
        if (string_equal(options->limits.items[i].option, "fail-above"))
            VECTOR_PUSH(arena, &ceilings.limits, options->limits.items[i]);
    return ceilings;
}

// False if the benchmark is not to be listed.
static bool judge_benchmark(Suite *suite, Benchmark *benchmark, const SuiteItem *item)
{
    const Profile *old = item->old, *new = item->new;
    Report *report = suite->report;
    Arena arena = {0};
    Report own = *report;
    own.arena = &arena;
    own.common = item->common;
    const DiffOptions options = old ? *item->options : ceilings_only(&arena, item->options);
    Diff diff = {&own, .options = &options, .closeup = item->closeup};
    const bool is_judged = old || diff_has_limits(&options) || options.is_beside_whole;
    const bool ok = !is_judged || (diff_prepare(&diff, old ? old : new, new, report->arena) &&
                                   (options.has_baseline || diff_fail_on_objection(&diff)));
    // A label or a heap need not have what the filter is about, since the whole run is judged too.
    const bool is_listed =
        ok || !(options.is_beside_whole || options.is_of_heap) || !report->error->is_absence;
    if (!ok && is_listed)
        mark_error(suite, benchmark);
    else if (ok && old)
        keep_results(suite, benchmark, &diff);
    else if (ok)
        keep_new_failures(benchmark, diff.verdict.failures);
    arena_free(&arena);
    return is_listed;
}

bool suite_add(Suite *suite, const SuiteItem *item)
{
    const bool has_limits = diff_has_limits(item->options);
    Benchmark *benchmark = add_benchmark(suite, item->name, item->old ? "missing" : "new");
    suite->has_limits |= has_limits;
    benchmark->part = item->part;
    if (!item->old && has_limits && item->options->has_baseline)
        benchmark->objection = "it has no baseline";
    benchmark->passed = (!item->old || !has_limits) && !benchmark->objection;
    const bool is_listed = !item->new || judge_benchmark(suite, benchmark, item);
    suite->benchmarks.count -= !is_listed;
    return is_listed;
}

static Benchmark *find_benchmark(const Suite *suite, const char *name)
{
    for (Id i = suite->benchmarks.count; i-- > 0;)
        if (string_equal(suite->benchmarks.items[i].name, name))
            return &suite->benchmarks.items[i];
    return NULL;
}

void suite_add_note(Suite *suite, const char *note)
{
    VECTOR_PUSH(suite->report->arena, &suite->notes, note);
}

double suite_last_fall(const Suite *suite)
{
    const Benchmark *last = &VECTOR_LAST(&suite->benchmarks);
    const Change change = last->totals.count > 0 ? last->totals.items[0].change : (Change){0, 0};
    return change.old > 0 ? -(double)change_delta(change) / (double)change.old : 0;
}

const char *suite_describe_unsteady(const Suite *suite)
{
    Arena *arena = suite->report->arena;
    for (Id i = 0; i < suite->benchmarks.count; i++) {
        const Benchmark *benchmark = &suite->benchmarks.items[i];
        if (!benchmark->error && benchmark->totals.count == 0)
            return arena_printf(arena, "%s is in only one of two runs", benchmark->name);
        if (benchmark->failures.count == 0)
            continue;
        const Failure *failure = &benchmark->failures.items[0];
        return arena_printf(
            arena,
            "%s%s%s had %s %s in one run and %s in the next, over half of its limit of %s apart",
            failure->function ? failure->function : "", failure->function ? " in " : "",
            benchmark->name, number_grouped(failure->change.old).text, failure->event,
            number_grouped(failure->change.new).text, failure->limit);
    }
    return NULL;
}

void suite_withdraw(Suite *suite, const char *name)
{
    Benchmark *benchmark = find_benchmark(suite, name);
    if (!benchmark || benchmark->error)
        return;
    const Benchmark *last = &suite->benchmarks.items[--suite->benchmarks.count];
    memmove(benchmark, benchmark + 1, (size_t)(last - benchmark) * sizeof *benchmark);
}

void suite_demand_accept(Suite *suite, const char *name, const char *reason)
{
    Benchmark *benchmark = find_benchmark(suite, name);
    if (!benchmark)
        benchmark = add_benchmark(suite, name, "changed"); // only its labels are listed
    benchmark->objection = reason;
    benchmark->passed = false;
}

static void count_benchmarks(Suite *suite)
{
    for (Id i = 0; i < suite->benchmarks.count; i++) {
        const Benchmark *benchmark = &suite->benchmarks.items[i];
        suite->errors += benchmark->error != NULL;
        suite->failed += !benchmark->passed && !benchmark->error;
        suite->parts += benchmark->part != NULL;
    }
}

bool suite_finish(Suite *suite, SuiteEnding ending)
{
    Report *report = suite->report;
    count_benchmarks(suite);
    // If no benchmark at all could be compared, the likely cause is a mistake in the options.
    if (!ending.is_expected && report->problems.count > 0 &&
        report->problems.count == suite->benchmarks.count)
        return FAIL(report->error, "%s", report->problems.items[0]);
    if (suite->has_limits && !ending.may_all_be_new &&
        suite->compared + suite->failed + report->problems.count == 0)
        return FAIL(report->error,
                    "the old folder has no profile, so nothing can be held to a limit");
    for (Id i = 0; i < suite->named.count && report->problems.count == 0; i++) {
        const NamedLimit *named = &suite->named.items[i];
        if (named->is_idle && ending.is_excerpt && named->limit.kind == LIMIT_NAMED_COST)
            warnings_add(report->warnings, "none of these benchmarks runs %s, which has a limit",
                         named->limit.function);
        else if (named->is_idle && !diff_note_idle(report, &named->limit, &ending.notes))
            return false;
    }
    for (Id i = 0; i < suite->notes.count; i++)
        VECTOR_PUSH(report->arena, &ending.notes, suite->notes.items[i]);
    if (suite->failed > 0 && ending.accept_command)
        VECTOR_PUSH(report->arena, &ending.notes,
                    arena_printf(report->arena,
                                 "If this is as intended, accept it and commit the baseline: %s",
                                 ending.accept_command));
    report->over_limit = suite->failed > 0;
    suite_write(suite, &ending);
    return true;
}
