#include "diff.h"

#include "callsift/analysis/match.h"

bool comparison_resolve(const Comparison *comparison, const char *name, Events *event)
{
    Error *error = comparison->report->error;
    uint32_t terms[SIDES];
    for (int s = 0; s < SIDES; s++) {
        Profile *profile = comparison->views[s].profile;
        if (!event_resolve(profile, text_of(name), &event->id[s], error))
            return false;
        terms[s] = profile->events.items[event->id[s]].terms;
    }
    return terms[OLD] == terms[NEW] || terms[OLD] == 0 || terms[NEW] == 0 ||
           FAIL(
               error,
               "%s is made of different events on the two sides; record both with the same options",
               name);
}

static bool choose_events(Comparison *comparison, Profile *const profiles[SIDES])
{
    Report *report = comparison->report;
    View *views = comparison->views;
    if (!view_choose_events(&views[OLD], report, profiles[OLD]))
        return false;
    views[NEW] = (View){.report = report, .profile = profiles[NEW]};
    for (Id i = 0; i <= views[OLD].shown.count; i++) {
        const bool is_sort = i == views[OLD].shown.count;
        Events event;
        if (!comparison_resolve(
                comparison,
                event_name(profiles[OLD], is_sort ? views[OLD].sort : views[OLD].shown.items[i]),
                &event))
            return false;
        if (is_sort)
            comparison->sort = event;
        else
            VECTOR_PUSH(report->arena, &comparison->shown, event);
    }
    return true;
}

static void collect_pairs(Arena *arena, Pairs *pairs, const PairedSide paired[SIDES])
{
    for (int s = 0; s < SIDES; s++) {
        for (NodeId id = 0; id < pairs->sides[s].graph.count; id++) {
            const NodeId partner = paired[s].partner[id];
            const bool partner_kept = partner != ID_NONE && pairs->sides[!s].kept[partner];
            if (!pairs->sides[s].kept[id] || (s == NEW && partner_kept))
                continue;
            Pair pair;
            pair.node[s] = id;
            pair.node[!s] = partner_kept ? partner : ID_NONE;
            VECTOR_PUSH(arena, &pairs->pairs, pair);
        }
    }
}

// Only what matching looks at.
static CallGraph named_groups(const View *view, const PairedSide *paired)
{
    return (CallGraph){view->profile, paired->grouping, paired->grouping.groups.count};
}

// Beside one that matches, a mistyped --match would leave its function unguarded.
static bool check_each_match(const Comparison *comparison, const PairedSide paired[SIDES])
{
    const Report *report = comparison->report;
    const StringList *patterns = &report->request->match;
    for (Id i = 0; i < patterns->count && request_has_limits(report->request); i++) {
        bool found = false;
        for (int s = 0; s < 2 * SIDES && !found; s++) {
            const View *view = &comparison->views[s % SIDES];
            const CallGraph graph =
                s < SIDES ? view->graph : named_groups(view, &paired[s % SIDES]);
            bool *matched = ARENA_NEW(report->arena, bool, graph.count);
            if (!nodes_match(report->arena, &graph, &(StringList){&patterns->items[i], 1, 0},
                             "--match", matched, report->error))
                return false;
            found = memchr(matched, true, graph.count) != NULL;
        }
        if (!found)
            return FAIL(report->error, "--match='%s' finds no function on either side",
                        patterns->items[i]);
    }
    return true;
}

// A filter keeps or drops a pair as a whole. Otherwise a clone, or a file that moved, would show
// as a change.
static bool filter_pairs(Comparison *comparison, const PairedSide paired[SIDES])
{
    Arena *arena = comparison->report->arena;
    bool *matched[SIDES], *ignored[SIDES];
    for (int s = 0; s < SIDES; s++) {
        const View *view = &comparison->views[s];
        const CallGraph named = named_groups(view, &paired[s]);
        matched[s] = ARENA_NEW(arena, bool, named.count);
        ignored[s] = ARENA_NEW(arena, bool, named.count);
        if (!view_test_filters(view, &named, matched[s], ignored[s]))
            return false;
        for (NodeId node = 0; node < view->graph.count; node++)
            matched[s][paired[s].of_whole[node]] |= view->kept[node];
    }
    for (int s = 0; s < SIDES; s++) {
        View *view = &comparison->views[s];
        for (NodeId node = 0; node < view->graph.count; node++) {
            const NodeId group = paired[s].of_whole[node], partner = paired[s].partner[group];
            const bool has_partner = partner != ID_NONE;
            view->kept[node] = (matched[s][group] || (has_partner && matched[!s][partner])) &&
                               !ignored[s][group] && !(has_partner && ignored[!s][partner]);
        }
        view_keep(view, view->kept);
    }
    const bool old_has = view_keeps_any(&comparison->views[OLD]),
               new_has = view_keeps_any(&comparison->views[NEW]);
    if (old_has && !new_has)
        warnings_add(comparison->report->warnings,
                     "%s: --match and --ignore leave no function: all are gone, inlined or renamed",
                     comparison->views[NEW].profile->origin.path);
    return (old_has || view_check_filters(&comparison->views[NEW])) &&
           check_each_match(comparison, paired);
}

