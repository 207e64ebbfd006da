// A call that came through hidden code belongs to the line that called that code. If several of the
// caller's lines can lead to it, they share it by their costs, and their counts are estimates.
#include "callsift/view/sites.h"

#include "callsift/analysis/focus.h"

// In hidden functions. Without a limit, a long chain of them takes quadratic time.
enum { LONGEST_SEARCH = 500 };

static void index_hidden_calls(Arena *arena, SiteIndex *index)
{
    const CallGraph *graph = index->graph;
    const FunctionCosts *costs = graph->costs;
    Id *edges = arena_ids(arena, costs->calls.count),
       *callers = arena_ids(arena, index->calls.list.count),
       *callees = arena_ids(arena, index->calls.list.count);
    for (Id i = 0; i < costs->calls.count; i++) {
        const Arc call = costs->calls.items[i];
        if (costs->direct_callers[i] != call.from &&
            (!graph->focus || focus_call_share(graph->focus, call) != SHARE_NONE))
            edges[i] = call_graph_edge_of(graph, call);
    }
    for (Id i = 0; i < index->calls.list.count; i++) {
        const Arc call = call_arc(graph->profile, &index->calls.list.items[i]);
        callers[i] = costs->hidden[call.to] ? call.from : ID_NONE;
        callees[i] = costs->hidden[call.to] ? call.to : ID_NONE;
    }
    index->by_callee =
        buckets_build(arena, callees, sizeof(Id), index->calls.list.count, costs->self.rows);
    index->rerouted =
        buckets_build(arena, edges, sizeof(Id), costs->calls.count, graph->edges.count);
    index->by_caller =
        buckets_build(arena, callers, sizeof(Id), index->calls.list.count, costs->self.rows);
    index->incoming = BUCKETS_BY(arena, &costs->unhidden->calls, to, costs->self.rows);
}

SiteIndex site_index_build(Arena *arena, const CallGraph *graph)
{
    SiteIndex index = {graph, line_calls_of(arena, graph)};
    const uint32_t count = index.calls.list.count;
    Id *edges = arena_ids(arena, count);
    for (Id i = 0; i < count; i++)
        edges[i] = call_graph_edge_of(graph, call_arc(graph->profile, &index.calls.list.items[i]));
    index.by_edge = buckets_build(arena, edges, sizeof(Id), count, graph->edges.count);
    if (graph->costs->direct_callers)
        index_hidden_calls(arena, &index);
    return index;
}

typedef struct {
    Arena arena;
    const SiteIndex *index;
    MetricId metric;
    KEY_TABLE(Place) places;
    Sites sites;
} Tally;

static Site *site_of(Tally *tally, Id call)
{
    const Call *made = &tally->index->calls.list.items[call];
    const Place place = {0,
                         tally->index->graph->profile->fragments.items[made->caller].file,
                         {made->position.line, 0}};
    const Id id = KEY_TABLE_ADD(&tally->arena, &tally->places, &place);
    return VECTOR_REACH(&tally->arena, &tally->sites, id, (Site){place.file, place.position.line});
}

static Cost cost_of(const Tally *tally, Id call)
{
    Cost costs[MAX_EVENTS];
    memset(costs, 0, tally->index->graph->self.width * sizeof(Cost));
    line_costs_sum(&tally->index->calls.costs, costs, call);
    return costs[tally->metric];
}

static void add_calls(Site *site, Cost count, Cost cost, bool is_estimate)
{
    site->calls.values.new += count;
    site->calls.bound |= is_estimate ? ESTIMATE : EXACT;
    site->cost = cost_saturated_sum(site->cost, cost);
}

