// A function between its callers and its callees, as `calls` has them.
#include "../page.h"
#include "callsift/base/path.h"

enum { COST, CALLS, CHANGE, MORE_CALLS = CHANGE + 2 };

static void set_figures(const Page *page, Entry *row, const Figure *cost, Count calls)
{
    row->figures[COST] = page_cell(page, cost);
    row->figures[CALLS] = calls_cell(calls);
    figures_set_change(page, &row->figures[CHANGE], cost);
    row->figures[MORE_CALLS] = added_calls_cell(calls);
}

// A caller's row leads to the line that makes the call.
static void add_sites(Page *page, Id edge, Direction direction, Entry *row)
{
    Cached *cached = page->cached;
    Arena *arena = &page->content.arena;
    const CallGraph *graph = result_graph(page->result, NEW);
    if (!cached->sites) {
        SiteIndex *index = ARENA_NEW(&cached->arena, SiteIndex, 1);
        *index = site_index_build(&cached->arena, graph);
        cached->sites = index;
    }
    const Sites sites = view_call_sites(arena, cached->sites, edge, page->result->sort.id[NEW]);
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

static void add_edges(Page *page, Direction direction, uint32_t limit)
{
    Arena *arena = &page->content.arena;
    const CallRows calls = view_calls(arena, page->result, page->content.node, direction, 1, limit);
    for (Id i = 0; i < calls.count; i++) {
        const CallRow *call = &calls.items[i];
        Entry row = {.text = arena_printf(arena, "(%u more)", call->rest_count)};
        if (call->graph) {
            row = function_row(call->graph, call->node);
            row.note = call->is_gone ? "gone" : call->is_recursive ? "recursive" : NULL;
            set_figures(page, &row, &call->cost, call->calls);
        }
        row.lead = direction == ALONG_ARCS ? "  > " : "  < ";
        if (call->edge != ID_NONE && !page->is_pane)
            add_sites(page, call->edge, direction, &row);
        page_add_row(page, &row);
    }
}

static void add_function(Page *page)
{
    const Row function = view_function(page->result, result_pair(page->result, page->content.node));
    Entry whole = function_row(function.graph, function.node), self = whole;
    whole.lead = "* ";
    set_figures(page, &whole, &function.inclusive, function.calls);
    self.lead = "  = ";
    self.text = "(self)";
    self.aside = NULL;
    set_figures(page, &self, &function.self, (Count){{0}});
    page->content.start = page->content.rows.count;
    page_add_row(page, &whole);
    page_add_row(page, &self);
}

// The pane under the functions has room for `row_limit` rows, and the callers get up to half.
static void build(Page *page)
{
    enum { OTHER_ROWS = 4 };
    Cached *cached = page->cached;
    Content *content = &page->content;
    if (!report_require_calls(&cached->report, page->result->profiles[NEW], "this view")) {
        page_explain(page, "%s", cached->error.message);
        return;
    }
    page_add_cost_column(page, NULL);
    page_add_column(page, (Column){COLUMN_COUNT, "calls", .expendable = 1});
    page_add_change_columns(page, "change");
    if (page->result->has_old)
        page_add_column(page, (Column){COLUMN_CHANGE, "more calls", .expendable = 1});
    content->text_title = "< caller  * function  > callee";
    const uint32_t room =
        page->is_pane ? MAX(page->row_limit, OTHER_ROWS + 2) - OTHER_ROWS : UINT32_MAX;
    add_edges(page, AGAINST_ARCS, room / 2);
    const uint32_t callers = MIN(content->rows.count, room / 2);
    add_function(page);
    add_edges(page, ALONG_ARCS, room - callers);
    if (callees_overlap(result_graph(page->result, NEW), content->node, page->result->sort.id[NEW]))
        content->remark =
            "Under recursion one callee may run inside another, so their costs overlap.";
}

// On the function itself, Enter follows its costliest call; or, in a leaf, the costliest to it.
static bool press(Browser *browser, Page *page, Key key)
{
    const Content *content = &page->content;
    const Entry row = page_row(page, page->cursor);
    if (key.code != KEY_ENTER || row.graph != result_graph(page->result, NEW) ||
        row.node != content->node)
        return false;
    for (Id i = 0; i < content->rows.count; i++) {
        const Entry *next = &content->rows.items[(content->start + i) % content->rows.count];
        if (next->graph == row.graph && next->node != row.node) {
            browser_visit(browser, &CALLS_PAGE, next);
            break;
        }
    }
    return true;
}

const PageKind CALLS_PAGE = {
    "calls",
    "Enter follow  s source  Esc back  T tree  f flame  a asm  z focus  h hide  m mine  / filter",
    .has_subject = true, .build = build, .press = press};
