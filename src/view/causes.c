#include "callsift/view/causes.h"

#include "callsift/analysis/blame.h"
#include "callsift/analysis/ownership.h"

enum {
    MOST_CAUSES = 10,
    MOST_EFFECTS = 3,
    MINOR = 20,   // a cause of less than this part of the largest is left out
    SLIGHT = 100, // and so is an effect of less than this part of its cause
    CLEAR = 5,    // the first cause is clear if it has this part of all blame
};

typedef struct {
    Arena *arena;
    DiffGraph diff;
    Blame blame;
    SiteIndex sites; // of the new side, once a site is wanted
} CauseQuery;

static int by_vertex_name(const void *context, Id a, Id b)
{
    return diff_graph_compare(context, a, b);
}

static int by_callee_name(const void *context, Id a, Id b)
{
    const DiffGraph *diff = context;
    return diff_graph_compare(diff, diff->arcs.items[a].to, diff->arcs.items[b].to);
}

// Of several, the one that makes just as many calls as were added; or else the costliest. Cost that
// is gone may have been on any of them, and calls that are gone on a line that makes none now.
static Site find_site(CauseQuery *query, Id arc, Cost added)
{
    const DiffGraph *diff = &query->diff;
    const CallGraph *graph = diff->sides[NEW];
    Edge edge = {diff->vertices.items[diff->arcs.items[arc].from].pair.node[NEW],
                 diff->vertices.items[diff->arcs.items[arc].to].pair.node[NEW]};
    Site best = {NAME_EMPTY};
    for (; edge.recursive < 2 && added >= 0; edge.recursive++) {
        const Id id = call_graph_find_edge(graph, edge);
        if (id == ID_NONE)
            continue;
        if (!query->sites.graph)
            query->sites = site_index_build(query->arena, graph);
        const Sites sites = view_call_sites(query->arena, &query->sites, id, diff->metric[NEW]);
        if (sites.count > 1 && sides_delta(diff->links.items[arc].cost) < 0)
            break;
        for (Id i = 0; i < sites.count; i++) {
            const Site site = sites.items[i];
            if (sites.count > 1 && site.calls.bound != EXACT)
                return (Site){NAME_EMPTY};
            if (best.line == 0 || (best.calls.values.new != added &&site.calls.values.new == added))
                best = site;
        }
    }
    return best;
}

static Cause describe(CauseQuery *query, Id id)
{
    const DiffGraph *diff = &query->diff;
    const DiffVertex *vertex = &diff->vertices.items[id];
    Cause cause = {vertex->pair,
                   query->blame.amounts[id],
                   sides_delta(vertex->self),
                   {vertex->calls[OLD], vertex->calls[NEW]}};
    cause.rest = cost_saturated_sum(cause.amount, -cause.own);
    const uint32_t count = buckets_size(&diff->outgoing, id);
    Ranked *entries = ARENA_NEW(query->arena, Ranked, count);
    for (uint32_t i = 0; i < count; i++) {
        const Id arc = buckets_at(&diff->outgoing, id)[i];
        cost_add(&cause.rest, -query->blame.flows[arc]);
        entries[i] = (Ranked){cost_magnitude(query->blame.flows[arc]), arc};
    }
    Ranking ranking = ranking_start(query->arena, entries, count, by_callee_name, diff);
    for (Id arc; cause.effects.count < MOST_EFFECTS && (arc = ranking_next(&ranking)) != ID_NONE;) {
        const DiffLink *link = &diff->links.items[arc];
        const Cost flow = query->blame.flows[arc];
        if (cost_magnitude(flow) <= cost_magnitude(cause.amount) / SLIGHT)
            break;
        const Effect effect = {diff->vertices.items[diff->arcs.items[arc].to].pair,
                               flow,
                               {link->calls[OLD], link->calls[NEW]},
                               find_site(query, arc, sides_delta(link->calls))};
        VECTOR_PUSH(query->arena, &cause.effects, effect);
    }
    return cause;
}

// NULL if all are.
static const bool *find_relevant(Arena *arena, const DiffGraph *diff, const Totals *totals)
{
    // Another program may have any function in it.
    if (totals->root.node[NEW] == ID_NONE || started_has_costs(&totals->started[IN_PROGRAMS]))
        return NULL;
    bool *relevant = ARENA_NEW(arena, bool, diff->vertices.count);
    // A thread's start may have no name, but then it has no caller either, unlike the program's.
    bool *leads_to_root = ARENA_NEW(arena, bool, diff->vertices.count);
    const Id root = diff->vertex_of[NEW][totals->root.node[NEW]];
    leads_to_root[root] = relevant[root] = true;
    arcs_spread(arena, diff->vertices.count, &diff->arcs, AGAINST_ARCS, leads_to_root);
    for (Id id = 0; id < diff->vertices.count && started_has_costs(&totals->started[IN_THREADS]);
         id++)
        relevant[id] |= diff_graph_function_is(diff, id, function_starts_thread) ||
                        (buckets_size(&diff->incoming, id) == 0 && !leads_to_root[id]);
    arcs_spread(arena, diff->vertices.count, &diff->arcs, ALONG_ARCS, relevant);
    return relevant;
}

static bool has_changed(const Pairs *functions, MetricPair metric)
{
    for (Id i = 0; i < functions->pairs.count; i++)
        if (change_delta(pair_change(functions, functions->pairs.items[i], MEASURE_SELF, metric)) !=
            0)
            return true;
    return false;
}

Causes view_causes(Arena *arena, const Result *result, MetricPair metric)
{
    const Comparison *comparison = result->comparison;
    const Totals *totals = &result->totals;
    const bool is_focused = result_trusts_focus(result);
    Causes causes = {.change = change_delta(total_change(totals->inside, metric))};
    const Cost in_started = totals_started_delta(totals, metric);
    // What a function under the root does elsewhere is no change of the root.
    const Pairs whole = pairs_unfocused(&comparison->functions);
    if (!has_changed(is_focused ? &comparison->functions : &whole, metric) ||
        (totals->root.node[NEW] != ID_NONE && causes.change == 0 && in_started == 0))
        return causes;
    causes.change = cost_saturated_sum(causes.change, in_started);
    CauseQuery query = {arena, comparison_graph(arena, comparison, metric, is_focused)};
    const DiffGraph *diff = &query.diff;
    query.blame = blame_assign(arena, diff);
    causes.workload = query.blame.workload;
    const bool *relevant = is_focused ? NULL : find_relevant(arena, diff, totals);
    Ranked *entries = ARENA_NEW(arena, Ranked, diff->vertices.count);
    Cost all = 0;
    for (Id id = 0; id < diff->vertices.count; id++) {
        const Cost size = cost_magnitude(query.blame.amounts[id]);
        if (size > 0 && (!relevant || relevant[id])) {
            entries[causes.involved++] = (Ranked){size, id};
            all = cost_saturated_sum(all, size);
        }
    }
    Ranking ranking = ranking_start(arena, entries, causes.involved, by_vertex_name, diff);
    Cost largest = 0;
    for (Id id; causes.list.count < MOST_CAUSES && (id = ranking_next(&ranking)) != ID_NONE;) {
        const Cost size = cost_magnitude(query.blame.amounts[id]);
        largest = MAX(largest, size);
        if (size < largest / MINOR)
            break;
        VECTOR_PUSH(arena, &causes.list, describe(&query, id));
    }
    causes.is_clear = largest > 0 && largest >= all / CLEAR;
    return causes;
}
