#include "flow.h"

// These bound the work of turning stacks over, which can be the square of the number of frames.
enum { MOST_STEPS = 1 << 25, MOST_REVERSED_FRAMES = 1 << 21 };

static StackTree select_recorded(Arena *arena, const StackTree *all, MetricId metric,
                                 const Ends *ends)
{
    const bool *root = ends->root.nodes, *leaf = ends->leaf.nodes;
    StackTree tree = stack_tree_new(arena, 1);
    FrameId *image = arena_ids(arena, all->frames.count);
    for (FrameId id = 0; id < all->frames.count; id++) {
        const Frame *frame = &all->frames.items[id];
        const FrameId parent = frame->parent == ID_NONE ? ID_NONE : image[frame->parent];
        if (root && parent == ID_NONE && !root[frame->item])
            continue;
        const bool is_past_leaf = leaf && parent != ID_NONE && leaf[tree.frames.items[parent].item];
        image[id] =
            is_past_leaf ? parent : stack_tree_frame(arena, &tree, (Frame){parent, frame->item, 0});
        if (!leaf || is_past_leaf || leaf[frame->item])
            *cost_row(&tree.self, image[id]) += cost_row(&all->self, id)[metric];
    }
    arena_release(arena, image);
    return tree;
}

// The part of each function that lies under the root is a guess, but their sum is known. Spreads
// the difference over the functions, none of which can take more than it has outside the root.
static void fit_to_root(Flow *flow, Cost inclusive, const bool *root)
{
    const IdList *order = &flow->order;
    Vertex *vertices = flow->vertices.items;
    Cost missing = inclusive, room = 0;
    for (Id i = 0; i < order->count; i++)
        missing -= vertices[order->items[i]].self;
    Cost *weights = ARENA_NEW(flow->arena, Cost, order->count);
    for (Id i = 0; i < order->count; i++) {
        const Id id = order->items[i];
        if (!root[vertices[id].node])
            weights[i] = missing > 0 ? vertices[id].elsewhere : vertices[id].self;
        room += weights[i];
    }
    cost_apportion(MAX(MIN(missing, room), -room), weights, order->count);
    for (Id i = 0; i < order->count; i++) {
        vertices[order->items[i]].self += weights[i];
        vertices[order->items[i]].self_is_guess |= weights[i] != 0;
    }
}

// Drops the calls that the leaf makes, and those of what only it calls. Returns by vertex what the
// remaining calls to it cost.
static Cost *drop_calls_past_leaf(Flow *flow, const bool *leaf)
{
    Cost *arriving = ARENA_NEW(flow->arena, Cost, flow->vertices.count);
    for (Id i = 0; i < flow->order.count; i++) {
        const Id id = flow->order.items[i];
        const Vertex *vertex = &flow->vertices.items[id];
        bool is_start = true;
        arriving[id] = vertex->uncalled;
        for (uint32_t k = 0; k < buckets_size(&flow->incoming, id); k++) {
            const Id index = buckets_at(&flow->incoming, id)[k];
            const Id caller = flow->arcs.items[index].from;
            Link *link = &flow->links.items[index];
            is_start &= link->dropped;
            link->dropped |= leaf[flow->vertices.items[caller].node] || arriving[caller] == 0;
            if (!link->dropped)
                arriving[id] = cost_saturated_sum(arriving[id], MAX(link->cost, 1));
        }
        if (is_start)
            arriving[id] = MAX(vertex->inclusive, 1);
    }
    return arriving;
}

// The outermost activation of the leaf has all its cost, unless it lies before the root.
static bool ends_stacks(const Vertex *vertex, const Ends *ends)
{
    return ends->leaf.nodes[vertex->node] && (vertex->outermost || ends->root.nodes);
}

