// From the options of `diff` to a comparison and its verdict.
#include "callsift/view/base_rows.h"
#include "diff.h"

unsigned diff_needs(const DiffOptions *options, const Style *style, int side)
{
    if (options->by == BY_LINE)
        return KEEP_SOURCE;
    // People are told where a cause makes its calls now.
    return side == NEW && style_is_for_people(style) ? KEEP_CALLS | KEEP_CALL_LINES | KEEP_FRAGMENTS
                                                     : KEEP_CALLS;
}

static bool choose_metrics(Diff *diff, Metrics *const metrics[SIDES])
{
    const View *old = &diff->views[OLD];
    diff->order.telling = old->telling;
    diff->order.measure = diff->options->inclusive ? MEASURE_INCLUSIVE : MEASURE_SELF;
    return view_pair_metrics(old, metrics, &diff->order.shown, &diff->order.sort);
}

// An edit may leave the instructions alone, and halve the cache misses.
static void choose_other_events(Diff *diff)
{
    const Report *report = diff->report;
    const Filter *filter = &report->common->filter;
    const Profile *old = diff->views[OLD].profile, *new = diff->views[NEW].profile;
    Metrics *metrics[SIDES] = {&diff->views[OLD].metrics, &diff->views[NEW].metrics};
    diff->has_whole_totals = !filter->root && !filter_drops(filter) && !filter_hides(filter);
    for (int s = 0; s < SIDES && diff->has_whole_totals; s++) {
        diff->whole_metrics[s] = metrics_start(report->arena, diff->views[s].profile);
        metrics[s] = &diff->whole_metrics[s];
    }
    for (EventId id = 0;
         id < old->events.count && !report->common->show && style_is_for_people(&report->style);
         id++) {
        const char *name = event_name(old, id);
        const EventId partner = event_find(new, text_of(name));
        bool is_wanted = partner != ID_NONE && !old->events.items[id].partial &&
                         !new->events.items[partner].partial &&
                         (event_total(old, id) != 0 || event_total(new, partner) != 0) &&
                         events_have_one_unit(old, id, new, partner);
        for (Id i = 0; i < diff->order.shown.count; i++)
            is_wanted &= !string_equal(diff_shown(diff, i)->name, name);
        MetricPair pair;
        Error ignored;
        if (is_wanted && metric_pair_add(report->arena, metrics, name, &pair, &ignored))
            VECTOR_PUSH(report->arena, &diff->others, pair);
    }
}

// Whether a side lacks the root, or both lack the functions that the filter keeps.
static bool misses_filter(const Diff *diff)
{
    const Comparison *comparison = &diff->comparison;
    const char *root = diff->report->common->filter.root;
    if (!root)
        return !selection_keeps_any(&comparison->sides[OLD], false) &&
               !selection_keeps_any(&comparison->sides[NEW], false);
    const PairList found = comparison_find(diff->report->arena, comparison, root);
    return found.count == 0 || (found.count == 1 && (found.items[0].node[OLD] == ID_NONE ||
                                                     found.items[0].node[NEW] == ID_NONE));
}

static bool check_filter(Diff *diff)
{
    static const char ALL_GONE[] =
        "--match and --ignore leave no function: all are gone, inlined or renamed";
    const Report *report = diff->report;
    const Selection *sides = diff->comparison.sides;
    diff->misses_filter = diff->options->is_beside_whole && misses_filter(diff);
    if (!selection_keeps_any(&sides[OLD], false)) {
        if (!view_check_filter(report, &sides[NEW], false))
            return false;
    } else if (filter_drops(sides[NEW].filter) && !selection_keeps_any(&sides[NEW], false)) {
        warnings_add(report->warnings, "%s: %s", diff->views[NEW].profile->origin.path, ALL_GONE);
        diff->verdict.objection = diff->gate.limits.count > 0 ? ALL_GONE : NULL;
    }
    if (diff->options->is_beside_whole)
        return true;
    // Beside one that matches, a mistyped --match would leave its function unguarded.
    const Patterns *match = &report->common->filter.match;
    for (Id i = 0; i < match->count && diff_has_limits(diff->options); i++)
        if (!comparison_matches(report->arena, &diff->comparison, match->items[i]))
            return FAIL(report->error, "--match='%s' finds no function on either side",
                        match->items[i].typed);
    return true;
}

// Such growth would have failed the limit, had it been inside main.
static void warn_of_growth_around_main(const Diff *diff)
{
    for (Id i = 0; i < diff->gate.limits.count; i++) {
        const Limit *limit = &diff->gate.limits.items[i];
        if (limit->kind != LIMIT_TOTAL)
            continue;
        const Cost growth =
            comparison_growth_around_main(&diff->comparison, &diff->totals, limit->metric);
        const Cost whole = metric_total(view_metric(&diff->views[OLD], limit->metric.id[OLD]));
        if (allowance_exceeded(limit->allowance, growth, whole) &&
            allowance_exceeded(diff->gate.noise, growth, whole))
            warnings_add(
                diff->report->warnings,
                "%s: the cost before and after main, as in static constructors, grew by %s %s; "
                "leave out --root to hold it to the limit",
                diff->views[NEW].profile->origin.path, number_grouped(growth).text, limit->event);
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
                     diff->views[NEW].profile->origin.path, what,
                     verdict->unmeasured[IN_PROGRAMS] ? ", --instr-atstart=no or --single-process"
                                                      : " or --collect-atstart=no");
    if (diff->options->accepts_incomplete)
        verdict->objection = NULL;
}

bool diff_fail_on_objection(const Diff *diff)
{
    return !diff->verdict.objection || diff->verdict.failures.count > 0 ||
           FAIL(diff->report->error, "%s cannot pass: %s; --partial overrides",
                diff->views[NEW].profile->origin.path, diff->verdict.objection);
}

bool diff_prepare(Diff *diff, const Profile *old, const Profile *new, Arena *verdict_arena)
{
    Report *report = diff->report;
    Arena *arena = report->arena;
    View *views = diff->views;
    Metrics *const metrics[SIDES] = {&views[OLD].metrics, &views[NEW].metrics};
    Comparison *comparison = &diff->comparison;
    const GroupBy by = (GroupBy)diff->options->by;
    diff->by = by < BY_LINE ? by : BY_FUNCTION;
    views[NEW] = view_start(report, new);
    if (!view_open_with(&views[OLD], report, old,
                        comparison_default_event(old, new, report->warnings)) ||
        !choose_metrics(diff, metrics) || !diff_admit(report, diff->options, old, new) ||
        !diff_build_gate(diff, metrics))
        return false;
    choose_other_events(diff);
    if (!view_compare(&views[OLD], &views[NEW], comparison) || !check_filter(diff) ||
        (by == BY_LINE && !comparison_check_lines(comparison, report->error)) ||
        !comparison_totals(arena, comparison, &diff->totals, report->error))
        return false;
    for (int s = 0; s < SIDES && diff->options->inclusive; s++)
        view_warn_of_inclusive(&views[s]);
    if (by == BY_LINE && report->common->filter.mine)
        warnings_add(report->warnings,
                     "--mine: a comparison cannot put inlined code on the line that calls it, so a "
                     "line's change may be only a part; the changes of functions are whole");
    comparison_check_conditions(arena, comparison, report->warnings);
    if (!comparison_group(arena, comparison, diff->by, &diff->rows, report->error) ||
        !gate_judge(verdict_arena, &diff->gate, comparison, &diff->totals, &diff->verdict,
                    report->error))
        return false;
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
    const bool ok = diff_prepare(&diff, profile, profile, &arena);
    arena_free(&arena);
    return ok;
}
