// From the options of `diff` to a comparison and its verdict.
#include "diff.h"

unsigned diff_needs(const DiffOptions *options, const Style *style, int side)
{
    if (options->by == BY_LINE)
        return KEEP_SOURCE;
    // People are told where a cause makes its calls now.
    return side == NEW && style_is_for_people(style) ? KEEP_CALLS | KEEP_CALL_LINES | KEEP_FRAGMENTS
                                                     : KEEP_CALLS;
}

static bool check_filter(Diff *diff)
{
    const Report *report = diff->report;
    const Result *result = diff->result;
    if (diff->gate.limits.count == 0)
        return true;
    if (filter_drops(result->filter) && !selection_keeps_any(result->sides[NEW], false))
        diff->verdict.objection = ALL_DROPPED;
    const NodeId leaf = result->totals.leaf.node[NEW];
    if (leaf != ID_NONE && !result->functions[NEW]->kept[leaf])
        return FAIL(report->error, "--match and --ignore drop %s, which has all the cost",
                    result->filter->leaf);
    if (diff->options->is_beside_whole)
        return true;
    // Beside one that matches, a mistyped --match would leave its function unguarded.
    const Patterns *match = &report->common->filter.match;
    for (Id i = 0; i < match->count; i++)
        if (!comparison_matches(report->arena, result->comparison, match->items[i]))
            return FAIL(report->error, "--match='%s' finds no function on either side",
                        match->items[i].typed);
    return true;
}

// Such growth would have failed the limit, had it been inside main.
static void warn_of_growth_around_main(const Diff *diff)
{
    const Result *result = diff->result;
    for (Id i = 0; i < diff->gate.limits.count && filter_sole_root(result->filter); i++) {
        const Limit *limit = &diff->gate.limits.items[i];
        if (limit->kind != LIMIT_TOTAL && limit->kind != LIMIT_FUNCTION_COST)
            continue;
        const Cost growth =
            comparison_growth_around_main(result->comparison, &result->totals, limit->metric);
        const Cost whole = metric_total(&result->metrics[OLD]->items[limit->metric.id[OLD]]);
        if (allowance_exceeded(limit->allowance, growth, whole) &&
            allowance_exceeded(diff->gate.noise, growth, whole))
            warnings_add(
                diff->report->warnings,
                "%s: the cost before and after main, as in static constructors, grew by %s %s; "
                "leave out --root to hold it to the limit",
                diff->result->profiles[NEW]->origin.path, number_grouped(growth).text,
                limit->event);
    }
}

static const char *spell_unmeasured(const bool unmeasured[STARTED_KINDS])
{
    if (unmeasured[IN_THREADS])
        return unmeasured[IN_PROGRAMS] ? "threads and child processes" : "threads";
    return unmeasured[IN_PROGRAMS] ? "child processes" : NULL;
}

const char *diff_spell_pass(Arena *arena, const bool unmeasured[STARTED_KINDS])
{
    const char *what = spell_unmeasured(unmeasured);
    return what ? arena_printf(arena, "Passed: within the limits, but %s were not measured", what)
                : "Passed: within the limits";
}

static void qualify_verdict(Diff *diff)
{
    Verdict *verdict = &diff->verdict;
    const char *what = spell_unmeasured(verdict->unmeasured);
    if (what)
        warnings_add(diff->report->warnings,
                     "%s: the run's %s were not measured, so no limit holds for them; that follows "
                     "from options such as --toggle-collect%s",
                     diff->result->profiles[NEW]->origin.path, what,
                     verdict->unmeasured[IN_PROGRAMS] ? ", --instr-atstart=no or --single-process"
                                                      : " or --collect-atstart=no");
    if (verdict->total_is_unfocused)
        warnings_add(diff->report->warnings,
                     "the limit on the total holds for the whole cost of each function that also "
                     "runs elsewhere, since its share%s is not known; callsift record --stacks "
                     "makes it exact",
                     focus_describe(diff->report->arena, diff->result->filter));
    if (diff->options->accepts_incomplete)
        verdict->objection = NULL;
}

