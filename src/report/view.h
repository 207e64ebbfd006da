// What every command but the classic report starts from: the chosen events, and whole functions
// under --hide, --match and --ignore.
#ifndef CALLSIFT_REPORT_VIEW_H
#define CALLSIFT_REPORT_VIEW_H

#include "callsift/analysis/call_graph.h"
#include "callsift/model/events.h"
#include "callsift/report/report.h"

typedef struct {
    Report *report;
    Profile *profile;
    IdList shown;
    EventId sort;
    GraphDetail detail; // a command that needs less than all may lower it before view_build
    CallGraph graph;
    bool *kept;              // by node: neither hidden nor filtered out
    Cost totals[MAX_EVENTS]; // of what is kept
} View;

// Resolves --show and --sort. Derive any other event before view_build.
bool view_choose_events(View *view, Report *report, Profile *profile);
bool view_build(View *view);

static inline bool view_open(View *view, Report *report, Profile *profile)
{
    return view_choose_events(view, report, profile) && view_build(view);
}

static inline bool request_filters(const Request *request)
{
    return request->match.count > 0 || request->ignore.count > 0;
}

// Sets the flags of the nodes that --match and --ignore match in any graph of the view's profile.
bool view_test_filters(const View *view, const CallGraph *graph, bool *matched, bool *ignored);

// Keeps the nodes marked in `kept` that are not hidden, and sums them.
void view_keep(View *view, bool *kept);
bool view_keeps_any(const View *view);

// A filter that leaves nothing is a slip, and an error.
bool view_check_filters(const View *view);

// Refuses a profile that records no calls. `what` needs them.
bool view_require_calls(const View *view, const char *what);

// The same for the options that were given. view_build calls it.
bool view_check_calls(const View *view);

// The node of --root in a graph of the view's profile. It cannot go together with a filter.
bool view_find_root(const View *view, const CallGraph *graph, NodeId *root);

// The same functions in larger groups. Costs are those of `grouping`, which merges the view's
// nodes as `image` says, but self costs are the view's, and only of what it keeps.
typedef struct {
    CallGraph graph;
    bool *kept;
} Regrouped;

bool view_regroup(const View *view, const Grouping *grouping, const NodeId *image,
                  GraphDetail detail, Regrouped *result);

// The same by file or object. Sets image[node] to the group of each of the view's nodes.
bool view_group_homes(const View *view, GroupBy by, NodeId *image, Regrouped *result);

#endif
