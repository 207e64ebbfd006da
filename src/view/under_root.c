// What is hot inside one function. That follows from the stacks under it, which may be estimates.
#include "callsift/view/stacks.h"
#include "callsift/view/top.h"

// Marks the functions that may also run while the root does not. Hiding must not decide that, since
// it only guesses who the callers are.
static bool *find_shared(Arena *arena, const CallGraph *graph, NodeId root)
{
    const ArcList *calls = &graph->costs->unhidden->calls;
    const NodeId *node_of = graph->grouping.group_of;
    ArcList all = {0}, around = {0};
    for (Id i = 0; i < calls->count; i++) {
        const Arc arc = {node_of[calls->items[i].from], node_of[calls->items[i].to]};
        VECTOR_PUSH(arena, &all, arc);
        if (arc.to != root)
            VECTOR_PUSH(arena, &around, arc);
    }
    bool *shared = ARENA_NEW(arena, bool, graph->count);
    shared[root] = true;
    arcs_spread(arena, graph->count, &all, ALONG_ARCS, shared);
    for (NodeId node = 0; node < graph->count; node++)
        shared[node] = !shared[node];
    arcs_spread(arena, graph->count, &around, ALONG_ARCS, shared);
    return shared;
}

typedef struct {
    Arena *arena;
    const CallGraph *whole;
    CallGraph *graph;
    const NodeId *image;
    bool *is_exact; // by group
    bool is_estimated;
} Narrowing;

static void take_stacks(Narrowing *state, const Stacks *stacks, MetricId metric)
{
    CallGraph *graph = state->graph;
    const StackTree tree = stack_tree_map(state->arena, &stacks->tree, state->image, NULL);
    const CostTable inclusive = stack_tree_inclusive(state->arena, &tree, graph->count);
    for (FrameId id = 0; id < tree.frames.count; id++)
        cost_row(&graph->self, tree.frames.items[id].item)[metric] += *cost_row(&tree.self, id);
    for (NodeId node = 0; node < graph->count; node++) {
        cost_row(&graph->inclusive, node)[metric] = *cost_row(&inclusive, node);
        state->is_exact[node] &=
            cost_row(&graph->self, node)[metric] == cost_row(&state->whole->self, node)[metric];
    }
    state->is_estimated |= !stacks_are_exact(stacks);
}

bool query_under_root(Arena *arena, const Selection *selection, const Groups *groups,
                      const IdList *metrics, UnderRoot *under, Error *error)
{
    const CallGraph *functions = &selection->graph, *whole = &groups->graph;
    NodeId *image = arena_ids(arena, functions->count), root = ID_NONE;
    for (FunctionId id = 0; id < functions->profile->functions.count; id++)
        if (functions->grouping.group_of[id] != ID_NONE)
            image[functions->grouping.group_of[id]] = whole->grouping.group_of[id];
    Cost *totals = ARENA_NEW(arena, Cost, whole->self.width);
    Bound *bounds = ARENA_NEW(arena, Bound, whole->count);
    bool *is_wholly = ARENA_NEW(arena, bool, whole->count);
    *under = (UnderRoot){{*whole, ARENA_NEW(arena, bool, whole->count)}, totals, bounds, is_wholly};
    CallGraph *graph = &under->groups.graph;
    graph->self = cost_table_new(arena, whole->count, whole->self.width, 0);
    graph->inclusive = cost_table_new(arena, whole->count, whole->self.width, 0);
    graph->nodes = ARENA_NEW(arena, Node, whole->count);
    memset(is_wholly, true, whole->count * sizeof(bool));
    Narrowing state = {arena, whole, graph, image, is_wholly};
    for (Id i = 0; i < metrics->count; i++) {
        Stacks stacks;
        if (!query_stacks(arena, selection, metrics->items[i], &stacks, error))
            return false;
        take_stacks(&state, &stacks, metrics->items[i]);
        totals[metrics->items[i]] = stacks.total;
        root = stacks.root;
    }
    const bool *shared = find_shared(arena, functions, root);
    for (NodeId node = 0; node < functions->count; node++)
        is_wholly[image[node]] &= !shared[node];
    for (NodeId node = 0; node < graph->count; node++) {
        bounds[node] = state.is_estimated && !is_wholly[node] ? ESTIMATE : EXACT;
        graph->nodes[node] = (Node){whole->nodes[node].calls, bounds[node]};
        bounds[node] = bound_join(bounds[node], call_graph_self_bound(whole, node));
        under->groups.kept[node] =
            !costs_are_zero(cost_row(&graph->inclusive, node), graph->self.width);
        // An estimate draws a recursion too narrow, and here the true figure is known.
        if (state.is_estimated && is_wholly[node]) {
            memcpy(cost_row(&graph->inclusive, node), cost_row(&whole->inclusive, node),
                   graph->self.width * sizeof(Cost));
            graph->nodes[node].bound = whole->nodes[node].bound;
        }
    }
    return true;
}
