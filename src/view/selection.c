#include "callsift/view/selection.h"

#include "callsift/analysis/hide.h"
#include "callsift/analysis/ownership.h"
#include "callsift/model/notes.h"
#include "callsift/model/symbol.h"
#include "callsift/view/find.h"

// A name that also fits a visible function means that one.
static void spare_from_hiding(Arena *arena, const CallGraph *graph, const char *name, bool *hide)
{
    const IdList named = name ? nodes_named(arena, graph, name) : (IdList){0};
    bool all_hidden = true;
    for (Id i = 0; i < named.count; i++)
        all_hidden &= hide[named.items[i]];
    for (Id i = 0; i < named.count && all_hidden; i++)
        hide[named.items[i]] = false;
}

static bool build_hiding(Arena *arena, const FunctionCosts *costs, const Grouping *functions,
                         GraphDetail detail, Selection *selection, Error *error)
{
    const Filter *filter = selection->filter;
    CallGraph *graph = &selection->graph, plain;
    if (!call_graph_build(arena, costs, functions, GRAPH_WITHOUT_EDGES, &plain, error))
        return false;
    bool *hide = filter->mine ? functions_find_foreign(arena, costs->profile, functions,
                                                       (Ownership){&filter->own, &filter->hide})
                              : nodes_match(arena, functions, &filter->hide);
    spare_from_hiding(arena, &plain, filter->root, hide);
    spare_from_hiding(arena, &plain, filter->leaf, hide);
    selection->hide = hide;
    costs = hide_functions(arena, &plain, hide, detail == GRAPH_WHOLE);
    if (!call_graph_build(arena, costs, functions, detail, graph, error))
        return false;
    for (NodeId node = 0; node < graph->count; node++)
        graph->nodes[node].hidden = true;
    for (FunctionId id = 0; id < costs->self.rows; id++)
        if (costs->in_sight[id] && functions->group_of[id] != ID_NONE)
            graph->nodes[functions->group_of[id]].hidden = false;
    return true;
}

bool *filter_matches(Arena *arena, const Filter *filter, const Grouping *grouping)
{
    bool *matched = nodes_match(arena, grouping, &filter->match);
    if (filter->match.count == 0)
        memset(matched, true, grouping->groups.count * sizeof(bool));
    return matched;
}

bool selection_build(Arena *arena, const Grouping *functions, const Metrics *metrics,
                     const Filter *filter, GraphDetail detail, Selection *selection, Error *error)
{
    const FunctionCosts *costs = function_costs_read(arena, metrics);
    *selection = (Selection){filter, .kept = filter_matches(arena, filter, functions)};
    if (!(filter_hides(filter)
              ? build_hiding(arena, costs, functions, detail, selection, error)
              : call_graph_build(arena, costs, functions, detail, &selection->graph, error)))
        return false;
    const bool *ignored = nodes_match(arena, functions, &filter->ignore);
    for (NodeId node = 0; node < selection->graph.count; node++)
        selection->kept[node] &= !ignored[node] && !selection->graph.nodes[node].hidden;
    return true;
}

bool selection_keeps_any(const Selection *selection, bool with_code)
{
    const Profile *profile = selection->graph.profile;
    for (FunctionId id = 0; id < profile->functions.count; id++) {
        const NodeId node = selection->graph.grouping.group_of[id];
        if (node != ID_NONE && selection->kept[node] &&
            (!with_code || profile->bodies.items[id].own != ID_NONE))
            return true;
    }
    return false;
}

bool selection_keeps_called_cost(const Selection *selection)
{
    const FunctionCosts *costs = selection->graph.costs;
    for (Id i = 0; i < costs->unhidden->calls.count && selection->hide; i++) {
        const Arc call = costs->unhidden->calls.items[i];
        const NodeId node = selection->graph.grouping.group_of[call.to];
        if (call.from != call.to && selection->hide[node] &&
            *cost_row(&costs->self, call.to) != 0 &&
            !symbol_starts_thread(text_of(call_graph_name(&selection->graph, node))))
            return true;
    }
    return false;
}

bool selection_regroup(Arena *arena, const Selection *selection, const Grouping *grouping,
                       const NodeId *image, GraphDetail detail, Groups *groups, Error *error)
{
    const CallGraph *functions = &selection->graph;
    CallGraph *graph = &groups->graph;
    if (!call_graph_build(arena, functions->costs, grouping, detail, graph, error))
        return false;
    memset(graph->self.cells, 0, (size_t)graph->count * graph->self.width * sizeof(Cost));
    groups->kept = ARENA_NEW(arena, bool, graph->count);
    for (NodeId node = 0; node < functions->count; node++) {
        if (selection->kept[node]) {
            groups->kept[image[node]] = true;
            costs_add(cost_row(&graph->self, image[node]), cost_row(&functions->self, node),
                      graph->self.width);
        }
    }
    return true;
}

