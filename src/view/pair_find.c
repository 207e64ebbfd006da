// Finds a function that the user named, on both sides of a comparison.
#include "callsift/analysis/ownership.h"
#include "callsift/view/comparison.h"
#include "callsift/view/find.h"

typedef IdList Finder(Arena *arena, const Comparison *comparison, int side, const char *name);

// The function that is really called strlen only picks a variant, or is the dynamic linker's.
static IdList find_variants(Arena *arena, const Comparison *comparison, int side, const char *name)
{
    const CallGraph *graph = &comparison->functions.sides[side].graph;
    const char *routine = string_equal(name, "memmove") ? "memcpy" : name;
    IdList found = {0};
    for (NodeId node = 0; node < graph->count; node++) {
        const Function *function = call_graph_identity(graph, node);
        if (text_is(function_cpu_routine(graph->grouping.names, function), routine) &&
            !function_is_in_dynamic_linker(graph->grouping.names, function))
            VECTOR_PUSH(arena, &found, node);
    }
    return found;
}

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
    static Finder *const FINDERS[] = {find_variants, find_exactly};
    KEY_TABLE(Pair) pairs = {0};
    for (size_t way = 0; way < COUNT_OF(FINDERS) && pairs.count == 0; way++) {
        for (int s = 0; s < SIDES; s++) {
            const IdList found = FINDERS[way](arena, comparison, s, name);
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
    if (found.count > 1 && find_variants(arena, comparison, OLD, name).count +
                                   find_variants(arena, comparison, NEW, name).count >
                               0)
        return FAIL(error, "'%s' has several variants for CPUs; name one as 'callsift top' does",
                    name);
    for (int s = 0; s < SIDES; s++) {
        const CallGraph *graph = &comparison->functions.sides[s].graph;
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
