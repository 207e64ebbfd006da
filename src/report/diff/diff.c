// Two profiles: the causes, the totals, the rows that changed, and the verdict.
#include "diff.h"
#include "callsift/output/shorten.h"

static const Metric *old_metric(const Diff *diff, MetricPair metric)
{
    return &diff->result->metrics[OLD]->items[metric.id[OLD]];
}

static Change outside_change(const Diff *diff, MetricPair metric)
{
    const Change inside = total_change(diff->result->totals.inside, metric);
    return (Change){
        cost_saturated_sum(metric_total(old_metric(diff, metric)), -inside.old),
        cost_saturated_sum(metric_total(result_metric(diff->result, metric)), -inside.new)};
}

static const struct {
    const char *key, *suffix;
} STARTED[] = {[IN_THREADS] = {"other_threads", " in other threads"},
               [IN_PROGRAMS] = {"other_programs", " in other programs"}};

// NULL stands for what lies outside the root. Returns whether all is exact.
static bool write_total_field(Document *document, const Diff *diff, const char *key,
                              const Total *totals)
{
    const MetricPairs *shown = &diff->result->shown;
    Table table = table_new(diff->report->arena, document->style);
    bool is_exact = true;
    for (Id i = 0; i < shown->count; i++)
        change_add_columns(&table, key, diff_shown(diff, i)->name, NULL, true);
    for (Id i = 0; i < shown->count; i++) {
        const Change change =
            totals ? total_change(totals, shown->items[i]) : outside_change(diff, shown->items[i]);
        change_add_cells(&table, &change, EXACT);
        is_exact &= !totals || total_bound(totals, shown->items[i]) == EXACT;
    }
    document_fields(document, &table);
    return is_exact;
}

static void write_total_fields(Document *document, const Diff *diff)
{
    const Totals *totals = &diff->result->totals;
    bool is_exact = write_total_field(document, diff, "total", totals->inside);
    if (filter_sole_root(diff->result->filter))
        write_total_field(document, diff, "outside", NULL);
    for (StartedKind kind = 0; kind < STARTED_KINDS; kind++)
        if (started_has_costs(&totals->started[kind]))
            is_exact &=
                write_total_field(document, diff, STARTED[kind].key, totals->started[kind].totals);
    if (!is_exact)
        document_flag(document, diff->report->arena, "exact", false);
}

static void add_total_row(Table *table, const Metric *metric, Change change, Bound bound,
                          const char *suffix)
{
    change_add_cells(table, &change, bound);
    table_add(table, cell_text(arena_printf(table->arena, "%s%s",
                                            metric_describe(table->arena, metric), suffix)));
}

static void add_total(Table *table, const Diff *diff, const Total totals[SIDES], MetricPair metric,
                      const char *suffix)
{
    add_total_row(table, old_metric(diff, metric), total_change(totals, metric),
                  total_bound(totals, metric), suffix);
}

static void write_total_rows(Document *document, const Diff *diff)
{
    Arena *arena = diff->report->arena;
    const Filter *filter = diff->result->filter;
    const MetricPairs *shown = &diff->result->shown;
    Table table = table_new(arena, document->style);
    change_add_columns(&table, NULL, "", "change", true);
    table_add_column(&table, (Column){COLUMN_TEXT,
                                      arena_printf(arena, "total%s", scope_describe(arena, filter)),
                                      {NULL}});
    for (Id i = 0; i < shown->count; i++)
        add_total(&table, diff, diff->result->totals.inside, shown->items[i], "");
    for (Id i = 0; i < diff->result->others.count; i++) {
        const OtherTotal *other = &diff->result->others.items[i];
        add_total_row(&table, other->metric, other->change, other->bound, "");
    }
    for (StartedKind kind = 0; kind < STARTED_KINDS; kind++) {
        const Started *started = &diff->result->totals.started[kind];
        for (Id i = 0; i < shown->count && started_has_costs(started); i++)
            add_total(&table, diff, started->totals, shown->items[i], STARTED[kind].suffix);
    }
    document_table(document, NULL, &table);
    if (!filter_sole_root(filter))
        return;
    const MetricPair metric = diff->result->sort;
    const Change outside = outside_change(diff, metric);
    const double old = percent_of(outside.old, metric_total(old_metric(diff, metric))),
                 new = percent_of(outside.new, metric_total(result_metric(diff->result, metric)));
    document_remark(
        document,
        arena_printf(
            arena, "Outside %s: %s%s%% of the old run's %s, and %s%% of the new one's.",
            filter->root, total_bound(diff->result->totals.inside, metric) == EXACT ? "" : "about ",
            number_fixed(old, 1).text, old_metric(diff, metric)->name, number_fixed(new, 1).text));
}

