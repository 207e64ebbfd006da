#include "exemptions.h"

#include "callsift/analysis/moves.h"
#include "callsift/analysis/ownership.h"
#include "callsift/model/symbol.h"

// Another variant has another price, so only more calls of it are growth.
static Cost variant_exemption(const DiffVertex *vertex)
{
    const Cost *calls = vertex->calls;
    const Cost fair = calls[NEW] > calls[OLD]
                          ? cost_share(vertex->self[NEW], calls[OLD], calls[NEW])
                          : vertex->self[NEW];
    return cost_saturated_sum(fair, -vertex->self[OLD]);
}

static bool is_main(const Names *names, const Function *function)
{
    return symbol_is_main(names_text(names, function->name));
}

// The dynamic linker also works for the program, as in dlopen. Returns by how much that grew.
static Cost linker_growth_under(Arena *arena, const DiffGraph *graph, Id root,
                                const bool *is_linker)
{
    ArcList arcs = {0};
    for (Id i = 0; i < graph->arcs.count; i++)
        if (!is_linker[graph->arcs.items[i].to])
            VECTOR_PUSH(arena, &arcs, graph->arcs.items[i]);
    bool *reached = ARENA_NEW(arena, bool, graph->vertices.count);
    for (Id id = 0; id < graph->vertices.count; id++)
        reached[id] = id == root || diff_graph_function_is(graph, id, is_main);
    arcs_spread(arena, graph->vertices.count, &arcs, ALONG_ARCS, reached);
    Cost growth = 0;
    for (Id i = 0; i < graph->arcs.count; i++)
        if (reached[graph->arcs.items[i].from] && is_linker[graph->arcs.items[i].to])
            growth = cost_saturated_sum(growth, sides_delta(graph->links.items[i].cost));
    return MAX(growth, 0);
}

static void exempt_start_up(Arena *arena, const DiffGraph *graph, Id root, bool of_calls,
                            Cost *exemptions)
{
    bool *is_linker = ARENA_NEW(arena, bool, graph->vertices.count);
    for (Id id = 0; id < graph->vertices.count; id++)
        is_linker[id] = diff_graph_function_is(graph, id, function_is_in_dynamic_linker);
    if (is_linker[root])
        return;
    const Cost real = linker_growth_under(arena, graph, root, is_linker);
    for (Id id = 0; id < graph->vertices.count; id++) {
        const DiffVertex *vertex = &graph->vertices.items[id];
        if (is_linker[id] && !of_calls)
            exemptions[id] =
                MAX(exemptions[id], cost_saturated_sum(sides_delta(vertex->self), -real));
        else if (is_linker[id] && real == 0)
            exemptions[id] = COST_MAX;
    }
}

Cost *exemptions_find(Arena *arena, const DiffGraph *graph, const Totals *totals, bool of_calls)
{
    Cost *exemptions =
        of_calls ? ARENA_NEW(arena, Cost, graph->vertices.count) : moves_find(arena, graph);
    for (Id id = 0; id < graph->vertices.count && !of_calls; id++)
        if (graph->vertices.items[id].how == PAIRED_AS_VARIANTS)
            exemptions[id] = variant_exemption(&graph->vertices.items[id]);
    if (totals->root.node[NEW] != ID_NONE)
        exempt_start_up(arena, graph, graph->vertex_of[NEW][totals->root.node[NEW]], of_calls,
                        exemptions);
    return exemptions;
}
