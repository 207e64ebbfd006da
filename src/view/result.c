// The pipeline: choose the events, hide and match on each side, pair the sides, and focus.
#include "callsift/view/find.h"
#include "events.h"

// A root or a leaf, on each side.
typedef struct {
    const char *name; // or NULL
    Pair pair;
    End ends[SIDES];
    Total totals[SIDES];
} FoundEnd;

typedef struct {
    Arena *arena;
    const Request *request;
    Error *error;
    Result *result;
    int first; // side
    Metrics *metrics[SIDES];
    Selection *sides; // by side
    Comparison *comparison;
    FoundEnd root, leaf;
} Opening;

static bool needs_focus(const Opening *opening)
{
    const Request *request = opening->request;
    return filter_focuses(request->filter) &&
           !(request->needs.only_total && filter_leaves_one_end(request->filter));
}

static GraphDetail choose_detail(const Opening *opening)
{
    const Request *request = opening->request;
    const bool has_old = opening->result->has_old;
    // Hiding works out the calls only for a whole graph, and a comparison needs them.
    if (request->needs.stacks || needs_focus(opening) || (has_old && filter_hides(request->filter)))
        return GRAPH_WHOLE;
    if (has_old)
        return GRAPH_SELF_ONLY; // it makes graphs of its own
    return filter_focuses(request->filter) ? GRAPH_WITHOUT_EDGES : request->needs.detail;
}

static bool select_and_pair(Opening *opening)
{
    Arena *arena = opening->arena;
    const Request *request = opening->request;
    Result *result = opening->result;
    opening->sides = ARENA_NEW(arena, Selection, SIDES);
    for (int s = opening->first; s < SIDES; s++)
        if (!selection_build(arena, opening->metrics[s], request->filter,
                             result->has_old ? NULL : request->rules.renames,
                             choose_detail(opening), &opening->sides[s], opening->error))
            return false;
    if (result->has_old) {
        result->comparison = opening->comparison = ARENA_NEW(arena, Comparison, 1);
        if (!comparison_build(arena, opening->sides, request->filter, request->rules,
                              opening->comparison, opening->error))
            return false;
        opening->sides = opening->comparison->sides;
    }
    for (int s = 0; s < SIDES; s++) {
        result->sides[s] = &opening->sides[MAX(s, opening->first)];
        result->functions[s] =
            result->has_old ? &opening->comparison->functions.sides[s] : result->sides[s];
    }
    return true;
}

// ---- The root and the leaf

// `group_of` puts the whole functions into the nodes of `groups`, one of which is the end.
static void take_end(const Opening *opening, FoundEnd *found, int side, const CallGraph *groups,
                     const NodeId *group_of, NodeId group)
{
    Arena *arena = opening->arena;
    const uint32_t count = opening->sides[side].graph.count, width = groups->self.width;
    bool *nodes = ARENA_NEW(arena, bool, count);
    for (NodeId node = 0; node < count; node++)
        nodes[node] = (group_of ? group_of[node] : node) == group;
    found->totals[side] =
        group != ID_NONE ? total_of_node(arena, groups, group)
                         : (Total){ARENA_NEW(arena, Cost, width), ARENA_NEW(arena, Bound, width)};
    found->ends[side] = (End){nodes, found->totals[side].costs,
                              group != ID_NONE ? groups->nodes[group].bound : EXACT};
}

static bool find_end_alone(const Opening *opening, FoundEnd *found)
{
    Arena *arena = opening->arena;
    const CallGraph *graph = &opening->sides[NEW].graph;
    IdList nodes;
    if (!nodes_find_one(arena, graph, found->name, &nodes, opening->error))
        return false;
    if (nodes.count == 1) {
        take_end(opening, found, NEW, graph, NULL, nodes.items[0]);
        return true;
    }
    // One clone may run inside another, so their inclusive costs cannot be summed.
    Function *identities = ARENA_NEW(arena, Function, graph->count);
    memcpy(identities, graph->grouping.groups.items, graph->count * sizeof(Function));
    for (Id i = 1; i < nodes.count; i++)
        identities[nodes.items[i]] = identities[nodes.items[0]];
    NodeId *image = arena_ids(arena, graph->count);
    const Grouping grouping = grouping_merge(arena, graph->profile, &graph->grouping,
                                             graph->grouping.names, identities, image);
    CallGraph merged;
    if (!call_graph_build(arena, graph->costs, &grouping, GRAPH_WITHOUT_EDGES, &merged,
                          opening->error))
        return false;
    take_end(opening, found, NEW, &merged, image, image[nodes.items[0]]);
    return true;
}

