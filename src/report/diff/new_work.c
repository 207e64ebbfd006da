// What a run spends on its new benchmarks, so that the rest of it can be held to a limit. Where
// there is doubt, less is taken for new.
//
// A harness such as Google Benchmark also does some work for each function that it runs. So the
// library functions around a new one count with it, as long as they run nothing but benchmarks:
//
//     main > RunAll > Run > BM_old, BM_new        RunAll is set aside, on both sides
//     main > std::function > load, BM_new         only BM_new is
#include "callsift/analysis/ownership.h"
#include "callsift/base/qualified.h"
#include "callsift/model/symbol.h"
#include "suite.h"

typedef struct {
    Arena arena;
    const CallGraph *graph; // of the new side
    ArcList calls;
    bool *is_foreign;
    bool *runs_other_code; // it leads to code of the user's without passing a benchmark
} Finder;

static void find_other_code(Finder *finder, const bool *is_benchmark)
{
    const CallGraph *graph = finder->graph;
    ArcList of_libraries = {0};
    finder->runs_other_code = ARENA_NEW(&finder->arena, bool, graph->count);
    for (NodeId node = 0; node < graph->count; node++) {
        finder->is_foreign[node] &= !symbol_is_main(text_of(call_graph_name(graph, node)));
        finder->runs_other_code[node] = !finder->is_foreign[node] && !is_benchmark[node];
    }
    for (Id i = 0; i < graph->edges.count; i++) {
        const Arc call = {graph->edges.items[i].caller, graph->edges.items[i].callee};
        VECTOR_PUSH(&finder->arena, &finder->calls, call);
        if (finder->is_foreign[call.from] && !is_benchmark[call.from])
            VECTOR_PUSH(&finder->arena, &of_libraries, call);
    }
    arcs_spread(&finder->arena, graph->count, &of_libraries, AGAINST_ARCS, finder->runs_other_code);
}

// The one who starts a thread does not have its cost.
static NodeId find_harness(const Finder *finder, NodeId node)
{
    const CallGraph *graph = finder->graph;
    for (uint32_t step = 0; step < graph->count && buckets_size(&graph->incoming, node) > 0;
         step++) {
        const NodeId caller = graph->edges.items[buckets_at(&graph->incoming, node)[0]].caller;
        if (!finder->is_foreign[caller] || finder->runs_other_code[caller] ||
            *cost_row(&graph->inclusive, caller) < *cost_row(&graph->inclusive, node))
            break;
        node = caller;
    }
    return node;
}

static bool was_inlined(const SuiteItem *item, const char *name)
{
    const Profile *close = item->closeup.load(item->closeup.context, true);
    return close && (names_find(&close[OLD].names, text_of(name)) != ID_NONE ||
                     names_find(&close[OLD].names, name_last_word(text_of(name))) != ID_NONE);
}

StringList new_work_find(Arena *arena, const SuiteItem *item, const Result *result,
                         const Pair *pairs, uint32_t count)
{
    const CallGraph *graph = result_graph(result, NEW);
    const PairedSide *side = &result->comparison->paired[NEW];
    Finder finder = {.graph = graph};
    finder.is_foreign =
        functions_find_foreign(&finder.arena, graph->profile, &side->grouping, side->ownership);
    bool *is_benchmark = ARENA_NEW(&finder.arena, bool, graph->count),
         *is_chosen = ARENA_NEW(&finder.arena, bool, graph->count),
         *is_inside = ARENA_NEW(&finder.arena, bool, graph->count);
    for (Id i = 0; i < count; i++)
        if (pairs[i].node[NEW] != ID_NONE)
            is_benchmark[pairs[i].node[NEW]] = true;
    find_other_code(&finder, is_benchmark);
    for (Id i = 0; i < count; i++)
        if (pairs[i].node[OLD] == ID_NONE &&
            !was_inlined(item, call_graph_name(graph, pairs[i].node[NEW])))
            is_chosen[find_harness(&finder, pairs[i].node[NEW])] = true;
    for (Id i = 0; i < finder.calls.count; i++) {
        const Arc call = finder.calls.items[i];
        is_inside[call.to] |= is_chosen[call.from] && call.to != call.from;
    }
    arcs_spread(&finder.arena, graph->count, &finder.calls, ALONG_ARCS, is_inside);
    StringList names = {0};
    for (NodeId node = 0; node < graph->count; node++)
        if (is_chosen[node] && !is_inside[node])
            VECTOR_PUSH(arena, &names, text_copy(arena, text_of(call_graph_name(graph, node))));
    arena_free(&finder.arena);
    return names;
}
