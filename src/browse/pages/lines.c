// The costliest lines of all functions, as `top --by=line` or `diff --by=line` has them.
#include "../page.h"
#include "callsift/base/path.h"

static void describe(const Page *page, Id item, Row *row)
{
    const Lens *lens = page->lens;
    if (lens->comparison) {
        const LineChange *line = &lens->line_changes->rows.items[item];
        const int side = pair_side(line->function);
        const Change change = line_change(lens->line_changes, item, lens->metric);
        *row = function_row(lens_graph(lens, side), line->function.node[side]);
        row->file = line->file;
        row->position.line = line->line;
        row->figures[0] = cell_number(change.new);
        figures_set_change(&row->figures[1], change, EXACT);
    } else {
        const LineRow *line = &lens->lines->rows.items[item];
        *row = function_row(lens_graph(lens, NEW), line->function);
        row->file = profile_string(lens_profile(lens), line->file);
        row->position.line = line->line;
        row->figures[0] = figure(cost_row(&lens->lines->self, item)[lens->metric.id[NEW]],
                                 line->is_estimate ? ESTIMATE : EXACT);
    }
    row->kind = ROW_LINE;
    row->aside = path_base(row->file);
}

static void build(Page *page)
{
    Lens *lens = page->lens;
    if (lens->common.filter.root) {
        page_explain(page, "The profile does not say what a line costs under one caller, so lines "
                           "cannot go with --root.");
        return;
    }
    if (lens->comparison && !comparison_check_lines(lens->comparison, &lens->error)) {
        page_explain(page, "%s", lens->error.message);
        return;
    }
    if (lens->comparison && !lens->line_changes) {
        const ChangeOrder order = {{&lens->metric, 1}, 1, lens->metric, MEASURE_SELF};
        LineChanges *changes = ARENA_NEW(&lens->arena, LineChanges, 1);
        *changes = query_line_changes(&lens->arena, lens->comparison, &order, UINT32_MAX);
        lens->line_changes = changes;
    } else if (!lens->comparison && !lens->lines) {
        LineRows *lines = ARENA_NEW(&lens->arena, LineRows, 1);
        *lines =
            query_lines(&lens->arena, &lens->functions, (Order){lens->metric.id[NEW], UINT32_MAX});
        lens->lines = lines;
    }
    const IdList *order = lens->comparison ? &lens->line_changes->first : &lens->lines->top.ids;
    page->content.items = (IdList){order->items, MIN(order->count, page->row_limit)};
    page->content.text_title = "line, and the function that it is mostly in";
    page_add_column(page,
                    (Column){COLUMN_COST, "self", .whole = metric_total(lens_metric(lens)), true});
    page_add_change_columns(page, "change");
}

static bool press(Browser *browser, Page *page, Key key)
{
    const Row row = page_row(page, page->cursor);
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
