// `calls`: a function's row, then the tree of its callers, then the tree of its callees.
#include "callsift/analysis/match.h"
#include "callsift/base/path.h"
#include "tables.h"

typedef enum { UP, DOWN } Way;

typedef struct {
    View view;
    Buckets sites; // the profile's calls, by edge
    Table table;
    uint32_t *expanded; // by node: the last walk that listed its edges
    uint32_t walk;
    bool saw_bound, saw_overlap;
} Calls;

// The edges of one node, and how far their listing has come.
typedef struct {
    Id *edges;
    uint32_t count, done;
} Level;

unsigned calls_needs(const Request *request)
{
    (void)request;
    return KEEP_CALLS | KEEP_CALL_LINES;
}

static void start_table(Calls *calls)
{
    const Report *report = calls->view.report;
    Table *table = &calls->table;
    *table = table_new(report->arena, &report->style);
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
    bool exact, recursive;
    Cell count;
    const StringList *sites;
    bool repeated; // its own calls are listed further up
} Row;

static void add_row(Calls *calls, const Row *row)
{
    const View *view = &calls->view;
    Table *table = &calls->table;
    const bool has_node = row->node != ID_NONE;
    const char *note = row->repeated ? "as above" : NULL;
    table_add(table, cell_text(row->recursive ? "recursive" : note));
    table_add(table, cell_text(row->relation));
    table_add(table, cell_number(row->depth));
    identity_add_cells(table, BY_FUNCTION, view->profile,
                       has_node ? call_graph_identity(&view->graph, row->node) : NULL, row->name);
    costs_add_cells(table, view, row->costs, !row->exact);
    table_add(table, profile_counts_calls(view->profile) ? row->count : cell_blank());
    table_add(table, cell_list(row->sites));
    costs_add_cells(table, view, has_node ? cost_row(&view->graph.self, row->node) : NULL, false);
    table_add(table, cell_number(row->exact));
    table_add(table, cell_number(row->recursive));
    calls->saw_bound |= !row->exact;
}

static int costlier_call_first(const void *context, Id a, Id b)
{
    const View *view = context;
    const Profile *profile = view->profile;
    const int order = COMPARE(cost_row(&profile->call_costs, b)[view->sort],
                              cost_row(&profile->call_costs, a)[view->sort]);
    return order != 0 ? order
                      : position_compare(profile->calls.items[a].position,
                                         profile->calls.items[b].position);
}

static const StringList *sites_of(const Calls *calls, Id edge)
{
    const Profile *profile = calls->view.profile;
    const Report *report = calls->view.report;
    StringList *sites = ARENA_NEW(report->arena, StringList, 1);
    Id *ids = buckets_at(&calls->sites, edge);
    const uint32_t count = buckets_size(&calls->sites, edge);
    ids_sort(report->arena, ids, count, costlier_call_first, &calls->view);
    Arena scratch = {0};
    KEY_TABLE(Place) seen = {0};
    for (uint32_t i = 0; i < count; i++) {
        const Call *call = &profile->calls.items[ids[i]];
        const Place place = {0, profile->fragments.items[call->caller].file, call->position};
        if (place.position.line == 0 || KEY_TABLE_ADD(&scratch, &seen, &place) < sites->count)
            continue;
        const char *file = profile_string(profile, place.file);
        const char *site = arena_printf(
            report->arena, "%s:%s", style_is_for_people(&report->style) ? path_base(file) : file,
            number_unsigned(place.position.line).text);
        VECTOR_PUSH(report->arena, sites, site);
    }
    arena_free(&scratch);
    return sites;
}

static int costlier_edge_first(const void *context, Id a, Id b)
{
    const View *view = context;
    const CallGraph *graph = &view->graph;
    const Edge left = graph->edges.items[a], right = graph->edges.items[b];
    int order = COMPARE(left.recursive, right.recursive);
    if (order == 0)
        order = left.recursive ? COMPARE(graph->edge_counts.items[b], graph->edge_counts.items[a])
                               : COMPARE(cost_row(&graph->edge_costs, b)[view->sort],
                                         cost_row(&graph->edge_costs, a)[view->sort]);
    const bool by_caller = left.caller != right.caller;
    return order != 0 ? order
                      : function_compare(
                            &view->profile->names,
                            call_graph_identity(graph, by_caller ? left.caller : left.callee),
                            call_graph_identity(graph, by_caller ? right.caller : right.callee));
}

static NodeId far_end(const CallGraph *graph, Id edge, Way way)
{
    return way == UP ? graph->edges.items[edge].caller : graph->edges.items[edge].callee;
}

static Level open_level(Calls *calls, NodeId node, Way way)
{
    const View *view = &calls->view;
    const Buckets *edges = way == UP ? &view->graph.incoming : &view->graph.outgoing;
    Level level = {.edges = ARENA_NEW(view->report->arena, Id, buckets_size(edges, node))};
    for (uint32_t i = 0; i < buckets_size(edges, node); i++)
        if (view->kept[far_end(&view->graph, buckets_at(edges, node)[i], way)])
            level.edges[level.count++] = buckets_at(edges, node)[i];
    ids_sort(view->report->arena, level.edges, level.count, costlier_edge_first, view);
    calls->expanded[node] = calls->walk;
    return level;
}

static Row start_row(Way way, uint32_t depth)
{
    return (Row){way == UP ? "caller" : "callee",
                 depth,
                 ID_NONE,
                 {.mark = way == UP ? '<' : '>', .indent = (uint16_t)MIN(depth, UINT16_MAX)},
                 .exact = true};
}

