// The costliest lines of all functions, as `top --by=line` or `diff --by=line` has them.
#include "../page.h"
#include "callsift/base/path.h"

static void describe(const Page *page, Id item, Entry *entry)
{
    const Row row = rows_at(page->cached->rows[BY_LINE], item);
    *entry = function_row(row.graph, row.node);
    entry->kind = ROW_LINE;
    entry->file = row.file;
    entry->aside = path_base(row.file);
    entry->position.line = row.line;
    entry->figures[0] = page_cell(page, &row.self);
    figures_set_change(page, &entry->figures[1], &row.self);
}

static void build(Page *page)
{
    const SortedRows *sorted = cached_order(page->cached, BY_LINE, false);
    if (!sorted) {
        page_explain(page, "%s", page->cached->error.message);
        return;
    }
    page->content.items = (IdList){sorted->ids.items, MIN(sorted->ids.count, page->row_limit)};
    page->content.text_title = "line, and the function that it is mostly in";
    page_add_cost_column(page, "self");
    page_add_change_columns(page, "change");
}

static bool press(Browser *browser, Page *page, Key key)
{
    const Entry row = page_row(page, page->cursor);
    if (key.code == KEY_ENTER)
        browser_visit(browser, &SOURCE_PAGE, &row);
    return key.code == KEY_ENTER;
}

const PageKind LINES_PAGE = {
    "lines",
    "Enter source  c calls  m mine  / filter  o edit  Esc back  t functions",
    KEEP_LINES,
    .build = build,
    .describe = describe,
    .press = press};