bool selection_group(Arena *arena, const Selection *selection, GroupBy by, Groups *groups,
                     Error *error)
{
    const CallGraph *graph = &selection->graph;
    *groups = (Groups){*graph, selection->kept};
    if (by == BY_FUNCTION)
        return true;
    Function *identities = ARENA_NEW(arena, Function, graph->count);
    // What is not kept stays out of its file or object, and so out of its inclusive cost.
    for (NodeId node = 0; node < graph->count; node++) {
        const Function function = identities[node] = *call_graph_identity(graph, node);
        if (selection->kept[node])
            identities[node] = (Function){ID_NONE, by == BY_FILE ? function.file : ID_NONE,
                                          by == BY_OBJECT ? function.object : ID_NONE};
    }
    NodeId *image = arena_ids(arena, graph->count);
    const Grouping grouping = grouping_merge(arena, graph->profile, &graph->grouping,
                                             graph->grouping.names, identities, image);
    return selection_regroup(arena, selection, &grouping, image, GRAPH_WITHOUT_EDGES, groups,
                             error);
}

static bool is_base_of_stack(const CallGraph *graph, NodeId node)
{
    const Text name = text_of(call_graph_name(graph, node));
    return text_is_one_of(name, "main _start _dl_init call_init") ||
           text_is(name, "(below main)") || symbol_starts_thread(name);
}

// Valgrind keeps only the innermost frames, 12 by default. What lies on a deep stack that has no
// start, or on none at all, may belong to any function.
static void mark_cut_stacks(Arena *arena, const CallGraph *graph, NodeId root, Bound *bounds)
{
    enum { DEEP = 8 };
    const StackTree *tree = &graph->stacks;
    uint32_t *depths = ARENA_NEW(arena, uint32_t, tree->frames.count); // 0 once a stack is known
    for (FrameId id = 0; id < tree->frames.count; id++) {
        const Frame *frame = &tree->frames.items[id];
        const bool is_first = frame->parent == ID_NONE;
        if (frame->item == root || is_base_of_stack(graph, frame->item) ||
            (!is_first && depths[frame->parent] == 0))
            continue;
        depths[id] = is_first ? 1 : depths[frame->parent] + 1;
        if (depths[id] < DEEP &&
            !string_equal(call_graph_name(graph, frame->item), NO_STACK_FUNCTION))
            continue;
        for (MetricId metric = 0; metric < tree->self.width; metric++)
            if (cost_row(&tree->self, id)[metric] != 0)
                bounds[metric] = LOWER_BOUND;
    }
}

Total total_of_self_costs(Arena *arena, const Metrics *metrics, const Cost *costs)
{
    Bound *bounds = ARENA_NEW(arena, Bound, metrics->count);
    for (MetricId metric = 0; metric < metrics->count; metric++)
        bounds[metric] = metrics->items[metric].bound;
    return (Total){costs, bounds};
}

Total query_inclusive(Arena *arena, const CallGraph *graph, NodeId node)
{
    Bound *bounds = ARENA_NEW(arena, Bound, graph->self.width);
    for (MetricId metric = 0; metric < graph->self.width; metric++)
        bounds[metric] = call_graph_bound(graph, node, metric);
    if (graph->profile->traits.is_heap)
        mark_cut_stacks(arena, graph, node, bounds);
    return (Total){cost_row(&graph->inclusive, node), bounds};
}

const char *bound_reason(const Profile *profile, const Metric *metric, Bound bound)
{
    if (bound == UPPER_BOUND)
        return "only an upper bound: it lies on a cycle of calls, and the profile does not show "
               "how they nest";
    if (profile->traits.is_heap)
        return "only a lower bound: some memory has no stack, or one that is cut short; record "
               "with "
               "--leak-check=full and a larger --num-callers (for Massif, a larger depth)";
    if (metric->self_only)
        return "only a lower bound: Callgrind records the events of --cacheuse as self costs alone";
    return profile->lossy_callers.count > 0
               ? "only a lower bound: Valgrind lost the cost of a call below it"
               : "only a lower bound: the profile's calls do not account for all of it";
}

bool query_total(Arena *arena, const CallGraph *graph, const bool *kept, const char *root,
                 Total *total, Error *error)
{
    NodeId node;
    if (root) {
        if (!node_find_one(arena, graph, root, &node, error))
            return false;
        *total = query_inclusive(arena, graph, node);
        return true;
    }
    Cost *sums = ARENA_NEW(arena, Cost, graph->self.width);
    for (node = 0; node < graph->count; node++)
        if (kept[node])
            costs_add(sums, cost_row(&graph->self, node), graph->self.width);
    *total = total_of_self_costs(arena, graph->costs->metrics, sums);
    return true;
}
