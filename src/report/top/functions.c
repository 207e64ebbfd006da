#include "top.h"

typedef struct {
    const CallGraph *graph;
    const CostTable *other; // the costs that the rows are not sorted by
    EventId event;
} Order;

static int break_tie(const void *context, Id a, Id b)
{
    const Order *order = context;
    const CallGraph *graph = order->graph;
    const int by_cost =
        COMPARE(cost_row(order->other, b)[order->event], cost_row(order->other, a)[order->event]);
    return by_cost != 0 ? by_cost
                        : function_compare(&graph->profile->names, call_graph_identity(graph, a),
                                           call_graph_identity(graph, b));
}

static void add_columns(Table *table, const View *view)
{
    const Request *request = view->report->request;
    identity_add_columns(table, request->by);
    table_add_column(table, (Column){COLUMN_COUNT, NULL, {"calls"}});
    costs_add_columns(table, view, "self", "self", !request->inclusive);
    costs_add_columns(table, view, "inclusive", "incl.", request->inclusive);
    table_add_column(
        table,
        (Column){COLUMN_COUNT, "calls", {NULL}, .expendable = view->shown.count > 1 ? 2 : 0});
    table_add_column(table, (Column){COLUMN_FLAG, NULL, {"exact"}});
}

static bool shows_inclusive(const View *view)
{
    return !view->profile->origin.traits.lacks_calls || !style_is_for_people(&view->report->style);
}

static void add_row(Table *table, const View *view, const CallGraph *graph, NodeId id)
{
    const Node *node = &graph->nodes[id];
    const Cell calls = cell_number_if(profile_counts_calls(view->profile), node->calls);
    identity_add_cells(table, view->report->request->by, view->profile,
                       call_graph_identity(graph, id), cell_blank());
    table_add(table, calls);
    costs_add_cells(table, view, cost_row(&graph->self, id), false);
    costs_add_cells(table, view, shows_inclusive(view) ? cost_row(&graph->inclusive, id) : NULL,
                    !node->exact);
    table_add(table, calls);
    table_add(table, cell_number(node->exact));
}

// In a heap profile, most stacks have no cost in any one event.
static bool is_idle(const View *view, const CallGraph *graph, NodeId node)
{
    for (Id i = 0; i < view->shown.count; i++)
        if (cost_row(&graph->inclusive, node)[view->shown.items[i]] != 0)
            return false;
    return profile_has_stacks(view->profile) && style_is_for_people(&view->report->style);
}

bool top_functions(View *view)
{
    const Report *report = view->report;
    const Request *request = report->request;
    Regrouped rows = {view->graph, view->kept};
    if (request->by != BY_FUNCTION &&
        !view_group_homes(view, request->by, arena_ids(report->arena, view->graph.count), &rows))
        return false;
    const CallGraph *graph = &rows.graph;

    const Order order = {graph, request->inclusive ? &graph->self : &graph->inclusive, view->sort};
    Ranked *entries = ARENA_NEW(report->arena, Ranked, graph->count);
    uint32_t count = 0;
    for (NodeId node = 0; node < graph->count; node++)
        if (rows.kept[node] && !is_idle(view, graph, node))
            entries[count++] = (Ranked){
                cost_row(request->inclusive ? &graph->inclusive : &graph->self, node)[view->sort],
                node};
    Ranking ranking = ranking_start(report->arena, entries, count, break_tie, &order);

    Table table = table_new(report->arena, &report->style);
    add_columns(&table, view);
    bool exact = true;
    for (uint32_t left = MIN(count, rows_limit(report)); left > 0; left--) {
        const NodeId node = ranking_next(&ranking);
        add_row(&table, view, graph, node);
        exact &= graph->nodes[node].exact;
    }
    Cost rest[MAX_EVENTS];
    const char *label = rows_rest_label(report, top_sum_rest(&ranking, &graph->self, rest));
    if (label) {
        identity_add_cells(&table, request->by, NULL, NULL, cell_text(label));
        table_add(&table, cell_blank());
        costs_add_cells(&table, view, rest, false);
        table_end_row(&table);
    }

    Document document = document_open(view);
    document_table(&document, "rows", &table);
    if (!exact && shows_inclusive(view))
        document_explain_bounds(&document);
    document_end(&document);
    return true;
}