static bool find_end(const Opening *opening, const char *name, FoundEnd *found)
{
    const Comparison *comparison = opening->comparison;
    *found = (FoundEnd){name, {{ID_NONE, ID_NONE}}};
    if (!name || !comparison)
        return !name || find_end_alone(opening, found);
    if (!comparison_find_one(opening->arena, comparison, name, &found->pair, opening->error))
        return false;
    for (int s = 0; s < SIDES; s++) {
        const CallGraph *groups = &comparison->functions.sides[s].graph;
        const NodeId group = found->pair.node[s];
        // A leaf that only the new side reaches has grown from nothing.
        const bool is_needed =
            opening->request->needs.both_roots && (s == NEW || found == &opening->root);
        if (group == ID_NONE ? is_needed : groups->nodes[group].hidden)
            return nodes_fail_unknown(opening->arena, groups, name, opening->error);
        take_end(opening, found, s, groups, comparison->paired[s].of_whole, group);
    }
    return true;
}

// By metric: whether to split it among stacks, which negative costs of calls do not allow.
static const bool *choose_metrics_to_split(const Opening *opening, int side, uint32_t asked)
{
    const Result *result = opening->result;
    const Metrics *metrics = opening->metrics[side];
    bool *wanted = ARENA_NEW(opening->arena, bool, metrics->count);
    for (MetricId id = 0; id < metrics->count; id++) {
        bool is_shown = id == result->sort.id[side];
        for (Id i = 0; i < result->shown.count; i++)
            is_shown |= id == result->shown.items[i].id[side];
        const bool can_split =
            metrics->items[id].losses == 0 || profile_has_stacks(metrics->profile);
        if (is_shown && !can_split) {
            error_set(opening->error,
                      "%s: %s has negative costs, which cannot be split by their callers",
                      metrics->profile->origin.path, metrics->items[id].name);
            return NULL;
        }
        wanted[id] = can_split && (id < asked || !filter_leaves_one_end(result->filter));
    }
    return wanted;
}

static bool root_leads_to_leaf(const Opening *opening, int side)
{
    const CallGraph *graph = &opening->sides[side].graph;
    for (NodeId node = 0; node < graph->count; node++)
        if (graph->nodes[node].is_leaf && !graph->nodes[node].is_outside)
            return true;
    return false;
}

// `asked` is by side: the metrics after so many are wanted only for their totals.
static bool focus_sides(const Opening *opening, const uint32_t asked[SIDES])
{
    Arena *arena = opening->arena;
    const FoundEnd *root = &opening->root, *leaf = &opening->leaf;
    bool are_joined = !root->name || !leaf->name;
    for (int s = opening->first; s < SIDES; s++) {
        Selection *side = &opening->sides[s];
        const bool *wanted = choose_metrics_to_split(opening, s, asked[s]);
        if (!wanted)
            return false;
        const Focus *focus = focus_build(arena, &side->graph, side->hide,
                                         (Ends){root->ends[s], leaf->ends[s]}, wanted);
        side->graph = focus_graph(arena, focus, &side->graph);
        if (opening->comparison)
            selection_refocus(arena, side, opening->comparison->paired[s].of_whole,
                              &opening->comparison->functions.sides[s]);
        are_joined = are_joined || root_leads_to_leaf(opening, s);
    }
    return are_joined ||
           FAIL_ABSENT(opening->error, "no calls lead from %s to %s", root->name, leaf->name);
}

// ---- Totals

// Memory on a stack that is cut short may belong under the root or the leaf.
static Total total_in_focus(const Opening *opening, int side)
{
    const Total total = total_of_selection(opening->arena, opening->result->functions[side]);
    const uint32_t width = opening->metrics[side]->count;
    Bound *bounds = ARENA_NEW(opening->arena, Bound, width);
    for (MetricId id = 0; id < width; id++) {
        bounds[id] = total.bounds[id];
        if (opening->root.name)
            bounds[id] |= opening->root.totals[side].bounds[id] & LOWER_BOUND;
        if (opening->leaf.name)
            bounds[id] |= opening->leaf.totals[side].bounds[id] & LOWER_BOUND;
    }
    return (Total){total.costs, bounds};
}

static const Cost *sum_self_costs(Arena *arena, const CallGraph *graph)
{
    Cost *sums = ARENA_NEW(arena, Cost, graph->self.width);
    for (NodeId node = 0; node < graph->count; node++)
        costs_add(sums, cost_row(&graph->self, node), graph->self.width);
    return sums;
}

