// From the options of `diff` to a comparison and its verdict.
#include "diff.h"

static const char DEFAULT_NOISE[] = "0.1%";

static bool choose_metrics(Diff *diff, Metrics *const metrics[SIDES])
{
    const Report *report = diff->report;
    const View *old = &diff->views[OLD];
    diff->order.telling = old->telling;
    diff->order.measure = diff->options->inclusive ? MEASURE_INCLUSIVE : MEASURE_SELF;
    for (Id i = 0; i < old->shown.count; i++) {
        MetricPair pair;
        if (!metric_pair_add(report->arena, metrics, view_metric(old, old->shown.items[i])->name,
                             &pair, report->error))
            return false;
        VECTOR_PUSH(report->arena, &diff->order.shown, pair);
    }
    return metric_pair_add(report->arena, metrics, view_metric(old, old->sort)->name,
                           &diff->order.sort, report->error);
}

// "[EVENT:]LIMIT"
static bool add_limits(Diff *diff, Metrics *const metrics[SIDES], const StringList *typed,
                       LimitKind kind)
{
    const Report *report = diff->report;
    for (Id i = 0; i < typed->count; i++) {
        const char *colon = strrchr(typed->items[i], ':');
        Limit limit = {kind,
                       colon ? text_copy(report->arena, text_between(typed->items[i], colon))
                             : diff->views[OLD].default_event,
                       .typed = colon ? colon + 1 : typed->items[i]};
        if (!allowance_parse(text_of(limit.typed), &limit.allowance))
            return FAIL(report->error,
                        "--fail-%s takes growth as 2%% or 5000, with EVENT: before it if you like, "
                        "not '%s'",
                        kind == LIMIT_TOTAL ? "total" : "function", typed->items[i]);
        if (colon && string_equal(limit.event, "calls"))
            limit.kind = LIMIT_FUNCTION_CALLS;
        if (kind == LIMIT_TOTAL && limit.kind != kind)
            return FAIL(report->error,
                        "--fail-total cannot limit calls; use --fail-function=calls:LIMIT");
        if (!gate_add_limit(report->arena, &diff->gate, limit, metrics, report->error))
            return false;
    }
    return true;
}

static bool check_sound(const Diff *diff, const Profile *profile)
{
    const Origin *origin = &profile->origin;
    const bool is_chosen = diff->options->accepts_unsound;
    if (origin->unsound && !is_chosen)
        return FAIL(diff->report->error,
                    "%s: the profile is %s, so it cannot be held to a limit; --partial overrides",
                    origin->path, origin->unsound);
    if (!is_chosen && origin->part && !string_equal(origin->part, "1") &&
        !string_equal(origin->part, "0"))
        warnings_add(diff->report->warnings,
                     "%s: this is only dump %s of its run; name the earlier ones too, with "
                     "--vs between the sides",
                     origin->path, origin->part);
    return gate_admits(profile, diff->report->error);
}

static bool build_gate(Diff *diff, Metrics *const metrics[SIDES])
{
    const DiffOptions *options = diff->options;
    if (!allowance_parse(text_of(options->noise ? options->noise : DEFAULT_NOISE),
                         &diff->gate.noise))
        return FAIL(diff->report->error,
                    "--noise takes a count, or a percentage of the old total, not '%s'",
                    options->noise);
    return !diff_has_limits(options) ||
           (check_sound(diff, diff->views[OLD].profile) &&
            check_sound(diff, diff->views[NEW].profile) &&
            add_limits(diff, metrics, &options->fail_total, LIMIT_TOTAL) &&
            add_limits(diff, metrics, &options->fail_function, LIMIT_FUNCTION_COST));
}

static bool check_filter(const Diff *diff)
{
    const Report *report = diff->report;
    const Selection *sides = diff->comparison.sides;
    if (!selection_keeps_any(&sides[OLD], false)) {
        if (!view_check_filter(report, &sides[NEW], false))
            return false;
    } else if (filter_drops(sides[NEW].filter) && !selection_keeps_any(&sides[NEW], false)) {
        warnings_add(report->warnings,
                     "%s: --match and --ignore leave no function: all are gone, inlined or renamed",
                     diff->views[NEW].profile->origin.path);
    }
    // Beside one that matches, a mistyped --match would leave its function unguarded.
    const Patterns *match = &report->common->filter.match;
    for (Id i = 0; i < match->count && diff_has_limits(diff->options); i++)
        if (!comparison_matches(report->arena, &diff->comparison, match->items[i]))
            return FAIL(report->error, "--match='%s' finds no function on either side",
                        match->items[i].typed);
    return true;
}

bool diff_prepare(Diff *diff, const Profile *old, const Profile *new, Arena *failure_arena,
                  Failures *failures)
{
    Report *report = diff->report;
    Arena *arena = report->arena;
    View *views = diff->views;
    Metrics *const metrics[SIDES] = {&views[OLD].metrics, &views[NEW].metrics};
    Comparison *comparison = &diff->comparison;
    views[NEW] = view_start(report, new);
    if (!view_open_with(&views[OLD], report, old,
                        comparison_default_event(old, new, report->warnings)) ||
        !choose_metrics(diff, metrics) || !build_gate(diff, metrics) ||
        !view_select(&views[NEW], GRAPH_SELF_ONLY) ||
        !view_compare(&views[OLD], &views[NEW], comparison) || !check_filter(diff) ||
        !comparison_totals(arena, comparison, diff->totals, report->error))
        return false;
    for (int s = 0; s < SIDES && diff->options->inclusive; s++)
        view_warn_of_inclusive(&views[s]);
    comparison_check_conditions(arena, comparison, report->warnings);
    return comparison_group(arena, comparison, diff->options->by, &diff->rows, report->error) &&
           gate_judge(failure_arena, &diff->gate, comparison, diff->totals, failures,
                      report->error);
}