static void add_rest(Calls *calls, const Level *level, Way way, uint32_t depth)
{
    const CallGraph *graph = &calls->view.graph;
    Row row = start_row(way, depth);
    Cost costs[MAX_EVENTS] = {0};
    row.name.text = rows_rest_label(calls->view.report, level->count - level->done);
    row.name.given = true;
    row.costs = costs;
    row.count = cell_number(0);
    for (uint32_t i = level->done; i < level->count; i++) {
        row.count.number += graph->edge_counts.items[level->edges[i]];
        if (!graph->edges.items[level->edges[i]].recursive)
            costs_add_saturating(costs, cost_row(&graph->edge_costs, level->edges[i]),
                                 graph->edge_costs.width);
    }
    if (row.name.text)
        add_row(calls, &row);
}

// A function's own edges are listed once in a tree, which bounds the tree by the graph.
static void add_tree(Calls *calls, NodeId start, Way way)
{
    const Report *report = calls->view.report;
    const CallGraph *graph = &calls->view.graph;
    const uint64_t deepest = report->request->depth.given ? report->request->depth.number : 1;
    VECTOR(Level) levels = {0};
    calls->walk++;
    if (deepest > 0)
        VECTOR_PUSH(report->arena, &levels, open_level(calls, start, way));
    while (levels.count > 0) {
        Level *level = &VECTOR_LAST(&levels);
        if (level->done == MIN(level->count, rows_limit(report))) {
            add_rest(calls, level, way, levels.count--);
            arena_release(report->arena, level->edges);
            continue;
        }
        const Id edge = level->edges[level->done++];
        Row row = start_row(way, levels.count);
        row.node = far_end(graph, edge, way);
        row.recursive = graph->edges.items[edge].recursive;
        row.costs = row.recursive ? NULL : cost_row(&graph->edge_costs, edge);
        row.count = cell_number(graph->edge_counts.items[edge]);
        row.sites = sites_of(calls, edge);

        const bool goes_on = levels.count < deepest;
        row.repeated = goes_on && calls->expanded[row.node] == calls->walk;
        add_row(calls, &row);
        if (goes_on && !row.repeated)
            VECTOR_PUSH(report->arena, &levels, open_level(calls, row.node, way));
    }
}

// Under recursion, a call from a nested activation lies inside one from the outer.
static bool callees_overlap(const View *view, NodeId node)
{
    const CallGraph *graph = &view->graph;
    Cost sum = cost_row(&graph->self, node)[view->sort];
    for (uint32_t i = 0; i < buckets_size(&graph->outgoing, node); i++) {
        const Id edge = buckets_at(&graph->outgoing, node)[i];
        if (!graph->edges.items[edge].recursive)
            sum = cost_saturated_sum(sum, cost_row(&graph->edge_costs, edge)[view->sort]);
    }
    bool is_recursive = false;
    for (uint32_t i = 0; i < buckets_size(&graph->incoming, node); i++)
        is_recursive |= graph->edges.items[buckets_at(&graph->incoming, node)[i]].recursive;
    return is_recursive && sum > cost_row(&graph->inclusive, node)[view->sort];
}

static void add_function(Calls *calls, NodeId node)
{
    calls->saw_overlap |= callees_overlap(&calls->view, node);
    const CallGraph *graph = &calls->view.graph;
    add_row(calls, &(Row){"function",
                          0,
                          node,
                          {.mark = '*'},
                          cost_row(&graph->inclusive, node),
                          graph->nodes[node].exact,
                          .count = cell_number(graph->nodes[node].calls),
                          .sites = ARENA_NEW(calls->table.arena, StringList, 1)});
    add_tree(calls, node, UP);
    if (style_is_for_people(calls->table.style))
        add_row(calls, &(Row){.node = ID_NONE,
                              .name = {.text = "(self)", true, .mark = '=', .indent = 1},
                              .costs = cost_row(&graph->self, node),
                              .exact = true});
    add_tree(calls, node, DOWN);
}

static void index_sites(Calls *calls)
{
    const Profile *profile = calls->view.profile;
    Arena *arena = calls->view.report->arena;
    Id *edges = arena_ids(arena, profile->calls.count);
    for (Id i = 0; i < profile->calls.count; i++)
        edges[i] = call_graph_edge_of(&calls->view.graph, &profile->calls.items[i]);
    calls->sites = buckets_build(arena, edges, sizeof(Id), profile->calls.count,
                                 calls->view.graph.edges.count);
}

bool calls_report(Report *report, Profile *profile)
{
    Calls calls = {0};
    IdList found = {0};
    if (!view_open(&calls.view, report, profile) ||
        !view_require_calls(&calls.view, "this command") || !view_check_filters(&calls.view) ||
        !nodes_find(report->arena, &calls.view.graph, report->request->pattern, &found,
                    report->error))
        return false;
    calls.expanded = ARENA_NEW(report->arena, uint32_t, calls.view.graph.count);
    index_sites(&calls);

    const bool for_people = style_is_for_people(&report->style);
    const uint32_t shown = MIN(found.count, rows_limit(report));
    Document document = document_open(&calls.view);
    for (Id i = 0; i < shown && !writer_stopped(report->out); i++) {
        if (i == 0 || for_people)
            start_table(&calls);
        add_function(&calls, found.items[i]);
        if (for_people)
            document_heading(&document, identity_describe(&calls.view, found.items[i]));
        if (for_people || i + 1 == shown)
            document_table(&document, "rows", &calls.table);
    }
    document_explain_more(&document, report, found.count - shown);
    if (report->request->depth.number > 1)
        document_remark(&document,
                        "Deeper rows show all calls between their two functions, on any path.");
    if (calls.saw_overlap)
        document_remark(
            &document,
            "Under recursion one callee may run inside another, so their costs overlap.");
    if (calls.saw_bound)
        document_explain_bounds(&document);
    document_end(&document);
    return true;
}