// What a call cost says how wide it is only if it goes to the leaf. One that the leaf makes, or
// that has no way to it, has no width at all.
static void forget_costs_beside_leaf(Flow *flow, const Ends *ends)
{
    const bool *leaf = ends->leaf.nodes;
    const uint32_t count = flow->vertices.count;
    Vertex *vertices = flow->vertices.items;
    bool *leads = ARENA_NEW(flow->arena, bool, count);
    ArcList arcs = {0};
    for (Id id = 0; id < flow->arcs.count; id++)
        if (!leaf[vertices[flow->arcs.items[id].from].node])
            VECTOR_PUSH(flow->arena, &arcs, flow->arcs.items[id]);
    for (Id id = 0; id < count; id++)
        leads[id] = ends_stacks(&vertices[id], ends);
    arcs_spread(flow->arena, count, &arcs, AGAINST_ARCS, leads);
    for (Id id = 0; id < count; id++) {
        vertices[id].is_idle = !leads[id];
        vertices[id].known_base = leaf[vertices[id].node] ? vertices[id].known_base : 0;
    }
    for (Id id = 0; id < flow->links.count; id++) {
        const Arc arc = flow->arcs.items[id];
        Link *link = &flow->links.items[id];
        if (!leaf[vertices[arc.to].node])
            link->recorded = COST_ABSENT;
        link->is_void |= !leads[arc.to] || leaf[vertices[arc.from].node];
    }
}

// Leaves only the leaf's cost in the flow. Laying out the stacks then shares it among its callers.
static void cut_at_leaf(Flow *flow, const Ends *ends, MetricId metric)
{
    Cost *weights = drop_calls_past_leaf(flow, ends->leaf.nodes);
    Cost arrived = 0, total = ends->leaf.inclusive[metric];
    for (Id id = 0; id < flow->vertices.count; id++) {
        if (!ends_stacks(&flow->vertices.items[id], ends))
            weights[id] = 0;
        arrived = cost_saturated_sum(arrived, weights[id]);
    }
    if (ends->root.nodes)
        total = MIN(total, ends->root.inclusive[metric]);
    if (ends->root.nodes || ends->leaf.bound != EXACT || arrived == 0)
        total = MIN(total, arrived);
    if (arrived > 0)
        cost_apportion(total, weights, flow->vertices.count);
    for (Id id = 0; id < flow->vertices.count; id++) {
        flow->vertices.items[id].self = weights[id];
        flow->vertices.items[id].self_is_guess =
            weights[id] > 0 && (total != arrived || ends->leaf.bound != EXACT);
    }
    forget_costs_beside_leaf(flow, ends);
}

FlameStacks flame_stacks(Arena *arena, const CallGraph *graph, MetricId metric, const Ends *ends)
{
    const Profile *profile = graph->profile;
    if (profile_has_stacks(profile))
        return (FlameStacks){select_recorded(arena, &graph->stacks, metric, ends), STACKS_RECORDED};

    Arena scratch = {0};
    const End *root = &ends->root;
    Flow flow = flow_build(&scratch, graph, metric);
    flow_untangle(&flow, ends);
    if (root->nodes && root->bound == EXACT)
        fit_to_root(&flow, root->inclusive[metric], root->nodes);
    flow_fit_cycles(&flow);
    if (ends->leaf.nodes)
        cut_at_leaf(&flow, ends, metric);
    FlameStacks stacks = {.source = STACKS_DEDUCED};
    const bool is_exact = flow_stacks(arena, &flow, &stacks.tree);
    const bool calls_lack_cost = call_graph_metric(graph, metric)->self_only ||
                                 profile->lossy_callers.count > 0 || profile->traits.lacks_calls;
    if (profile->calls.count == 0 && !graph->grouping.has_contexts) {
        stacks.source = STACKS_FLAT;
    } else if (!is_exact || calls_lack_cost || graph->costs->estimated) {
        stacks.source = STACKS_ESTIMATED;
        for (FrameId id = 0; id < stacks.tree.frames.count && calls_lack_cost; id++)
            stack_tree_doubt(arena, &stacks.tree, id, GUESSED_WIDTH | GUESSED_SELF);
    }
    arena_free(&scratch);
    return stacks;
}

// One stack while it is turned over.
typedef struct {
    FrameId next; // of the old tree: the frame to copy next
    FrameId top;  // of the new tree
    Cost cost;
    bool is_guess;
} Turning;

// By function. One guess may have taken cost from any other stack that ends in the same one.
static const bool *find_guessed_ends(Arena *arena, const StackTree *tree)
{
    uint32_t items = 0;
    for (FrameId id = 0; id < tree->frames.count; id++)
        items = MAX(items, tree->frames.items[id].item + 1);
    bool *guessed = ARENA_NEW(arena, bool, items);
    for (FrameId id = 0; id < tree->frames.count; id++)
        guessed[tree->frames.items[id].item] |= (stack_tree_guesses(tree, id) & GUESSED_SELF) != 0;
    return guessed;
}

