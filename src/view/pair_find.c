// Finds a function that the user named, on both sides of a comparison.
#include "callsift/view/comparison.h"
#include "callsift/view/find.h"

// A clone answers to its own name too.
static IdList find_exactly(Arena *arena, const Comparison *comparison, int side, const char *name)
{
    IdList found = nodes_all_named(arena, &comparison->functions.sides[side].graph, name);
    if (found.count > 0)
        return found;
    found = nodes_all_named(arena, &comparison->sides[side].graph, name);
    for (Id i = 0; i < found.count; i++)
        found.items[i] = comparison->paired[side].of_whole[found.items[i]];
    return found;
}

PairList comparison_find(Arena *arena, const Comparison *comparison, const char *name)
{
    KEY_TABLE(Pair) pairs = {0};
    for (int round = 0; round < 2 && pairs.count == 0; round++) {
        for (int s = 0; s < SIDES; s++) {
            const IdList found =
                round == 0 ? nodes_variants(arena, &comparison->functions.sides[s].graph, name)
                           : find_exactly(arena, comparison, s, name);
            for (Id i = 0; i < found.count; i++) {
                Pair pair;
                pair.node[s] = found.items[i];
                pair.node[!s] = comparison->paired[s].partner[found.items[i]];
                KEY_TABLE_ADD(arena, &pairs, &pair);
            }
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
    for (int s = 0; s < SIDES; s++) {
        const CallGraph *graph = &comparison->functions.sides[s].graph;
        if (nodes_variants(arena, graph, name).count > 0)
            return FAIL(
                error, "'%s' has several variants for CPUs; name one as 'callsift top' does", name);
        IdList named = nodes_all_named(arena, graph, name);
        if (named.count > 1)
            return nodes_fail_ambiguous(arena, graph, name, named, error);
    }
    if (found.count == 0)
        return nodes_fail_unknown(arena, &comparison->functions.sides[OLD].graph, name, error);
    // Each side has one that could not be paired.
    for (int s = 0; s < SIDES; s++) {
        const CallGraph *graph = &comparison->functions.sides[s].graph;
        const IdList named = find_exactly(arena, comparison, s, name);
        if (named.count != 1)
            return named.count == 0 ? nodes_fail_unknown(arena, graph, name, error)
                                    : nodes_fail_ambiguous(arena, graph, name, named, error);
        pair->node[s] = named.items[0];
    }
    return true;
}
