#include "callsift/base/number.h"
#include "routes.h"

typedef struct {
    const Scope *scope;
    const OutlineRules *rules;
    const bool *kept; // by node; a route may lead through others
    bool has_leaf;
    Routes routes[2]; // from the root or the entries, and from the leaf
    unsigned route_count;
    Cost whole;
    bool *has_node, *has_edge;
    KEY_TABLE(Arc) bridged;
    Outline outline;
} Choice;

static void find_routes(Choice *choice)
{
    const Scope *scope = choice->scope;
    const uint64_t depth = choice->rules->depth;
    IdList tops = scope->graph->focus ? (IdList){0} : scope_entries(scope), bottoms = {0};
    for (NodeId node = 0; node < scope->graph->count; node++)
        if (scope->in_scope[node] && scope->graph->nodes[node].is_root)
            VECTOR_PUSH(scope->arena, &tops, node);
    if (tops.count > 0)
        scope_narrow(scope, &tops, ALONG_ARCS, depth);
    for (NodeId node = 0; node < scope->graph->count; node++)
        if (scope->in_scope[node] && scope->graph->nodes[node].is_leaf)
            VECTOR_PUSH(scope->arena, &bottoms, node);
    if (choice->has_leaf)
        scope_narrow(scope, &bottoms, AGAINST_ARCS, tops.count > 0 ? UINT64_MAX : depth);
    if (tops.count > 0)
        choice->routes[choice->route_count++] = routes_find(scope, &tops, ALONG_ARCS);
    if (bottoms.count > 0)
        choice->routes[choice->route_count++] = routes_find(scope, &bottoms, AGAINST_ARCS);
}

// A function that hands nearly all its cost to one callee tells little: what counts is the cost
// that stays in it or branches off there. Towards a leaf, the same goes for its callers.
static Cost node_interest(const Choice *choice, NodeId node)
{
    const CallGraph *graph = choice->scope->graph;
    const bool upwards = choice->has_leaf;
    const Buckets *edges = upwards ? &graph->incoming : &graph->outgoing;
    Cost passed_on = 0;
    for (uint32_t i = 0; i < buckets_size(edges, node); i++) {
        const Id id = buckets_at(edges, node)[i];
        if (graph->edges.items[id].caller != graph->edges.items[id].callee)
            passed_on = MAX(passed_on, scope_edge_cost(choice->scope, id));
    }
    const Cost inclusive = scope_inclusive(choice->scope, node);
    const Cost kept =
        MAX(inclusive - passed_on, cost_row(&graph->self, node)[choice->scope->metric]);
    return MAX(MIN(kept, inclusive), 0);
}

static bool reaches(const Choice *choice, Cost weight, double threshold)
{
    return percent_of(weight, choice->whole) >= threshold;
}

static int costlier_node_first(const void *context, Id a, Id b)
{
    const Scope *scope = context;
    const int order = COMPARE(scope_inclusive(scope, b), scope_inclusive(scope, a));
    return order != 0 ? order : grouping_compare(&scope->graph->grouping, a, b);
}

static void choose_nodes(Choice *choice)
{
    const Scope *scope = choice->scope;
    const OutlineRules *rules = choice->rules;
    Ranked *entries = ARENA_NEW(scope->arena, Ranked, scope->graph->count);
    uint32_t count = 0;
    for (NodeId node = 0; node < scope->graph->count; node++) {
        if (!scope->in_scope[node] || !choice->kept[node])
            continue;
        if (scope->graph->nodes[node].is_root || scope->graph->nodes[node].is_leaf)
            entries[count++] = (Ranked){COST_MAX, node};
        else if (reaches(choice, scope_inclusive(scope, node), rules->node_threshold))
            entries[count++] = (Ranked){node_interest(choice, node), node};
    }
    choice->outline.nodes_over = count;
    choice->outline.nodes_capped = count > rules->most_nodes;
    Ranking ranking = ranking_start(scope->arena, entries, count, costlier_node_first, scope);
    for (uint32_t i = 0; i < MIN(count, rules->most_nodes); i++)
        choice->has_node[ranking_next(&ranking)] = true;
}

static NodeId previous_node(const Choice *choice, const Routes *routes, NodeId node)
{
    return edge_source(&choice->scope->graph->edges.items[routes->via[node]], routes->direction);
}

