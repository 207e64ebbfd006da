// `calls`: a function's row, then the tree of its callers, then the tree of its callees.
#include "callsift/view/calls.h"
#include "baseline.h"
#include "callsift/base/path.h"
#include "callsift/view/base_rows.h"
#include "callsift/view/find.h"

enum { DEEPEST_INDENT = 40 };

static const StringList NO_SITES;

typedef struct {
    View view;
    const Baseline *baseline; // or NULL
    const Cost *edge_changes; // their sizes
    uint64_t depth;
    Buckets by_edge;
    Table table; // of one function
    BoundSet seen;
} Calls;

static void start_table(Calls *calls, Arena *arena)
{
    Table *table = &calls->table;
    *table = table_new(arena, &calls->view.report->style);
    table_add_column(table, (Column){COLUMN_TEXT, "", {NULL}});
    table_add_column(table, (Column){COLUMN_TEXT, NULL, {"relation"}});
    table_add_column(table, (Column){COLUMN_COUNT, NULL, {"depth"}});
    identity_add_columns(table, BY_FUNCTION);
    costs_add_columns(table, &calls->view, "cost", "", true);
    table_add_column(table, (Column){COLUMN_COUNT, "calls", {"calls"}});
    table_add_column(table, (Column){COLUMN_LIST, "called at", {"sites"}, .expendable = 1});
    costs_add_columns(table, &calls->view, "self", NULL, false);
    table_add_column(table, (Column){COLUMN_FLAG, NULL, {"exact"}});
    table_add_column(table, (Column){COLUMN_FLAG, NULL, {"recursive"}});
    baseline_add_columns(table, calls->baseline);
    table_add_column(table, (Column){COLUMN_CHANGE,
                                     calls->baseline ? "more calls" : NULL,
                                     {calls->baseline ? "calls_delta" : NULL}});
    // Call sites say more than the file does.
    for (Id i = 0; i < table->columns.count; i++)
        if (table->columns.items[i].type == COLUMN_PATH)
            table->columns.items[i].expendable = 3;
}

typedef struct {
    const char *relation;
    uint32_t depth;
    NodeId node;
    Cell name; // its mark; and its text, if there is no node
    const Cost *costs;
    Bound bound;
    bool recursive;
    Cell count;
    const StringList *sites;
    bool repeated; // its own calls are listed further up

    // With a baseline
    const Cost *old_costs;
    Cell added_calls;
    bool is_gone; // the node is the old side's

    NodeId callee;  // of a caller's row
    Cost own_calls; // of the function, for its row of self costs
} Row;

static void add_row(Calls *calls, const Row *row)
{
    const View *view = &calls->view;
    Table *table = &calls->table;
    const CallGraph *graph = row->is_gone ? &calls->baseline->comparison.functions.sides[OLD].graph
                                          : &view->selection.graph;
    const bool has_node = row->node != ID_NONE && !row->is_gone;
    const char *note = row->repeated ? "as above" : NULL;
    if (row->is_gone)
        note = "gone";
    table_add(table, cell_text(row->recursive ? "recursive" : note));
    table_add(table, cell_text(row->relation));
    table_add(table, cell_number(row->depth));
    identity_add_cells(table, BY_FUNCTION, graph, row->node, row->name);
    BoundSet bounds = 0;
    if (row->name.mark == '=')
        costs_add_self(table, view, row->costs, row->own_calls, row->bound);
    else
        bounds = costs_add_inclusive(table, view, row->costs, row->count.number, row->bound);
    table_add(table, row->count.given
                         ? calls_cell(graph, row->name.mark == '<' ? row->callee : row->node,
                                      row->count.number)
                         : cell_blank());
    table_add(table, cell_list(row->sites));
    costs_add_self(table, view, has_node ? cost_row(&graph->self, row->node) : NULL,
                   has_node ? graph->nodes[row->node].calls : 0, EXACT);
    table_add(table, cell_number(bounds == 0));
    table_add(table, cell_number(row->recursive));
    const bool compares = row->node != ID_NONE || row->old_costs;
    baseline_add_cells(table, calls->baseline, row->old_costs, compares ? row->costs : NULL,
                       bounds ? ESTIMATE : EXACT);
    const bool shows_calls = profile_counts_calls(view->profile) &&
                             (row->added_calls.number != 0 || !style_is_for_people(table->style));
    table_add(table, shows_calls ? row->added_calls : cell_blank());
    calls->seen |= bounds;
}

