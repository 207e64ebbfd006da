// A function between its callers and its callees, as `calls` has them.
#include "../page.h"
#include "callsift/base/path.h"

enum { COST, CALLS, CHANGE, MORE_CALLS = CHANGE + 2 };

static void set_change(const Page *page, Row *row, Change cost, Change calls, Bound bound)
{
    if (!page->lens->comparison)
        return;
    figures_set_change(&row->figures[CHANGE], cost, bound);
    row->figures[MORE_CALLS] =
        cell_number_if(row->figures[CALLS].given && change_delta(calls) != 0, change_delta(calls));
}

// A caller's row leads to the line that makes the call.
static void add_sites(Page *page, Id edge, Direction direction, Row *row)
{
    Lens *lens = page->lens;
    Arena *arena = &page->content.arena;
    const CallGraph *graph = lens_graph(lens, NEW);
    if (!lens->by_edge) {
        Buckets *by_edge = ARENA_NEW(&lens->arena, Buckets, 1);
        *by_edge = calls_by_edge(&lens->arena, graph);
        lens->by_edge = by_edge;
    }
    const Sites sites = query_call_sites(arena, graph, lens->by_edge, edge, lens->metric.id[NEW]);
    row->aside = NULL;
    if (sites.count == 0)
        return;
    const char *file = profile_string(graph->profile, sites.items[0].file);
    row->aside =
        arena_printf(arena, "%s:%s%s", path_base(file), number_unsigned(sites.items[0].line).text,
                     sites.count > 1 ? arena_printf(arena, " +%u", sites.count - 1) : "");
    if (direction == AGAINST_ARCS) {
        row->file = file;
        row->position.line = sites.items[0].line;
    }
}

static void add_edge(Page *page, const CallRow *call, Direction direction)
{
    const Lens *lens = page->lens;
    const CallGraph *graph = lens_graph(lens, NEW);
    const Bound bound =
        bound_join(call_graph_edge_bound(graph, call->edge), metric_call_bound(lens_metric(lens)));
    Row row = function_row(graph, call->node);
    Change cost = {0, call->costs ? call->costs[lens->metric.id[NEW]] : 0},
           calls = {0, call->calls};
    row.lead = direction == ALONG_ARCS ? "  > " : "  < ";
    row.note = call->costs ? NULL : "recursive";
    row.figures[COST] = call->costs ? figure(cost.new, bound) : cell_blank();
    row.figures[CALLS] = calls_cell(graph, graph->edges.items[call->edge].callee, call->calls);
    const Id before =
        lens->comparison ? comparison_other_edge(lens->comparison, NEW, call->edge) : ID_NONE;
    if (before != ID_NONE) {
        const CallGraph *old = lens_graph(lens, OLD);
        cost.old = call->costs ? cost_row(&old->edge_costs, before)[lens->metric.id[OLD]] : 0;
        calls.old = old->edge_counts.items[before];
    }
    set_change(page, &row, cost, calls, bound);
    if (!page->is_pane)
        add_sites(page, call->edge, direction, &row);
    page_add_row(page, &row);
}

static void add_gone_edges(Page *page, Direction direction)
{
    const Lens *lens = page->lens;
    const CallGraph *old = lens_graph(lens, OLD);
    const IdList gone = query_gone_edges(&page->content.arena, lens->comparison, page->content.node,
                                         direction, lens->metric.id[OLD]);
    for (Id i = 0; i < gone.count; i++) {
        const Edge *edge = &old->edges.items[gone.items[i]];
        Row row = function_row(old, edge_target(edge, direction));
        row.lead = direction == ALONG_ARCS ? "  > " : "  < ";
        row.note = "gone";
        row.figures[CALLS] = calls_cell(old, edge->callee, 0);
        const Cost cost =
            edge->recursive ? 0 : cost_row(&old->edge_costs, gone.items[i])[lens->metric.id[OLD]];
        set_change(page, &row, (Change){cost, 0},
                   (Change){old->edge_counts.items[gone.items[i]], 0},
                   call_graph_edge_bound(old, gone.items[i]));
        page_add_row(page, &row);
    }
}