// Adds the start of each chosen node's route.
static void add_starts(const Choice *choice, const Routes *routes)
{
    bool *needed = ARENA_NEW(choice->scope->arena, bool, choice->scope->graph->count);
    for (Id i = routes->order.count; i-- > 0;) {
        const NodeId node = routes->order.items[i];
        if (!needed[node] && !choice->has_node[node])
            continue;
        if (routes->via[node] == ID_NONE)
            choice->has_node[node] = choice->kept[node];
        else
            needed[previous_node(choice, routes, node)] = true;
    }
}

static void add_edge(Choice *choice, Id id)
{
    if (!choice->has_edge[id])
        VECTOR_PUSH(choice->scope->arena, &choice->outline.edges, id);
    choice->has_edge[id] = true;
}

// The last chosen node on the route to a node, and how many come after that.
typedef struct {
    NodeId node;
    uint32_t skipped;
    Cost cost;
    bool is_exact;
} Anchor;

// Joins each chosen node to the chosen one before it on its route.
static void join_nodes(Choice *choice, const Routes *routes)
{
    Arena *arena = choice->scope->arena;
    Anchor *anchors = ARENA_NEW(arena, Anchor, choice->scope->graph->count);
    for (Id i = 0; i < routes->order.count; i++) {
        const NodeId node = routes->order.items[i];
        anchors[node] = (Anchor){node, 0, COST_MAX, true};
        if (routes->via[node] == ID_NONE)
            continue;
        const NodeId previous = previous_node(choice, routes, node);
        const Anchor anchor = anchors[previous];
        if (!choice->has_node[anchor.node])
            continue;
        const CallGraph *graph = choice->scope->graph;
        const Cost cost = MIN(anchor.cost, scope_edge_cost(choice->scope, routes->via[node]));
        const bool is_exact = anchor.is_exact && !graph->edges.items[routes->via[node]].recursive &&
                              call_graph_edge_bound(graph, routes->via[node]) == EXACT;
        if (!choice->has_node[node]) {
            // What has one caller does all its work for that one.
            anchors[node] = (Anchor){anchor.node, anchor.skipped + 1, cost,
                                     is_exact && buckets_size(&graph->incoming, node) == 1};
        } else if (anchor.skipped == 0) {
            add_edge(choice, routes->via[node]);
        } else {
            const Arc arc = routes->direction == ALONG_ARCS ? (Arc){anchor.node, node}
                                                            : (Arc){node, anchor.node};
            if (KEY_TABLE_ADD(arena, &choice->bridged, &arc) == choice->outline.bridges.count)
                VECTOR_PUSH(arena, &choice->outline.bridges,
                            (Bridge){arc.from, arc.to, previous, anchor.skipped,
                                     routes->widths[node], cost, is_exact});
        }
    }
}

static void choose_edges(Choice *choice)
{
    Scope chosen = *choice->scope;
    chosen.in_scope = choice->has_node;
    Outline *outline = &choice->outline;
    Ranking ranking = scope_rank_edges(&chosen);
    for (Id id; (id = ranking_next(&ranking)) != ID_NONE;) {
        if (choice->has_edge[id] ||
            !reaches(choice, scope_edge_cost(&chosen, id), choice->rules->edge_threshold))
            continue;
        if (outline->edges.count < choice->rules->most_edges)
            add_edge(choice, id);
        else
            outline->edges_capped = true;
    }
}

Outline view_outline(Arena *arena, const Result *result, const OutlineRules *rules)
{
    const CallGraph *graph = result_graph(result, NEW);
    const MetricId metric = result->sort.id[NEW];
    const Scope *scope = &(Scope){arena, graph, metric, ARENA_NEW(arena, bool, graph->count)};
    for (NodeId node = 0; node < graph->count; node++)
        scope->in_scope[node] = !graph->nodes[node].hidden && !graph->nodes[node].is_outside;
    Choice choice = {scope,
                     rules,
                     result->functions[NEW]->kept,
                     result->filter->leaf != NULL,
                     .whole = result_whole(result, result->sort),
                     .has_node = ARENA_NEW(arena, bool, graph->count),
                     .has_edge = ARENA_NEW(arena, bool, graph->edges.count)};
    find_routes(&choice);
    choose_nodes(&choice);
    for (unsigned i = 0; i < choice.route_count; i++)
        add_starts(&choice, &choice.routes[i]);
    for (unsigned i = 0; i < choice.route_count; i++)
        join_nodes(&choice, &choice.routes[i]);
    choose_edges(&choice);

    IdList *nodes = &choice.outline.nodes;
    for (NodeId node = 0; node < graph->count; node++)
        if (choice.has_node[node])
            VECTOR_PUSH(scope->arena, nodes, node);
    call_graph_sort_nodes(arena, graph, metric, nodes);
    return choice.outline;
}
