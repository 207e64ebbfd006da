#include "page.h"

#include "callsift/base/path.h"

static const char *keep_string(Bookmark *bookmark, const char *string)
{
    return string ? text_copy(&bookmark->arena, text_of(string)) : NULL;
}

// A file or an object lacks the other parts of an identity.
static const char *identity_string(const CallGraph *graph, NameId name)
{
    return name != ID_NONE ? names_string(graph->grouping.names, name) : "";
}

void bookmark_set(Bookmark *bookmark, const Entry *row)
{
    arena_free(&bookmark->arena);
    *bookmark = (Bookmark){.position = row->position};
    bookmark->file = keep_string(bookmark, row->file);
    if (!row->graph)
        return;
    const Function *function = call_graph_identity(row->graph, row->node);
    bookmark->name = keep_string(bookmark, identity_string(row->graph, function->name));
    bookmark->own_file = keep_string(bookmark, identity_string(row->graph, function->file));
    bookmark->object = keep_string(bookmark, identity_string(row->graph, function->object));
}

static bool bookmark_names(const Bookmark *bookmark, const CallGraph *graph, NodeId node,
                           bool with_file)
{
    const Function *function = call_graph_identity(graph, node);
    return string_equal(bookmark->name, identity_string(graph, function->name)) &&
           string_equal(bookmark->object, identity_string(graph, function->object)) &&
           (!with_file || string_equal(bookmark->own_file, identity_string(graph, function->file)));
}

// --mine may give a function another file. That is followed only where there is no namesake.
NodeId bookmark_find(const Bookmark *bookmark, const CallGraph *graph)
{
    const NameId name =
        bookmark->name ? names_find(graph->grouping.names, text_of(bookmark->name)) : ID_NONE;
    NodeId moved = ID_NONE;
    uint32_t namesakes = 0;
    for (NodeId node = 0; node < graph->count && name != ID_NONE; node++) {
        if (call_graph_identity(graph, node)->name != name ||
            !bookmark_names(bookmark, graph, node, false))
            continue;
        if (bookmark_names(bookmark, graph, node, true))
            return node;
        moved = node;
        namesakes++;
    }
    return namesakes == 1 ? moved : ID_NONE;
}

const char *function_place(const CallGraph *graph, NodeId node)
{
    const Function *function = call_graph_identity(graph, node);
    const NameId place = function->file > NAME_UNKNOWN ? function->file : function->object;
    return place > NAME_UNKNOWN ? path_base(identity_string(graph, place)) : NULL;
}

Entry function_row(const CallGraph *graph, NodeId node)
{
    return (Entry){ROW_NAME, .text = call_graph_name(graph, node), function_place(graph, node),
                   .graph = graph, node};
}

// ---- Building

void page_add_column(Page *page, Column column)
{
    if (page->content.column_count < MOST_FIGURES)
        page->content.columns[page->content.column_count++] = column;
}

void page_add_change_columns(Page *page, const char *title)
{
    if (!page->result->has_old)
        return;
    page_add_column(page, (Column){COLUMN_CHANGE, title});
    page_add_column(page, (Column){COLUMN_PERCENT, "%", .expendable = 2});
}

void page_add_cost_column(Page *page, const char *title)
{
    const Result *result = page->result;
    page_add_column(page,
                    (Column){COLUMN_COST, title ? title : result_metric(result, result->sort)->name,
                             .whole = result_whole(result, result->sort), true});
}

void figures_set_change(const Page *page, Cell figures[2], const Figure *figure)
{
    const Result *result = page->result;
    if (result->has_old)
        figures_set_counts(figures, figure_change(figure, result->sort),
                           figure_change_bound(result, figure, result->sort));
}

void figures_set_counts(Cell figures[2], Change change, Bound bound)
{
    if (change_delta(change) == 0)
        return;
    figures[0] = (Cell){.number = change_delta(change), true, bound == EXACT ? EXACT : ESTIMATE};
    figures[1] = cell_percent(change_delta(change), cost_magnitude(change.old));
}

