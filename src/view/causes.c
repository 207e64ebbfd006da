#include "callsift/view/causes.h"

#include "callsift/analysis/ownership.h"
#include "edited.h"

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
    Edited edited;   // all NULL if the edits are not known
    SiteIndex sites; // of the new side, once a site is wanted
} CauseQuery;

static bool has_hash(Arena *arena, const Profile *profile, const char *path)
{
    for (Id i = 0; profile->build && i < profile->build->sources.count; i++) {
        const char *source = profile_string(profile, profile->build->sources.items[i]);
        if (patch_path_fits(arena, path, source) && profile_source_hash(profile, text_of(source)))
            return true;
    }
    return false;
}

Evidence evidence_gather(Arena *arena, const Result *result, const SourceSearch *search,
                         const Patch *patch, bool is_final)
{
    Evidence evidence = {edits_open(arena, search, result->profiles), .is_known = patch != NULL};
    const bool has_hashes = !is_final && edits_add_all(evidence.edits, &evidence.patch);
    evidence.is_known |= has_hashes;
    if (!has_hashes)
        evidence.patch.count = 0;
    for (Id i = 0; patch && i < patch->count; i++) {
        const PatchFile *file = &patch->items[i];
        if (!has_hashes || !has_hash(arena, result->profiles[OLD], file->paths[OLD]) ||
            !has_hash(arena, result->profiles[NEW], file->paths[NEW]))
            VECTOR_PUSH(arena, &evidence.patch, *file);
    }
    return evidence;
}

static int by_vertex_name(const void *context, Id a, Id b)
{
    return diff_graph_compare(context, a, b);
}

// An arc, or beyond those a handover.
static Id effect_vertex(const CauseQuery *query, Id effect)
{
    const ArcList *arcs = &query->diff.arcs;
    return effect < arcs->count ? arcs->items[effect].to
                                : query->blame.handovers.items[effect - arcs->count].from;
}

static int by_effect_name(const void *context, Id a, Id b)
{
    const CauseQuery *query = context;
    return diff_graph_compare(&query->diff, effect_vertex(query, a), effect_vertex(query, b));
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

// Of several, the one whose copy has changed most.
static Pair find_host(const DiffGraph *diff, Id id)
{
    Pair host = {{ID_NONE, ID_NONE}};
    for (uint32_t depth = 0; depth < DEEPEST_SCOPE && diff_graph_is_inlined(diff, id); depth++) {
        const Id *arcs = buckets_at(&diff->incoming, id);
        Cost largest = -1;
        for (uint32_t i = 0, count = buckets_size(&diff->incoming, id); i < count; i++) {
            const Cost change = cost_magnitude(sides_delta(diff->links.items[arcs[i]].cost));
            if (change > largest) {
                largest = change;
                id = diff->arcs.items[arcs[i]].from;
                host = diff->vertices.items[id].pair;
            }
        }
    }
    return host;
}

static Effect describe_effect(CauseQuery *query, Id effect)
{
    const DiffGraph *diff = &query->diff;
    const Pair pair = diff->vertices.items[effect_vertex(query, effect)].pair;
    if (effect >= diff->arcs.count)
        return (Effect){pair, query->blame.handovers.items[effect - diff->arcs.count].amount,
                        .is_indirect = true};
    const DiffLink *link = &diff->links.items[effect];
    return (Effect){pair,
                    query->blame.flows[effect],
                    {link->calls[OLD], link->calls[NEW]},
                    find_site(query, effect, sides_delta(link->calls))};
}

static Cause describe(CauseQuery *query, Id id)
{
    const DiffGraph *diff = &query->diff;
    const Blame *blame = &query->blame;
    const DiffVertex *vertex = &diff->vertices.items[id];
    Cause cause = {vertex->pair,
                   blame->amounts[id],
                   sides_delta(vertex->self),
                   {vertex->calls[OLD], vertex->calls[NEW]},
                   .handed = blame->handed[id],
                   .edit = query->edited.sites ? query->edited.sites[id] : (EditSite){NULL},
                   find_host(diff, id)};
    cause.rest = cost_saturated_sum(cause.amount, -cause.own);
    uint32_t count = buckets_size(&diff->outgoing, id);
    Ranked *entries = ARENA_NEW(query->arena, Ranked, (size_t)count + blame->handovers.count);
    for (uint32_t i = 0; i < count; i++) {
        const Id arc = buckets_at(&diff->outgoing, id)[i];
        cost_add(&cause.rest, -blame->flows[arc]);
        entries[i] = (Ranked){cost_magnitude(blame->flows[arc]), arc};
    }
    for (Id i = 0; i < blame->handovers.count; i++) {
        const Handover handover = blame->handovers.items[i];
        if (handover.to != id)
            continue;
        cost_add(&cause.indirect, handover.amount);
        entries[count++] = (Ranked){cost_magnitude(handover.amount), diff->arcs.count + i};
    }
    cost_add(&cause.rest, -cause.indirect);
    Ranking ranking = ranking_start(query->arena, entries, count, by_effect_name, query);
    for (Id next;
         cause.effects.count < MOST_EFFECTS && (next = ranking_next(&ranking)) != ID_NONE;) {
        const Effect effect = describe_effect(query, next);
        if (cost_magnitude(effect.amount) <= cost_magnitude(cause.amount) / SLIGHT)
            break;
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

// Also notes what else differs.
static void assign_blame(CauseQuery *query, const Comparison *comparison, const Evidence *evidence,
                         Causes *causes)
{
    Arena *arena = query->arena;
    KnownEdits edits = {NULL};
    if (evidence && evidence->is_known) {
        causes->others = comparison_list_differences(arena, comparison);
        causes->first_file = causes->others.count;
        query->edited = edited_find(arena, &query->diff, evidence);
        causes->lacks_source = query->edited.lacks_source;
        edits = (KnownEdits){query->edited.touches, causes->others.count == 0};
        for (Id i = 0; i < evidence->patch.count; i++)
            if (!query->edited.is_used[i])
                VECTOR_PUSH(arena, &causes->others, evidence->patch.items[i].paths[NEW]);
    }
    query->blame = blame_assign(arena, &query->diff, edits);
}

Causes view_causes(Arena *arena, const Result *result, MetricPair metric, const Evidence *evidence)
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
    assign_blame(&query, comparison, evidence, &causes);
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
