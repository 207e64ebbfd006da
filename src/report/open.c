// From the common options to a result, with the messages that name those options.
#include "callsift/report/open.h"

static const char *hiding_option(const Filter *filter)
{
    return filter->mine ? "--mine" : "--hide";
}

bool report_require_calls(const Report *report, const Profile *profile, const char *what)
{
    return !profile || !profile->traits.lacks_calls ||
           FAIL(report->error,
                "%s: Cachegrind records no calls, which %s needs; use valgrind --tool=callgrind",
                profile->origin.path, what);
}

static bool hides_all(const Selection *selection)
{
    return !memchr(selection->hide, false, selection->graph.count);
}

static void warn_of_hiding(const Report *report, const Selection *selection)
{
    const Filter *filter = &report->common->filter;
    if (filter->only.count > 0 && hides_all(selection))
        warnings_add(report->warnings, "%s: nothing that ran matches the pattern of --mine",
                     selection->graph.profile->origin.path);
    else if (filter->mine && hides_all(selection))
        warnings_add(report->warnings,
                     "--mine: no function looks like your own; name yours with --own=RE");
    else if (selection_keeps_called_cost(selection))
        warnings_add(report->warnings,
                     "%s: some cost stays on hidden functions, since no call accounts for it",
                     hiding_option(filter));
}

// A filter that leaves nothing on any side is a slip.
static bool check_what_is_left(const Report *report, const Result *result, bool only_code)
{
    const char *path = result->profiles[NEW]->origin.path;
    if (selection_keeps_any(result->sides[NEW], only_code))
        return true;
    if (!selection_keeps_any(result->sides[OLD], only_code))
        return FAIL_ABSENT(report->error, "%s: --match and --ignore leave no function", path);
    warnings_add(report->warnings, "%s: " ALL_DROPPED, path);
    return true;
}

const Result *report_open(const Report *report, const Profile *old, const Profile *new, Needs needs)
{
    const CommonOptions *common = report->common;
    const Filter *filter = &common->filter;
    const PairingRules rules = {&common->renames, &common->search.path_maps, common->demangle};
    const Request request = {common->show, common->sort, filter, rules, needs, &common->search};
    const char *option = filter->root ? "--root" : filter->leaf ? "--leaf" : hiding_option(filter);
    if (filter_needs(filter) != 0 &&
        (!report_require_calls(report, new, option) || !report_require_calls(report, old, option)))
        return NULL;
    const Result *result =
        result_open(report->arena, old, new, &request, report->warnings, report->error);
    if (!result)
        return NULL;
    // One phase of a run may well do without that code.
    if (filter->only.count > 0 && hides_all(result->sides[OLD]) && hides_all(result->sides[NEW]) &&
        !new->coverage.subset.what) {
        error_set(report->error, "%s: the pattern of --mine matches no function, file or object%s",
                  new->origin.path,
                  common->inlines ? "" : "; for an inlined function, add --inlines");
        return NULL;
    }
    if (filter_hides(filter))
        warn_of_hiding(report, result->sides[NEW]);
    if (filter_hides(filter) && old)
        warn_of_hiding(report, result->sides[OLD]);
    return !filter_drops(filter) || check_what_is_left(report, result, needs.only_code) ? result
                                                                                        : NULL;
}

bool report_refuse_ratios(const Report *report, const Result *result)
{
    return result->ratios.count == 0 ||
           FAIL(report->error, "%s is a ratio, which only top, calls, list and total show",
                result->ratios.items[0].name);
}

bool report_refuse_calls(const Report *report, const Result *result)
{
    const char *what = result->sorts_by_calls ? "--sort=calls" : NULL;
    for (Id i = 0; i < result->ratios.count; i++)
        if (result->ratios.items[i].under == ID_NONE)
            what = result->ratios.items[i].name;
    return !what || FAIL(report->error, "%s needs rows that are called: use top or calls", what);
}

bool report_check_drawable(const Report *report, const Result *result)
{
    for (int s = SIDES; s-- > 0;) {
        const Metric *metric = &result->metrics[s]->items[result->sort.id[s]];
        if (metric->losses != 0)
            return FAIL(
                report->error,
                "%s: %s has negative costs, which cannot be drawn; list them with callsift top",
                result->profiles[s]->origin.path, metric->name);
    }
    return true;
}

void report_warn_of_inclusive(const Report *report, const Result *result)
{
    for (int s = 0; s < SIDES; s++)
        if (result->profiles[s]->traits.lacks_calls)
            warnings_add(report->warnings,
                         "%s: Cachegrind records no calls, so these are self costs",
                         result->profiles[s]->origin.path);
}
