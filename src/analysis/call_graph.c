#include "graph_parts.h"

enum { EDGES_PER_NODE = 4 }; // in a typical program

void graph_clear_edges(Arena *arena, CallGraph *graph)
{
    memset(&graph->edges, 0, sizeof graph->edges);
    memset(&graph->edge_counts, 0, sizeof graph->edge_counts);
    graph->edge_costs = cost_table_new(arena, 0, graph->self.width, 0);
}

bool graph_add_edge(Arena *arena, CallGraph *graph, Edge edge, Cost count, const Cost *costs)
{
    const Id id = KEY_TABLE_ADD(arena, &graph->edges, &edge);

    Cost *sums = cost_table_reach(arena, &graph->edge_costs, id);
    if (edge.recursive)
        costs_add_saturating(sums, costs, graph->self.width);
    return cost_add(VECTOR_REACH(arena, &graph->edge_counts, id, 0), count) &&
           (edge.recursive || costs_add(sums, costs, graph->self.width));
}

void graph_index_edges(Arena *arena, CallGraph *graph)
{
    graph->outgoing = BUCKETS_BY(arena, &graph->edges, caller, graph->count);
    graph->incoming = BUCKETS_BY(arena, &graph->edges, callee, graph->count);
}

void graph_fill_from_stacks(Arena *arena, CallGraph *graph)
{
    const StackTree *tree = &graph->stacks;
    const CostTable widths = stack_tree_widths(arena, tree);
    const bool *repeats = stack_tree_repeats(arena, tree, graph->count);
    graph->self = cost_table_new(arena, graph->count, widths.width, 0);
    graph->inclusive = stack_tree_inclusive(arena, tree, graph->count);
    graph_clear_edges(arena, graph);
    for (FrameId id = 0; id < tree->frames.count; id++) {
        const Frame *frame = &tree->frames.items[id];
        costs_add(cost_row(&graph->self, frame->item), cost_row(&tree->self, id), widths.width);
        if (frame->parent != ID_NONE) {
            const Edge edge = {tree->frames.items[frame->parent].item, frame->item, repeats[id]};
            graph_add_edge(arena, graph, edge, 0, cost_row(&widths, id));
        }
    }
    for (NodeId id = 0; id < graph->count; id++)
        graph->nodes[id].exact = true;
    graph_index_edges(arena, graph);
}

// A jump into a function's own clone is no call of it, nor is a call within a file.
static bool stays_inside(const CallGraph *graph, const Call *call, Arc arc)
{
    const Id *whole_of = graph->grouping.whole_of;
    return arc.from == arc.to &&
           (whole_of[profile_caller(graph->profile, call)] != whole_of[call->callee] ||
            call_graph_identity(graph, arc.to)->name == ID_NONE);
}

static bool add_edges(Arena *arena, CallGraph *graph, const ArcList *arcs, const Cycles *cycles)
{
    const Profile *profile = graph->profile;
    const Grouping *grouping = &graph->grouping;
    // Growing step by step would touch twice the memory.
    hash_index_grow(arena, &graph->edges.index, MIN(arcs->count, EDGES_PER_NODE * graph->count));
    for (Id i = 0; i < arcs->count; i++) {
        const Call *call = &profile->calls.items[i];
        const Arc arc = arcs->items[i];
        if (stays_inside(graph, call, arc))
            continue;
        const bool recursive =
            arc.from == arc.to ||
            (cycles->component[arc.from] == cycles->component[arc.to] &&
             (grouping->nested[call->callee] || !graph->nodes[arc.to].by_levels));

        if (!graph_add_edge(arena, graph, (Edge){arc.from, arc.to, recursive},
                            profile->call_counts.items[i], cost_row(&profile->call_costs, i)))
            return false;
    }
    graph_index_edges(arena, graph);
    return true;
}

Id call_graph_edge_of(const CallGraph *graph, const Call *call)
{
    const Grouping *grouping = &graph->grouping;
    Edge edge = {grouping->group_of[profile_caller(graph->profile, call)],
                 grouping->group_of[call->callee], grouping->nested[call->callee]};
    const Id id = KEY_TABLE_FIND(&graph->edges, &edge);
    edge.recursive = !edge.recursive;
    return id != ID_NONE ? id : KEY_TABLE_FIND(&graph->edges, &edge);
}

bool call_graph_build(Arena *arena, const Profile *profile, const Grouping *grouping,
                      GraphDetail detail, CallGraph *graph, Error *error)
{
    const uint32_t count = grouping->groups.count, width = profile->events.count;
    const NodeId *node_of = grouping->group_of;
    *graph = (CallGraph){profile, *grouping, count, .nodes = ARENA_NEW(arena, Node, count)};
    if (profile_has_stacks(profile)) {
        graph->stacks = stack_tree_map(arena, &profile->stacks, node_of, NULL);
        graph_fill_from_stacks(arena, graph);
        return true;
    }

    graph->self = cost_table_new(arena, count, width, 0);
    graph->inclusive = cost_table_new(arena, count, width, 0);
    for (FragmentId id = 0; id < profile->fragments.count; id++)
        costs_add(cost_row(&graph->self, node_of[profile->fragments.items[id].function]),
                  cost_row(&profile->self, id), width);

    if (detail == GRAPH_SELF_ONLY)
        return true;

    Arena scratch = {0};
    ArcList arcs = {0};
    VECTOR_RESERVE(&scratch, &arcs, profile->calls.count);
    for (Id i = 0; i < profile->calls.count; i++) {
        const Call *call = &profile->calls.items[i];
        const Arc arc = {node_of[profile_caller(profile, call)], node_of[call->callee]};
        VECTOR_PUSH(&scratch, &arcs, arc);
        if (!stays_inside(graph, call, arc))
            graph->nodes[arc.to].calls += profile->call_counts.items[i];
    }
    const Cycles cycles = cycles_find(&scratch, count, &arcs);
    inclusive_compute(graph, &arcs, &cycles);
    graph_clear_edges(arena, graph);
    const bool fits = detail == GRAPH_WITHOUT_EDGES || add_edges(arena, graph, &arcs, &cycles);
    arena_free(&scratch);
    return fits ||
           FAIL(error, "%s: the costs of calls do not fit in signed 64 bits", profile->origin.path);
}
