#include "callsift/analysis/places.h"

#include "callsift/analysis/focus.h"

typedef struct {
    Arena *arena;
    const CallGraph *graph;
    const FunctionCosts *costs;
    const Profile *profile;
    Places places;
    LineCalls calls;
} Gathering;

static Gathering start(Arena *arena, const CallGraph *graph)
{
    const LineCosts empty = {cost_table_new(arena, 0, graph->self.width, 0)};
    return (Gathering){arena,           graph, graph->costs, graph->profile, {.costs = empty},
                       {.costs = empty}};
}

static Cost *add_row(Arena *arena, LineCosts *lines, bool is_estimate)
{
    VECTOR_PUSH(arena, &lines->estimates, is_estimate);
    return cost_table_reach(arena, &lines->costs, lines->estimates.count - 1);
}

static Cost *add_place(Gathering *gathering, FragmentId fragment, Position position,
                       bool is_estimate)
{
    const NameId file = gathering->profile->fragments.items[fragment].file;
    VECTOR_PUSH(gathering->arena, &gathering->places.list, (Place){fragment, file, position});
    return add_row(gathering->arena, &gathering->places.costs, is_estimate);
}

// A guess of zero stays, so that its line is marked.
static void add_unless_zero(Gathering *gathering, FragmentId fragment, Position position,
                            const Cost *costs, bool is_estimate)
{
    const uint32_t width = gathering->graph->self.width;
    if (fragment != ID_NONE && (is_estimate || !costs_are_zero(costs, width)))
        costs_add(add_place(gathering, fragment, position, is_estimate), costs, width);
}

static Cost *add_call(Gathering *gathering, Call call, Cost count, bool is_estimate)
{
    VECTOR_PUSH(gathering->arena, &gathering->calls.list, call);
    VECTOR_PUSH(gathering->arena, &gathering->calls.counts, count);
    return add_row(gathering->arena, &gathering->calls.costs, is_estimate);
}

static bool is_hidden(const Gathering *gathering, FunctionId function)
{
    return gathering->costs->hidden && gathering->costs->hidden[function];
}

// ---- Profiles with stacks, which show where each cost goes

// By frame: the frame that takes its cost, which is itself, the nearest visible one below it, or
// the leaf; or ID_NONE if it lies before the root.
static const FrameId *find_heirs(const Gathering *gathering)
{
    const StackTree *tree = &gathering->costs->unhidden->stacks;
    const Focus *focus = gathering->graph->focus;
    FrameId *heirs = arena_ids(gathering->arena, tree->frames.count);
    for (FrameId id = 0; id < tree->frames.count; id++) {
        const Frame *frame = &tree->frames.items[id];
        const FrameId below = frame->parent != ID_NONE ? heirs[frame->parent] : ID_NONE;
        const bool is_cut =
            focus && (below == ID_NONE ? focus->ends.root.nodes && !focus->is_root[frame->item]
                                       : focus->is_leaf[tree->frames.items[below].item]);
        heirs[id] = is_cut || is_hidden(gathering, frame->item) ? below : id;
    }
    return heirs;
}

// NULL if the frame's own cost is not in the focus.
static const Frame *heir_of(const Gathering *gathering, const FrameId *heirs, FrameId id)
{
    const Focus *focus = gathering->graph->focus;
    const Frame *heir =
        heirs[id] != ID_NONE ? &gathering->costs->unhidden->stacks.frames.items[heirs[id]] : NULL;
    return heir && focus && focus->ends.leaf.nodes && !focus->is_leaf[heir->item] ? NULL : heir;
}

// Without a focus, the profile's places have the cost of the visible frames already.
static void place_stacks(Gathering *gathering)
{
    const StackTree *tree = &gathering->costs->unhidden->stacks;
    const FrameId *heirs = find_heirs(gathering);
    for (FrameId id = 0; id < tree->frames.count; id++) {
        const Frame *heir = heir_of(gathering, heirs, id);
        if (heir && (gathering->graph->focus || heirs[id] != id))
            add_unless_zero(gathering, gathering->profile->bodies.items[heir->item].own,
                            (Position){heir->line, 0}, cost_row(&tree->self, id), false);
    }
}

static void take_calls_of_stacks(Gathering *gathering)
{
    StackTree tree = gathering->costs->unhidden->stacks;
    const FrameId *heirs = find_heirs(gathering);
    const CostTable all = tree.self;
    tree.self = cost_table_new(gathering->arena, all.rows, all.width, 0);
    for (FrameId id = 0; id < tree.frames.count; id++)
        if (heir_of(gathering, heirs, id))
            costs_add(cost_row(&tree.self, heirs[id]), cost_row(&all, id), all.width);
    const CostTable widths = stack_tree_widths(gathering->arena, &tree);
    for (FrameId id = 0; id < tree.frames.count; id++) {
        const FrameId parent = tree.frames.items[id].parent;
        if (heirs[id] != id || parent == ID_NONE || heirs[parent] != parent ||
            costs_are_zero(cost_row(&widths, id), all.width))
            continue;
        const Frame *caller = &tree.frames.items[parent];
        const Call call = {gathering->profile->bodies.items[caller->item].own,
                           tree.frames.items[id].item,
                           {caller->line, 0}};
        costs_add(add_call(gathering, call, 0, false), cost_row(&widths, id), all.width);
    }
}