void page_add_row(Page *page, const Entry *row)
{
    Content *content = &page->content;
    VECTOR_PUSH(&content->arena, &content->items, content->rows.count);
    VECTOR_PUSH(&content->arena, &content->rows, *row);
}

void page_explain(Page *page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    page->content.problem = arena_vprintf(&page->content.arena, format, arguments);
    va_end(arguments);
}

// Sets content.node. If the function is not there to be shown, it explains that.
static bool find_subject(Page *page)
{
    const Cached *cached = page->cached;
    const CallGraph *graph = result_graph(page->result, NEW);
    const NodeId node = page->content.node = bookmark_find(&page->subject, graph);
    if (node != ID_NONE && !graph->nodes[node].hidden && !graph->nodes[node].is_outside)
        return true;
    if (node != ID_NONE && !graph->nodes[node].hidden)
        page_explain(page, "This function does not run%s.",
                     focus_describe(&page->content.arena, page->result->filter));
    else if (node != ID_NONE && cached->key.mine)
        page_explain(page, "This function is not your own, so --mine charges it to its callers. "
                           "Press m to see it.");
    else if (node != ID_NONE)
        page_explain(page, "This function is hidden, so its cost is its callers'.");
    else if (cached->result->has_old &&
             bookmark_find(&page->subject, result_graph(cached->result, OLD)) != ID_NONE)
        page_explain(page, "Only the old profile has this function: it is gone, or was inlined.");
    else
        page_explain(page, "This function is not in what is shown now.");
    return false;
}

// ---- The rows that are shown

static void describe(const Page *page, Id item, Entry *row)
{
    if (page->kind->describe)
        page->kind->describe(page, item, row);
    else
        *row = page->content.rows.items[item];
}

Entry page_row(const Page *page, uint32_t index)
{
    Entry row = {ROW_TEXT};
    if (index < page->content.shown.count)
        describe(page, page->content.shown.items[index], &row);
    return row;
}

static char lower(char c)
{
    return (char)(is_letter(c) ? c | 0x20 : c);
}

// Whether the search fits at some place where the text has the byte `first`.
static bool matches_from(const char *search, const char *text, char first)
{
    for (const char *at = text; (at = strchr(at, first)) != NULL; at++) {
        size_t same = 1;
        while (search[same] != '\0' &&
               (at[same] == search[same] || lower(at[same]) == search[same]))
            same++;
        if (search[same] == '\0')
            return true;
    }
    return false;
}

// A small letter in the search also matches a capital.
bool page_search_matches(const Page *page, const char *text)
{
    const char *search = page->search, first = search[0];
    if (first == '\0' || !text)
        return first == '\0';
    return matches_from(search, text, first) ||
           (first >= 'a' && first <= 'z' && matches_from(search, text, (char)(first - 'a' + 'A')));
}

static uint64_t figure_size(const Cell *cell, const Column *column)
{
    return (uint64_t)(column->type == COLUMN_RATIO ? (Cost)MIN(MAX(cell->ratio, -cell->ratio), 1e18)
                                                   : cost_magnitude(cell->number));
}

// Columns only ever grow, so that they stand still while the user types or folds.
static void measure_row(Content *content, const Entry *row)
{
    for (uint32_t i = 0; i < content->column_count; i++) {
        const Cell *cell = &row->figures[i];
        Cell *widest = &content->widest[i];
        if (!cell->given)
            continue;
        const uint8_t bound = widest->bound == EXACT || widest->bound == ESTIMATE
                                  ? (cell->bound != EXACT ? cell->bound : widest->bound)
                                  : widest->bound;
        if (!widest->given ||
            figure_size(cell, &content->columns[i]) > figure_size(widest, &content->columns[i]))
            *widest = *cell;
        widest->bound = bound;
        content->bounds |= 1U << cell->bound;
    }
}

static bool matches(const Page *page, const bool *known, Id item)
{
    if (known)
        return known[item];
    Entry row;
    describe(page, item, &row);
    return page_search_matches(page, row.text) || page_search_matches(page, row.aside);
}

