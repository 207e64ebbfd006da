#include "view.h"

View view_start(Report *report, const Profile *profile)
{
    return (View){report, profile, .metrics = metrics_start(report->arena, profile)};
}

// An event is a key in JSON, so it must not come twice.
static void show_metric(View *view, MetricId id)
{
    for (Id i = 0; i < view->shown.count; i++)
        if (view->shown.items[i] == id)
            return;
    VECTOR_PUSH(view->report->arena, &view->shown, id);
}

bool view_open_with(View *view, Report *report, const Profile *profile, const char *default_event)
{
    const CommonOptions *options = report->common;
    Arena *arena = report->arena;
    Metrics *metrics = &view->metrics;
    *view = view_start(report, profile);
    view->default_event = default_event;
    IdList named = {0};
    if (!options->show)
        VECTOR_PUSH(arena, &named, ID_NONE);
    if (!(options->show
              ? metrics_add_list(arena, metrics, options->show, &named, report->error)
              : metrics_add(arena, metrics, text_of(default_event), named.items, report->error)))
        return false;
    for (Id i = 0; i < named.count; i++)
        show_metric(view, named.items[i]);
    view->sort = view->shown.items[0];
    if (options->sort &&
        !metrics_add(arena, metrics, text_of(options->sort), &view->sort, report->error))
        return false;
    if (!options->show)
        show_metric(view, view->sort);
    view->telling = view->shown.count;
    const EventId samples = event_find(profile, text_of(EVENT_SAMPLES));
    // Scripts that were written when samples had no weights read this field.
    if (!options->show && !style_is_for_people(&report->style) && profile_has_stacks(profile) &&
        samples != ID_NONE)
        show_metric(view, metrics_add_event(arena, metrics, samples));
    return metrics_check_units(metrics, report->error);
}

bool view_open(View *view, Report *report, const Profile *profile)
{
    return view_open_with(view, report, profile, event_name(profile, profile->default_event));
}

bool view_require_calls(const View *view, const char *what)
{
    const Origin *origin = &view->profile->origin;
    return !origin->traits.lacks_calls ||
           FAIL(view->report->error,
                "%s: Cachegrind records no calls, which %s needs; use valgrind --tool=callgrind",
                origin->path, what);
}

void view_warn_of_inclusive(const View *view)
{
    if (view->profile->origin.traits.lacks_calls)
        warnings_add(view->report->warnings,
                     "%s: Cachegrind records no calls, so these are self costs",
                     view->profile->origin.path);
}

bool view_select(View *view, GraphDetail detail)
{
    const Report *report = view->report;
    const Filter *filter = &report->common->filter;
    if ((filter->root && !view_require_calls(view, "--root")) ||
        (filter->hide.count > 0 && !view_require_calls(view, "--hide")))
        return false;
    if (filter->root && filter_drops(filter))
        return FAIL(report->error,
                    "--root cannot go with --match or --ignore: a function's inclusive "
                    "cost cannot be split by what it calls");
    const Grouping functions = grouping_by_function(report->arena, view->profile);
    if (!selection_build(report->arena, &functions, &view->metrics, filter, detail,
                         &view->selection, report->error))
        return false;
    if (view->selection.graph.costs->estimated)
        warnings_add(report->warnings,
                     "--hide: where a hidden function has several callers and calls "
                     "visible ones, each caller's share is an estimate");
    if (selection_keeps_called_cost(&view->selection))
        warnings_add(report->warnings,
                     "--hide: some cost stays on hidden functions, since no call accounts for it");
    return true;
}

bool view_pair_metrics(const View *view, Metrics *const metrics[SIDES], MetricPairs *shown,
                       MetricPair *sort)
{
    const Report *report = view->report;
    for (Id i = 0; i < view->shown.count; i++) {
        MetricPair pair;
        if (!metric_pair_add(report->arena, metrics, view_metric(view, view->shown.items[i])->name,
                             &pair, report->error))
            return false;
        VECTOR_PUSH(report->arena, shown, pair);
    }
    return metric_pair_add(report->arena, metrics, view_metric(view, view->sort)->name, sort,
                           report->error);
}

bool view_select_to_compare(View *view)
{
    // Hiding works out the calls only for a whole graph.
    return view_select(view,
                       view->report->common->filter.hide.count > 0 ? GRAPH_WHOLE : GRAPH_SELF_ONLY);
}

bool view_compare(View *old, const View *new, Comparison *comparison)
{
    const Report *report = new->report;
    const PairingRules rules = {&report->common->renames, &report->common->search.path_maps};
    return view_select_to_compare(old) &&
           query_compare(report->arena,
                         (const Selection *const[]){&old->selection, &new->selection}, rules,
                         comparison, report->error);
}

bool view_check_filter(const Report *report, const Selection *selection, bool with_code)
{
    return !filter_drops(selection->filter) || selection_keeps_any(selection, with_code) ||
           FAIL(report->error, "%s: --match and --ignore leave no function",
                selection->graph.profile->origin.path);
}
