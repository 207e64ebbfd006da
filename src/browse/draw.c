// From the browser's state to the screen. From the top: the profile, the way that the user came,
// the page, the pane of calls, remarks, the selected row in full, and the keys.
#include "browser.h"
#include "callsift/base/path.h"
#include "callsift/base/qualified.h"
#include "callsift/output/escape.h"
#include "callsift/output/readable.h"
#include "callsift/output/shorten.h"

enum { TALL_ROWS = 36, LEAST_PAGE_ROWS = 3, TRAIL_NAME_COLUMNS = 28, MOST_REMARK_ROWS = 3 };

#define RULE "\xe2\x94\x80"

typedef struct {
    Arena arena;
    Browser *browser;
    Page *page;
    Area free; // the rows that are not yet given away
} Drawing;

// On a low window the page comes first, and a row that finds no room is drawn nowhere.
static Pen take_row(Drawing *drawing, bool from_top)
{
    Area *free = &drawing->free;
    if (free->height <= MIN(LEAST_PAGE_ROWS, (free->screen->height + 1) / 2))
        return (Pen){free->screen};
    free->height--;
    return screen_pen(free->screen, from_top ? free->top++ : free->top + free->height);
}

static void write_at_end(Pen *pen, Ink ink, const char *text)
{
    const unsigned length = (unsigned)strlen(text);
    if (length * 2 > pen_room(pen))
        return;
    Pen end = {pen->screen, pen->y, pen->end - length, pen->end};
    pen->end = end.x;
    pen_write(&end, ink, text);
}

// Adds the item if all of it fits, since a number must not be cut.
static void write_item(Pen *pen, Arena *arena, const char *item)
{
    if (text_columns(text_printable(arena, text_of(item))) + 1 <= pen_room(pen)) {
        pen_write(pen, INK_PLAIN, " ");
        pen_write(pen, INK_PLAIN, item);
        pen_write(pen, INK_PLAIN, " ");
    }
}

// A long name must leave room for the rest of the banner.
static const char *cut_name(Arena *arena, const char *name)
{
    return name ? text_cut_middle(arena, text_printable(arena, text_of(name)), TRAIL_NAME_COLUMNS)
                : NULL;
}

// As `top` has it, or with a base `diff`.
static const char *describe_total(Arena *arena, const Result *result)
{
    const Filter *filter = result->filter;
    const Total *totals = result->totals.inside;
    const Change change = total_change(totals, result->sort);
    const bool is_whole = !result->has_old && filter_drops(filter);
    const Cell total = {.number = is_whole ? result_whole(result, result->sort) : change.new,
                        true,
                        (uint8_t)total_bound(totals, result->sort)},
               percent = cell_percent(change_delta(change), cost_magnitude(change.old));
    const char *words = arena_printf(arena, "Total: %s %s",
                                     readable_number(&(Column){COLUMN_COUNT}, &total, false).text,
                                     result_metric(result, result->sort)->name);
    if (result->has_old && percent.given)
        words = arena_printf(arena, "%s (%s)", words,
                             readable_number(&(Column){COLUMN_PERCENT}, &percent, false).text);
    const Filter ends = {.root = cut_name(arena, filter->root), cut_name(arena, filter->leaf)};
    return arena_printf(arena, "%s%s", words, focus_describe(arena, &ends));
}

