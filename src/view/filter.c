#include "callsift/view/filter.h"

#include "callsift/analysis/hide.h"
#include "callsift/analysis/ownership.h"
#include "callsift/model/symbol.h"
#include "callsift/view/find.h"

// The whole functions, before and after they were renamed. A pattern may match either name.
typedef struct {
    Grouping original, renamed;
    const NodeId *image; // NULL if there is no renaming
} Functions;

static Functions find_functions(Arena *arena, const Profile *profile, const Patterns *renames)
{
    const Grouping original = grouping_by_function(arena, profile);
    if (!renames || renames->count == 0)
        return (Functions){original, original};
    Names *names = names_extend(arena, original.names);
    Function *identities = ARENA_NEW(arena, Function, original.groups.count);
    for (NodeId node = 0; node < original.groups.count; node++) {
        identities[node] = original.groups.items[node];
        identities[node].name = names_add(
            names, patterns_rewrite(arena, renames, names_text(names, identities[node].name)));
    }
    NodeId *image = arena_ids(arena, original.groups.count);
    return (Functions){original,
                       grouping_merge(arena, profile, &original, names, identities, image), image};
}

static bool *match_functions(Arena *arena, const Functions *functions, const Patterns *patterns)
{
    bool *matched = nodes_match(arena, &functions->renamed, patterns);
    if (!functions->image)
        return matched;
    const bool *before = nodes_match(arena, &functions->original, patterns);
    for (NodeId node = 0; node < functions->original.groups.count; node++)
        matched[functions->image[node]] |= before[node];
    return matched;
}

// A name that also fits a visible function means that one.
static void spare_from_hiding(Arena *arena, const CallGraph *graph, const char *name, bool *hide)
{
    const IdList named = name ? nodes_of_end(arena, graph, name) : (IdList){0};
    IdList visible = {0};
    for (Id i = 0; i < named.count; i++)
        if (!hide[named.items[i]])
            VECTOR_PUSH(arena, &visible, named.items[i]);
    const IdList meant = nodes_with_clones(arena, graph, visible.count > 0 ? visible : named);
    for (Id i = 0; i < meant.count; i++)
        hide[meant.items[i]] = false;
}

static bool build_hiding(Arena *arena, const FunctionCosts *costs, const Functions *functions,
                         const Filter *filter, GraphDetail detail, Selection *selection,
                         Error *error)
{
    const Grouping *grouping = &functions->renamed;
    CallGraph *graph = &selection->graph, plain;
    if (!call_graph_build(arena, costs, grouping, GRAPH_WITHOUT_EDGES, &plain, error))
        return false;
    bool *hide = filter->mine ? functions_find_foreign(arena, costs->profile, grouping,
                                                       filter_ownership(filter))
                              : match_functions(arena, functions, &filter->hide);
    spare_from_hiding(arena, &plain, filter->root, hide);
    spare_from_hiding(arena, &plain, filter->leaf, hide);
    selection->hide = hide;
    costs = hide_functions(arena, &plain, hide, detail == GRAPH_WHOLE);
    if (!call_graph_build(arena, costs, grouping, detail, graph, error))
        return false;
    for (NodeId node = 0; node < graph->count; node++)
        graph->nodes[node].hidden = true;
    for (FunctionId id = 0; id < costs->self.rows; id++)
        if (costs->in_sight[id] && grouping->group_of[id] != ID_NONE)
            graph->nodes[grouping->group_of[id]].hidden = false;
    return true;
}

bool selection_build(Arena *arena, const Metrics *metrics, const Filter *filter,
                     const Patterns *renames, GraphDetail detail, Selection *selection,
                     Error *error)
{
    const Functions functions = find_functions(arena, metrics->profile, renames);
    const FunctionCosts *costs = function_costs_read(arena, metrics);
    CallGraph *graph = &selection->graph;
    *selection = (Selection){.kept = match_functions(arena, &functions, &filter->match)};
    if (!(filter_hides(filter)
              ? build_hiding(arena, costs, &functions, filter, detail, selection, error)
              : call_graph_build(arena, costs, &functions.renamed, detail, graph, error)))
        return false;
    const bool *ignored = match_functions(arena, &functions, &filter->ignore);
    for (NodeId node = 0; node < graph->count; node++)
        selection->kept[node] = (selection->kept[node] || filter->match.count == 0) &&
                                !ignored[node] && !graph->nodes[node].hidden;
    return true;
}

