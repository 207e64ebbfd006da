// The totals of a comparison: of all that is kept, or under a root and in what that starts.
#include "callsift/analysis/ownership.h"
#include "callsift/view/comparison.h"

bool comparison_totals(Arena *arena, const Comparison *comparison, Totals *totals, Error *error)
{
    const Groups *sides = comparison->functions.sides;
    const char *root = comparison->sides[NEW].filter->root;
    *totals = (Totals){{{ID_NONE, ID_NONE}}};
    if (root && !comparison_find_one(arena, comparison, root, &totals->root, error))
        return false;
    for (int s = 0; s < SIDES; s++) {
        const NodeId node = totals->root.node[s];
        if (node != ID_NONE)
            totals->inside[s] = query_inclusive(arena, &sides[s].graph, node);
        else if (!query_total(arena, &sides[s].graph, sides[s].kept, root, &totals->inside[s],
                              error))
            return false;
    }
    for (StartedKind kind = 0; kind < STARTED_KINDS; kind++)
        totals->started[kind] = comparison_started(arena, comparison, totals->root, kind);
    return true;
}

Cost totals_started_delta(const Totals *totals, MetricPair metric)
{
    Cost delta = 0;
    for (StartedKind kind = 0; kind < STARTED_KINDS; kind++)
        if (started_has_costs(&totals->started[kind]))
            cost_add(&delta, change_delta(total_change(totals->started[kind].totals, metric)));
    return delta;
}

Cost comparison_growth_around_main(const Comparison *comparison, const Totals *totals,
                                   MetricPair metric)
{
    const Groups *sides = comparison->functions.sides;
    if (totals->root.node[NEW] == ID_NONE ||
        !call_graph_is_main(&sides[NEW].graph, totals->root.node[NEW]))
        return 0;
    Cost around[SIDES];
    for (int s = 0; s < SIDES; s++) {
        const CallGraph *graph = &sides[s].graph;
        around[s] = -totals->inside[s].costs[metric.id[s]];
        for (StartedKind kind = 0; kind < STARTED_KINDS; kind++)
            if (started_has_costs(&totals->started[kind]))
                cost_add(&around[s], -totals->started[kind].totals[s].costs[metric.id[s]]);
        for (NodeId node = 0; node < graph->count; node++)
            if (!function_is_in_dynamic_linker(graph->grouping.names,
                                               call_graph_identity(graph, node)))
                cost_add(&around[s], cost_row(&graph->self, node)[metric.id[s]]);
    }
    return sides_delta(around);
}
