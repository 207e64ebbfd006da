// The figures of a focused graph come from the stacks between the root and the leaf. Where those
// are estimates, the calls still make some figures certain, and these take their place:
//
// - A function that is only ever called under the root has all its cost there, as have its calls.
// - A call from such a function to the leaf has all its cost in the leaf.
// - If only such functions call another under the root, those calls are its share.
//
// Say main calls a and b, both call x, x calls y, and the root is a. Then the costs of a are known,
// and so are the calls and the inclusive cost of x. How that divides between x and y is an
// estimate.
#include "callsift/analysis/focus.h"

static bool *mark_functions(Arena *arena, const CallGraph *graph, const bool *nodes)
{
    const uint32_t count = graph->profile->functions.count;
    bool *marked = ARENA_NEW(arena, bool, count);
    for (FunctionId id = 0; id < count && nodes; id++)
        marked[id] = graph->grouping.group_of[id] != ID_NONE && nodes[graph->grouping.group_of[id]];
    return marked;
}

// By the calls before any hiding, which only guesses who the callers are.
static const uint8_t *find_shares(Arena *arena, const Focus *focus)
{
    const ArcList *calls = &focus->functions.costs->unhidden->calls;
    const uint32_t count = focus->functions.profile->functions.count;
    uint8_t *shares = memset(ARENA_NEW(arena, uint8_t, count), SHARE_ALL, count);
    if (!focus->ends.root.nodes)
        return shares;
    Arena scratch = {0};
    bool *under = mark_functions(&scratch, &focus->functions, focus->ends.root.nodes);
    bool *beside = ARENA_NEW(&scratch, bool, count);
    arcs_spread(&scratch, count, calls, ALONG_ARCS, under);
    for (FunctionId id = 0; id < count; id++)
        beside[id] = !under[id];
    ArcList around = {0};
    for (Id i = 0; i < calls->count; i++)
        if (!focus->is_root[calls->items[i].to])
            VECTOR_PUSH(&scratch, &around, calls->items[i]);
    arcs_spread(&scratch, count, &around, ALONG_ARCS, beside);
    for (FunctionId id = 0; id < count; id++)
        if (beside[id])
            shares[id] = under[id] ? SHARE_SOME : SHARE_NONE;
    arena_free(&scratch);
    return shares;
}

const Focus *focus_build(Arena *arena, const CallGraph *functions, const bool *hide, Ends ends,
                         const bool *wanted)
{
    const uint32_t count = functions->profile->functions.count;
    Focus *focus = ARENA_NEW(arena, Focus, 1);
    *focus = (Focus){*functions,
                     ends,
                     wanted,
                     ARENA_NEW(arena, FlameStacks, functions->self.width),
                     true,
                     .is_root = mark_functions(arena, functions, ends.root.nodes),
                     .is_leaf = mark_functions(arena, functions, ends.leaf.nodes)};
    focus->shares = find_shares(arena, focus);
    // The estimate joins a function's levels of recursion, and would let the root call too much.
    bool *may_run = ARENA_NEW(arena, bool, functions->count);
    for (FunctionId id = 0; id < count; id++)
        if (functions->grouping.group_of[id] != ID_NONE)
            may_run[functions->grouping.group_of[id]] |= focus->shares[id] != SHARE_NONE;
    ends.may_run = may_run;
    for (MetricId metric = 0; metric < functions->self.width; metric++) {
        FlameStacks *stacks = &focus->stacks[metric];
        stacks->tree = stack_tree_new(arena, 1);
        if (!wanted[metric])
            continue;
        *stacks = flame_stacks(arena, functions, metric, &ends);
        if (hide)
            stacks->tree = stack_tree_map(arena, &stacks->tree, NULL, hide);
        focus->is_exact &= stack_source_is_exact(stacks->source);
    }
    bool *leads = mark_functions(arena, functions, ends.leaf.nodes);
    if (ends.leaf.nodes)
        arcs_spread(arena, count, &functions->costs->unhidden->calls, AGAINST_ARCS, leads);
    else
        memset(leads, true, count * sizeof(bool));
    focus->leads_to_leaf = leads;
    bool *under = mark_functions(arena, functions, ends.leaf.nodes);
    if (ends.leaf.nodes)
        arcs_spread(arena, count, &functions->costs->unhidden->calls, ALONG_ARCS, under);
    focus->is_under_leaf = under;
    return focus;
}

