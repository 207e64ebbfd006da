// The call graph of a grouping, with each node's self and inclusive cost.
#ifndef CALLSIFT_ANALYSIS_CALL_GRAPH_H
#define CALLSIFT_ANALYSIS_CALL_GRAPH_H

#include "callsift/analysis/grouping.h"
#include "callsift/base/order.h"

// Two nodes may have both a plain and a recursive edge. A recursive edge's calls may lie inside
// each other, so its cost can count the same work many times: show only its count.
typedef struct {
    NodeId caller, callee;
    uint32_t recursive;
} Edge;

typedef struct {
    Cost calls;
    bool exact;     // if not, the inclusive cost is an upper bound
    bool by_levels; // its plain incoming edges are all of its outermost activations
    bool hidden;    // charged to its callers: it has no self cost and no edges
} Node;

typedef struct {
    const Profile *profile;
    Grouping grouping;
    uint32_t count;
    Node *nodes;
    CostTable self, inclusive;

    KEY_TABLE(Edge) edges;
    CostTable edge_costs;
    VECTOR(Cost) edge_counts;
    Buckets outgoing, incoming; // edges by node

    StackTree stacks; // of nodes, if the profile has stacks
    bool estimated;   // hiding had to share costs out in proportion
} CallGraph;

// How much of a graph to work out. Each leaves out more than the one before.
typedef enum {
    GRAPH_WHOLE,
    GRAPH_WITHOUT_EDGES,
    GRAPH_SELF_ONLY, // the only one for a profile read without KEEP_CALLS
} GraphDetail;

bool call_graph_build(Arena *arena, const Profile *profile, const Grouping *grouping,
                      GraphDetail detail, CallGraph *graph, Error *error);

// Charges the cost of each node marked in `hide` to its callers, which inherit its calls. A node
// that nothing else calls stays. Inclusive costs do not change.
bool call_graph_hide(Arena *arena, CallGraph *graph, const bool *hide, Error *error);

// The edge that one of the profile's calls belongs to, or ID_NONE if it was hidden.
Id call_graph_edge_of(const CallGraph *graph, const Call *call);

static inline const Function *call_graph_identity(const CallGraph *graph, NodeId node)
{
    return &graph->grouping.groups.items[node];
}

static inline const char *call_graph_name(const CallGraph *graph, NodeId node)
{
    return profile_string(graph->profile, call_graph_identity(graph, node)->name);
}

#endif
