// How exact a figure is, and the figures of one function.
#include "figures.h"
#include "callsift/base/qualified.h"

static Bound side_bound(const Result *result, const Figure *figure, MetricPair metric, int side)
{
    const Metric *own = &result->metrics[side]->items[metric.id[side]];
    return bound_join(figure->bounds[side],
                      figure->is_from_calls ? metric_call_bound(own) : own->bound);
}

Bound figure_bound(const Result *result, const Figure *figure, MetricPair metric)
{
    return side_bound(result, figure, metric, NEW);
}

Bound figure_change_bound(const Result *result, const Figure *figure, MetricPair metric)
{
    return bound_join(side_bound(result, figure, metric, OLD),
                      side_bound(result, figure, metric, NEW));
}

bool call_graph_counts_calls(const CallGraph *graph, NodeId callee)
{
    const NameId name = callee != ID_NONE ? call_graph_identity(graph, callee)->name : ID_NONE;
    const bool is_inlined = graph->profile->has_inlined && name != ID_NONE &&
                            text_ends_with(names_text(graph->grouping.names, name), INLINED_SUFFIX);
    return profile_counts_calls(graph->profile) && !is_inlined;
}

const Cost *no_costs(void)
{
    static const Cost ZEROS[MAX_EVENTS];
    return ZEROS;
}

Row row_of_pair(const Result *result, const Selection *const sides[SIDES], Pair pair)
{
    const int named = pair_side(pair);
    Row row = {pair, &sides[named]->graph, pair.node[named], .inclusive.is_from_calls = true};
    if (result->has_old && pair.node[!named] == ID_NONE)
        row.presence = named == NEW ? ONLY_NEW : ONLY_OLD;
    row.calls.is_known = call_graph_counts_calls(row.graph, row.node);
    for (int s = result->has_old ? OLD : NEW; s < SIDES; s++) {
        const CallGraph *graph = &sides[s]->graph;
        const NodeId node = pair.node[s];
        row.self.costs[s] = row.inclusive.costs[s] = no_costs();
        if (node == ID_NONE)
            continue;
        row.self.costs[s] = cost_row(&graph->self, node);
        row.self.bounds[s] = call_graph_self_bound(graph, node);
        row.inclusive.costs[s] = graph->inclusive.cells ? cost_row(&graph->inclusive, node) : NULL;
        row.inclusive.bounds[s] = graph->nodes[node].bound;
        *(s == OLD ? &row.calls.values.old : &row.calls.values.new) = graph->nodes[node].calls;
        row.calls.is_known &= !graph->nodes[node].calls_are_unknown;
    }
    return row;
}

Row view_function(const Result *result, Pair pair)
{
    return row_of_pair(result, result->functions, pair);
}
