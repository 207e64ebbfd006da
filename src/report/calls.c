// `calls`: a function's row, then the tree of its callers, then the tree of its callees.
#include "callsift/view/calls.h"
#include "callsift/base/path.h"
#include "callsift/view/sites.h"
#include "tables.h"

enum { DEEPEST_INDENT = 40 };

// A row's lines, and beside them the calls made on each.
typedef struct {
    StringList lines, calls;
} SiteTexts;

static const SiteTexts NO_SITES;

typedef struct {
    const Report *report;
    const Result *result;
    uint64_t depth;
    SiteIndex sites;
    Table table; // of one function
    BoundSet seen;
} Calls;

static unsigned calls_needs(const Report *report, const ShowOptions *options)
{
    (void)report;
    return KEEP_FRAGMENTS | KEEP_CALLS | KEEP_CALL_LINES |
           (pattern_names_line(options->pattern) ? KEEP_LINES : 0U);
}

static void start_table(Calls *calls, Arena *arena)
{
    const Result *result = calls->result;
    Table *table = &calls->table;
    *table = table_new(arena, &calls->report->style);
    table_add_column(table, (Column){COLUMN_TEXT, "", {NULL}});
    table_add_column(table, (Column){COLUMN_TEXT, NULL, {"relation"}});
    table_add_column(table, (Column){COLUMN_COUNT, NULL, {"depth"}});
    identity_add_columns(table, BY_FUNCTION);
    costs_add_columns(table, result, "cost", "", true);
    table_add_column(table, (Column){COLUMN_COUNT, "calls", {"calls"}});
    table_add_column(table, (Column){COLUMN_LIST, "called at", {"sites"}, .expendable = 1});
    costs_add_columns(table, result, "self", NULL, false);
    table_add_column(table, (Column){COLUMN_FLAG, NULL, {"exact"}});
    table_add_column(table, (Column){COLUMN_FLAG, NULL, {"recursive"}});
    changes_add_columns(table, result);
    table_add_column(table, (Column){COLUMN_CHANGE,
                                     result->has_old ? "more calls" : NULL,
                                     {result->has_old ? "calls_delta" : NULL}});
    exact_add_column(table, result, "self_exact");
    table_add_column(table, (Column){COLUMN_LIST, NULL, {"site_calls"}});
    paths_make_expendable(table); // call sites say more than the file does
}

// `name` has the row's mark; and its text, if it has no function.
static void add_row(Calls *calls, const CallRow *row, const char *relation, Cell name,
                    const SiteTexts *sites)
{
    const Result *result = calls->result;
    Table *table = &calls->table;
    const bool is_self = name.mark == '=', is_rest = row->rest_count > 0;
    const Row function = row->graph && !row->is_gone
                             ? view_function(result, result_pair(result, row->node))
                             : (Row){.graph = NULL};
    const char *note = row->is_gone ? "gone" : row->is_repeated ? "as above" : NULL;
    table_add(table, cell_text(row->is_recursive ? "recursive" : note));
    table_add(table, cell_text(relation));
    table_add(table, cell_number(row->depth));
    function_add_cells(table, row->graph, row->node, name);
    calls->seen |= costs_add_cells(table, result, &row->cost, row->calls);
    table_add(table, is_self ? cell_blank() : calls_cell(row->calls));
    table_add(table, cell_list(sites ? &sites->lines : NULL));
    costs_add_cells(table, result, &function.self, function.calls);
    table_add(table, exact_cell(result, &row->cost));
    table_add(table, cell_number(row->is_recursive));
    calls->seen |= changes_add(table, result, is_rest ? &(Figure){{0}} : &row->cost);
    Cell added = added_calls_cell(row->calls);
    added.given =
        !is_self && (style_is_for_people(table->style) ? added.given : row->calls.is_known);
    table_add(table, added);
    calls->seen |= 1U << row->calls.bound;
    table_add(table, exact_cell(result, &function.self));
    table_add(table, cell_list(sites ? &sites->calls : NULL));
}

