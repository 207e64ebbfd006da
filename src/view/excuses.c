#include "excuses.h"

#include "callsift/analysis/moves.h"
#include "callsift/analysis/ownership.h"
#include "callsift/model/symbol.h"

// Another variant has another price, so only more calls of it are growth.
static Cost excuse_variant(const JointVertex *vertex)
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
static Cost linker_growth_under(Arena *arena, const Joint *joint, Id root, const bool *is_linker)
{
    ArcList arcs = {0};
    for (Id i = 0; i < joint->arcs.count; i++)
        if (!is_linker[joint->arcs.items[i].to])
            VECTOR_PUSH(arena, &arcs, joint->arcs.items[i]);
    bool *reached = ARENA_NEW(arena, bool, joint->vertices.count);
    for (Id id = 0; id < joint->vertices.count; id++)
        reached[id] = id == root || joint_function_is(joint, id, is_main);
    arcs_spread(arena, joint->vertices.count, &arcs, ALONG_ARCS, reached);
    Cost growth = 0;
    for (Id i = 0; i < joint->arcs.count; i++)
        if (reached[joint->arcs.items[i].from] && is_linker[joint->arcs.items[i].to])
            growth = cost_saturated_sum(growth, sides_delta(joint->links.items[i].cost));
    return MAX(growth, 0);
}

static void excuse_start_up(Arena *arena, const Joint *joint, Id root, bool of_calls, Cost *excuses)
{
    bool *is_linker = ARENA_NEW(arena, bool, joint->vertices.count);
    for (Id id = 0; id < joint->vertices.count; id++)
        is_linker[id] = joint_function_is(joint, id, function_is_in_dynamic_linker);
    if (is_linker[root])
        return;
    const Cost real = linker_growth_under(arena, joint, root, is_linker);
    for (Id id = 0; id < joint->vertices.count; id++) {
        const JointVertex *vertex = &joint->vertices.items[id];
        if (is_linker[id] && !of_calls)
            excuses[id] = MAX(excuses[id], cost_saturated_sum(sides_delta(vertex->self), -real));
        else if (is_linker[id] && real == 0)
            excuses[id] = COST_MAX;
    }
}

Cost *excuses_find(Arena *arena, const Joint *joint, const Totals *totals, bool of_calls)
{
    Cost *excuses =
        of_calls ? ARENA_NEW(arena, Cost, joint->vertices.count) : moves_find(arena, joint);
    for (Id id = 0; id < joint->vertices.count && !of_calls; id++)
        if (joint->vertices.items[id].how == PAIRED_AS_VARIANTS)
            excuses[id] = excuse_variant(&joint->vertices.items[id]);
    if (totals->root.node[NEW] != ID_NONE)
        excuse_start_up(arena, joint, joint->vertex_of[NEW][totals->root.node[NEW]], of_calls,
                        excuses);
    return excuses;
}