static void draw_banner(Drawing *drawing, Pen pen)
{
    Arena *arena = &drawing->arena;
    const Cached *cached = drawing->page->cached;
    const Profile *profile = cached->result->profiles[NEW];
    const Origin *origin = &profile->origin;
    const Filter *filter = cached->result->filter;
    const Pen whole = pen;
    const uint32_t warnings = cached_warnings(arena, cached).count;
    if (warnings > 0)
        write_at_end(&pen, INK_PLAIN,
                     arena_printf(arena, " w: %u warning%s ", warnings, warnings == 1 ? "" : "s"));
    write_item(&pen, arena, describe_total(arena, cached->result));
    if (filter->mine)
        write_item(&pen, arena, "--mine");
    if (profile->coverage.subset.what)
        write_item(&pen, arena, arena_printf(arena, "only %s", profile->coverage.subset.what));
    if (origin->snapshot && origin->part_count == 1)
        write_item(&pen, arena, origin->snapshot);
    if (filter_drops(filter))
        write_item(&pen, arena, filter->match.count > 0 ? "--match" : "--ignore");
    if (filter->hide.count > 0)
        write_item(&pen, arena, "--hide");
    write_item(&pen, arena, path_base(origin->path));
    if (cached->result->has_old)
        write_item(&pen, arena,
                   arena_printf(arena, "against %s",
                                path_base(cached->result->profiles[OLD]->origin.path)));
    if (origin->command)
        write_item(&pen, arena, origin->command);
    pen_paint(whole, INK_SELECTED);
}

// `next` is the page after it, or NULL. A function is named only on the last of a run of its pages.
static const char *page_title(Arena *arena, const Page *page, const Page *next)
{
    static const char *const RANKED[] = {[BY_FILE] = "files", [BY_OBJECT] = "objects"};
    const Bookmark *subject = &page->subject;
    const char *title = page->kind->title;
    const bool is_named_later = next && next->kind->has_subject && next->subject.name &&
                                subject->name && string_equal(next->subject.name, subject->name);
    if (page->by == BY_FILE || page->by == BY_OBJECT)
        title = RANKED[page->by];
    if (page->kind == &FUNCTIONS_PAGE && page->inclusive)
        title = arena_printf(arena, "%s by inclusive cost", title);
    if (page->reversed)
        title = arena_printf(arena, "reversed %s", title);
    if (page->within != BY_FUNCTION)
        title =
            arena_printf(arena, "%s in %s", title,
                         path_base(page->within == BY_FILE ? subject->own_file : subject->object));
    else if (subject->name && !is_named_later && (page->kind->has_subject || page->is_zoomed))
        title = arena_printf(arena, "%s of %s", title,
                             page_fit_name(page, arena, subject->name, TRAIL_NAME_COLUMNS));
    if (page->search[0] != '\0')
        title = arena_printf(arena, "%s /%s", title, page->search);
    return text_printable(arena, text_of(title)).bytes;
}

static void draw_trail(Drawing *drawing, Pen pen)
{
    const Browser *browser = drawing->browser;
    Arena *arena = &drawing->arena;
    const char *present = page_title(arena, drawing->page, NULL), *before = "";
    for (uint32_t i = browser->page_count - 1; i-- > 0;) {
        const char *longer =
            arena_printf(arena, "%s > %s",
                         page_title(arena, &browser->pages[i], &browser->pages[i + 1]), before);
        const bool fits =
            text_columns(text_of(longer)) + text_columns(text_of(present)) + 5 <= pen_room(&pen);
        before = fits ? longer : arena_printf(arena, ELLIPSIS " > %s", before);
        if (!fits)
            break;
    }
    pen.x++;
    pen_write(&pen, INK_PLAIN, before);
    pen_write(&pen, INK_BOLD, present);
}

// Each of the keys is a word and its meaning, and two blanks stand between keys.
static void draw_keys(Pen pen, const char *keys)
{
    Arena arena = {0};
    for (Text rest = text_of(keys); rest.length > 0;) {
        const char *gap = text_find(rest, "  ");
        Text entry = text_between(rest.bytes, gap ? gap : text_end(rest));
        rest = text_from(rest, MIN(entry.length + 2, rest.length));
        if (entry.length + 1 > pen_room(&pen))
            break;
        pen.x++;
        pen_write(&pen, INK_BOLD, text_copy(&arena, text_take_word(&entry)));
        pen_write(&pen, INK_PLAIN, text_copy(&arena, entry));
        pen.x++;
    }
    arena_free(&arena);
}

static void draw_wrapped_at_bottom(Drawing *drawing, Ink ink, const char *text, uint32_t most)
{
    const StringList lines = text_wrap(&drawing->arena, text, drawing->free.screen->width, true);
    for (uint32_t i = MIN(lines.count, most); i-- > 0;) {
        Pen pen = take_row(drawing, false);
        pen_write(&pen, ink, lines.items[i]);
    }
}

