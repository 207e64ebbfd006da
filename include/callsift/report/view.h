// Turns the common options into a question: the metrics of --show and --sort, and whole functions
// under --hide, --match and --ignore. Every command but the classic report and merge starts here.
#ifndef CALLSIFT_REPORT_VIEW_H
#define CALLSIFT_REPORT_VIEW_H

#include "callsift/report/report.h"
#include "callsift/view/comparison.h"

// A column such as D1mr/Dr.
typedef struct {
    const char *name;
    MetricId over, under; // the second is ID_NONE for the number of calls
} Ratio;

// It must not be copied once it is selected from.
typedef struct {
    Report *report;
    const Profile *profile;
    Metrics metrics;
    const char *default_event;
    IdList shown;
    uint32_t telling; // the first so many of those say where cost is; after them Samples may follow
    MetricId sort;
    VECTOR(Ratio) ratios;
    bool shows_only_ratios; // `shown` then has an event that the user did not ask for
    const Cost *wholes;     // by metric, if shares are not of the whole profile; or NULL
    Selection selection;
} View;

// With no metric shown yet.
View view_start(Report *report, const Profile *profile);

// Resolves --show and --sort. Add any other metric before view_select.
bool view_open(View *view, Report *report, const Profile *profile);

// For a report that has no place for a ratio.
bool view_refuse_ratios(const View *view);

// The same for one whose rows have no calls.
bool view_refuse_ratios_to_calls(const View *view);

// The same, with another event for the profile's default one.
bool view_open_with(View *view, Report *report, const Profile *profile, const char *default_event);

bool view_select(View *view, GraphDetail detail);

// Finds the view's shown events and its sort event on both sides of a comparison.
bool view_pair_metrics(const View *view, Metrics *const metrics[SIDES], MetricPairs *shown,
                       MetricPair *sort);

// Selects from each view unless that is done, no more than a comparison needs, and pairs their
// functions.
bool view_compare(View *old, View *new, Comparison *comparison);

static inline const Metric *view_metric(const View *view, MetricId id)
{
    return &view->metrics.items[id];
}

// What a share of that metric is a share of.
static inline Cost view_whole(const View *view, MetricId id)
{
    return view->wholes ? view->wholes[id] : metric_total(view_metric(view, id));
}

// The option that hides functions, for a message.
static inline const char *hiding_option(const Filter *filter)
{
    return filter->mine ? "--mine" : "--hide";
}

// A filter that leaves nothing is a slip, and an error. See selection_keeps_any.
bool view_check_filter(const Report *report, const Selection *selection, bool with_code);

// Refuses negative costs in the sort event, which no picture or tree can show.
bool view_check_drawable(const View *view);

// Lists all metrics for query_under_root, unless one has negative costs.
bool view_all_splittable(const View *view, IdList *metrics);

// Refuses a profile that records no calls. `what` needs them.
bool view_require_calls(const View *view, const char *what);

// Warns, if the profile records no calls, that inclusive costs are only self costs.
void view_warn_of_inclusive(const View *view);

#endif
