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
    DiffGraph joint;
    Blame blame;
    Buckets by_edge; // of the new side, once a site is wanted
} Inquiry;

static int by_vertex_name(const void *context, Id a, Id b)
{
    return diff_graph_compare(context, a, b);
}

static int by_callee_name(const void *context, Id a, Id b)
{
    const DiffGraph *joint = context;
    return diff_graph_compare(joint, joint->arcs.items[a].to, joint->arcs.items[b].to);
}

// Of several, the one that makes just as many calls as were added; or else the costliest.
static Site find_site(Inquiry *inquiry, Id arc, Cost added)
{
    const DiffGraph *joint = &inquiry->joint;
    const CallGraph *graph = joint->sides[NEW];
    Edge edge = {joint->vertices.items[joint->arcs.items[arc].from].pair.node[NEW],
                 joint->vertices.items[joint->arcs.items[arc].to].pair.node[NEW]};
    Site best = {NAME_EMPTY};
    for (; edge.recursive < 2; edge.recursive++) {
        const Id id = call_graph_find_edge(graph, edge);
        if (id == ID_NONE)
            continue;
        if (!inquiry->by_edge.starts)
            inquiry->by_edge = calls_by_edge(inquiry->arena, graph);
        const Sites sites =
            query_call_sites(inquiry->arena, graph, &inquiry->by_edge, id, joint->metric[NEW]);
        for (Id i = 0; i < sites.count; i++)
            if (best.line == 0 || (best.calls != added && sites.items[i].calls == added))
                best = sites.items[i];
    }
    return best;
}

static Cause describe(Inquiry *inquiry, Id id)
{
    const DiffGraph *joint = &inquiry->joint;
    const DiffVertex *vertex = &joint->vertices.items[id];
    Cause cause = {vertex->pair,
                   inquiry->blame.amounts[id],
                   sides_delta(vertex->self),
                   {vertex->calls[OLD], vertex->calls[NEW]}};
    cause.rest = cost_saturated_sum(cause.amount, -cause.own);
    const uint32_t count = buckets_size(&joint->outgoing, id);
    Ranked *entries = ARENA_NEW(inquiry->arena, Ranked, count);
    for (uint32_t i = 0; i < count; i++) {
        const Id arc = buckets_at(&joint->outgoing, id)[i];
        cost_add(&cause.rest, -inquiry->blame.flows[arc]);
        entries[i] = (Ranked){cost_magnitude(inquiry->blame.flows[arc]), arc};
    }
    Ranking ranking = ranking_start(inquiry->arena, entries, count, by_callee_name, joint);
    for (Id arc; cause.effects.count < MOST_EFFECTS && (arc = ranking_next(&ranking)) != ID_NONE;) {
        const DiffLink *link = &joint->links.items[arc];
        const Cost flow = inquiry->blame.flows[arc];
        if (cost_magnitude(flow) <= cost_magnitude(cause.amount) / SLIGHT)
            break;
        const Effect effect = {joint->vertices.items[joint->arcs.items[arc].to].pair,
                               flow,
                               {link->calls[OLD], link->calls[NEW]},
                               find_site(inquiry, arc, sides_delta(link->calls))};
        VECTOR_PUSH(inquiry->arena, &cause.effects, effect);
    }
    return cause;
}

// NULL if all are.
static const bool *find_relevant(Arena *arena, const DiffGraph *joint, const Totals *totals)
{
    // Another program may have any function in it.
    if (totals->root.node[NEW] == ID_NONE || started_has_costs(&totals->started[IN_PROGRAMS]))
        return NULL;
    bool *relevant = ARENA_NEW(arena, bool, joint->vertices.count);
    // A thread's start may have no name, but then it has no caller either, unlike the program's.
    bool *leads_to_root = ARENA_NEW(arena, bool, joint->vertices.count);
    const Id root = joint->vertex_of[NEW][totals->root.node[NEW]];
    leads_to_root[root] = relevant[root] = true;
    arcs_spread(arena, joint->vertices.count, &joint->arcs, AGAINST_ARCS, leads_to_root);
    for (Id id = 0; id < joint->vertices.count && started_has_costs(&totals->started[IN_THREADS]);
         id++)
        relevant[id] |= diff_graph_function_is(joint, id, function_starts_thread) ||
                        (buckets_size(&joint->incoming, id) == 0 && !leads_to_root[id]);
    arcs_spread(arena, joint->vertices.count, &joint->arcs, ALONG_ARCS, relevant);
    return relevant;
}

static bool has_changed(const Comparison *comparison, MetricPair metric)
{
    const Pairs *functions = &comparison->functions;
    for (Id i = 0; i < functions->pairs.count; i++)
        if (change_delta(pair_change(functions, functions->pairs.items[i], MEASURE_SELF, metric)) !=
            0)
            return true;
    return false;
}

Causes query_causes(Arena *arena, const Comparison *comparison, const Totals *totals,
                    MetricPair metric)
{
    Causes causes = {.change = change_delta(total_change(totals->inside, metric))};
    const Cost in_started = totals_started_delta(totals, metric);
    // What a function under the root does elsewhere is no change of the root.
    if (!has_changed(comparison, metric) ||
        (totals->root.node[NEW] != ID_NONE && causes.change == 0 && in_started == 0))
        return causes;
    causes.change = cost_saturated_sum(causes.change, in_started);
    Inquiry inquiry = {arena, comparison_graph(arena, comparison, metric)};
    const DiffGraph *joint = &inquiry.joint;
    inquiry.blame = blame_assign(arena, joint);
    causes.workload = inquiry.blame.workload;
    const bool *relevant = find_relevant(arena, joint, totals);
    Ranked *entries = ARENA_NEW(arena, Ranked, joint->vertices.count);
    Cost all = 0;
    for (Id id = 0; id < joint->vertices.count; id++) {
        const Cost size = cost_magnitude(inquiry.blame.amounts[id]);
        if (size > 0 && (!relevant || relevant[id])) {
            entries[causes.involved++] = (Ranked){size, id};
            all = cost_saturated_sum(all, size);
        }
    }
    Ranking ranking = ranking_start(arena, entries, causes.involved, by_vertex_name, joint);
    Cost largest = 0;
    for (Id id; causes.list.count < MOST_CAUSES && (id = ranking_next(&ranking)) != ID_NONE;) {
        const Cost size = cost_magnitude(inquiry.blame.amounts[id]);
        largest = MAX(largest, size);
        if (size < largest / MINOR)
            break;
        VECTOR_PUSH(arena, &causes.list, describe(&inquiry, id));
    }
    causes.is_clear = largest > 0 && largest >= all / CLEAR;
    return causes;
}