static const StringList *describe_sites(const Calls *calls, Id edge)
{
    const View *view = &calls->view;
    Arena *arena = calls->table.arena;
    const Sites sites =
        query_call_sites(arena, &view->selection.graph, &calls->by_edge, edge, view->sort);
    StringList *texts = ARENA_NEW(arena, StringList, 1);
    for (Id i = 0; i < sites.count; i++) {
        const char *file = profile_string(view->profile, sites.items[i].file);
        VECTOR_PUSH(arena, texts,
                    arena_printf(arena, "%s:%s",
                                 style_is_for_people(calls->table.style) ? path_base(file) : file,
                                 number_unsigned(sites.items[i].line).text));
    }
    return texts;
}

static void compare_edge(const Calls *calls, Id edge, Row *row)
{
    const CallGraph *old = &calls->baseline->comparison.functions.sides[OLD].graph;
    const Id before = comparison_other_edge(&calls->baseline->comparison, NEW, edge);
    row->old_costs =
        before != ID_NONE && !row->recursive ? cost_row(&old->edge_costs, before) : NULL;
    row->added_calls =
        cell_number(row->count.number - (before != ID_NONE ? old->edge_counts.items[before] : 0));
}

static void add_gone_edges(Calls *calls, NodeId start, Direction direction)
{
    const Baseline *baseline = calls->baseline;
    const CallGraph *old = &baseline->comparison.functions.sides[OLD].graph;
    Arena *arena = calls->table.arena;
    const IdList gone =
        query_gone_edges(arena, &baseline->comparison, start, direction, baseline->sort.id[OLD]);
    const Cost *zeros = ARENA_NEW(arena, Cost, calls->view.metrics.count);
    for (Id i = 0; i < MIN(gone.count, rows_limit(calls->view.report)); i++) {
        const Id id = gone.items[i];
        const Edge *edge = &old->edges.items[id];
        add_row(calls, &(Row){direction == ALONG_ARCS ? "callee" : "caller",
                              1,
                              edge_target(edge, direction),
                              {.mark = direction == ALONG_ARCS ? '>' : '<', 2},
                              edge->recursive ? NULL : zeros,
                              .recursive = edge->recursive,
                              cell_number(0),
                              &NO_SITES,
                              .old_costs = edge->recursive ? NULL : cost_row(&old->edge_costs, id),
                              cell_number(-old->edge_counts.items[id]),
                              true,
                              ID_NONE});
    }
}

static void add_tree(Calls *calls, NodeId start, Direction direction)
{
    const View *view = &calls->view;
    Order order = rows_order(view);
    order.keys = calls->edge_changes;
    const CallRows rows =
        query_calls(calls->table.arena, &view->selection, start, direction, calls->depth, order);
    for (Id i = 0; i < rows.count; i++) {
        const CallRow *call = &rows.items[i];
        Row row = {direction == ALONG_ARCS ? "callee" : "caller",
                   call->depth,
                   call->node,
                   cell_text(rows_rest_label(&calls->table, call->rest_count)),
                   call->costs,
                   call->edge != ID_NONE ? call_graph_edge_bound(&view->selection.graph, call->edge)
                                         : EXACT,
                   .recursive = !call->costs,
                   cell_number(call->calls),
                   call->edge != ID_NONE ? describe_sites(calls, call->edge) : NULL,
                   call->repeated};
        row.callee =
            call->edge != ID_NONE ? view->selection.graph.edges.items[call->edge].callee : ID_NONE;
        row.name.mark = direction == ALONG_ARCS ? '>' : '<';
        row.name.indent = (uint16_t)(2 * MIN(call->depth, (uint32_t)DEEPEST_INDENT));
        if (call->edge != ID_NONE && calls->baseline)
            compare_edge(calls, call->edge, &row);
        if (call->edge != ID_NONE || row.name.given)
            add_row(calls, &row);
    }
    if (calls->baseline && calls->depth > 0)
        add_gone_edges(calls, start, direction);
}