// ---- Places

static void take_visible_places(Gathering *gathering)
{
    const Profile *profile = gathering->profile;
    for (Id i = 0; i < profile->places.count; i++) {
        const Place *place = &profile->places.items[i];
        if (!is_hidden(gathering, profile_owner(profile, place->fragment)))
            metrics_sum(gathering->costs->metrics,
                        add_place(gathering, place->fragment, place->position, false),
                        cost_row(&profile->place_costs, i));
    }
}

static void take_hidden_costs(Gathering *gathering)
{
    const FunctionCosts *costs = gathering->costs;
    const Profile *profile = gathering->profile;
    for (Id i = 0; i < costs->charges.rows; i++) {
        const Call *call = &profile->calls.items[i];
        if (!is_hidden(gathering, profile_caller(profile, call)))
            add_unless_zero(gathering, call->caller, call->position, cost_row(&costs->charges, i),
                            costs->charge_doubts[i] == CHARGE_ESTIMATED);
    }
    // What stays on a hidden function came from all that it calls, and has no line.
    for (FunctionId id = 0; id < profile->functions.count; id++)
        if (is_hidden(gathering, id))
            add_unless_zero(gathering, profile->bodies.items[id].own, (Position){0, 0},
                            cost_row(&costs->self, id), false);
}

static void take_calls_as_places(Gathering *gathering)
{
    const Profile *profile = gathering->profile;
    for (Id i = 0; i < profile->calls.count; i++)
        add_unless_zero(gathering, profile->calls.items[i].caller, profile->calls.items[i].position,
                        cost_row(&gathering->costs->unhidden->call_costs, i), false);
}

// The outermost activations of the leaf hold the cost of the nested ones.
static bool has_cost_in_focus(const Gathering *gathering, FunctionId function)
{
    const Focus *focus = gathering->graph->focus;
    return focus->shares[function] != SHARE_NONE &&
           (!focus->ends.leaf.nodes ||
            (focus->is_leaf[function] && !gathering->graph->grouping.nested[function]));
}

static int compare_lines(const void *context, Id a, Id b)
{
    const Place *places = context;
    return places[a].fragment != places[b].fragment
               ? COMPARE(places[a].fragment, places[b].fragment)
               : COMPARE(places[a].position.line, places[b].position.line);
}

// In the order of lines, a line's share is rounded alike with its instructions and without them.
static Places keep_focus(const Gathering *all)
{
    const uint32_t count = all->places.list.count;
    const Id *order = ids_sorted(all->arena, count, compare_lines, all->places.list.items);
    Gathering kept = start(all->arena, all->graph);
    IdList nodes = {0};
    for (Id rank = 0; rank < count; rank++) {
        const Id i = order[rank];
        const Place *place = &all->places.list.items[i];
        const FunctionId function = profile_owner(all->profile, place->fragment);
        if (!has_cost_in_focus(all, function))
            continue;
        VECTOR_PUSH(all->arena, &nodes, all->graph->grouping.group_of[function]);
        const Node *node = &all->graph->nodes[VECTOR_LAST(&nodes)];
        const bool is_estimate = line_cost_is_estimate(&all->places.costs, i) ||
                                 node->share_is_estimate || (node->is_leaf && node->bound != EXACT);
        line_costs_sum(&all->places.costs,
                       add_place(&kept, place->fragment, place->position, is_estimate), i);
    }
    line_costs_fit(all->arena, &kept.places.costs, nodes.items, all->graph);
    return kept.places;
}

Places places_of(Arena *arena, const CallGraph *graph)
{
    const Profile *profile = graph->profile;
    const Focus *focus = graph->focus;
    if (!graph->costs->hidden && !focus)
        return (Places){{profile->places.items, profile->places.count},
                        {profile->place_costs, graph->costs->metrics}};
    Gathering gathering = start(arena, graph);
    const bool has_stacks = profile_has_stacks(profile);
    if (!has_stacks || !focus)
        take_visible_places(&gathering);
    if (has_stacks)
        place_stacks(&gathering);
    if (!focus || (!has_stacks && !focus->ends.leaf.nodes))
        take_hidden_costs(&gathering);
    else if (!has_stacks)
        take_calls_as_places(&gathering);
    return focus && !has_stacks ? keep_focus(&gathering) : gathering.places;
}