// ---- A graph

// What the calls tell of one node.
typedef struct {
    bool has_share[SHARE_ALL + 1]; // among its functions
    bool is_on_a_stack;
    bool has_uncertain_calls; // towards the leaf
    bool has_shared_caller;   // one that runs both under the root and beside it
    bool makes_calls;
    bool shares_hidden_cost; // with its own activations outside the root
    bool is_shared;          // only a part of its cost is under the root
    Cost calls;              // from under the root
} Facts;

typedef struct {
    Arena *arena;
    Arena scratch;
    const Focus *focus;
    const CallGraph *whole;
    CallGraph *graph;
    Facts *facts;
    CostTable certain; // by node: the self cost of those functions; or its calls to the leaf
    CostTable entered; // by node: the cost of the calls to it from under the root
} Focusing;

static bool has_leaf(const Focusing *state)
{
    return state->focus->ends.leaf.nodes != NULL;
}

static bool costs_agree(const Focusing *state, const Cost *a, const Cost *b)
{
    for (MetricId metric = 0; metric < state->certain.width; metric++)
        if (state->focus->is_wanted[metric] && a[metric] != b[metric])
            return false;
    return true;
}

static bool costs_fit_in(const Focusing *state, const Cost *part, const Cost *whole)
{
    for (MetricId metric = 0; metric < state->certain.width; metric++)
        if (state->focus->is_wanted[metric] && part[metric] > whole[metric])
            return false;
    return true;
}

static void study_functions(Focusing *state)
{
    const Focus *focus = state->focus;
    const CallGraph *graph = state->graph;
    const FunctionCosts *costs = graph->costs;
    for (FunctionId id = 0; id < costs->self.rows; id++) {
        const NodeId node = graph->grouping.group_of[id];
        if (node == ID_NONE)
            continue;
        graph->nodes[node].is_root |= focus->is_root[id];
        graph->nodes[node].is_leaf |= focus->is_leaf[id];
        state->facts[node].has_share[focus->shares[id]] = true;
        state->facts[node].is_on_a_stack |=
            focus->shares[id] != SHARE_NONE && focus->leads_to_leaf[id];
        state->facts[node].shares_hidden_cost |=
            focus->shares[id] == SHARE_NONE && costs->shared_self && costs->shared_self[id];
        if (focus->shares[id] == SHARE_ALL && !has_leaf(state))
            costs_add(cost_row(&state->certain, node), cost_row(&costs->self, id),
                      costs->self.width);
    }
}

static void study_calls(Focusing *state)
{
    const uint8_t *shares = state->focus->shares;
    const CallGraph *graph = state->graph;
    const FunctionCosts *costs = graph->costs->unhidden;
    for (Id i = 0; i < costs->calls.count; i++) {
        const Arc call = costs->calls.items[i];
        if (call_graph_has_inside(graph, call))
            continue;
        const NodeId callee = graph->grouping.group_of[call.to];
        Facts *facts = &state->facts[callee];
        state->facts[graph->grouping.group_of[call.from]].makes_calls = true;
        if (shares[call.to] == SHARE_ALL || shares[call.from] == SHARE_ALL) {
            facts->calls += costs->call_counts[i];
            costs_add_saturating(cost_row(&state->entered, callee), cost_row(&costs->call_costs, i),
                                 state->entered.width);
        } else {
            facts->has_shared_caller |= shares[call.from] == SHARE_SOME;
        }
    }
}

