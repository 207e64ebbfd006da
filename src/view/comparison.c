#include "callsift/view/comparison.h"

#include "callsift/base/threads.h"
#include "callsift/view/find.h"

static void collect_pairs(Arena *arena, Pairs *pairs, const PairedSide paired[SIDES])
{
    pairs->how = paired[NEW].how;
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

// A filter keeps or drops a pair as a whole. Otherwise a clone, or a file that moved, would show
// as a change.
static void filter_pairs(Arena *arena, Comparison *comparison)
{
    const PairedSide *paired = comparison->paired;
    bool *matched[SIDES], *ignored[SIDES];
    for (int s = 0; s < SIDES; s++) {
        const Selection *side = &comparison->sides[s];
        matched[s] = filter_matches(arena, side->filter, &paired[s].grouping);
        ignored[s] = nodes_match(arena, &paired[s].grouping, &side->filter->ignore);
        for (NodeId node = 0; node < side->graph.count; node++)
            matched[s][paired[s].of_whole[node]] |= side->kept[node];
    }
    for (int s = 0; s < SIDES; s++) {
        Selection *side = &comparison->sides[s];
        side->kept = ARENA_NEW(arena, bool, side->graph.count);
        for (NodeId node = 0; node < side->graph.count; node++) {
            const NodeId group = paired[s].of_whole[node], partner = paired[s].partner[group];
            const bool has_partner = partner != ID_NONE;
            side->kept[node] = (matched[s][group] || (has_partner && matched[!s][partner])) &&
                               !ignored[s][group] && !(has_partner && ignored[!s][partner]) &&
                               !side->graph.nodes[node].hidden;
        }
    }
}

typedef struct {
    Comparison *comparison;
    Arena *arenas[SIDES];
    bool ok[SIDES];
    Error errors[SIDES];
} Regrouping;

static void regroup_side(void *context, unsigned side)
{
    Regrouping *work = context;
    Comparison *comparison = work->comparison;
    const PairedSide *paired = &comparison->paired[side];
    work->ok[side] = selection_regroup(work->arenas[side], &comparison->sides[side],
                                       &paired->grouping, paired->of_whole, GRAPH_WHOLE,
                                       &comparison->functions.sides[side], &work->errors[side]);
}

bool query_compare(Arena *arena, const Selection *const sides[SIDES], PairingRules rules,
                   Comparison *comparison, Error *error)
{
    const Filter *filter = sides[OLD]->filter;
    rules.own = &filter->own;
    *comparison = (Comparison){{*sides[OLD], *sides[NEW]}, .rules = rules};
    PairedSide *paired = comparison->paired;
    pairing_build(arena, (const CallGraph *const[]){&sides[OLD]->graph, &sides[NEW]->graph}, &rules,
                  paired);
    if (filter_drops(filter))
        filter_pairs(arena, comparison);
    Regrouping work = {comparison, {arena, arena_child(arena)}};
    threads_run(SIDES, rules.uses_threads, regroup_side, &work);
    for (int s = 0; s < SIDES; s++)
        if (!work.ok[s])
            return FAIL(error, "%s", work.errors[s].message);
    collect_pairs(arena, &comparison->functions, paired);
    return true;
}

bool comparison_group(Arena *arena, const Comparison *comparison, GroupBy by, Pairs *pairs,
                      Error *error)
{
    *pairs = by == BY_FUNCTION ? comparison->functions : (Pairs){.pairs = {0}};
    if (by == BY_FUNCTION)
        return true;
    const Profile *profiles[SIDES];
    PairedSide paired[SIDES];
    for (int s = 0; s < SIDES; s++) {
        if (!selection_group(arena, &comparison->sides[s], by, &pairs->sides[s], error))
            return false;
        profiles[s] = pairs->sides[s].graph.profile;
        paired[s].grouping = pairs->sides[s].graph.grouping;
    }
    pairing_match(arena, profiles, comparison->rules.path_maps, paired);
    collect_pairs(arena, pairs, paired);
    return true;
}

Selection comparison_selection(Arena *arena, const Comparison *comparison, int side)
{
    const Groups *groups = &comparison->functions.sides[side];
    const Selection *whole = &comparison->sides[side];
    Selection selection = {whole->filter, groups->graph, groups->kept};
    Node *nodes = selection.graph.nodes = ARENA_NEW(arena, Node, groups->graph.count);
    for (NodeId node = 0; node < groups->graph.count; node++) {
        nodes[node] = groups->graph.nodes[node];
        nodes[node].hidden = true;
    }
    for (NodeId node = 0; node < whole->graph.count; node++)
        nodes[comparison->paired[side].of_whole[node]].hidden &= whole->graph.nodes[node].hidden;
    return selection;
}

DiffGraph comparison_graph(Arena *arena, const Comparison *comparison, MetricPair metric)
{
    const Groups *sides = comparison->functions.sides;
    return diff_graph_build(arena, (const CallGraph *const[]){&sides[OLD].graph, &sides[NEW].graph},
                            comparison->paired, metric.id);
}

bool comparison_matches(Arena *arena, const Comparison *comparison, Pattern pattern)
{
    for (int i = 0; i < 2 * SIDES; i++) {
        const Grouping *grouping = i < SIDES ? &comparison->sides[i].graph.grouping
                                             : &comparison->paired[i - SIDES].grouping;
        if (memchr(nodes_match(arena, grouping, &(Patterns){&pattern, 1, 1}), true,
                   grouping->groups.count))
            return true;
    }
    return false;
}
