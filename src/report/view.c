#include "view.h"

#include "callsift/analysis/match.h"

bool view_choose_events(View *view, Report *report, Profile *profile)
{
    const Request *request = report->request;
    *view = (View){.report = report, .profile = profile};
    IdList named = {0};
    if (!request->show)
        VECTOR_PUSH(report->arena, &named, profile->default_event);
    else if (!events_resolve_list(report->arena, profile, request->show, &named, report->error))
        return false;
    // An event is a key in JSON, so it must not come twice.
    bool seen[MAX_EVENTS] = {false};
    for (Id i = 0; i < named.count; i++) {
        if (!seen[named.items[i]])
            VECTOR_PUSH(report->arena, &view->shown, named.items[i]);
        seen[named.items[i]] = true;
    }
    view->sort = view->shown.items[0];
    if (!request->sort)
        return true;
    if (!event_resolve(profile, text_of(request->sort), &view->sort, report->error))
        return false;
    if (!request->show && !seen[view->sort])
        VECTOR_PUSH(report->arena, &view->shown, view->sort);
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

static bool apply_hiding(View *view)
{
    const Report *report = view->report;
    bool *hide = ARENA_NEW(report->arena, bool, view->graph.count);
    if (!nodes_match(report->arena, &view->graph, &report->request->hide, "--hide", hide,
                     report->error) ||
        !call_graph_hide(report->arena, &view->graph, hide, report->error))
        return false;
    if (view->graph.estimated)
        warnings_add(report->warnings,
                     "--hide: where a hidden function has several callers and calls "
                     "visible ones, each caller's share is an estimate");
    return true;
}

bool view_test_filters(const View *view, const CallGraph *graph, bool *matched, bool *ignored)
{
    const Report *report = view->report;
    const Request *request = report->request;
    if (request->match.count == 0)
        memset(matched, true, graph->count * sizeof(bool));
    return nodes_match(report->arena, graph, &request->match, "--match", matched, report->error) &&
           nodes_match(report->arena, graph, &request->ignore, "--ignore", ignored, report->error);
}

void view_keep(View *view, bool *kept)
{
    const CallGraph *graph = &view->graph;
    view->kept = kept;
    memset(view->totals, 0, sizeof view->totals);
    for (NodeId node = 0; node < graph->count; node++) {
        kept[node] &= !graph->nodes[node].hidden;
        if (kept[node])
            costs_add(view->totals, cost_row(&graph->self, node), graph->self.width);
    }
}

static bool apply_filters(View *view)
{
    const uint32_t count = view->graph.count;
    bool *kept = ARENA_NEW(view->report->arena, bool, count),
         *ignored = ARENA_NEW(view->report->arena, bool, count);
    if (!view_test_filters(view, &view->graph, kept, ignored))
        return false;
    for (NodeId node = 0; node < count; node++)
        kept[node] &= !ignored[node];
    view_keep(view, kept);
    return true;
}

bool view_check_calls(const View *view)
{
    const Request *request = view->report->request;
    return (!request->root || view_require_calls(view, "--root")) &&
           (request->hide.count == 0 || view_require_calls(view, "--hide"));
}

bool view_build(View *view)
{
    const Report *report = view->report;
    const Request *request = report->request;
    if (!view_check_calls(view))
        return false;
    if (request->inclusive && view->profile->origin.traits.lacks_calls)
        warnings_add(report->warnings, "%s: Cachegrind records no calls, so these are self costs",
                     view->profile->origin.path);
    const Grouping grouping = grouping_by_function(report->arena, view->profile);
    const bool hides = report->request->hide.count > 0;
    return call_graph_build(report->arena, view->profile, &grouping,
                            hides ? GRAPH_WHOLE : view->detail, &view->graph, report->error) &&
           (!hides || apply_hiding(view)) && apply_filters(view);
}

bool view_keeps_any(const View *view)
{
    for (NodeId node = 0; node < view->graph.count; node++)
        if (view->kept[node])
            return true;
    return false;
}

bool view_check_filters(const View *view)
{
    return !request_filters(view->report->request) || view_keeps_any(view) ||
           FAIL(view->report->error, "%s: --match and --ignore leave no function",
                view->profile->origin.path);
}

bool view_find_root(const View *view, const CallGraph *graph, NodeId *root)
{
    const Report *report = view->report;
    if (request_filters(report->request))
        return FAIL(report->error,
                    "--root cannot go with --match or --ignore: a function's inclusive "
                    "cost cannot be split by what it calls");
    return node_find_one(report->arena, graph, report->request->root, root, report->error);
}

bool view_regroup(const View *view, const Grouping *grouping, const NodeId *image,
                  GraphDetail detail, Regrouped *result)
{
    const Report *report = view->report;
    CallGraph *graph = &result->graph;
    if (!call_graph_build(report->arena, view->profile, grouping, detail, graph, report->error))
        return false;
    graph->self = cost_table_new(report->arena, graph->count, graph->self.width, 0);
    result->kept = ARENA_NEW(report->arena, bool, graph->count);
    for (NodeId node = 0; node < view->graph.count; node++) {
        if (view->kept[node]) {
            result->kept[image[node]] = true;
            costs_add(cost_row(&graph->self, image[node]), cost_row(&view->graph.self, node),
                      graph->self.width);
        }
    }
    return true;
}

bool view_group_homes(const View *view, GroupBy by, NodeId *image, Regrouped *result)
{
    Arena *arena = view->report->arena;
    const CallGraph *graph = &view->graph;
    Function *homes = ARENA_NEW(arena, Function, graph->count);
    // What a filter drops stays out of its home, and so out of that home's inclusive cost.
    for (NodeId node = 0; node < graph->count; node++)
        homes[node] = view->kept[node] ? grouping_home(*call_graph_identity(graph, node), by)
                                       : *call_graph_identity(graph, node);
    const Grouping grouping = grouping_merge(arena, view->profile, &graph->grouping, homes, image);
    return view_regroup(view, &grouping, image, GRAPH_WITHOUT_EDGES, result);
}
