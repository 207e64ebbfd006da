// The call graph of a grouping, with each node's self and inclusive cost.
#ifndef CALLSIFT_ANALYSIS_CALL_GRAPH_H
#define CALLSIFT_ANALYSIS_CALL_GRAPH_H

#include "callsift/analysis/function_costs.h"
#include "callsift/analysis/grouping.h"
#include "callsift/base/number.h"
#include "callsift/model/symbol.h"

// Two nodes may have both a plain and a recursive edge. A recursive edge's calls may lie inside
// each other, so its cost can count the same work many times: show only its count.
typedef struct {
    NodeId caller, callee;
    uint32_t recursive;
} Edge;

typedef struct {
    Cost calls;
    Bound bound;           // of the inclusive cost; see call_graph_bound
    bool by_levels;        // its plain incoming edges are all of its outermost activations
    bool hidden;           // charged to its callers: it has no self cost and no edges
    bool self_is_estimate; // it has taken a share of hidden code
    bool lacks_edges;      // for shares of such calls that come to less than one call

    // In a focused graph
    bool is_root, is_leaf;
    bool is_outside;        // it is on no stack that is left
    bool share_is_estimate; // that of its self cost
    bool calls_are_unknown; // it is also called elsewhere, so `calls` has too many
} Node;

typedef struct CallGraph {
    const Profile *profile;
    const FunctionCosts *costs;
    Grouping grouping;
    uint32_t count;
    Node *nodes;
    CostTable self, inclusive;

    OWNED_TABLE(Edge) edges; // by the caller
    CostTable edge_costs;
    VECTOR(Cost) edge_counts;
    VECTOR(bool) edge_estimates; // empty unless hiding or a focus had to share calls out
    Buckets outgoing, incoming;  // edges by node

    StackTree stacks; // of nodes, in a whole graph of a profile that has stacks

    // Only in a focused graph, whose costs are those on some stacks: see focus.h
    const struct Focus *focus;
    const struct CallGraph *unfocused; // it has the same nodes
    VECTOR(bool) edge_counts_unknown;
} CallGraph;

// How much of a graph to work out. Each leaves out more than the one before.
typedef enum {
    GRAPH_WHOLE,
    GRAPH_WITHOUT_EDGES,
    GRAPH_SELF_ONLY, // the only one for a profile read without KEEP_CALLS
} GraphDetail;

// Inclusive costs and the nodes' calls are those before any hiding.
bool call_graph_build(Arena *arena, const FunctionCosts *costs, const Grouping *grouping,
                      GraphDetail detail, CallGraph *graph, Error *error);

// Orders nodes by falling inclusive cost, and then by name.
void call_graph_sort_nodes(Arena *arena, const CallGraph *graph, MetricId metric, IdList *nodes);

// The edge that a call between two of the profile's functions belongs to; or ID_NONE, as if it was
// hidden.
Id call_graph_edge_of(const CallGraph *graph, Arc call);

// A jump into a function's own clone is no call of it, nor is a call within a file.
static inline bool call_graph_has_inside(const CallGraph *graph, Arc call)
{
    const Grouping *grouping = &graph->grouping;
    const NodeId node = grouping->group_of[call.to];
    return grouping->group_of[call.from] == node &&
           (grouping->whole_of[call.from] != grouping->whole_of[call.to] ||
            grouping->groups.items[node].name == ID_NONE);
}

static inline const CallGraph *call_graph_unfocused(const CallGraph *graph)
{
    return graph->unfocused ? graph->unfocused : graph;
}

// ID_NONE if there is no such edge.
Id call_graph_find_edge(const CallGraph *graph, Edge edge);

static inline const Function *call_graph_identity(const CallGraph *graph, NodeId node)
{
    return &graph->grouping.groups.items[node];
}

static inline const char *call_graph_name(const CallGraph *graph, NodeId node)
{
    return names_string(graph->grouping.names, call_graph_identity(graph, node)->name);
}

static inline bool call_graph_is_main(const CallGraph *graph, NodeId node)
{
    return symbol_is_main(text_of(call_graph_name(graph, node)));
}

static inline const Metric *call_graph_metric(const CallGraph *graph, MetricId metric)
{
    return &graph->costs->metrics->items[metric];
}

// What holds for every call's cost in that metric.
static inline Bound metric_call_bound(const Metric *metric)
{
    return bound_join(metric->bound, metric->self_only ? LOWER_BOUND : EXACT);
}

static inline Bound call_graph_bound(const CallGraph *graph, NodeId node, MetricId metric)
{
    return bound_join(graph->nodes[node].bound,
                      metric_call_bound(call_graph_metric(graph, metric)));
}

static inline Bound call_graph_self_bound(const CallGraph *graph, NodeId node)
{
    const Node *own = &graph->nodes[node];
    if (own->self_is_estimate || own->share_is_estimate)
        return ESTIMATE;
    return bound_join(profile_bound(graph->profile), own->is_leaf ? own->bound : EXACT);
}

// What holds for the cost of a node's calls to another.
static inline Bound call_graph_edge_bound(const CallGraph *graph, Id edge)
{
    if (edge < graph->edge_estimates.count && graph->edge_estimates.items[edge])
        return ESTIMATE;
    const Node *caller = &call_graph_unfocused(graph)->nodes[graph->edges.items[edge].caller];
    return (Bound)(caller->bound & LOWER_BOUND);
}

// ESTIMATE if some of the calls came through hidden code that others call too.
Bound call_graph_count_bound(const CallGraph *graph, Id edge);

static inline bool call_graph_counts_edge(const CallGraph *graph, Id edge)
{
    return edge >= graph->edge_counts_unknown.count || !graph->edge_counts_unknown.items[edge];
}

// ALONG_ARCS leads from a caller to its callee.
static inline const Buckets *call_graph_leaving(const CallGraph *graph, Direction direction)
{
    return direction == ALONG_ARCS ? &graph->outgoing : &graph->incoming;
}

static inline NodeId edge_source(const Edge *edge, Direction direction)
{
    return direction == ALONG_ARCS ? edge->caller : edge->callee;
}

static inline NodeId edge_target(const Edge *edge, Direction direction)
{
    return direction == ALONG_ARCS ? edge->callee : edge->caller;
}

#endif