static const char *spell_verdict(const Diff *diff)
{
    if (diff->gate.limits.count == 0)
        return NULL;
    return diff->report->over_limit
               ? "FAILED: over the limit"
               : diff_spell_pass(diff->report->arena, diff->verdict.unmeasured);
}

// "Ir under main grew by 0.31%"
static const char *spell_change(Arena *arena, const Failure *failure, const char *scope)
{
    const Change change = failure->change;
    const Cost delta = change_delta(change), size = cost_magnitude(delta);
    const bool is_exact = failure->bound == EXACT;
    if (delta == 0)
        return arena_printf(arena, "%s%s %s", failure->event, scope,
                            is_exact ? "did not change" : "seems unchanged");
    const Number amount = change.old != 0
                              ? number_fixed(percent_of(size, cost_magnitude(change.old)), 2)
                              : number_grouped(size);
    return arena_printf(arena, "%s%s %s by %s%s%s", failure->event, scope,
                        delta > 0 ? "grew" : "fell", is_exact ? "" : "about ", amount.text,
                        change.old != 0 ? "%" : "");
}

// The verdict, and the first change that failed, or else that of the total.
static const char *headline(const Diff *diff)
{
    Arena *arena = diff->report->arena;
    const char *verdict = spell_verdict(diff), *scope = scope_describe(arena, diff->result->filter);
    Failure shown = {.event = old_metric(diff, diff->result->sort)->name,
                     .change = total_change(diff->result->totals.inside, diff->result->sort),
                     .bound = total_bound(diff->result->totals.inside, diff->result->sort)};
    if (diff->verdict.failures.count > 0)
        shown = diff->verdict.failures.items[0];
    if (shown.function) {
        shorten_names(arena, &shown.function, 1);
        scope = arena_printf(arena, " of %s", shown.function);
    }
    if (failure_scope(&shown))
        scope = arena_printf(arena, " in %s", failure_scope(&shown));
    return arena_printf(arena, "%s%s%s.", verdict ? verdict : "", verdict ? ". " : "",
                        spell_change(arena, &shown, scope));
}

static void write_rows(Document *document, const Diff *diff)
{
    const Report *report = diff->report;
    Table rows = table_new(report->arena, &report->style);
    diff_add_row_columns(&rows, diff);
    diff_add_rows(&rows, diff, rows_limit(report), NULL);
    if (table_rows(&rows) > 0)
        document_fold(document, "What changed");
    document_table(document, "rows", &rows);
    if (table_rows(&rows) > 0)
        document_unfold(document);
    else
        document_heading(document, "No change.");
    for (Id i = 0; i < rows.cells.count; i++) {
        if (rows.cells.items[i].bound == ESTIMATE) {
            document_explain_estimates(document, diff->result, 1U << ESTIMATE);
            break;
        }
    }
}

bool diff_report(Report *report, const DiffOptions *options, const Profile *old, const Profile *new,
                 Closeup closeup)
{
    Diff diff = {report, .options = options, .closeup = closeup};
    StringList notes = {0};
    if (!diff_prepare(&diff, old, new, report->arena) || !diff_fail_on_objection(&diff))
        return false;
    for (Id i = 0; i < diff.verdict.idle.count; i++)
        if (!diff_note_idle(report, &diff.gate.limits.items[diff.verdict.idle.items[i]], &notes))
            return false;
    report->over_limit = diff.verdict.failures.count > 0;
    Explanation explanation = explanation_build(report, &diff, NULL);

    Review review;
    Document *document = &review.document;
    review_begin(&review, report, !report->over_limit, headline(&diff));
    if (style_is_for_people(&report->style)) {
        document_explanation(document, &explanation, MOST_CAUSES);
        write_total_rows(document, &diff);
    } else {
        write_total_fields(document, &diff);
    }
    // A comment has the long table last, where it can be cut.
    const bool is_comment = report->style.format == FORMAT_MARKDOWN;
    if (!is_comment)
        write_rows(document, &diff);
    if (!is_comment && spell_verdict(&diff))
        document_heading(document, spell_verdict(&diff));
    document_failures(document, report->arena, &diff.verdict.failures);
    review_notes(&review, report, &notes);
    if (is_comment)
        write_rows(document, &diff);
    if (report->style.format == FORMAT_JSON)
        document_explanation(document, &explanation, 0);
    review_end(&review, report);
    return true;
}