void selections_agree(Arena *arena, const Filter *filter, const PairedSide paired[SIDES],
                      Selection sides[SIDES])
{
    bool *matched[SIDES], *ignored[SIDES];
    for (int s = 0; s < SIDES; s++) {
        const Selection *side = &sides[s];
        matched[s] = nodes_match(arena, &paired[s].grouping, &filter->match);
        ignored[s] = nodes_match(arena, &paired[s].grouping, &filter->ignore);
        for (NodeId node = 0; node < side->graph.count; node++)
            matched[s][paired[s].of_whole[node]] |= side->kept[node] || filter->match.count == 0;
    }
    for (int s = 0; s < SIDES; s++) {
        Selection *side = &sides[s];
        side->kept = ARENA_NEW(arena, bool, side->graph.count);
        for (NodeId node = 0; node < side->graph.count; node++) {
            const NodeId group = paired[s].of_whole[node], partner = paired[s].partner[group];
            const bool has_partner = partner != ID_NONE;
            side->kept[node] = (matched[s][group] || (has_partner && matched[!s][partner])) &&
                               !ignored[s][group] && !(has_partner && ignored[!s][partner]) &&
                               !side->graph.nodes[node].hidden;
        }
    }
}

bool selection_keeps_any(const Selection *selection, bool with_code)
{
    const Profile *profile = selection->graph.profile;
    for (FunctionId id = 0; id < profile->functions.count; id++) {
        const NodeId node = selection->graph.grouping.group_of[id];
        if (node != ID_NONE && selection->kept[node] && !selection->graph.nodes[node].is_outside &&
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

static void sum_kept(const CallGraph *functions, const bool *kept, const NodeId *image,
                     CallGraph *groups)
{
    memset(groups->self.cells, 0, (size_t)groups->count * groups->self.width * sizeof(Cost));
    for (NodeId node = 0; node < functions->count; node++)
        if (kept[node])
            costs_add(cost_row(&groups->self, image[node]), cost_row(&functions->self, node),
                      groups->self.width);
}

bool selection_regroup(Arena *arena, const Selection *functions, const Grouping *grouping,
                       const NodeId *image, GraphDetail detail, Selection *groups, Error *error)
{
    CallGraph *graph = &groups->graph;
    *groups = (Selection){.kept = ARENA_NEW(arena, bool, grouping->groups.count)};
    if (!call_graph_build(arena, functions->graph.costs, grouping, detail, graph, error))
        return false;
    for (NodeId node = 0; node < functions->graph.count; node++)
        groups->kept[image[node]] |= functions->kept[node];
    sum_kept(call_graph_unfocused(&functions->graph), functions->kept, image, graph);
    if (functions->graph.focus)
        selection_refocus(arena, functions, image, groups);
    return true;
}

void selection_refocus(Arena *arena, const Selection *functions, const NodeId *image,
                       Selection *groups)
{
    groups->graph = focus_graph(arena, functions->graph.focus, &groups->graph);
    sum_kept(&functions->graph, functions->kept, image, &groups->graph);
}

bool selection_group(Arena *arena, const Selection *functions, GroupBy by, Selection *groups,
                     Error *error)
{
    const CallGraph *graph = &functions->graph;
    *groups = *functions;
    if (by == BY_FUNCTION)
        return true;
    Function *identities = ARENA_NEW(arena, Function, graph->count);
    // What is not kept stays out of its file or object, and so out of its inclusive cost.
    for (NodeId node = 0; node < graph->count; node++) {
        const Function function = identities[node] = *call_graph_identity(graph, node);
        if (functions->kept[node])
            identities[node] = (Function){ID_NONE, by == BY_FILE ? function.file : ID_NONE,
                                          by == BY_OBJECT ? function.object : ID_NONE};
    }
    NodeId *image = arena_ids(arena, graph->count);
    const Grouping grouping = grouping_merge(arena, graph->profile, &graph->grouping,
                                             graph->grouping.names, identities, image);
    return selection_regroup(arena, functions, &grouping, image, GRAPH_WITHOUT_EDGES, groups,
                             error);
}
