// `calls`: a function's row, then the tree of its callers, then the tree of its callees.
#include "callsift/query/calls.h"
#include "callsift/base/path.h"
#include "callsift/query/find.h"
#include "tables.h"

typedef struct {
    View view;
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
} Row;

static void add_row(Calls *calls, const Row *row)
{
    const View *view = &calls->view;
    Table *table = &calls->table;
    const CallGraph *graph = &view->selection.graph;
    const bool has_node = row->node != ID_NONE;
    const char *note = row->repeated ? "as above" : NULL;
    table_add(table, cell_text(row->recursive ? "recursive" : note));
    table_add(table, cell_text(row->relation));
    table_add(table, cell_number(row->depth));
    identity_add_cells(table, BY_FUNCTION, graph, row->node, row->name);
    BoundSet bounds = 0;
    if (row->name.mark == '=')
        costs_add_cells(table, view, row->costs);
    else
        bounds = costs_add_inclusive(table, view, row->costs, row->bound);
    table_add(table, profile_counts_calls(view->profile) ? row->count : cell_blank());
    table_add(table, cell_list(row->sites));
    costs_add_cells(table, view, has_node ? cost_row(&graph->self, row->node) : NULL);
    table_add(table, cell_number(bounds == 0));
    table_add(table, cell_number(row->recursive));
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

static void add_tree(Calls *calls, NodeId start, Direction direction)
{
    const View *view = &calls->view;
    const CallRows rows = query_calls(calls->table.arena, &view->selection, start, direction,
                                      calls->depth, rows_order(view));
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
        row.name.mark = direction == ALONG_ARCS ? '>' : '<';
        row.name.indent = (uint16_t)MIN(call->depth, UINT16_MAX);
        if (call->edge != ID_NONE || row.name.given)
            add_row(calls, &row);
    }
}

static void write_function(Calls *calls, Document *document, NodeId node)
{
    const CallGraph *graph = &calls->view.selection.graph;
    Arena arena = {0};
    start_table(calls, &arena);
    add_row(calls, &(Row){"function",
                          0,
                          node,
                          {.mark = '*'},
                          cost_row(&graph->inclusive, node),
                          graph->nodes[node].bound,
                          .count = cell_number(graph->nodes[node].calls),
                          .sites = &(StringList){0}});
    add_tree(calls, node, AGAINST_ARCS);
    if (style_is_for_people(document->style))
        add_row(calls, &(Row){.node = ID_NONE,
                              .name = {.text = "(self)", true, .mark = '=', .indent = 1},
                              .costs = cost_row(&graph->self, node)});
    add_tree(calls, node, ALONG_ARCS);
    document_heading(document, identity_describe(&calls->view, node));
    document_table(document, "rows", &calls->table);
    arena_free(&arena);
}

bool calls_report(Report *report, const CallsOptions *options, const Profile *profile)
{
    Calls calls = {.depth = options->depth.given ? options->depth.number : 1};
    View *view = &calls.view;
    const CallGraph *graph = &view->selection.graph;
    IdList found = {0};
    if (!view_open(view, report, profile) || !view_require_calls(view, "this command") ||
        !view_select(view, GRAPH_WHOLE) || !view_check_filter(report, &view->selection, false) ||
        !nodes_find(report->arena, graph, options->pattern, view->sort, &found, report->error))
        return false;
    calls.by_edge = calls_by_edge(report->arena, graph);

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
    document_end(&document);
    return true;
}