void line_costs_fit(Arena *arena, LineCosts *lines, const NodeId *nodes, const CallGraph *graph)
{
    const Buckets rows = buckets_build(arena, nodes, sizeof(Id), lines->costs.rows, graph->count);
    Cost *weights = ARENA_NEW(arena, Cost, lines->costs.rows);
    for (NodeId node = 0; node < graph->count; node++) {
        const Id *own = buckets_at(&rows, node);
        const uint32_t count = buckets_size(&rows, node);
        for (MetricId metric = 0; metric < lines->costs.width && count > 0; metric++) {
            const Cost self = cost_row(&graph->self, node)[metric];
            Cost sum = 0;
            for (uint32_t i = 0; i < count; i++)
                sum = cost_saturated_sum(sum, weights[i] = cost_row(&lines->costs, own[i])[metric]);
            if (sum == self || (graph->focus && !graph->focus->is_wanted[metric]))
                continue;
            cost_apportion(self, weights, count);
            for (uint32_t i = 0; i < count; i++) {
                cost_row(&lines->costs, own[i])[metric] = weights[i];
                lines->estimates.items[own[i]] |= count > 1;
            }
        }
    }
}

// ---- Calls

// Sets `costs` to what is left of a call after hiding. False if that is no call any more.
static bool find_visible_cost(const Gathering *gathering, Id id, Cost *costs)
{
    const FunctionCosts *all = gathering->costs;
    const uint32_t width = all->self.width;
    memset(costs, 0, width * sizeof(Cost));
    metrics_sum(all->metrics, costs, cost_row(&gathering->profile->call_costs, id));
    if (!is_hidden(gathering, gathering->profile->calls.items[id].callee))
        return true;
    for (MetricId metric = 0; metric < width && id < all->charges.rows; metric++)
        costs[metric] = cost_saturated_sum(costs[metric], -cost_row(&all->charges, id)[metric]);
    return id < all->charges.rows && !costs_are_zero(costs, width);
}

// Each call keeps the same part of its cost as its edge does; or, if it leads to hidden code, as
// its caller does.
static void scale_calls(Gathering *gathering)
{
    const CallGraph *graph = gathering->graph;
    LineCalls *calls = &gathering->calls;
    Id *edges = arena_ids(gathering->arena, calls->list.count);
    const CostTable sums =
        cost_table_new(gathering->arena, graph->edges.count, graph->self.width, 0);
    for (Id i = 0; i < calls->list.count; i++) {
        edges[i] = call_graph_edge_of(graph, call_arc(graph->profile, &calls->list.items[i]));
        if (edges[i] != ID_NONE)
            line_costs_sum(&calls->costs, cost_row(&sums, edges[i]), i);
    }
    for (Id i = 0; i < calls->list.count; i++) {
        const Id edge = edges[i];
        const NodeId caller =
            graph->grouping.group_of[profile_caller(graph->profile, &calls->list.items[i])];
        const bool has_edge = edge != ID_NONE;
        const Cost *part =
            has_edge ? cost_row(&graph->edge_costs, edge) : cost_row(&graph->inclusive, caller);
        const Cost *whole =
            has_edge ? cost_row(&sums, edge) : cost_row(&graph->unfocused->inclusive, caller);
        Cost *costs = cost_row(&calls->costs.costs, i);
        bool *is_estimate = &calls->costs.estimates.items[i];
        *is_estimate |= has_edge && call_graph_edge_bound(graph, edge) == ESTIMATE;
        for (MetricId metric = 0; metric < graph->self.width; metric++) {
            if (!graph->focus->is_wanted[metric] || part[metric] < 0 ||
                part[metric] >= whole[metric])
                continue;
            costs[metric] = cost_share(costs[metric], part[metric], whole[metric]);
            *is_estimate |= !has_edge || costs[metric] != part[metric];
        }
    }
}

LineCalls line_calls_of(Arena *arena, const CallGraph *graph)
{
    const Profile *profile = graph->profile;
    const Focus *focus = graph->focus;
    if (!graph->costs->hidden && !focus)
        return (LineCalls){{profile->calls.items, profile->calls.count},
                           {profile->call_costs, graph->costs->metrics},
                           {profile->call_counts.items, profile->call_counts.count}};
    Gathering gathering = start(arena, graph);
    if (focus && profile_has_stacks(profile)) {
        take_calls_of_stacks(&gathering);
        return gathering.calls;
    }
    Cost *costs = ARENA_NEW(arena, Cost, graph->self.width);
    for (Id i = 0; i < profile->calls.count; i++) {
        const Call *call = &profile->calls.items[i];
        const Share share = focus ? focus_call_share(focus, call_arc(profile, call)) : SHARE_ALL;
        if (share == SHARE_NONE || !find_visible_cost(&gathering, i, costs))
            continue;
        const bool is_estimate =
            is_hidden(&gathering, call->callee) && graph->costs->charge_doubts[i] != CHARGE_EXACT;
        const bool is_counted = share == SHARE_ALL &&
                                (!focus || !focus->ends.leaf.nodes || focus->is_leaf[call->callee]);
        costs_add(add_call(&gathering, *call,
                           is_counted ? profile->call_counts.items[i] : COST_ABSENT, is_estimate),
                  costs, graph->self.width);
    }
    if (focus)
        scale_calls(&gathering);
    return gathering.calls;
}