static Id add_edge(Focusing *state, Edge edge)
{
    CallGraph *graph = state->graph;
    const Id id = OWNED_TABLE_ADD(state->arena, &graph->edges, edge.caller, &edge);
    cost_table_reach(state->arena, &graph->edge_costs, id);
    (void)VECTOR_REACH(state->arena, &graph->edge_counts, id, 0);
    (void)VECTOR_REACH(state->arena, &graph->edge_counts_unknown, id, false);
    (void)VECTOR_REACH(state->arena, &graph->edge_estimates, id, false);
    return id;
}

// Whether all of the call's cost is in the focus.
static bool is_certain(const Focusing *state, Arc call)
{
    const Focus *focus = state->focus;
    if (focus->shares[call.from] != SHARE_ALL || !has_leaf(state))
        return focus->shares[call.from] == SHARE_ALL;
    const Id edge = call_graph_edge_of(&focus->functions, call);
    return focus->is_leaf[call.to] && !focus->is_under_leaf[call.from] && edge != ID_NONE &&
           !focus->functions.edges.items[edge].recursive;
}

// Until the stacks are taken, an edge that is marked as an estimate is one that needs them.
static void take_calls(Focusing *state)
{
    CallGraph *graph = state->graph;
    const FunctionCosts *costs = graph->costs;
    const uint32_t width = graph->self.width;
    for (Id i = 0; i < costs->calls.count; i++) {
        const Arc call = costs->calls.items[i];
        const Share share = focus_call_share(state->focus, call);
        if (share == SHARE_NONE)
            continue;
        const NodeId caller = graph->grouping.group_of[call.from];
        const bool is_known = is_certain(state, call);
        if (has_leaf(state) && caller != graph->grouping.group_of[call.to]) {
            state->facts[caller].has_uncertain_calls |= !is_known;
            costs_add_saturating(cost_row(&state->certain, caller), cost_row(&costs->call_costs, i),
                                 width);
        }
        const Id before = call_graph_edge_of(state->whole, call);
        if (before == ID_NONE || call_graph_has_inside(graph, call))
            continue;
        const Id edge = add_edge(state, state->whole->edges.items[before]);
        costs_add_saturating(cost_row(&graph->edge_costs, edge), cost_row(&costs->call_costs, i),
                             width);
        graph->edge_counts.items[edge] += costs->call_counts[i];
        graph->edge_counts_unknown.items[edge] |= share != SHARE_ALL;
        graph->edge_estimates.items[edge] |= !is_known;
    }
    for (Id edge = 0; edge < graph->edges.count; edge++)
        if (graph->edge_estimates.items[edge])
            memset(cost_row(&graph->edge_costs, edge), 0, width * sizeof(Cost));
}

// The edge that leads to a frame, if it takes its cost from the stacks; or ID_NONE.
static Id edge_to(Focusing *state, const StackTree *tree, FrameId frame, bool repeats)
{
    const CallGraph *graph = state->graph;
    const Frame *frames = tree->frames.items;
    Edge edge = {frames[frames[frame].parent].item, frames[frame].item, repeats};
    if (profile_has_stacks(graph->profile))
        return add_edge(state, edge);
    if (call_graph_find_edge(graph, edge) == ID_NONE)
        edge.recursive = !repeats;
    const Id id = call_graph_find_edge(graph, edge);
    return id != ID_NONE && graph->edge_estimates.items[id] ? id : ID_NONE;
}