static void find_totals(const Opening *opening)
{
    Arena *arena = opening->arena;
    Result *result = opening->result;
    Totals *totals = &result->totals;
    const bool has_one_end = filter_leaves_one_end(result->filter);
    const FoundEnd *end = opening->root.name ? &opening->root : &opening->leaf;
    *totals = (Totals){.root = opening->root.pair, opening->leaf.pair};
    for (int s = 0; s < SIDES; s++) {
        const int own = MAX(s, opening->first);
        totals->inside[s] = has_one_end ? end->totals[own] : total_in_focus(opening, own);
        if (needs_focus(opening))
            result->wholes[s] = sum_self_costs(arena, &result->sides[s]->graph);
    }
    for (StartedKind kind = 0; kind < STARTED_KINDS && result->comparison; kind++) {
        const Started started = comparison_started(arena, result->comparison, totals->root, kind);
        totals->root_starts_work |= started_has_costs(&started) || started.lacks_old;
        if (has_one_end)
            totals->started[kind] = started;
    }
}

// With no filter these are the profiles' own totals, and the graphs can do without their columns.
static MetricPairs add_other_events(const Opening *opening, Metrics *metrics[SIDES])
{
    for (int s = 0; s < SIDES; s++) {
        metrics[s] = opening->metrics[s];
        if (filter_is_empty(opening->request->filter)) {
            metrics[s] = ARENA_NEW(opening->arena, Metrics, 1);
            *metrics[s] = metrics_start(opening->arena, opening->result->profiles[s]);
        }
    }
    return opening->request->needs.other_totals
               ? events_add_others(opening->arena, opening->result, metrics)
               : (MetricPairs){0};
}

static void find_other_totals(const Opening *opening, Metrics *const metrics[SIDES],
                              const MetricPairs *others)
{
    Result *result = opening->result;
    Total totals[SIDES];
    for (int s = 0; s < SIDES; s++)
        totals[s] = metrics[s] == opening->metrics[s]
                        ? result->totals.inside[s]
                        : total_of_profile(opening->arena, metrics[s]);
    for (Id i = 0; i < others->count; i++) {
        const MetricPair metric = others->items[i];
        bool is_known = true;
        for (int s = 0; s < SIDES && needs_focus(opening) && !filter_leaves_one_end(result->filter);
             s++)
            is_known &= result->sides[s]->graph.focus->is_wanted[metric.id[s]];
        if (is_known)
            VECTOR_PUSH(opening->arena, &result->others,
                        (OtherTotal){&metrics[OLD]->items[metric.id[OLD]],
                                     total_change(totals, metric), total_bound(totals, metric)});
    }
}

const Result *result_open(Arena *arena, const Profile *old, const Profile *new,
                          const Request *request, Warnings *warnings, Error *error)
{
    const Filter *filter = request->filter;
    Result *result = ARENA_NEW(arena, Result, 1);
    *result = (Result){filter, request->search, old != NULL, {old ? old : new, new}};
    Opening opening = {arena, request, error, result, old ? OLD : NEW};
    Metrics *metrics = ARENA_NEW(arena, Metrics, SIDES), *other_metrics[SIDES];
    for (int s = 0; s < SIDES; s++) {
        metrics[s] = metrics_start(arena, result->profiles[s]);
        result->metrics[s] = opening.metrics[s] = &metrics[MAX(s, opening.first)];
    }
    if (!events_choose(arena, result, opening.metrics, request, warnings, error))
        return NULL;
    const uint32_t asked[SIDES] = {metrics[OLD].count, metrics[NEW].count};
    const MetricPairs others = add_other_events(&opening, other_metrics);
    for (int s = 0; s < SIDES; s++) {
        result->totals.inside[s] = total_of_profile(arena, result->metrics[s]);
        result->wholes[s] = result->totals.inside[s].costs;
    }
    if (request->needs.only_total && !old && filter_is_empty(filter))
        return result;
    if (!select_and_pair(&opening) || !find_end(&opening, filter->root, &opening.root) ||
        !find_end(&opening, filter->leaf, &opening.leaf) ||
        (needs_focus(&opening) && !focus_sides(&opening, asked)))
        return NULL;
    find_totals(&opening);
    find_other_totals(&opening, other_metrics, &others);
    if (old)
        comparison_check_conditions(arena, result->comparison, warnings);
    return result;
}

bool result_trusts_focus(const Result *result)
{
    const Focus *old = result_graph(result, OLD)->focus, *new = result_graph(result, NEW)->focus;
    return !new || result->filter->leaf ||
           (old->is_exact && new->is_exact && !result->totals.root_starts_work);
}