// The calls of `caller` that lead to `hidden` through hidden functions alone. One of them does, so
// a single one needs no search. If the search is given up, any of them may.
static IdList find_ways(Arena *arena, const SiteIndex *index, FunctionId caller, FunctionId hidden)
{
    const FunctionCosts *costs = index->graph->costs;
    const IdList all = {buckets_at(&index->by_caller, caller),
                        buckets_size(&index->by_caller, caller)};
    KEY_TABLE(FunctionId) leads = {0};
    KEY_TABLE_ADD(arena, &leads, &hidden);
    for (Id next = 0; next < leads.count; next++) {
        if (all.count <= 1 || leads.count > LONGEST_SEARCH)
            return all;
        const FunctionId callee = leads.items[next];
        for (uint32_t i = 0; i < buckets_size(&index->incoming, callee); i++) {
            const Arc call = costs->unhidden->calls.items[buckets_at(&index->incoming, callee)[i]];
            if (costs->hidden[call.from])
                KEY_TABLE_ADD(arena, &leads, &call.from);
        }
    }
    IdList ways = {0};
    for (Id lead = 0; lead < leads.count; lead++) {
        const Id *calls = buckets_at(&index->by_callee, leads.items[lead]);
        for (uint32_t i = 0; i < buckets_size(&index->by_callee, leads.items[lead]); i++)
            if (profile_caller(index->graph->profile, &index->calls.list.items[calls[i]]) == caller)
                VECTOR_PUSH(arena, &ways, calls[i]);
    }
    return ways;
}

static void add_rerouted(Tally *tally, Id call)
{
    const FunctionCosts *costs = tally->index->graph->costs;
    Arena scratch = {0};
    const IdList ways = find_ways(&scratch, tally->index, costs->calls.items[call].from,
                                  costs->direct_callers[call]);
    Cost *counts = ARENA_NEW(&scratch, Cost, ways.count),
         *shares = ARENA_NEW(&scratch, Cost, ways.count);
    bool is_estimate = costs->estimated_calls[call];
    for (Id i = 0; i < ways.count; i++) {
        counts[i] = shares[i] = cost_of(tally, ways.items[i]);
        const Site own = *site_of(tally, ways.items[i]), *first = site_of(tally, ways.items[0]);
        is_estimate |= own.file != first->file || own.line != first->line;
    }
    if (ways.count > 0) {
        cost_apportion(costs->call_counts[call], counts, ways.count);
        cost_apportion(cost_row(&costs->call_costs, call)[tally->metric], shares, ways.count);
    }
    for (Id i = 0; i < ways.count; i++)
        add_calls(site_of(tally, ways.items[i]), counts[i], shares[i], is_estimate);
    arena_free(&scratch);
}

static int costlier_site_first(const void *context, Id a, Id b)
{
    const Site *sites = context;
    const int order = COMPARE(sites[b].cost, sites[a].cost);
    return order != 0 ? order : COMPARE(sites[a].line, sites[b].line);
}

Sites view_call_sites(Arena *arena, const SiteIndex *index, Id edge, MetricId metric)
{
    const CallGraph *graph = index->graph;
    Tally tally = {.index = index, metric};
    for (uint32_t i = 0; i < buckets_size(&index->by_edge, edge); i++) {
        const Id call = buckets_at(&index->by_edge, edge)[i];
        add_calls(site_of(&tally, call), cost_or_zero(index->calls.counts.items[call]),
                  cost_of(&tally, call), false);
    }
    for (uint32_t i = 0; index->rerouted.starts && i < buckets_size(&index->rerouted, edge); i++)
        add_rerouted(&tally, buckets_at(&index->rerouted, edge)[i]);
    const Id *order =
        ids_sorted(&tally.arena, tally.sites.count, costlier_site_first, tally.sites.items);
    Sites sites = {ARENA_NEW(arena, Site, tally.sites.count), 0, tally.sites.count};
    for (Id i = 0; i < tally.sites.count; i++) {
        Site site = tally.sites.items[order[i]];
        site.calls.is_known = call_graph_counts_calls(graph, graph->edges.items[edge].callee) &&
                              call_graph_counts_edge(graph, edge);
        if (site.line > 0 && (site.calls.bound == EXACT || site.calls.values.new > 0))
            VECTOR_PUSH(arena, &sites, site);
    }
    arena_free(&tally.arena);
    return sites;
}