static void take_stacks(Focusing *state, const NodeId *image, MetricId metric)
{
    CallGraph *graph = state->graph;
    Arena scratch = {0};
    const StackTree tree =
        stack_tree_map(&scratch, &state->focus->stacks[metric].tree, image, NULL);
    const CostTable widths = stack_tree_widths(&scratch, &tree);
    const bool *repeats = stack_tree_repeats(&scratch, &tree, graph->count);
    for (FrameId id = 0; id < tree.frames.count; id++) {
        const Frame *frame = &tree.frames.items[id];
        const Cost width = *cost_row(&widths, id);
        cost_row(&graph->self, frame->item)[metric] += *cost_row(&tree.self, id);
        cost_row(&graph->inclusive, frame->item)[metric] += repeats[id] ? 0 : width;
        const Id edge = frame->parent != ID_NONE && width != 0 && state->whole->edges.count > 0
                            ? edge_to(state, &tree, id, repeats[id])
                            : ID_NONE;
        if (edge != ID_NONE) {
            Cost *sum = &cost_row(&graph->edge_costs, edge)[metric];
            *sum = cost_saturated_sum(*sum, width);
        }
    }
    arena_free(&scratch);
}

static void take_inclusive(const Focusing *state, NodeId id, const Cost *costs, Bound bound)
{
    for (MetricId metric = 0; metric < state->certain.width; metric++)
        if (state->focus->is_wanted[metric])
            cost_row(&state->graph->inclusive, id)[metric] = costs[metric];
    state->graph->nodes[id].bound = bound;
}

// Whether the calls to a node from under the root are all of its share, and contradict neither the
// estimate of its self cost nor the total.
static bool calls_give_share(const Focusing *state, NodeId id)
{
    const Cost *entered = cost_row(&state->entered, id);
    return !state->graph->nodes[id].calls_are_unknown && !state->facts[id].has_share[SHARE_ALL] &&
           state->whole->nodes[id].bound == EXACT &&
           costs_fit_in(state, cost_row(&state->graph->self, id), entered) &&
           costs_fit_in(state, entered, state->focus->ends.root.inclusive);
}

// An estimate draws a recursion too narrow, so a figure that is known replaces it.
static void settle_under_root(const Focusing *state, NodeId id)
{
    Facts *facts = &state->facts[id];
    Node *node = &state->graph->nodes[id];
    const Cost *self = cost_row(&state->graph->self, id), *entered = cost_row(&state->entered, id);
    // A signal handler or a thread adds cost that no call shows.
    if (!facts->is_shared && !costs_agree(state, self, cost_row(&state->certain, id)))
        facts->is_shared = node->calls_are_unknown = true;
    if (state->focus->is_exact)
        return;
    node->share_is_estimate = facts->is_shared || facts->shares_hidden_cost;
    node->bound = ESTIMATE;
    if (!facts->is_shared && !facts->has_share[SHARE_NONE]) {
        take_inclusive(state, id, cost_row(&state->whole->inclusive, id),
                       state->whole->nodes[id].bound);
    } else if (calls_give_share(state, id)) {
        take_inclusive(state, id, entered, EXACT);
        node->share_is_estimate = facts->makes_calls || !costs_agree(state, self, entered);
    }
}

static void settle_towards_leaf(const Focusing *state, NodeId id)
{
    const Facts *facts = &state->facts[id];
    const End *leaf = &state->focus->ends.leaf;
    Node *node = &state->graph->nodes[id];
    node->self_is_estimate = false;
    // No profile says which of a function's calls went on to the leaf.
    node->calls_are_unknown |= !node->is_leaf;
    if (state->focus->is_exact)
        return;
    node->bound = ESTIMATE;
    if (node->is_leaf) {
        const Cost *known = facts->is_shared ? cost_row(&state->entered, id) : leaf->inclusive;
        node->share_is_estimate =
            node->calls_are_unknown ||
            (facts->is_shared && (facts->has_share[SHARE_ALL] || leaf->bound != EXACT)) ||
            !costs_agree(state, cost_row(&state->graph->self, id), known);
        node->bound = node->share_is_estimate ? ESTIMATE : leaf->bound;
    } else if (!facts->has_uncertain_calls && !state->graph->costs->hidden) {
        // Hiding would only have guessed whose calls these are.
        Cost *calls = cost_row(&state->certain, id);
        for (MetricId metric = 0; metric < state->certain.width; metric++)
            calls[metric] = MIN(calls[metric], leaf->inclusive[metric]);
        take_inclusive(state, id, calls, (Bound)(leaf->bound & LOWER_BOUND));
    }
}

