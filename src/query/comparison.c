#include "callsift/query/comparison.h"

#include "callsift/analysis/ownership.h"
#include "callsift/query/find.h"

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

bool query_compare(Arena *arena, const Selection *const sides[SIDES], PairingRules rules,
                   Comparison *comparison, Error *error)
{
    *comparison = (Comparison){{*sides[OLD], *sides[NEW]}, .rules = rules};
    const Filter *filter = sides[OLD]->filter;
    PairedSide *paired = comparison->paired;
    pairing_build(arena, (const CallGraph *const[]){&sides[OLD]->graph, &sides[NEW]->graph}, &rules,
                  paired);
    if (filter_drops(filter))
        filter_pairs(arena, comparison);
    for (int s = 0; s < SIDES; s++)
        if (!selection_regroup(arena, &comparison->sides[s], &paired[s].grouping,
                               paired[s].of_whole, GRAPH_WHOLE, &comparison->functions.sides[s],
                               error))
            return false;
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

Joint comparison_joint(Arena *arena, const Comparison *comparison, MetricPair metric)
{
    const Groups *sides = comparison->functions.sides;
    return joint_build(arena, (const CallGraph *const[]){&sides[OLD].graph, &sides[NEW].graph},
                       comparison->paired, metric.id);
}

// A clone answers to its own name too, and a CPU variant to that of its routine.
static IdList find_on_side(Arena *arena, const Comparison *comparison, int side, const char *name)
{
    const CallGraph *graph = &comparison->functions.sides[side].graph;
    IdList found = nodes_named(arena, graph, name);
    if (found.count > 0)
        return found;
    found = nodes_named(arena, &comparison->sides[side].graph, name);
    for (Id i = 0; i < found.count; i++)
        found.items[i] = comparison->paired[side].of_whole[found.items[i]];
    const char *routine = string_equal(name, "memmove") ? "memcpy" : name;
    for (NodeId node = 0; node < graph->count; node++)
        if (text_is(function_cpu_routine(graph->grouping.names, call_graph_identity(graph, node)),
                    routine))
            VECTOR_PUSH(arena, &found, node);
    return found;
}

PairList comparison_find(Arena *arena, const Comparison *comparison, const char *name)
{
    KEY_TABLE(Pair) pairs = {0};
    for (int s = 0; s < SIDES; s++) {
        const IdList found = find_on_side(arena, comparison, s, name);
        for (Id i = 0; i < found.count; i++) {
            Pair pair;
            pair.node[s] = found.items[i];
            pair.node[!s] = comparison->paired[s].partner[found.items[i]];
            KEY_TABLE_ADD(arena, &pairs, &pair);
        }
    }
    return (PairList){pairs.items, pairs.count, pairs.capacity};
}

bool comparison_find_one(Arena *arena, const Comparison *comparison, const char *name, Pair *pair,
                         Error *error)
{
    const PairList found = comparison_find(arena, comparison, name);
    if (found.count == 1) {
        *pair = found.items[0];
        return true;
    }
    // Either this says what is wrong, or each side has one that could not be paired.
    for (int s = 0; s < SIDES; s++)
        if (!node_find_one(arena, &comparison->functions.sides[s].graph, name, &pair->node[s],
                           error))
            return false;
    return true;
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
