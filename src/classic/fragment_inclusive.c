// Inclusive costs as the classic report defines them, kept within what is possible.
#include "callsift/analysis/call_graph.h"
#include "fragments.h"

// All by row. "Whole" figures take in every fragment of the function whose own row it is.
typedef struct {
    CostTable incoming, outgoing, whole_self, whole_outgoing, of_cycle;
    bool *called;
    RowId *owner; // the own row of a function that has a fragment in this row
    Cycles cycles;
} Flows;

static Flows measure_flows(Arena *arena, const FragmentRows *rows, const FunctionCosts *functions)
{
    const Profile *profile = rows->profile;
    const uint32_t count = rows->names.count, width = rows->costs.width;
    ArcList arcs = {0};
    VECTOR_RESERVE(arena, &arcs, functions->calls.count);
    for (Id i = 0; i < functions->calls.count; i++) {
        const Arc call = functions->calls.items[i];
        VECTOR_PUSH(arena, &arcs, (Arc){rows->of_function[call.from], rows->of_function[call.to]});
    }
    const Flows flows = {cost_table_new(arena, count, width, COST_ABSENT),
                         cost_table_new(arena, count, width, COST_ABSENT),
                         cost_table_new(arena, count, width, 0),
                         cost_table_new(arena, count, width, 0),
                         cost_table_new(arena, count, width, 0),
                         ARENA_NEW(arena, bool, count),
                         arena_ids(arena, count),
                         cycles_find(arena, count, &arcs)};
    const Id *component = flows.cycles.component;

    for (FragmentId id = 0; id < profile->fragments.count; id++) {
        const RowId row = rows->of_fragment[id],
                    own = rows->of_function[profile_owner(profile, id)];
        // A row that two functions share belongs to neither's cycle.
        flows.owner[row] = flows.owner[row] == ID_NONE || flows.owner[row] == own ? own : count;
        metrics_sum(rows->metrics, cost_row(&flows.whole_self, own), cost_row(&profile->self, id));
        metrics_sum(rows->metrics, cost_row(&flows.of_cycle, component[own]),
                    cost_row(&profile->self, id));
    }
    for (Id i = 0; i < arcs.count; i++) {
        const Arc arc = arcs.items[i];
        const Cost *recorded = cost_row(&profile->call_costs, i),
                   *costs = cost_row(&functions->call_costs, i);
        if (arc.from == arc.to)
            continue;
        flows.called[arc.to] = true;
        metrics_sum(rows->metrics, cost_row(&flows.incoming, arc.to), recorded);
        metrics_sum(rows->metrics,
                    cost_row(&flows.outgoing, rows->of_fragment[profile->calls.items[i].caller]),
                    recorded);
        costs_add_saturating(cost_row(&flows.whole_outgoing, arc.from), costs, width);
        if (component[arc.from] != component[arc.to])
            costs_add_saturating(cost_row(&flows.of_cycle, component[arc.from]), costs, width);
    }
    return flows;
}

static Cost inclusive_cost(const FragmentRows *rows, const Flows *flows, RowId row, MetricId id)
{
    const Metric *metric = &rows->metrics->items[id];
    const Cost self = cost_row(&rows->costs, row)[id],
               whole_self = cost_row(&flows->whole_self, row)[id];
    Cost cost = flows->called[row] ? cost_row(&flows->incoming, row)[id]
                                   : cost_saturated_sum(self, cost_row(&flows->outgoing, row)[id]);
    if (metric->losses != 0)
        return cost;
    // A signal handler also runs without being called.
    if (flows->called[row] && cost_or_zero(cost) < whole_self)
        cost = cost_saturated_sum(whole_self, cost_row(&flows->whole_outgoing, row)[id]);
    const RowId owner = flows->called[row] ? row : flows->owner[row];
    if (owner < rows->names.count && flows->cycles.sizes[flows->cycles.component[owner]] > 1)
        cost = MIN(cost, cost_row(&flows->of_cycle, flows->cycles.component[owner])[id]);
    return MAX(MIN(cost, metric->stated), cost_or_zero(self) > 0 ? self : COST_ABSENT);
}

// The calls to f'2 lie inside each other, so their sum can exceed f, which holds them all. Where
// the levels are sound, the whole function's cost is exact and bounds every nested row.
static void bound_nested_rows(Arena *arena, FragmentRows *rows, const FunctionCosts *functions)
{
    const Profile *profile = rows->profile;
    const Grouping grouping = grouping_by_function(arena, profile);
    CallGraph graph;
    call_graph_build(arena, functions, &grouping, GRAPH_WITHOUT_EDGES, &graph, &(Error){{0}});

    // Functions of two objects may share a row.
    const CostTable bounds =
        cost_table_new(arena, rows->names.count, rows->costs.width, COST_ABSENT);
    for (FragmentId id = 0; id < profile->fragments.count; id++) {
        const FunctionId function = profile_owner(profile, id);
        const NodeId node = grouping.group_of[function];
        Cost *bound = cost_row(&bounds, rows->of_fragment[id]);
        for (MetricId metric = 0; metric < bounds.width && grouping.nested[function]; metric++)
            bound[metric] =
                graph.nodes[node].by_levels && rows->metrics->items[metric].losses == 0
                    ? cost_saturated_sum(bound[metric], cost_row(&graph.inclusive, node)[metric])
                    : COST_MAX;
    }
    for (size_t cell = 0; cell < (size_t)bounds.rows * bounds.width; cell++)
        if (bounds.cells[cell] != COST_ABSENT)
            rows->costs.cells[cell] = MIN(rows->costs.cells[cell], bounds.cells[cell]);
}

void fragment_rows_include_calls(FragmentRows *rows)
{
    Arena arena = {0};
    const uint32_t count = rows->names.count, width = rows->costs.width;
    const FunctionCosts *functions = function_costs_read(&arena, rows->metrics);
    if (profile_has_stacks(rows->profile)) {
        const StackTree tree = stack_tree_map(&arena, &functions->stacks, rows->of_function, NULL);
        const CostTable inclusive = stack_tree_inclusive(&arena, &tree, count);
        memcpy(rows->costs.cells, inclusive.cells, (size_t)count * width * sizeof(Cost));
    } else {
        Arena scratch = {0};
        const Flows flows = measure_flows(&scratch, rows, functions);
        for (RowId row = 0; row < count; row++)
            for (MetricId metric = 0; metric < width; metric++)
                cost_row(&rows->costs, row)[metric] = inclusive_cost(rows, &flows, row, metric);
        arena_free(&scratch);
        if (rows->profile->contents.levels_marked)
            bound_nested_rows(&arena, rows, functions);
    }
    arena_free(&arena);
}
