// Functions, files or objects, as `top` has them; with a base, as `diff` has them.
#include "../page.h"

static Entry group_row(const Page *page, const CallGraph *graph, NodeId node)
{
    if (page->by == BY_FUNCTION)
        return function_row(graph, node);
    const Function *group = call_graph_identity(graph, node);
    const char *path =
        names_string(graph->grouping.names, page->by == BY_FILE ? group->file : group->object);
    return (Entry){ROW_PATH, .text = path[0] != '\0' ? path : "???", .graph = graph, node,
                   page->by == BY_FILE ? path : NULL};
}

static void describe_change(const Page *page, const Row *row, Entry *entry)
{
    if (row->presence != ON_BOTH_SIDES)
        entry->lead = row->presence == ONLY_NEW ? "(new) " : "(gone) ";
    const Cost added = change_delta(row->calls.values);
    figures_set_change(page, &entry->figures[0], &row->self);
    if (!row->graph->profile->traits.lacks_calls)
        figures_set_change(page, &entry->figures[2], &row->inclusive);
    entry->figures[4] = cell_number_if(row->calls.is_known && added != 0, added);
    entry->figures[5] = page_cell(page, &row->self);
}

static bool is_extra(const Page *page, Id shown)
{
    const Result *result = page->result;
    return page->cached->common.show && result->shown.items[shown].id[NEW] != result->sort.id[NEW];
}

static void describe(const Page *page, Id item, Entry *entry)
{
    const Result *result = page->result;
    const Row row = rows_at(page->cached->rows[page->by], item);
    *entry = group_row(page, row.graph, row.node);
    if (result->has_old) {
        describe_change(page, &row, entry);
        return;
    }
    Cell *cell = entry->figures, *end = cell + MOST_FIGURES;
    const Cell self = *cell++ = page_cell(page, &row.self);
    *cell++ =
        row.graph->profile->traits.lacks_calls ? cell_blank() : page_cell(page, &row.inclusive);
    *cell++ = calls_cell(row.calls);
    for (Id i = 0; i < result->shown.count && cell < end; i++)
        if (is_extra(page, i))
            *cell++ = figure_cell(result, &row.self, result->shown.items[i]);
    for (Id i = 0; i < result->ratios.count && cell < end; i++)
        *cell++ =
            ratio_cell(&result->ratios.items[i], row.self.costs[NEW], row.calls, (Bound)self.bound);
}

// A large profile has too many rows to work out their figures at every key, or to visit their names
// out of order.
static const bool *match_all(const Page *page, Arena *arena)
{
    if (page->by != BY_FUNCTION || page->result->has_old)
        return NULL;
    const CallGraph *graph = result_graph(page->result, NEW);
    const Pair *pairs = page->cached->rows[BY_FUNCTION]->groups.pairs.items;
    const uint32_t count = page->cached->rows[BY_FUNCTION]->count;
    bool *matches = ARENA_NEW(arena, bool, count), by_place = false;
    const Function *last = NULL;
    for (Id item = 0; item < count; item++) {
        const NodeId node = pairs[item].node[NEW];
        const Function *own = call_graph_identity(graph, node);
        if (!last || own->file != last->file || own->object != last->object)
            by_place = page_search_matches(page, function_place(graph, node));
        last = own;
        matches[item] = by_place || page_search_matches(page, call_graph_name(graph, node));
    }
    return matches;
}

static void add_columns(Page *page)
{
    const Result *result = page->result;
    const Cost whole = result_whole(result, result->sort);
    if (result->has_old) {
        page_add_change_columns(page, "self");
        page_add_change_columns(page, "incl.");
        page->content.columns[page->inclusive ? 0 : 2].expendable = 1;
        page_add_column(page, (Column){COLUMN_CHANGE, "calls", .expendable = 1});
        page_add_column(page, (Column){COLUMN_COST, "self now", .whole = whole, .expendable = 3});
        return;
    }
    page_add_column(page, (Column){COLUMN_COST, "self", .whole = whole, !page->inclusive,
                                   .expendable = page->inclusive});
    page_add_column(page, (Column){COLUMN_COST, "incl.", .whole = whole, page->inclusive,
                                   .expendable = !page->inclusive});
    page_add_column(page, (Column){COLUMN_COUNT, "calls", .expendable = 2});
    for (Id i = 0; i < result->shown.count; i++)
        if (is_extra(page, i))
            page_add_column(page, (Column){COLUMN_COUNT,
                                           result_metric(result, result->shown.items[i])->name,
                                           .expendable = 1});
    for (Id i = 0; i < result->ratios.count; i++) {
        Column column = ratio_column(result, &result->ratios.items[i]);
        column.expendable = 1;
        page_add_column(page, column);
    }
}

static bool lies_within(const Page *page, Id item)
{
    Entry row;
    describe(page, item, &row);
    const Function *function = call_graph_identity(row.graph, row.node);
    const bool by_file = page->within == BY_FILE;
    return string_equal(
        names_string(row.graph->grouping.names, by_file ? function->file : function->object),
        by_file ? page->subject.own_file : page->subject.object);
}

static void build(Page *page)
{
    static const char *const TITLES[] = {"function", "file", "object"};
    Content *content = &page->content;
    const SortedRows *sorted = cached_order(page->cached, page->by, page->inclusive);
    if (!sorted) {
        page_explain(page, "%s", page->cached->error.message);
        return;
    }
    add_columns(page);
    content->text_title = TITLES[page->by];
    const IdList *order = &sorted->ids;
    if (page->within == BY_FUNCTION)
        content->items = (IdList){order->items, order->count};
    for (Id i = 0; i < order->count && page->within != BY_FUNCTION; i++)
        if (lies_within(page, order->items[i]))
            VECTOR_PUSH(&content->arena, &content->items, order->items[i]);
    content->items.count = MIN(content->items.count, page->row_limit);
}

static bool press(Browser *browser, Page *page, Key key)
{
    const Entry row = page_row(page, page->cursor);
    if (key.code == 'i') {
        page->inclusive = !page->inclusive;
        // Whoever is at the top wants to see the new top.
        if (page->cursor == 0)
            bookmark_set(&page->selected, &(Entry){ROW_TEXT});
        if (page->result->has_old || page->row_limit != UINT32_MAX)
            page_invalidate(page);
        else
            page_reorder(page);
        return true;
    }
    if (key.code != KEY_ENTER || page->by == BY_FUNCTION || !row.graph)
        return false;
    Page functions = browser_new_page(browser, &FUNCTIONS_PAGE);
    functions.within = page->by;
    browser_push(browser, &functions, &row);
    return true;
}

const PageKind FUNCTIONS_PAGE = {
    "functions",
    "Enter calls  s source  T tree  f flame  / filter  m mine  i inclusive  z focus  h hide  "
    "l lines  a asm  e event  p parts  o edit",
    .build = build,
    .describe = describe,
    .match_all = match_all,
    .press = press};
