#include "view.h"

View view_start(Report *report, const Profile *profile)
{
    return (View){report, profile, .metrics = metrics_start(report->arena, profile)};
}

bool view_open(View *view, Report *report, const Profile *profile)
{
    const CommonOptions *options = report->common;
    Arena *arena = report->arena;
    *view = view_start(report, profile);
    IdList named = {0};
    if (!options->show)
        VECTOR_PUSH(arena, &named,
                    metrics_add_event(arena, &view->metrics, profile->default_event));
    else if (!metrics_add_list(arena, &view->metrics, options->show, &named, report->error))
        return false;
    // An event is a key in JSON, so it must not come twice.
    bool seen[MAX_EVENTS] = {false};
    for (Id i = 0; i < named.count; i++) {
        if (!seen[named.items[i]])
            VECTOR_PUSH(arena, &view->shown, named.items[i]);
        seen[named.items[i]] = true;
    }
    view->sort = view->shown.items[0];
    if (!options->sort)
        return true;
    if (!metrics_add(arena, &view->metrics, text_of(options->sort), &view->sort, report->error))
        return false;
    if (!options->show && !seen[view->sort])
        VECTOR_PUSH(arena, &view->shown, view->sort);
    return true;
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

bool view_compare(View *old, const View *new, Comparison *comparison)
{
    const Report *report = new->report;
    const PairingRules rules = {&report->common->renames, &report->common->search.path_maps};
    // The former callers of a function that is gone must be visible ones.
    return view_select(old,
                       report->common->filter.hide.count > 0 ? GRAPH_WHOLE : GRAPH_SELF_ONLY) &&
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
