#include "callsift/analysis/diff_graph.h"

#include "callsift/base/qualified.h"

static void add_vertices(Arena *arena, DiffGraph *diff, const PairedSide paired[SIDES])
{
    for (int s = 0; s < SIDES; s++) {
        const CallGraph *graph = diff->sides[s];
        diff->vertex_of[s] = arena_ids(arena, graph->count);
        for (NodeId node = 0; node < graph->count; node++) {
            const NodeId partner = paired[s].partner[node];
            const bool is_known = s == NEW && partner != ID_NONE;
            const Id id = diff->vertex_of[s][node] =
                is_known ? diff->vertex_of[OLD][partner] : diff->vertices.count;
            DiffVertex *vertex =
                VECTOR_REACH(arena, &diff->vertices, id,
                             (DiffVertex){{{ID_NONE, ID_NONE}}, (PairedBy)paired[s].how[node]});
            vertex->pair.node[s] = node;
            vertex->self[s] = cost_row(&graph->self, node)[diff->metric[s]];
            vertex->inclusive[s] = cost_row(&graph->inclusive, node)[diff->metric[s]];
        }
    }
}

static Cost edge_cost(const CallGraph *graph, Id id, MetricId metric)
{
    const Edge edge = graph->edges.items[id];
    const Cost count = graph->edge_counts.items[id], all = graph->nodes[edge.callee].calls;
    if (!edge.recursive)
        return cost_row(&graph->edge_costs, id)[metric];
    if (count == 0 || all < count)
        return 0;
    const Cost most = cost_saturated_sum(cost_row(&graph->inclusive, edge.caller)[metric],
                                         -cost_row(&graph->self, edge.caller)[metric]);
    return MIN(cost_share(cost_row(&graph->inclusive, edge.callee)[metric], count, all), most);
}

DiffGraph diff_graph_build(Arena *arena, const CallGraph *const graphs[SIDES],
                           const PairedSide paired[SIDES], const MetricId metric[SIDES])
{
    DiffGraph diff = {{graphs[OLD], graphs[NEW]}, {metric[OLD], metric[NEW]}, paired};
    add_vertices(arena, &diff, paired);
    OWNED_TABLE(Arc) arcs = {0};
    const uint32_t usual = MAX(graphs[OLD]->edges.count, graphs[NEW]->edges.count);
    VECTOR_RESERVE(arena, &arcs, usual);
    VECTOR_RESERVE(arena, &diff.links, usual);
    for (int s = 0; s < SIDES; s++) {
        for (Id i = 0; i < graphs[s]->edges.count; i++) {
            const Edge edge = graphs[s]->edges.items[i];
            const Arc arc = {diff.vertex_of[s][edge.caller], diff.vertex_of[s][edge.callee]};
            if (arc.from == arc.to)
                continue;
            const Id id = OWNED_TABLE_ADD(arena, &arcs, arc.from, &arc);
            DiffLink *link = VECTOR_REACH(arena, &diff.links, id, (DiffLink){{0, 0}});
            link->is_estimate |= edge.recursive;
            link->calls[s] += graphs[s]->edge_counts.items[i];
            link->cost[s] = cost_saturated_sum(link->cost[s], edge_cost(graphs[s], i, metric[s]));
            ASSUME(diff.vertices.items);
            diff.vertices.items[arc.to].calls[s] += graphs[s]->edge_counts.items[i];
        }
    }
    owned_index_release(arena, &arcs.index);
    diff.arcs = (ArcList){arcs.items, arcs.count, arcs.capacity};
    diff.incoming = BUCKETS_BY(arena, &diff.arcs, to, diff.vertices.count);
    diff.outgoing = BUCKETS_BY(arena, &diff.arcs, from, diff.vertices.count);
    return diff;
}

bool diff_graph_function_is(const DiffGraph *diff, Id vertex,
                            bool (*test)(const Names *, const Function *))
{
    const Pair pair = diff->vertices.items[vertex].pair;
    const CallGraph *graph = diff->sides[pair_side(pair)];
    return test(graph->grouping.names, call_graph_identity(graph, pair.node[pair_side(pair)]));
}

static bool function_is_inlined(const Names *names, const Function *function)
{
    return text_ends_with(names_text(names, function->name), INLINED_SUFFIX);
}

bool diff_graph_is_inlined(const DiffGraph *diff, Id vertex)
{
    return diff_graph_function_is(diff, vertex, function_is_inlined);
}

int diff_graph_compare(const DiffGraph *diff, Id a, Id b)
{
    const Pair left = diff->vertices.items[a].pair, right = diff->vertices.items[b].pair;
    const int side = pair_side(left);
    return side != pair_side(right)
               ? COMPARE(pair_side(right), side)
               : grouping_compare(&diff->sides[side]->grouping, left.node[side], right.node[side]);
}
