#include "code.h"

#include "callsift/base/order.h"
#include "callsift/report/function_code.h"

const PositionIndex *lens_indexes(Lens *lens)
{
    if (lens->indexes)
        return lens->indexes;
    PositionIndex *indexes = ARENA_NEW(&lens->arena, PositionIndex, SIDES);
    for (int s = lens->comparison ? OLD : NEW; s < SIDES; s++)
        indexes[s] = position_index_build(&lens->arena, lens_graph(lens, s));
    return lens->indexes = indexes;
}

void listing_add_columns(const Listing *listing)
{
    const Metric *metric = lens_metric(listing->page->lens);
    page_add_column(listing->page,
                    (Column){COLUMN_COST, metric->name, .whole = metric_total(metric), true});
    if (listing->changes)
        page_add_change_columns(listing->page, "change");
}

// With a base, what is hot is what changed.
static void set_cost(Listing *listing, uint32_t index, Row *row, bool heats)
{
    const Lens *lens = listing->page->lens;
    const Id id = listing->positions.order[index];
    const Bound bound = position_bound(&listing->positions, id);
    Change cost = {0, cost_row(&listing->positions.costs, id)[lens->metric.id[NEW]]};
    row->figures[0] = figure(cost.new, bound);
    if (listing->changes) {
        const Id old = listing->changes->old_of[id];
        if (old != ID_NONE)
            cost.old = cost_row(&listing->changes->sides[OLD].costs, old)[lens->metric.id[OLD]];
        figures_set_change(&row->figures[1], cost, bound);
    }
    Cost *heat = &listing->heat.items[listing->code_row];
    if (heats)
        *heat = cost_saturated_sum(
            *heat, cost_magnitude(listing->follows_changes ? change_delta(cost) : cost.new));
}

void listing_add_code(Listing *listing, uint32_t index, Row row)
{
    Page *page = listing->page;
    listing->code_row = page->content.rows.count;
    while (listing->heat.count <= listing->code_row)
        VECTOR_PUSH(&page->content.arena, &listing->heat, 0);
    row.graph = lens_graph(page->lens, NEW);
    row.node = page->content.node;
    if (index != ID_NONE && listing_at(listing, index)->kind == AT_SELF)
        set_cost(listing, index, &row, true);
    page_add_row(page, &row);
}

static Row call_row(Arena *arena, const CallGraph *graph, const PositionRow *entry, Cost count)
{
    Row row = function_row(graph, (NodeId)entry->target);
    const bool is_hidden = graph->nodes[entry->target].hidden;
    const bool is_counted = !is_hidden && calls_cell(graph, row.node, count).given;
    row.aside = NULL;
    row.lead = arena_printf(
        arena, "    => %s%s%s",
        is_counted ? arena_printf(arena, "%sx ", number_grouped(count).text) : "",
        entry->kind == AT_RECURSIVE_CALL ? "(recursive) " : "", is_hidden ? CALLED_BACK_WORDS : "");
    return row;
}

void listing_add_transfer(Listing *listing, uint32_t index)
{
    Page *page = listing->page;
    Arena *arena = &page->content.arena;
    const PositionRow *entry = listing_at(listing, index);
    const JumpCounts counts = listing->positions.counts.items[listing->positions.order[index]];
    Row row = {ROW_TEXT};
    if (entry->kind <= AT_RECURSIVE_CALL) {
        row = call_row(arena, lens_graph(page->lens, NEW), entry, counts.executed);
    } else if (entry->kind == AT_INLINED) {
        row =
            (Row){ROW_NAME, .lead = "    => ", inlined_describe(arena, &listing->positions, entry)};
    } else {
        row.text = jump_describe(arena, entry, counts);
    }
    row.step = (PositionKind)entry->kind;
    if (entry->kind >= AT_JUMP)
        row.position.address = entry->target;
    // An inlined function's own lines are listed too, and those are the hot ones.
    if (entry->kind == AT_CALL || entry->kind == AT_INLINED)
        set_cost(listing, index, &row, entry->kind == AT_CALL);
    page_add_row(page, &row);
}

static int hotter_first(const void *context, Id a, Id b)
{
    const Cost *heat = context;
    return COMPARE(heat[b], heat[a]);
}

void listing_finish(Listing *listing)
{
    Content *content = &listing->page->content;
    const Bookmark *subject = &listing->page->subject;
    for (Id id = 0; id < listing->heat.count; id++)
        if (listing->heat.items[id] > 0)
            VECTOR_PUSH(&content->arena, &content->hot, id);
    ids_sort(&content->arena, content->hot.items, content->hot.count, hotter_first,
             listing->heat.items);
    // Code without a line is no place to start.
    for (uint32_t i = content->hot.count; i-- > 0;) {
        const Position position = content->rows.items[content->hot.items[i]].position;
        if (position.line > 0 || position.address > 0)
            content->start = content->hot.items[i];
    }
    // Of the rows of that line, the hottest.
    Cost most = -1;
    for (Id id = 0; id < listing->heat.count && subject->file && subject->position.line > 0; id++) {
        const Row *row = &content->rows.items[id];
        if (row->file && row->position.line == subject->position.line &&
            string_equal(row->file, subject->file) && listing->heat.items[id] > most) {
            content->start = id;
            most = listing->heat.items[id];
            listing->has_subject_line = true;
        }
    }
}

static void step_through_hot(Browser *browser, Page *page, bool forward)
{
    const IdList *hot = &page->content.hot, *shown = &page->content.shown;
    uint32_t rank = forward ? hot->count - 1 : 0;
    for (uint32_t i = 0; i < hot->count && page->cursor < shown->count; i++)
        rank = hot->items[i] == shown->items[page->cursor] ? i : rank;
    for (uint32_t tries = 0; tries < hot->count; tries++) {
        rank = (rank + (forward ? 1 : hot->count - 1)) % hot->count;
        if (page_select(page, hot->items[rank])) {
            if (page->cursor - page->top >= page->area.height)
                page->top = UINT32_MAX;
            return;
        }
    }
    browser_say(browser, "No line here has any cost.");
}

static void follow_jump(Browser *browser, Page *page, uint64_t address)
{
    for (uint32_t i = 0; i < page->content.shown.count; i++) {
        const Row row = page_row(page, i);
        if (row.step == AT_SELF && row.graph && row.position.address == address) {
            page->cursor = i;
            return;
        }
    }
    browser_say(browser, "That jump leads out of what is shown.");
}

// On a line or an instruction, it is the first call or jump under it that counts.
static void follow(Browser *browser, Page *page)
{
    Row row = page_row(page, page->cursor);
    if (row.step == AT_SELF)
        row = page_row(page, page->cursor + 1);
    if (row.step == AT_SELF)
        browser_say(browser,
                    "No call is made here. Press c for the function's callers and callees.");
    else if (row.step == AT_INLINED)
        browser_say(browser, "That call was inlined, so its lines are in this listing too.");
    else if (row.step >= AT_JUMP)
        follow_jump(browser, page, row.position.address);
    else
        browser_visit(browser, page->kind, &row);
}

bool listing_press(Browser *browser, Page *page, Key key)
{
    if (key.code == KEY_ENTER)
        follow(browser, page);
    else if (key.code == 'n' || key.code == 'N')
        step_through_hot(browser, page, key.code == 'n');
    else
        return false;
    return true;
}