static void draw_bottom(Drawing *drawing)
{
    const Browser *browser = drawing->browser;
    if (browser->message.message[0] != '\0') {
        draw_wrapped_at_bottom(drawing, INK_BOLD, browser->message.message, MOST_REMARK_ROWS);
        return;
    }
    Pen pen = take_row(drawing, false);
    if (browser->is_typing) {
        pen_write(&pen, INK_BOLD, arena_printf(&drawing->arena, " /%s", drawing->page->search));
        pen_write(&pen, INK_SELECTED, " ");
        pen.x++;
        draw_keys(pen, "Enter keep  Esc clear");
        return;
    }
    static const char LAST[] = "? keys  q quit";
    const unsigned split = pen.end - MIN(pen.end, (unsigned)sizeof LAST + 1);
    draw_keys((Pen){pen.screen, pen.y, 0, split}, drawing->page->kind->keys);
    draw_keys((Pen){pen.screen, pen.y, split, pen.end}, LAST);
}

static const char *describe_selected(Arena *arena, const Entry *row)
{
    if (!row_is_function(row))
        return row->text && row->kind != ROW_TEXT ? row->text : "";
    const Function *function = call_graph_identity(row->graph, row->node);
    const Names *names = row->graph->grouping.names;
    Buffer where = {.arena = arena};
    if (row->file && row->position.line > 0)
        buffer_add_string(&where, arena_printf(arena, "%s:%s", path_base(row->file),
                                               number_unsigned(row->position.line).text));
    else if (function->file > NAME_UNKNOWN)
        buffer_add_string(&where, path_base(names_string(names, function->file)));
    if (function->object > NAME_UNKNOWN)
        buffer_add_item(&where, ", ", path_base(names_string(names, function->object)));
    const char *name = call_graph_name(row->graph, row->node);
    return where.length > 0 ? arena_printf(arena, "%s  (%s)", name, buffer_text(&where).bytes)
                            : name;
}

// The name may take a quarter of the window. One that needs more has a page of its own.
static void draw_full_name(Drawing *drawing, const Entry *row)
{
    const Screen *screen = drawing->free.screen;
    const StringList lines =
        text_wrap(&drawing->arena, describe_selected(&drawing->arena, row), screen->width, false);
    const uint32_t count = MAX(MIN(lines.count, screen->height / 4), 1);
    for (uint32_t i = count; i-- > 0;) {
        Pen pen = take_row(drawing, false);
        if (i + 1 == count && count < lines.count)
            write_at_end(&pen, INK_BOLD, " v shows all");
        pen_write(&pen, INK_PLAIN, i < lines.count ? lines.items[i] : "");
    }
}

static void draw_figures(Drawing *drawing, const Entry *row)
{
    const Page *page = drawing->page;
    const Content *content = &page->content;
    Arena *arena = &drawing->arena;
    Pen pen = take_row(drawing, false), rule = pen;
    pen_fill(&rule, INK_FAINT, RULE);
    pen.x++;
    for (uint32_t i = 0; i < content->column_count; i++) {
        const Column *column = &content->columns[i];
        if (!row->figures[i].given || column->type == COLUMN_LABEL)
            continue;
        const Number number = readable_number(column, &row->figures[i], false);
        const char *share =
            column->type == COLUMN_COST && page->kind->draw
                ? arena_printf(arena, " (%s)", readable_share(column, &row->figures[i]).text)
                : "";
        write_item(&pen, arena,
                   column->type == COLUMN_PERCENT
                       ? number.text
                       : arena_printf(arena, "%s %s%s", column->title, number.text, share));
    }
    if (!page->kind->draw && content->shown.count > 0)
        write_at_end(&pen, INK_PLAIN,
                     arena_printf(arena, " %u/%u ", MIN(page->cursor + 1, content->shown.count),
                                  content->shown.count));
}

