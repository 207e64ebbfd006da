// Functions, files or objects, as `top` has them; with a base, as `diff` has them.
#include "../page.h"

static bool narrow_to_root(Lens *lens, Standings *standings)
{
    const View *view = &lens->views[NEW];
    IdList metrics = {0};
    if (!view_all_splittable(view, &metrics))
        return false;
    standings->under = ARENA_NEW(&lens->arena, UnderRoot, 1);
    if (!query_under_root(&lens->arena, &lens->functions, &standings->groups, &metrics,
                          standings->under, &lens->error))
        return false;
    standings->groups = standings->under->groups;
    return true;
}

static Standings *get_standings(Lens *lens, GroupBy by)
{
    Standings *standings = &lens->standings[by];
    if (standings->is_ready)
        return standings;
    if (lens->comparison)
        standings->is_ready =
            comparison_group(&lens->arena, lens->comparison, by, &standings->pairs, &lens->error);
    else
        standings->is_ready =
            selection_group(&lens->arena, &lens->functions, by, &standings->groups, &lens->error) &&
            (!lens->common.filter.root || narrow_to_root(lens, standings));
    return standings->is_ready ? standings : NULL;
}

// What did not change follows the changes, so that the filter can find it.
static IdList order_pairs(Lens *lens, const Pairs *pairs, bool inclusive)
{
    Arena *arena = &lens->arena;
    const ChangeOrder order = {
        {&lens->metric, 1}, 1, lens->metric, inclusive ? MEASURE_INCLUSIVE : MEASURE_SELF};
    IdList ids = query_changes(arena, pairs, &order, UINT32_MAX, ALL_CHANGES).pairs;
    Id *waiting = arena_ids(arena, pairs->sides[NEW].graph.count);
    for (Id id = 0; id < pairs->pairs.count; id++)
        if (pairs->pairs.items[id].node[NEW] != ID_NONE)
            waiting[pairs->pairs.items[id].node[NEW]] = id;
    IdList all = {0};
    for (Id i = 0; i < ids.count; i++) {
        VECTOR_PUSH(arena, &all, ids.items[i]);
        if (pairs->pairs.items[ids.items[i]].node[NEW] != ID_NONE)
            waiting[pairs->pairs.items[ids.items[i]].node[NEW]] = ID_NONE;
    }
    ids = query_functions(arena, &pairs->sides[NEW], (Order){lens->metric.id[NEW], UINT32_MAX},
                          inclusive, NULL)
              .ids;
    for (Id i = 0; i < ids.count; i++)
        if (waiting[ids.items[i]] != ID_NONE)
            VECTOR_PUSH(arena, &all, waiting[ids.items[i]]);
    return all;
}

static const IdList *get_order(Lens *lens, Standings *standings, bool inclusive)
{
    if (standings->orders[inclusive])
        return standings->orders[inclusive];
    IdList *order = standings->orders[inclusive] = ARENA_NEW(&lens->arena, IdList, 1);
    // In a heap profile, most stacks have no cost in any one event.
    const IdList event = {&lens->metric.id[NEW], 1};
    *order = lens->comparison
                 ? order_pairs(lens, &standings->pairs, inclusive)
                 : query_functions(&lens->arena, &standings->groups,
                                   (Order){lens->metric.id[NEW], UINT32_MAX}, inclusive,
                                   profile_has_stacks(lens_profile(lens)) ? &event : NULL)
                       .ids;
    return order;
}

static Row group_row(const Page *page, const CallGraph *graph, NodeId node)
{
    if (page->by == BY_FUNCTION)
        return function_row(graph, node);
    const Function *group = call_graph_identity(graph, node);
    const char *path =
        names_string(graph->grouping.names, page->by == BY_FILE ? group->file : group->object);
    return (Row){ROW_PATH, .text = path[0] != '\0' ? path : "???", .graph = graph, node,
                 page->by == BY_FILE ? path : NULL};
}

static void describe_change(const Page *page, Id item, Row *row)
{
    const Lens *lens = page->lens;
    const Pairs *pairs = &lens->standings[page->by].pairs;
    const Pair pair = pairs->pairs.items[item];
    *row = group_row(page, &pairs->sides[pair_side(pair)].graph, pair.node[pair_side(pair)]);
    if (pair.node[OLD] == ID_NONE || pair.node[NEW] == ID_NONE)
        row->lead = pair.node[OLD] == ID_NONE ? "(new) " : "(gone) ";
    const Change self = pair_change(pairs, pair, MEASURE_SELF, lens->metric);
    const Cost calls = change_delta(pair_change(pairs, pair, MEASURE_CALLS, lens->metric));
    figures_set_change(&row->figures[0], self, EXACT);
    if (!lens_profile(lens)->traits.lacks_calls)
        figures_set_change(&row->figures[2],
                           pair_change(pairs, pair, MEASURE_INCLUSIVE, lens->metric),
                           pair_bound(pairs, pair, lens->metric));
    row->figures[4] = cell_number_if(calls != 0 && profile_counts_calls(lens_profile(lens)), calls);
    row->figures[5] = cell_number(self.new);
}

static bool is_extra(const Lens *lens, Id shown)
{
    return lens->common.show && lens->views[NEW].shown.items[shown] != lens->metric.id[NEW];
}