bool diff_fail_on_objection(const Diff *diff)
{
    return !diff->verdict.objection || diff->verdict.failures.count > 0 ||
           FAIL(diff->report->error, "%s cannot pass: %s; --partial overrides",
                diff->result->profiles[NEW]->origin.path, diff->verdict.objection);
}

static Total without_function(Arena *arena, Total total, const CallGraph *graph, NodeId node)
{
    const Cost *own = cost_row(&graph->inclusive, node);
    Cost *costs = ARENA_NEW(arena, Cost, graph->self.width);
    for (MetricId metric = 0; metric < graph->self.width; metric++)
        costs[metric] = cost_saturated_sum(total.costs[metric], -own[metric]);
    return (Total){costs, total.bounds};
}

const Result *diff_open(Report *report, const DiffOptions *options, const Profile *old,
                        const Profile *new, Needs needs)
{
    const Result *whole = report_open(report, old, new, needs);
    if (!whole || options->set_aside.count == 0)
        return whole;
    Result *rest = ARENA_NEW(report->arena, Result, 1);
    *rest = *whole;
    Names names;
    names_init(&names, report->arena);
    for (Id i = 0; i < options->set_aside.count; i++)
        names_add(&names, text_of(options->set_aside.items[i]));
    for (int s = 0; s < SIDES; s++) {
        const CallGraph *graph = result_graph(whole, s);
        for (NodeId node = 0; node < graph->count; node++)
            if (graph->nodes[node].bound == EXACT &&
                names_find(&names, text_of(call_graph_name(graph, node))) != ID_NONE)
                rest->totals.inside[s] =
                    without_function(report->arena, rest->totals.inside[s], graph, node);
    }
    return rest;
}

bool diff_prepare(Diff *diff, const Profile *old, const Profile *new, Arena *verdict_arena)
{
    Report *report = diff->report;
    const GroupBy by = (GroupBy)diff->options->by;
    if (!diff_build_gate(diff, result_default_event(old, new, report->warnings)) ||
        !diff_admit(report, diff->options, old, new))
        return false;
    const StringList events = gate_events(report->arena, &diff->gate);
    // An edit may leave the instructions alone, and halve the cache misses.
    const Needs needs = {.other_totals =
                             !report->common->show && style_is_for_people(&report->style),
                         .both_roots = !diff->options->is_of_heap,
                         .more = &events};
    const Result *result = diff->result = diff_open(report, diff->options, old, new, needs);
    if (!result || !report_refuse_ratios(report, result) ||
        (by == BY_LINE && !report_refuse_calls(report, result)) ||
        !gate_bind(&diff->gate, result, report->error) || !check_filter(diff))
        return false;
    if (diff->options->inclusive)
        report_warn_of_inclusive(report, result);
    // A verdict must not depend on which rows are shown.
    if (by == BY_LINE && diff->options->inclusive && diff_has_limits(diff->options) &&
        !report->common->inlines)
        return FAIL(report->error, "--by=line --inclusive takes inlined calls apart, which changes "
                                   "what a limit judges; add --inlines, or leave the limits out");
    if (!view_rows(report->arena, result, by <= BY_LINE ? by : BY_FUNCTION, &diff->rows,
                   report->error) ||
        !gate_judge(verdict_arena, &diff->gate, result, &diff->verdict, report->error))
        return false;
    if (by == BY_LINE && diff->options->inclusive)
        lines_add_inclusive(report->arena, &diff->rows);
    qualify_verdict(diff);
    warn_of_growth_around_main(diff);
    return true;
}

bool diff_rehearse(const Report *report, const DiffOptions *options, const Profile *profile)
{
    Arena arena = {0};
    Report own = *report;
    own.arena = &arena;
    Diff diff = {&own, .options = options};
    const bool ok = diff_prepare(&diff, profile, profile, &arena) ||
                    (options->is_of_heap && report->error->is_absence);
    arena_free(&arena);
    return ok;
}