// People get a line's count only where it is not the row's.
static const SiteTexts *describe_sites(Calls *calls, const CallRow *row)
{
    if (row->edge == ID_NONE)
        return row->is_gone ? &NO_SITES : NULL;
    Arena *arena = calls->table.arena;
    const Sites sites =
        view_call_sites(arena, &calls->sites, row->edge, calls->result->sort.id[NEW]);
    SiteTexts *texts = ARENA_NEW(arena, SiteTexts, 1);
    *texts = (SiteTexts){{ARENA_NEW(arena, const char *, sites.count), 0, sites.count},
                         {ARENA_NEW(arena, const char *, sites.count), 0, sites.count}};
    for (Id i = 0; i < sites.count; i++) {
        const Site *site = &sites.items[i];
        const Count count = site->calls;
        const char *file = profile_string(row->graph->profile, site->file),
                   *mark = count.bound == EXACT ? "" : "~";
        const Number line = number_unsigned(site->line);
        const bool shows_count = count.is_known && (count.values.new != row->calls.values.new ||
                                                    count.bound != row->calls.bound);
        if (!style_is_for_people(calls->table.style))
            VECTOR_PUSH(arena, &texts->lines, arena_printf(arena, "%s:%s", file, line.text));
        else if (shows_count)
            VECTOR_PUSH(arena, &texts->lines,
                        arena_printf(arena, "%s:%s (%s%sx)", path_base(file), line.text, mark,
                                     number_grouped(count.values.new).text));
        else
            VECTOR_PUSH(arena, &texts->lines,
                        arena_printf(arena, "%s%s:%s", count.is_known ? "" : mark, path_base(file),
                                     line.text));
        if (count.is_known)
            VECTOR_PUSH(arena, &texts->calls,
                        arena_printf(arena, "%s%s", mark, number_plain(count.values.new).text));
        calls->seen |= 1U << count.bound;
    }
    return texts;
}

static void add_tree(Calls *calls, NodeId start, Direction direction)
{
    const CallRows rows = view_calls(calls->table.arena, calls->result, start, direction,
                                     calls->depth, rows_limit(calls->report));
    for (Id i = 0; i < rows.count; i++) {
        const CallRow *row = &rows.items[i];
        Cell name = cell_text(rows_rest_label(&calls->table, row->rest_count));
        name.mark = direction == ALONG_ARCS ? '>' : '<';
        name.indent = (uint16_t)(2 * MIN(row->depth, (uint32_t)DEEPEST_INDENT));
        if (row->graph || name.given)
            add_row(calls, row, direction == ALONG_ARCS ? "callee" : "caller", name,
                    describe_sites(calls, row));
    }
    if (rows.items)
        arena_release(calls->table.arena, rows.items);
}

static void write_function(Calls *calls, Document *document, NodeId node)
{
    const Row function = view_function(calls->result, result_pair(calls->result, node));
    Arena arena = {0};
    start_table(calls, &arena);
    add_row(calls, &(CallRow){0, function.graph, node, .cost = function.inclusive, function.calls},
            "function", (Cell){.mark = '*'}, &NO_SITES);
    add_tree(calls, node, AGAINST_ARCS);
    if (style_is_for_people(document->style))
        add_row(calls, &(CallRow){.node = ID_NONE, .cost = function.self, function.calls}, NULL,
                (Cell){.text = "(self)", true, .mark = '=', .indent = 2}, NULL);
    add_tree(calls, node, ALONG_ARCS);
    document_heading_about(document, "", identity_describe(calls->report, function.graph, node),
                           "");
    document_table(document, "rows", &calls->table);
    arena_free(&arena);
}

static bool calls_report(Report *report, const ShowOptions *options, const Profile *base,
                         const Profile *profile)
{
    if (!report_require_calls(report, profile, "this command") ||
        !report_require_calls(report, base, "this command"))
        return false;
    const Result *result = report_open(report, base, profile, (Needs){GRAPH_WHOLE});
    Found found;
    if (!result || !view_find(report->arena, result, options->pattern, &found, report->error))
        return false;
    const CallGraph *graph = result_graph(result, NEW);
    Calls calls = {report, result, options->depth.given ? options->depth.number : 1,
                   site_index_build(report->arena, graph)};

    const uint32_t shown = MIN(found.nodes.count, rows_limit(report));
    Document document = document_open(report, result);
    bool saw_overlap = false, lacks_rows = false;
    for (Id i = 0; i < shown && !writer_stopped(report->out); i++) {
        write_function(&calls, &document, found.nodes.items[i]);
        saw_overlap |= callees_overlap(graph, found.nodes.items[i], result->sort.id[NEW]);
        lacks_rows |= graph->nodes[found.nodes.items[i]].lacks_edges;
    }
    document_explain_more(&document, report, found.nodes.count - shown);
    if (calls.depth > 1)
        document_remark(&document,
                        "Deeper rows show all calls between their two functions, on any path.");
    if (saw_overlap)
        document_remark(
            &document,
            "Under recursion one callee may run inside another, so their costs overlap.");
    if (lacks_rows)
        document_remark(&document, "Some calls by way of hidden code have no row, since the "
                                   "profile does not say whose they are; see them without hiding.");
    document_explain_estimates(&document, result, calls.seen);
    document_close(&document, report);
    return true;
}

const Viewer CALLS_VIEWER = {calls_needs, calls_report};