static void describe(const Page *page, Id node, Row *row)
{
    const Lens *lens = page->lens;
    if (lens->comparison) {
        describe_change(page, node, row);
        return;
    }
    const View *view = &lens->views[NEW];
    const UnderRoot *under = lens->standings[page->by].under;
    const CallGraph *graph = &lens->standings[page->by].groups.graph;
    const Cost *self = cost_row(&graph->self, node);
    const Bound bound = under ? under->bounds[node] : call_graph_self_bound(graph, node);
    *row = group_row(page, graph, node);
    Cell *cell = row->figures, *end = cell + MOST_FIGURES;
    *cell++ = figure(self[view->sort], bound);
    *cell++ = graph->profile->traits.lacks_calls
                  ? cell_blank()
                  : figure(cost_row(&graph->inclusive, node)[view->sort],
                           call_graph_bound(graph, node, view->sort));
    const Cell calls = *cell++ = !under || under->is_wholly[node]
                                     ? calls_cell(graph, node, graph->nodes[node].calls)
                                     : cell_blank();
    for (Id i = 0; i < view->shown.count && cell < end; i++)
        if (is_extra(lens, i))
            *cell++ = figure(self[view->shown.items[i]], bound);
    for (Id i = 0; i < view->ratios.count && cell < end; i++)
        *cell++ = ratio_cell(&view->ratios.items[i], self, calls.given ? calls.number : 0, bound);
}

// A large profile has too many rows to work out their figures at every key, or to visit their names
// out of order.
static const bool *match_all(const Page *page, Arena *arena)
{
    if (page->by != BY_FUNCTION || page->lens->comparison)
        return NULL;
    const CallGraph *graph = &page->lens->standings[BY_FUNCTION].groups.graph;
    bool *matches = ARENA_NEW(arena, bool, graph->count), by_place = false;
    const Function *last = NULL;
    for (NodeId node = 0; node < graph->count; node++) {
        const Function *own = call_graph_identity(graph, node);
        if (!last || own->file != last->file || own->object != last->object)
            by_place = page_filter_matches(page, function_place(graph, node));
        last = own;
        matches[node] = by_place || page_filter_matches(page, call_graph_name(graph, node));
    }
    return matches;
}

static void add_columns(Page *page, const UnderRoot *under)
{
    const Lens *lens = page->lens;
    const View *view = &lens->views[NEW];
    const Cost whole = under ? under->totals[view->sort] : metric_total(lens_metric(lens));
    if (lens->comparison) {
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
    for (Id i = 0; i < view->shown.count; i++)
        if (is_extra(lens, i))
            page_add_column(page,
                            (Column){COLUMN_COUNT, view_metric(view, view->shown.items[i])->name,
                                     .expendable = 1});
    for (Id i = 0; i < view->ratios.count; i++) {
        Column column = ratio_column(view, &view->ratios.items[i]);
        column.expendable = 1;
        page_add_column(page, column);
    }
    if (under)
        page->content.remark = arena_printf(&page->content.arena, "Shares are of the %s under %s.",
                                            number_grouped(whole).text, lens->common.filter.root);
}

static bool lies_within(const Page *page, Id item)
{
    Row row;
    describe(page, item, &row);
    const Function *function = call_graph_identity(row.graph, row.node);
    const bool by_file = page->within == BY_FILE;
    return string_equal(
        names_string(row.graph->grouping.names, by_file ? function->file : function->object),
        by_file ? page->subject.home : page->subject.object);
}

static void build(Page *page)
{
    static const char *const TITLES[] = {"function", "file", "object"};
    Content *content = &page->content;
    Standings *standings = get_standings(page->lens, page->by);
    if (!standings) {
        page_explain(page, "%s", page->lens->error.message);
        return;
    }
    add_columns(page, standings->under);
    content->text_title = TITLES[page->by];
    const IdList *order = get_order(page->lens, standings, page->inclusive);
    if (page->within == BY_FUNCTION)
        content->items = (IdList){order->items, order->count};
    for (Id i = 0; i < order->count && page->within != BY_FUNCTION; i++)
        if (lies_within(page, order->items[i]))
            VECTOR_PUSH(&content->arena, &content->items, order->items[i]);
    content->items.count = MIN(content->items.count, page->row_limit);
}

static bool press(Browser *browser, Page *page, Key key)
{
    const Row row = page_row(page, page->cursor);
    if (key.code == 'i') {
        page->inclusive = !page->inclusive;
        // Whoever is at the top wants to see the new top.
        if (page->cursor == 0)
            bookmark_set(&page->selected, &(Row){ROW_TEXT});
        if (page->lens->comparison || page->row_limit != UINT32_MAX)
            page_unsettle(page);
        else
            page_reorder(page);
        return true;
    }
    if (key.code != KEY_ENTER || page->by == BY_FUNCTION || !row.graph)
        return false;
    Page functions = browser_draft(browser, &FUNCTIONS_PAGE);
    functions.within = page->by;
    browser_push(browser, &functions, &row);
    return true;
}

const PageKind FUNCTIONS_PAGE = {"functions",
                                 "Enter calls  s source  T tree  f flame  / filter  m mine  i "
                                 "inclusive  l lines  a asm  e event  p parts  o edit",
                                 .follows_root = true,
                                 .build = build,
                                 .describe = describe,
                                 .match_all = match_all,
                                 .press = press};
