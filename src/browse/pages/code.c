#include "code.h"

void code_add_columns(const Code *code)
{
    page_add_cost_column(code->page, NULL);
    if (code->compares)
        page_add_change_columns(code->page, "change");
}

static Entry transfer_row(const Code *code, const Listed *listed)
{
    const char *lead = listed_lead(&code->page->content.arena, listed);
    if (listed->at.kind >= AT_JUMP)
        return (Entry){ROW_TEXT, .text = lead, .position.address = listed->at.target};
    Entry row = {ROW_NAME, .lead = lead, listed->callee};
    if (listed->at.kind != AT_INLINED) {
        row.graph = result_graph(code->page->result, NEW);
        row.node = (NodeId)listed->at.target;
    }
    return row;
}

void code_add(Code *code, const Listed *listed, Entry row)
{
    Page *page = code->page;
    if (listed->is_gap) {
        page_add_row(page, &(Entry){.lead = "..."});
        return;
    }
    if (listed->at.kind == AT_SELF) {
        code->code_row = page->content.rows.count;
        while (code->heat.count <= code->code_row)
            VECTOR_PUSH(&page->content.arena, &code->heat, 0);
        row.graph = result_graph(page->result, NEW);
        row.node = page->content.node;
    } else {
        row = transfer_row(code, listed);
    }
    row.step = (PositionKind)listed->at.kind;
    row.figures[0] = page_cell(page, &listed->cost);
    if (code->compares)
        figures_set_change(page, &row.figures[1], &listed->cost);
    // With a base, what is hot is what changed. An inlined function's own lines are listed too, and
    // those are the hot ones.
    const Change cost = figure_change(&listed->cost, page->result->sort);
    Cost *heat = &code->heat.items[code->code_row];
    if (listed->at.kind != AT_INLINED)
        *heat = cost_saturated_sum(
            *heat, cost_magnitude(code->follows_changes ? change_delta(cost) : cost.new));
    page_add_row(page, &row);
}

static int hotter_first(const void *context, Id a, Id b)
{
    const Cost *heat = context;
    return COMPARE(heat[b], heat[a]);
}

void code_finish(Code *code)
{
    Content *content = &code->page->content;
    const Bookmark *subject = &code->page->subject;
    for (Id id = 0; id < code->heat.count; id++)
        if (code->heat.items[id] > 0)
            VECTOR_PUSH(&content->arena, &content->hot, id);
    ids_sort(&content->arena, content->hot.items, content->hot.count, hotter_first,
             code->heat.items);
    // Code without a line is no place to start.
    for (uint32_t i = content->hot.count; i-- > 0;) {
        const Position position = content->rows.items[content->hot.items[i]].position;
        if (position.line > 0 || position.address > 0)
            content->start = content->hot.items[i];
    }
    // Of the rows of that line, the hottest.
    Cost most = -1;
    for (Id id = 0; id < code->heat.count && subject->file && subject->position.line > 0; id++) {
        const Entry *row = &content->rows.items[id];
        if (row->file && row->position.line == subject->position.line &&
            string_equal(row->file, subject->file) && code->heat.items[id] > most) {
            content->start = id;
            most = code->heat.items[id];
            code->has_subject_line = true;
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
        const Entry row = page_row(page, i);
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
    Entry row = page_row(page, page->cursor);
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

bool code_press(Browser *browser, Page *page, Key key)
{
    if (key.code == KEY_ENTER)
        follow(browser, page);
    else if (key.code == 'n' || key.code == 'N')
        step_through_hot(browser, page, key.code == 'n');
    else
        return false;
    return true;
}