static void settle_node(const Focusing *state, NodeId id)
{
    const CallGraph *graph = state->graph;
    Facts *facts = &state->facts[id];
    Node *node = &graph->nodes[id];
    node->bound = EXACT;
    node->is_outside = profile_has_stacks(graph->profile)
                           ? costs_are_zero(cost_row(&graph->inclusive, id), graph->self.width)
                           : !facts->is_on_a_stack;
    if (node->is_outside) {
        node->calls = 0;
        node->self_is_estimate = false;
        // An estimate joins the levels of a recursion, and so may draw it here all the same.
        if (!costs_are_zero(cost_row(&graph->inclusive, id), graph->self.width))
            node->bound = ESTIMATE;
    } else if (!profile_has_stacks(graph->profile)) {
        facts->is_shared = facts->has_share[SHARE_SOME];
        node->calls_are_unknown = facts->has_shared_caller;
        (has_leaf(state) ? settle_towards_leaf : settle_under_root)(state, id);
        node->calls = node->calls_are_unknown ? node->calls : facts->calls;
    }
}

static void settle_edge(const Focusing *state, Id id)
{
    const CallGraph *graph = state->graph;
    const Edge edge = graph->edges.items[id];
    const Id before = call_graph_find_edge(state->whole, edge);
    const bool is_shared = state->facts[edge.caller].is_shared;
    graph->edge_counts_unknown.items[id] |=
        is_shared || (has_leaf(state) && !graph->nodes[edge.callee].is_leaf);
    graph->edge_estimates.items[id] =
        (!state->focus->is_exact && (graph->edge_estimates.items[id] || is_shared)) ||
        (before != ID_NONE && call_graph_edge_bound(state->whole, before) == ESTIMATE);
}

CallGraph focus_graph(Arena *arena, const Focus *focus, const CallGraph *whole)
{
    const uint32_t count = whole->count, width = whole->self.width;
    CallGraph *unfocused = ARENA_NEW(arena, CallGraph, 1);
    *unfocused = *whole;
    CallGraph graph = {whole->profile,
                       whole->costs,
                       whole->grouping,
                       count,
                       memcpy(ARENA_NEW(arena, Node, count), whole->nodes, count * sizeof(Node)),
                       cost_table_new(arena, count, width, 0),
                       cost_table_new(arena, count, width, 0),
                       .edge_costs = cost_table_new(arena, 0, width, 0),
                       .focus = focus,
                       .unfocused = unfocused};
    Focusing state = {arena, .focus = focus, whole, &graph};
    state.facts = ARENA_NEW(&state.scratch, Facts, count);
    state.certain = cost_table_new(&state.scratch, count, width, 0);
    state.entered = cost_table_new(&state.scratch, count, width, 0);
    NodeId *image = arena_ids(&state.scratch, focus->functions.count);
    for (FunctionId id = 0; id < whole->profile->functions.count; id++)
        if (whole->grouping.group_of[id] != ID_NONE)
            image[focus->functions.grouping.group_of[id]] = whole->grouping.group_of[id];
    study_functions(&state);
    study_calls(&state);
    take_calls(&state);
    for (MetricId metric = 0; metric < width; metric++)
        take_stacks(&state, image, metric);
    for (NodeId id = 0; id < count; id++)
        settle_node(&state, id);
    for (Id id = 0; id < graph.edges.count; id++)
        settle_edge(&state, id);
    graph.outgoing = BUCKETS_BY(arena, &graph.edges, caller, count);
    graph.incoming = BUCKETS_BY(arena, &graph.edges, callee, count);
    arena_free(&state.scratch);
    return graph;
}