static bool pair_functions(Comparison *comparison, Profile *const profiles[SIDES],
                           PairedSide paired[SIDES])
{
    Report *report = comparison->report;
    const Request *request = report->request;
    View *views = comparison->views;
    const CallGraph *const graphs[SIDES] = {&views[OLD].graph, &views[NEW].graph};
    views[OLD].detail = views[NEW].detail = GRAPH_SELF_ONLY;
    if (!view_build(&views[OLD]) || !view_build(&views[NEW]) ||
        !pairing_build(report->arena, profiles, graphs,
                       &(PairingRules){&request->renames, &request->path_maps}, paired,
                       report->error) ||
        (request_filters(request) && !filter_pairs(comparison, paired)))
        return false;
    // Edges serve only to name the former callers of what is gone.
    GraphDetail details[SIDES] = {GRAPH_WITHOUT_EDGES, GRAPH_WITHOUT_EDGES};
    for (NodeId id = 0; id < paired[OLD].grouping.groups.count; id++)
        if (paired[OLD].partner[id] == ID_NONE || request->hide.count > 0)
            details[OLD] = GRAPH_WHOLE;
    for (int s = 0; s < SIDES; s++)
        if (!view_regroup(&views[s], &paired[s].grouping, paired[s].of_whole, details[s],
                          &comparison->functions.sides[s]))
            return false;
    collect_pairs(report->arena, &comparison->functions, paired);
    return true;
}

static bool pair_homes(Comparison *comparison, Profile *const profiles[SIDES])
{
    Report *report = comparison->report;
    PairedSide paired[SIDES];
    for (int s = 0; s < SIDES; s++) {
        const View *view = &comparison->views[s];
        if (!view_group_homes(view, report->request->by,
                              arena_ids(report->arena, view->graph.count),
                              &comparison->rows.sides[s]))
            return false;
        paired[s].grouping = comparison->rows.sides[s].graph.grouping;
    }
    pairing_match(report->arena, profiles, &report->request->path_maps, paired);
    collect_pairs(report->arena, &comparison->rows, paired);
    return true;
}

static bool find_totals(Comparison *comparison)
{
    comparison->totals_exact = true;
    for (int s = 0; s < SIDES; s++) {
        const View *view = &comparison->views[s];
        const CallGraph *graph = &comparison->functions.sides[s].graph;
        const Cost *totals = view->totals;
        if (comparison->report->request->root) {
            NodeId root;
            if (!view_find_root(view, graph, &root))
                return false;
            totals = cost_row(&graph->inclusive, root);
            comparison->totals_exact &= graph->nodes[root].exact;
        }
        memcpy(comparison->totals[s], totals, graph->self.width * sizeof(Cost));
    }
    return true;
}

// With negative costs a difference can be twice as large as any sum.
static bool check_range(const Comparison *comparison)
{
    for (Id i = 0; i < comparison->shown.count; i++) {
        const Event *old =
            &comparison->views[OLD].profile->events.items[comparison->shown.items[i].id[OLD]];
        const Event *new =
            &comparison->views[NEW].profile->events.items[comparison->shown.items[i].id[NEW]];
        if (!cost_add(&(Cost){old->gains}, -new->losses) ||
            !cost_add(&(Cost){new->gains}, -old->losses))
            return FAIL(comparison->report->error, "the differences may not fit in signed 64 bits");
    }
    return true;
}

bool comparison_build(Comparison *comparison, Report *report, Profile *old, Profile *new)
{
    Profile *const profiles[SIDES] = {old, new};
    PairedSide paired[SIDES];
    *comparison = (Comparison){.report = report};
    if (!choose_events(comparison, profiles) || !gate_prepare(comparison) ||
        !check_range(comparison) || !pair_functions(comparison, profiles, paired) ||
        !find_totals(comparison))
        return false;
    conditions_compare(comparison);
    if (report->request->by != BY_FUNCTION)
        return pair_homes(comparison, profiles);
    comparison->rows = comparison->functions;
    return true;
}

static Cost measure_node(const CallGraph *graph, NodeId node, Measure measure, EventId event)
{
    if (node == ID_NONE)
        return 0;
    if (measure == MEASURE_CALLS)
        return graph->nodes[node].calls;
    return cost_row(measure == MEASURE_SELF ? &graph->self : &graph->inclusive, node)[event];
}

Change pair_change(const Pairs *pairs, Pair pair, Measure measure, Events event)
{
    return (Change){measure_node(&pairs->sides[OLD].graph, pair.node[OLD], measure, event.id[OLD]),
                    measure_node(&pairs->sides[NEW].graph, pair.node[NEW], measure, event.id[NEW])};
}

Change comparison_total(const Comparison *comparison, Events event)
{
    return (Change){comparison->totals[OLD][event.id[OLD]], comparison->totals[NEW][event.id[NEW]]};
}