static void arrange(Page *page, bool measures)
{
    Content *content = &page->content;
    content->shown.count = 0;
    if (content->problem)
        return;
    if (page->kind->arrange)
        page->kind->arrange(page);
    const IdList *items = page->kind->arrange ? &content->shown : &content->items;
    Arena scratch = {0};
    const bool *known = page->search[0] != '\0' && page->kind->match_all
                            ? page->kind->match_all(page, &scratch)
                            : NULL;
    for (Id i = 0; i < items->count; i++) {
        if (measures) {
            Entry row;
            describe(page, items->items[i], &row);
            measure_row(content, &row);
        }
        if (!page->kind->arrange &&
            (page->search[0] == '\0' || matches(page, known, items->items[i])))
            VECTOR_PUSH(&content->arena, &content->shown, items->items[i]);
    }
    arena_free(&scratch);
}

bool page_select(Page *page, Id item)
{
    for (uint32_t i = 0; i < page->content.shown.count; i++) {
        if (page->content.shown.items[i] == item) {
            page->cursor = i;
            return true;
        }
    }
    return false;
}

void page_arrange(Page *page)
{
    const IdList *shown = &page->content.shown;
    // A search that is being typed starts from its best match, and one that is dropped keeps the
    // row.
    if (page->search[0] != '\0' && !page->kind->arrange)
        page->content.wanted = ID_NONE;
    else if (page->cursor < shown->count)
        page->content.wanted = shown->items[page->cursor];
    arrange(page, page->kind->arrange != NULL);
    if (!page_select(page, page->content.wanted))
        page->cursor = page->top = 0;
}

static bool select_bookmark(Page *page, bool with_file)
{
    const Bookmark *mark = &page->selected;
    for (uint32_t i = 0; i < page->content.shown.count; i++) {
        const Entry row = page_row(page, i);
        if (row.graph && row.position.line == mark->position.line &&
            row.position.address == mark->position.address &&
            bookmark_names(mark, row.graph, row.node, with_file)) {
            page->cursor = i;
            return true;
        }
    }
    return false;
}

void page_refresh(Page *page, Cached *cached)
{
    Content *content = &page->content;
    page->cached = cached;
    page->result = cached->result;
    const bool is_measured = content->serial == cached->serial;
    if (is_measured && !content->is_reordered)
        return;
    page->is_placed = page->is_placed && view_key_equal(&page->placed_for, &cached->key);
    if (!page->is_placed) {
        arena_free(&page->arena);
        page->is_open = NULL;
        page->cursor = page->top = 0;
    }
    arena_free(&content->arena);
    const Content before = *content;
    *content =
        (Content){.serial = cached->serial, .start = ID_NONE, .wanted = ID_NONE, .node = ID_NONE};
    if (!page->kind->has_subject || find_subject(page))
        page->kind->build(page);
    if (is_measured) {
        memcpy(content->widest, before.widest, sizeof before.widest);
        content->bounds = before.bounds;
    }
    arrange(page, !is_measured);
    if (!page->is_placed) {
        page_select(page, content->start);
        // A page that arranges its rows has looked for the function itself.
        page->is_lost =
            page->selected.name &&
            (page->kind->arrange || !(select_bookmark(page, true) ||
                                      (page->by == BY_FUNCTION && select_bookmark(page, false))));
        page->top = UINT32_MAX;
    }
    page->is_placed = true;
    page->placed_for = cached->key;
}

void page_invalidate(Page *page)
{
    page->is_placed = false;
    page->content.serial = 0;
}

void page_reorder(Page *page)
{
    page->is_placed = false;
    page->content.is_reordered = true;
}

void page_release_rows(Page *page)
{
    enum { FEW_ROWS = 1000 };
    if (page->content.rows.count <= FEW_ROWS)
        return;
    arena_free(&page->content.arena);
    page->content = (Content){.node = ID_NONE};
}

void page_free(Page *page)
{
    arena_free(&page->subject.arena);
    arena_free(&page->selected.arena);
    arena_free(&page->arena);
    arena_free(&page->content.arena);
}