static void add_edges(Page *page, Direction direction, uint32_t limit)
{
    Lens *lens = page->lens;
    Arena *arena = &page->content.arena;
    if (lens->comparison && !lens->edge_changes)
        lens->edge_changes = query_edge_changes(&lens->arena, lens->comparison, lens->metric);
    const CallRows calls = query_calls(arena, &lens->functions, page->content.node, direction, 1,
                                       (Order){lens->metric.id[NEW], limit, lens->edge_changes});
    for (Id i = 0; i < calls.count; i++) {
        if (calls.items[i].edge != ID_NONE)
            add_edge(page, &calls.items[i], direction);
        else
            page_add_row(page, &(Row){.lead = direction == ALONG_ARCS ? "  > " : "  < ",
                                      arena_printf(arena, "(%u more)", calls.items[i].rest_count)});
    }
    if (lens->comparison)
        add_gone_edges(page, direction);
}

static void add_function(Page *page)
{
    const Lens *lens = page->lens;
    const CallGraph *graph = lens_graph(lens, NEW);
    const NodeId node = page->content.node;
    const MetricId metric = lens->metric.id[NEW];
    Row whole = function_row(graph, node), self = whole;
    whole.lead = "* ";
    whole.figures[COST] =
        figure(cost_row(&graph->inclusive, node)[metric], call_graph_bound(graph, node, metric));
    whole.figures[CALLS] = calls_cell(graph, node, graph->nodes[node].calls);
    self.lead = "  = ";
    self.text = "(self)";
    self.aside = NULL;
    self.figures[COST] =
        figure(cost_row(&graph->self, node)[metric], call_graph_self_bound(graph, node));
    if (lens->comparison) {
        const Pairs *pairs = &lens->comparison->functions;
        const Pair pair = lens_pair(lens, node);
        set_change(page, &whole, pair_change(pairs, pair, MEASURE_INCLUSIVE, lens->metric),
                   pair_change(pairs, pair, MEASURE_CALLS, lens->metric),
                   pair_bound(pairs, pair, lens->metric));
        set_change(page, &self, pair_change(pairs, pair, MEASURE_SELF, lens->metric),
                   (Change){0, 0}, (Bound)self.figures[COST].bound);
    }
    page->content.start = page->content.rows.count;
    page_add_row(page, &whole);
    page_add_row(page, &self);
}

// The pane under the functions has room for `row_limit` rows, and the callers get up to half.
static void build(Page *page)
{
    enum { OTHER_ROWS = 4 };
    Lens *lens = page->lens;
    Content *content = &page->content;
    if (!view_require_calls(&lens->views[NEW], "this view")) {
        page_explain(page, "%s", lens->error.message);
        return;
    }
    page_add_column(page, (Column){COLUMN_COST, lens_metric(lens)->name,
                                   .whole = metric_total(lens_metric(lens)), true});
    page_add_column(page, (Column){COLUMN_COUNT, "calls", .expendable = 1});
    page_add_change_columns(page, "change");
    if (lens->comparison)
        page_add_column(page, (Column){COLUMN_CHANGE, "more calls", .expendable = 1});
    content->text_title = "< caller  * function  > callee";
    const uint32_t room =
        page->is_pane ? MAX(page->row_limit, OTHER_ROWS + 2) - OTHER_ROWS : UINT32_MAX;
    add_edges(page, AGAINST_ARCS, room / 2);
    const uint32_t callers = MIN(content->rows.count, room / 2);
    add_function(page);
    add_edges(page, ALONG_ARCS, room - callers);
    if (query_callees_overlap(lens_graph(lens, NEW), content->node, lens->metric.id[NEW]))
        content->remark =
            "Under recursion one callee may run inside another, so their costs overlap.";
}

// On the function itself, Enter follows its costliest call; or, in a leaf, the costliest to it.
static bool press(Browser *browser, Page *page, Key key)
{
    const Content *content = &page->content;
    const Row row = page_row(page, page->cursor);
    if (key.code != KEY_ENTER || row.graph != lens_graph(page->lens, NEW) ||
        row.node != content->node)
        return false;
    for (Id i = 0; i < content->rows.count; i++) {
        const Row *next = &content->rows.items[(content->start + i) % content->rows.count];
        if (next->graph == row.graph && next->node != row.node) {
            browser_visit(browser, &CALLS_PAGE, next);
            break;
        }
    }
    return true;
}

const PageKind CALLS_PAGE = {
    "calls",
    "Enter follow  s source  Esc back  T tree  f flame  a asm  m mine  / filter  t functions",
    .has_subject = true, .build = build, .press = press};