static void draw_remarks(Drawing *drawing)
{
    static const char *const MARKS[] = {[UPPER_BOUND] = "<= marks an upper bound.",
                                        [LOWER_BOUND] = ">= marks a lower bound.",
                                        [ESTIMATE] = "~ marks an estimate."};
    const Content *content = &drawing->page->content;
    Buffer remarks = {.arena = &drawing->arena};
    if (content->remark)
        buffer_add_item(&remarks, " ", content->remark);
    for (unsigned bound = UPPER_BOUND; bound <= ESTIMATE; bound++)
        if (content->bounds & 1U << bound)
            buffer_add_item(&remarks, " ", MARKS[bound]);
    draw_wrapped_at_bottom(drawing, INK_FAINT, buffer_text(&remarks).bytes, MOST_REMARK_ROWS);
}

// Its top stays where it is, however many rows the name under it takes.
static void draw_pane(Drawing *drawing, const Entry *row)
{
    Area *free = &drawing->free;
    const unsigned top = free->screen->height * 3 / 5, end = free->top + free->height;
    if (drawing->page->kind != &FUNCTIONS_PAGE || drawing->page->by != BY_FUNCTION ||
        drawing->page->result->profiles[NEW]->traits.lacks_calls ||
        free->screen->height < TALL_ROWS || top + 2 > end)
        return;
    free->height = top - free->top;
    Pen pen = screen_pen(free->screen, top);
    pen_write(&pen, INK_FAINT, RULE);
    pen_write(&pen, INK_PLAIN, " callers (<) and callees (>) ");
    pen_fill(&pen, INK_FAINT, RULE);
    if (!row->graph)
        return;
    Page pane = browser_new_page(drawing->browser, &CALLS_PAGE);
    pane.is_passive = pane.is_pane = true;
    pane.row_limit = end - top - 2;
    bookmark_set(&pane.subject, row);
    page_refresh(&pane, drawing->page->cached);
    pane.cursor = pane.top = 0;
    list_draw(&pane, &drawing->arena, (Area){free->screen, top + 1, end - top - 1});
    page_free(&pane);
}

static void draw_problem(Drawing *drawing, const char *problem)
{
    const Area *area = &drawing->free;
    const unsigned margin = area->height > 2 * LEAST_PAGE_ROWS && area->screen->width > 20;
    const StringList lines =
        text_wrap(&drawing->arena, problem, area->screen->width - 2 * margin, true);
    for (uint32_t i = 0; i < lines.count && i + margin < area->height; i++)
        pen_write(&(Pen){area->screen, area->top + margin + i, margin, area->screen->width},
                  INK_PLAIN, lines.items[i]);
}

const Screen *browser_draw(Browser *browser, unsigned width, unsigned height)
{
    const bool is_rewrapped = width != browser->screen.width;
    screen_reset(&browser->screen, width, height);
    Page *page = browser_page(browser);
    if (page->is_passive && is_rewrapped) {
        page->content.serial = 0;
        page = browser_page(browser);
    }
    Drawing drawing = {.browser = browser, page, {&browser->screen, 0, height}};
    const Entry row = page_row(page, page->cursor);
    draw_bottom(&drawing);
    draw_banner(&drawing, take_row(&drawing, true));
    draw_trail(&drawing, take_row(&drawing, true));
    if (!page->kind->is_popup && !page->content.problem) {
        draw_full_name(&drawing, &row);
        draw_figures(&drawing, &row);
        draw_remarks(&drawing);
        draw_pane(&drawing, &row);
    }
    const char *reason =
        page->content.why_empty ? page->content.why_empty : "There are no rows to show.";
    if (page->content.problem)
        draw_problem(&drawing, page->content.problem);
    else if (page->content.shown.count == 0)
        draw_problem(&drawing, page->search[0] != '\0' ? "No row matches the filter." : reason);
    else
        (page->kind->draw ? page->kind->draw : list_draw)(page, &drawing.arena, drawing.free);
    arena_free(&drawing.arena);
    return &browser->screen;
}
