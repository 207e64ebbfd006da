#include "callsift/view/comparison.h"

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

// A pair is out of sight only if all of its functions are.
static void mark_hidden(const CallGraph *functions, const NodeId *group_of, CallGraph *groups)
{
    for (NodeId node = 0; node < groups->count; node++)
        groups->nodes[node].hidden = true;
    for (NodeId node = 0; node < functions->count; node++)
        groups->nodes[group_of[node]].hidden &= functions->nodes[node].hidden;
}

bool comparison_build(Arena *arena, const Selection sides[SIDES], const Filter *filter,
                      PairingRules rules, Comparison *comparison, Error *error)
{
    rules.ownership = (Ownership){&filter->own, NULL, &filter->only};
    *comparison = (Comparison){{sides[OLD], sides[NEW]}, .rules = rules};
    PairedSide *paired = comparison->paired;
    pairing_build(arena, (const CallGraph *const[]){&sides[OLD].graph, &sides[NEW].graph}, &rules,
                  paired);
    if (filter_drops(filter))
        selections_agree(arena, filter, comparison->paired, comparison->sides);
    for (int s = 0; s < SIDES; s++) {
        Selection *groups = &comparison->functions.sides[s];
        if (!selection_regroup(arena, &comparison->sides[s], &paired[s].grouping,
                               paired[s].of_whole, GRAPH_WHOLE, groups, error))
            return false;
        mark_hidden(&sides[s].graph, paired[s].of_whole, &groups->graph);
    }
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

DiffGraph comparison_graph(Arena *arena, const Comparison *comparison, MetricPair metric,
                           bool is_focused)
{
    const CallGraph *graphs[SIDES];
    for (int s = 0; s < SIDES; s++) {
        graphs[s] = &comparison->functions.sides[s].graph;
        graphs[s] = is_focused ? graphs[s] : call_graph_unfocused(graphs[s]);
    }
    return diff_graph_build(arena, graphs, comparison->paired, metric.id);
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