// All stacks grow by one row at a time, so that the width of each new frame is known at once.
bool flame_reverse(Arena *arena, const CallGraph *graph, StackTree *tree, Cost least,
                   uint32_t most_rows)
{
    const bool *guessed = find_guessed_ends(arena, tree);
    VECTOR(Turning) stacks = {0};
    for (FrameId id = 0; id < tree->frames.count; id++)
        if (*cost_row(&tree->self, id) > 0)
            VECTOR_PUSH(arena, &stacks,
                        (Turning){id, ID_NONE, *cost_row(&tree->self, id),
                                  guessed[tree->frames.items[id].item]});

    StackTree turned = stack_tree_new(arena, 1);
    size_t steps = 0;
    for (uint32_t row = 0; row < most_rows && stacks.count > 0; row++) {
        if (row > 0 &&
            ((steps += stacks.count) > MOST_STEPS || turned.frames.count > MOST_REVERSED_FRAMES)) {
            *tree = turned;
            return false;
        }
        for (Turning *stack = stacks.items; stack < stacks.items + stacks.count; stack++) {
            const Frame *frame = &tree->frames.items[stack->next];
            if (stack->top != ID_NONE)
                *cost_row(&turned.self, stack->top) -= stack->cost;
            stack->top = stack_tree_frame(arena, &turned, (Frame){stack->top, frame->item, 0});
            *cost_row(&turned.self, stack->top) += stack->cost;
            if (stack->is_guess && (row > 0 || call_graph_self_bound(graph, frame->item) != EXACT))
                stack_tree_doubt(arena, &turned, stack->top, GUESSED_WIDTH | GUESSED_SELF);
            stack->next = frame->parent;
        }
        uint32_t growing = 0;
        for (Id i = 0; i < stacks.count; i++) {
            const Turning stack = stacks.items[i];
            if (stack.next != ID_NONE && *cost_row(&turned.self, stack.top) >= least)
                stacks.items[growing++] = stack;
        }
        stacks.count = growing;
    }
    *tree = turned;
    return true;
}

typedef struct {
    const CallGraph *graph;
    const Frame *frames;
} FrameNames;

static int later_name_first(const void *context, Id a, Id b)
{
    const FrameNames *names = context;
    return grouping_compare(&names->graph->grouping, names->frames[b].item, names->frames[a].item);
}

IdList flame_walk(Arena *arena, const CallGraph *graph, const StackTree *tree, const Cost *widths)
{
    const FrameNames names = {graph, tree->frames.items};
    const Buckets children = BUCKETS_BY(arena, &tree->frames, parent, tree->frames.count);
    IdList walked = {0}, waiting = {0};
    for (FrameId id = 0; id < tree->frames.count; id++)
        if (tree->frames.items[id].parent == ID_NONE && widths[id] > 0)
            VECTOR_PUSH(arena, &waiting, id);
    for (uint32_t sorted = 0; waiting.count > 0;) {
        ids_sort(arena, waiting.items + sorted, waiting.count - sorted, later_name_first, &names);
        const FrameId id = waiting.items[--waiting.count];
        VECTOR_PUSH(arena, &walked, id);
        sorted = waiting.count;
        for (uint32_t i = 0; i < buckets_size(&children, id); i++)
            if (widths[buckets_at(&children, id)[i]] > 0)
                VECTOR_PUSH(arena, &waiting, buckets_at(&children, id)[i]);
    }
    return walked;
}

static int earlier_leaf_first(const void *context, Id a, Id b)
{
    const Frame *frames = ((const FrameNames *)context)->frames;
    while (a != ID_NONE && b != ID_NONE && frames[a].item == frames[b].item) {
        a = frames[a].parent;
        b = frames[b].parent;
    }
    if (a == ID_NONE || b == ID_NONE)
        return COMPARE(b == ID_NONE, a == ID_NONE);
    return later_name_first(context, b, a);
}

IdList flame_walk_reversed(Arena *arena, const CallGraph *graph, const StackTree *tree)
{
    IdList leaves = {0};
    for (FrameId id = 0; id < tree->frames.count; id++)
        if (*cost_row(&tree->self, id) > 0)
            VECTOR_PUSH(arena, &leaves, id);
    ids_sort(arena, leaves.items, leaves.count, earlier_leaf_first,
             &(FrameNames){graph, tree->frames.items});
    return leaves;
}
