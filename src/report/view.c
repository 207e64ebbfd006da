#include "callsift/report/view.h"

#include "callsift/base/threads.h"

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

// perf has events with a slash in their names.
static bool show_one(View *view, Text name)
{
    Report *report = view->report;
    const char *slash = text_find_last(name, '/');
    MetricId id;
    if (!slash || event_find(view->profile, name) != ID_NONE) {
        if (!metrics_add(report->arena, &view->metrics, name, &id, report->error))
            return false;
        show_metric(view, id);
        return true;
    }
    const Text under = text_between(slash + 1, text_end(name));
    Ratio ratio = {text_copy(report->arena, name), .under = ID_NONE};
    if (text_is(under, "calls") && !profile_counts_calls(view->profile))
        return FAIL(report->error, "%s: the profile does not count calls, which %s needs",
                    view->profile->origin.path, ratio.name);
    if (!metrics_add(report->arena, &view->metrics, text_between(name.bytes, slash), &ratio.over,
                     report->error) ||
        (!text_is(under, "calls") &&
         !metrics_add(report->arena, &view->metrics, under, &ratio.under, report->error)))
        return false;
    for (Id i = 0; i < view->ratios.count; i++)
        if (string_equal(view->ratios.items[i].name, ratio.name))
            return true;
    VECTOR_PUSH(report->arena, &view->ratios, ratio);
    return true;
}

static bool show_all(View *view, const char *names, bool is_list)
{
    Report *report = view->report;
    IdList ids = {0};
    if (!is_list)
        return show_one(view, text_of(names));
    if (!strchr(names, '/') &&
        !metrics_add_list(report->arena, &view->metrics, names, &ids, report->error))
        return false;
    for (Id i = 0; i < ids.count; i++)
        show_metric(view, ids.items[i]);
    for (Text rest = text_of(ids.count > 0 ? "" : names); rest.length > 0;)
        if (!show_one(view, text_take_until(&rest, ',')))
            return false;
    // A ratio says nothing without the count that it is of.
    if (view->shown.count == 0 && view->ratios.count > 0) {
        show_metric(view, view->ratios.items[0].over);
        view->shows_only_ratios = true;
    }
    return true;
}

bool view_refuse_ratios(const View *view)
{
    return view->ratios.count == 0 ||
           FAIL(view->report->error,
                "%s is a ratio, which only top, calls, list and total show, and not with --base",
                view->ratios.items[0].name);
}

bool view_refuse_ratios_to_calls(const View *view)
{
    for (Id i = 0; i < view->ratios.count; i++)
        if (view->ratios.items[i].under == ID_NONE)
            return FAIL(view->report->error, "%s needs rows that are called: use top or calls",
                        view->ratios.items[i].name);
    return true;
}

bool view_open_with(View *view, Report *report, const Profile *profile, const char *default_event)
{
    const CommonOptions *options = report->common;
    Arena *arena = report->arena;
    Metrics *metrics = &view->metrics;
    *view = view_start(report, profile);
    view->default_event = default_event;
    if (!show_all(view, options->show ? options->show : default_event, options->show != NULL))
        return false;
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
    return !view->profile->traits.lacks_calls ||
           FAIL(view->report->error,
                "%s: Cachegrind records no calls, which %s needs; use valgrind --tool=callgrind",
                origin->path, what);
}

void view_warn_of_inclusive(const View *view)
{
    if (view->profile->traits.lacks_calls)
        warnings_add(view->report->warnings,
                     "%s: Cachegrind records no calls, so these are self costs",
                     view->profile->origin.path);
}

bool view_select(View *view, GraphDetail detail)
{
    const Report *report = view->report;
    const Filter *filter = &report->common->filter;
    if ((filter->root && !view_require_calls(view, "--root")) ||
        (filter_hides(filter) && !view_require_calls(view, hiding_option(filter))))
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
                     "%s: where a hidden function has several callers and calls "
                     "visible ones, each caller's share is an estimate; callsift record --stacks "
                     "makes it exact",
                     hiding_option(filter));
    if (filter->mine && !memchr(view->selection.hide, false, view->selection.graph.count))
        warnings_add(report->warnings,
                     "--mine: no function looks like your own; name yours with --own=RE");
    else if (selection_keeps_called_cost(&view->selection))
        warnings_add(report->warnings,
                     "%s: some cost stays on hidden functions, since no call accounts for it",
                     hiding_option(filter));
    return true;
}

bool view_pair_metrics(const View *view, Metrics *const metrics[SIDES], MetricPairs *shown,
                       MetricPair *sort)
{
    const Report *report = view->report;
    if (!view_refuse_ratios(view))
        return false;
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

// One side of a comparison, with a report of its own for as long as a thread works on it.
typedef struct {
    View *view;
    Report report;
    Warnings warnings;
    Error error;
    bool ok;
} Selecting;

static void select_side(void *context, unsigned index)
{
    Selecting *side = (Selecting *)context + index;
    View *view = side->view;
    Report *report = view->report;
    view->report = &side->report;
    // Hiding works out the calls only for a whole graph.
    side->ok =
        view->selection.filter ||
        view_select(view, filter_hides(&report->common->filter) ? GRAPH_WHOLE : GRAPH_SELF_ONLY);
    view->report = report;
}

static bool select_both(View *old, View *new, bool at_once)
{
    const Report *report = new->report;
    // The new side's warnings and error come first.
    Selecting sides[SIDES] = {{new, *report}, {old, *report}};
    for (int s = 0; s < SIDES; s++) {
        sides[s].report.arena = arena_child(report->arena);
        sides[s].report.warnings = &sides[s].warnings;
        sides[s].report.error = &sides[s].error;
    }
    threads_run(SIDES, at_once, select_side, sides);
    bool ok = true;
    for (int s = 0; s < SIDES; s++) {
        if (ok)
            warnings_append(report->warnings, &sides[s].warnings);
        ok = ok && (sides[s].ok || FAIL(report->error, "%s", sides[s].error.message));
        arena_free(&sides[s].warnings.arena);
    }
    return ok;
}

// The C library matches a pattern on one thread at a time, and may need a deep stack for it.
static bool is_worth_a_thread(const View *view)
{
    enum { FUNCTIONS_FOR_A_THREAD = 1000 };
    const CommonOptions *common = view->report->common;
    const Filter *filter = &common->filter;
    const bool has_patterns =
        filter_drops(filter) || filter->hide.count + filter->own.count + common->renames.count > 0;
    return view->report->jobs > 1 && !has_patterns &&
           view->profile->functions.count >= FUNCTIONS_FOR_A_THREAD;
}

bool view_compare(View *old, View *new, Comparison *comparison)
{
    const Report *report = new->report;
    const PairingRules rules = {&report->common->renames, &report->common->search.path_maps,
                                report->common->demangle, is_worth_a_thread(new)};
    return select_both(old, new, rules.uses_threads) &&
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

bool view_check_drawable(const View *view)
{
    const Metric *metric = view_metric(view, view->sort);
    return metric->losses == 0 ||
           FAIL(view->report->error,
                "%s: %s has negative costs, which cannot be drawn; list them with callsift top",
                view->profile->origin.path, metric->name);
}

bool view_all_splittable(const View *view, IdList *metrics)
{
    for (MetricId id = 0; id < view->metrics.count; id++) {
        if (view_metric(view, id)->losses != 0)
            return FAIL(view->report->error,
                        "%s: %s has negative costs, which cannot be split by their callers",
                        view->profile->origin.path, view_metric(view, id)->name);
        VECTOR_PUSH(view->report->arena, metrics, id);
    }
    return true;
}