static void compare_function(const Calls *calls, Row *whole, Row *self)
{
    const Comparison *comparison = &calls->baseline->comparison;
    const CallGraph *old = &comparison->functions.sides[OLD].graph;
    const NodeId partner = comparison->paired[NEW].partner[whole->node];
    whole->added_calls = whole->count;
    self->old_costs = ARENA_NEW(calls->table.arena, Cost, old->self.width);
    if (partner == ID_NONE)
        return;
    whole->old_costs = cost_row(&old->inclusive, partner);
    whole->bound = bound_join(whole->bound, old->nodes[partner].bound);
    whole->added_calls.number -= old->nodes[partner].calls;
    self->old_costs = cost_row(&old->self, partner);
}

static void write_function(Calls *calls, Document *document, NodeId node)
{
    const CallGraph *graph = &calls->view.selection.graph;
    Arena arena = {0};
    start_table(calls, &arena);
    Row whole = {"function",
                 0,
                 node,
                 {.mark = '*'},
                 cost_row(&graph->inclusive, node),
                 graph->nodes[node].bound,
                 .count = cell_number(graph->nodes[node].calls),
                 .sites = &NO_SITES};
    Row self = {.node = ID_NONE,
                .name = {.text = "(self)", true, .mark = '=', .indent = 2},
                .costs = cost_row(&graph->self, node),
                .bound = call_graph_self_bound(graph, node),
                .own_calls = graph->nodes[node].calls};
    if (calls->baseline)
        compare_function(calls, &whole, &self);
    calls->seen |= self.bound != EXACT ? 1U << self.bound : 0;
    add_row(calls, &whole);
    add_tree(calls, node, AGAINST_ARCS);
    if (style_is_for_people(document->style))
        add_row(calls, &self);
    add_tree(calls, node, ALONG_ARCS);
    document_heading(document, identity_describe(&calls->view, node));
    document_table(document, "rows", &calls->table);
    arena_free(&arena);
}

bool calls_report(Report *report, const CallsOptions *options, const Profile *base,
                  const Profile *profile)
{
    Baseline baseline;
    Calls calls = {.baseline = base ? &baseline : NULL,
                   .depth = options->depth.given ? options->depth.number : 1};
    View *view = &calls.view;
    const CallGraph *graph = &view->selection.graph;
    IdList found = {0};
    if (!(base ? baseline_open(&baseline, view, report, base, profile) &&
                     view_require_calls(&baseline.old, "this command")
               : view_open(view, report, profile) && view_select(view, GRAPH_WHOLE)) ||
        !view_require_calls(view, "this command") ||
        !view_check_filter(report, &view->selection, false) ||
        !nodes_find(report->arena, graph, options->pattern, view->sort, &found, report->error))
        return false;
    calls.by_edge = calls_by_edge(report->arena, graph);
    if (base)
        calls.edge_changes = query_edge_changes(report->arena, &baseline.comparison, baseline.sort);

    const uint32_t shown = MIN(found.count, rows_limit(report));
    Document document = document_open(view);
    bool saw_overlap = false;
    for (Id i = 0; i < shown && !writer_stopped(report->out); i++) {
        write_function(&calls, &document, found.items[i]);
        saw_overlap |= query_callees_overlap(graph, found.items[i], view->sort);
    }
    document_explain_more(&document, report, found.count - shown);
    if (calls.depth > 1)
        document_remark(&document,
                        "Deeper rows show all calls between their two functions, on any path.");
    if (saw_overlap)
        document_remark(
            &document,
            "Under recursion one callee may run inside another, so their costs overlap.");
    document_explain_bounds(&document, calls.seen);
    document_close(&document, report);
    return true;
}
