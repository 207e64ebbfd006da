// The list that most pages are: figures on the left, then a text, then an aside if there is room.
#include "callsift/base/path.h"
#include "callsift/output/escape.h"
#include "callsift/output/fit.h"
#include "callsift/output/readable.h"
#include "callsift/output/shorten.h"
#include "page.h"

enum {
    ABBREVIATED_COLUMNS = 6, // "99,999"
    ASIDE_COLUMNS = 40,
    WHEEL_ROWS = 3,
    SHIFT_COLUMNS = 8,
    MOST_SHIFT = 1000,
};

// Where the texts stand.
typedef struct {
    unsigned columns; // before the aside
    uint32_t first_depth, indent_step;
} TextRoom;

// Only the widest cell of a column is known, and a narrower one may be abbreviated less.
static Field measure(const Column *column, const Cell *widest)
{
    const size_t marks = (widest->bound != EXACT ? 2U : 0U) + (column->type == COLUMN_CHANGE),
                 width = readable_number(column, widest, false).length +
                         (column->type == COLUMN_RATIO ? 4U : 0U);
    const bool can_shrink = column->type != COLUMN_LABEL && column->type < COLUMN_PERCENT;
    return (Field){column, width, can_shrink ? MIN(width, ABBREVIATED_COLUMNS + marks) : width,
                   strlen(column->title), !widest->given};
}

// The line under the list always has the exact figures.
static Layout choose_layout(Arena *arena, const Content *content, unsigned width)
{
    static const Column TEXT = {COLUMN_NAME};
    const uint32_t count = content->column_count;
    Field *fields = ARENA_NEW(arena, Field, count + 1);
    for (uint32_t i = 0; i < count; i++)
        fields[i] = measure(&content->columns[i], &content->widest[i]);
    fields[count] = (Field){&TEXT, width};
    Layout layout = {fields, count + 1, &fields[count], width};
    layout_fit(&layout, MIN((unsigned)WANTED_COLUMNS, width / 2));
    return layout;
}

// A number is shown whole or not at all.
static void write_right(Pen *pen, Ink ink, const char *text, size_t width)
{
    const unsigned length = (unsigned)strlen(text);
    pen->x += (unsigned)width - MIN(length, (unsigned)width);
    if (length <= pen_room(pen))
        pen_write(pen, ink, text);
    else
        pen->x += length;
}

// Where the next field starts.
static unsigned field_end(const Layout *layout, const Field *field, const Pen *pen)
{
    return pen->x + COLUMN_GAP +
           (unsigned)(field_width(layout, field) + field_share_width(layout, field) +
                      field_bar_width(layout, field));
}

static void draw_figure(Pen *pen, Arena *arena, const Layout *layout, const Field *field,
                        const Cell *cell)
{
    const Column *column = field->column;
    const unsigned end = field_end(layout, field, pen);
    Ink ink = column->type == COLUMN_LABEL ? INK_FAINT : INK_PLAIN;
    if ((column->type == COLUMN_CHANGE || column->type == COLUMN_PERCENT) && cell->number != 0)
        ink = cell->number > 0 ? INK_WORSE : INK_BETTER;
    write_right(pen, ink, readable_number(column, cell, layout->abbreviated).text,
                field_width(layout, field));
    if (field_share_width(layout, field) > 0)
        write_right(pen, INK_PLAIN, readable_share(column, cell).text, SHARE_COLUMNS);
    if (field_bar_width(layout, field) > 0) {
        Writer bar = {.buffer.arena = arena, .descriptor = WRITER_IN_MEMORY};
        readable_write_bar(&bar, readable_bar_eighths(column, cell, SHARE_BAR_COLUMNS));
        pen->x++;
        pen_write(pen, INK_BAR, buffer_text(&bar.buffer).bytes);
    }
    pen->x = MAX(pen->x, end);
}

static const char *text_title(const Content *content, const Entry *rows, uint32_t count)
{
    for (uint32_t i = 0; i < count && content->is_titled_by_file; i++)
        if (rows[i].file)
            return path_base(rows[i].file);
    return content->text_title;
}

static void draw_titles(const Layout *layout, const char *title, Pen pen)
{
    for (const Field *field = layout->fields; field < layout->main; field++) {
        if (field->dropped)
            continue;
        const unsigned end = field_end(layout, field, &pen);
        write_right(&pen, INK_BOLD, field->column->title,
                    field_width(layout, field) + field_share_width(layout, field));
        pen.x = end;
    }
    pen_write(&pen, INK_BOLD, title);
}

static bool is_name(const Entry *row)
{
    return row->kind == ROW_NAME || row->kind == ROW_LINE;
}

const char *page_fit_name(const Page *page, Arena *arena, const char *name, size_t columns)
{
    if (page->short_names)
        shorten_names(arena, &name, 1);
    const Text printable = text_printable(arena, text_of(name));
    return page->short_names ? name_fit(arena, printable.bytes, columns)
                             : text_cut_middle(arena, printable, columns);
}

static const char *fit_text(const Page *page, Arena *arena, const Entry *row, unsigned columns)
{
    const Text text = text_printable(arena, text_of(row->text ? row->text : ""));
    if (is_name(row) && page->short_names)
        return name_fit(arena, text.bytes, columns);
    if (is_name(row) || row->kind == ROW_PATH)
        return text_cut_middle(arena, text, columns);
    return text.bytes + (row->kind == ROW_TEXT ? text_head(text, page->shift).length : 0);
}

static void write_cut(Pen *pen, Arena *arena, Ink ink, const char *text)
{
    if (pen_room(pen) > 0)
        pen_write(pen, ink,
                  text_cut_middle(arena, text_printable(arena, text_of(text)), pen_room(pen)));
}

static void draw_text(const Page *page, Arena *arena, const TextRoom *texts, const Entry *row,
                      Pen pen)
{
    static const Ink INKS[] = {[ROW_REMARK] = INK_FAINT, [ROW_HEADING] = INK_BOLD};
    Pen aside = {pen.screen, pen.y, pen.x + texts->columns + COLUMN_GAP, pen.end};
    if (row->aside)
        pen.end = MIN(pen.end, pen.x + texts->columns);
    pen.x += MIN((row->depth - MIN(row->depth, texts->first_depth)) * texts->indent_step,
                 pen_room(&pen) * 2 / 3);
    if (row->lead)
        pen_write(&pen, INK_BAR, row->lead);
    const unsigned room = pen_room(&pen),
                   note =
                       row->note ? MIN((unsigned)strlen(row->note) + COLUMN_GAP, room * 3 / 5) : 0;
    pen_write(&pen, INKS[row->kind], fit_text(page, arena, row, room - note));
    pen.x += COLUMN_GAP;
    if (row->note)
        write_cut(&pen, arena, INK_FAINT, row->note);
    if (row->aside)
        write_cut(&aside, arena, INK_FAINT, row->aside);
}

// Their files and lines make a column before the names.
static void lead_with_lines(Arena *arena, Entry *rows, uint32_t count, unsigned most)
{
    size_t widest = 0;
    for (uint32_t i = 0; i < count && rows[i].kind == ROW_LINE; i++) {
        const uint64_t line = rows[i].position.line;
        const char *place =
            line > 0 ? arena_printf(arena, "%s:%s", rows[i].aside, number_unsigned(line).text)
                     : arena_printf(arena, "%s (no line)", rows[i].aside);
        rows[i].lead = text_cut_middle(arena, text_printable(arena, text_of(place)), most);
        rows[i].aside = NULL;
        widest = MAX(widest, text_columns(text_of(rows[i].lead)));
    }
    for (uint32_t i = 0; i < count && rows[i].kind == ROW_LINE; i++)
        rows[i].lead =
            arena_printf(arena, "%s%*s", rows[i].lead,
                         (int)(widest + COLUMN_GAP - text_columns(text_of(rows[i].lead))), "");
}

// Names are shortened together, so that those on the screen stay different.
static void shorten_rows(Arena *arena, Entry *rows, uint32_t count)
{
    const char **names = ARENA_NEW(arena, const char *, count);
    for (uint32_t i = 0; i < count; i++)
        names[i] = is_name(&rows[i]) ? rows[i].text : "";
    shorten_names(arena, names, count);
    for (uint32_t i = 0; i < count; i++)
        if (is_name(&rows[i]))
            rows[i].text = names[i];
}

// A deep tree slides to the left, as far as keeps the selected row in view.
static void fit_texts(TextRoom *texts, const Entry *rows, uint32_t count, uint32_t selected_depth)
{
    size_t aside = 0;
    uint32_t least = UINT32_MAX, most = 0;
    for (uint32_t i = 0; i < count; i++) {
        aside = MAX(aside, rows[i].aside ? strlen(rows[i].aside) + COLUMN_GAP : 0);
        least = MIN(least, rows[i].depth);
        most = MAX(most, rows[i].depth);
    }
    // An aside that is cut to a stump is of no use.
    const unsigned spare = texts->columns - MIN(texts->columns, WANTED_COLUMNS);
    if (aside > 0 && spare >= MIN(aside, ASIDE_COLUMNS / 2))
        texts->columns -= MIN(MAX(spare / 3, MIN((unsigned)aside, spare)), ASIDE_COLUMNS);
    const uint32_t room = texts->columns / 2;
    texts->indent_step = count > 0 && (most - least) * 2 > room ? 1 : 2;
    texts->first_depth = MAX(least, selected_depth - MIN(selected_depth, room));
}

// UINT32_MAX as the top asks for the selected row to stand in the middle, if it must move at all.
static void scroll(Page *page, uint32_t height)
{
    const uint32_t count = page->content.shown.count;
    page->cursor = MIN(page->cursor, count - MIN(count, 1));
    if (page->top == UINT32_MAX)
        page->top = page->cursor < height * 2 / 3 ? 0 : page->cursor - height / 2;
    page->top = MIN(page->top, count - MIN(count, height));
    if (page->cursor >= page->top + height)
        page->top = page->cursor + 1 - height;
    page->top = MIN(page->top, page->cursor);
}

void list_draw(Page *page, Arena *arena, Area area)
{
    const Content *content = &page->content;
    const Layout layout = choose_layout(arena, content, area.screen->width);
    TextRoom texts = {(unsigned)layout_spare(&layout)};
    const bool has_titles = content->text_title && area.height > 1;
    area.top += has_titles;
    area.height -= has_titles;
    page->area = area;
    scroll(page, MAX(area.height, 1));
    const uint32_t count = MIN(area.height, content->shown.count - page->top);
    Entry *rows = ARENA_NEW(arena, Entry, count);
    for (uint32_t i = 0; i < count; i++)
        rows[i] = page_row(page, page->top + i);
    if (has_titles)
        draw_titles(&layout, text_title(content, rows, count),
                    screen_pen(area.screen, area.top - 1));
    if (page->short_names)
        shorten_rows(arena, rows, count);
    lead_with_lines(arena, rows, count, texts.columns / 2);
    fit_texts(&texts, rows, count, page_row(page, page->cursor).depth);
    for (uint32_t i = 0; i < count; i++) {
        Pen pen = screen_pen(area.screen, area.top + i);
        for (uint32_t k = 0; k < content->column_count && rows[i].kind != ROW_HEADING; k++)
            if (!layout.fields[k].dropped)
                draw_figure(&pen, arena, &layout, &layout.fields[k], &rows[i].figures[k]);
        draw_text(page, arena, &texts, &rows[i], pen);
        if (page->top + i == page->cursor && !page->is_passive)
            pen_paint(screen_pen(area.screen, area.top + i), INK_SELECTED);
    }
}

// Moves the selection by some rows, and with `scrolls` the view too.
static void move(Page *page, int64_t rows, bool scrolls)
{
    const int64_t last = (int64_t)MAX(page->content.shown.count, 1) - 1;
    // Where nothing is selected, the top row stands for the selection.
    if (page->is_passive)
        page->cursor = page->top;
    page->cursor = (uint32_t)MIN(MAX(page->cursor + rows, 0), last);
    if (scrolls || page->is_passive)
        page->top = (uint32_t)MIN(MAX(page->top + rows, 0), last);
}

bool list_press(Page *page, Key key)
{
    const int64_t screenful = MAX(page->area.height, 2) - 1;
    const uint32_t clicked = key.y - page->area.top;
    switch (key.code) {
    case KEY_UP:
    case KEY_DOWN:
        move(page, key.code == KEY_UP ? -1 : 1, false);
        return true;
    case KEY_PAGE_UP:
    case KEY_PAGE_DOWN:
        move(page, key.code == KEY_PAGE_UP ? -screenful : screenful, true);
        return true;
    case KEY_WHEEL_UP:
    case KEY_WHEEL_DOWN:
        move(page, key.code == KEY_WHEEL_UP ? -WHEEL_ROWS : WHEEL_ROWS, true);
        return true;
    case KEY_HOME:
    case KEY_END:
        move(page, key.code == KEY_HOME ? -(int64_t)UINT32_MAX : UINT32_MAX, true);
        return true;
    case KEY_LEFT:
        page->shift -= MIN(page->shift, SHIFT_COLUMNS);
        return true;
    case KEY_RIGHT:
        page->shift = MIN(page->shift + SHIFT_COLUMNS, MOST_SHIFT);
        return true;
    case KEY_CLICK:
        if (clicked < page->area.height &&
            (uint64_t)page->top + clicked < page->content.shown.count)
            page->cursor = page->top + clicked;
        return true;
    default:
        return false;
    }
}

StringList text_wrap(Arena *arena, const char *text, unsigned width, bool at_blanks)
{
    StringList lines = {0};
    for (Text rest = text_printable(arena, text_of(text)); rest.length > 0;) {
        Text line = text_head(rest, MAX(width, 2));
        const char *blank = at_blanks && line.length < rest.length
                                ? text_find_last((Text){line.bytes, line.length + 1}, ' ')
                                : NULL;
        if (blank && blank > line.bytes)
            line = text_between(line.bytes, blank);
        VECTOR_PUSH(arena, &lines, text_copy(arena, line));
        rest = text_from(rest, line.length + (blank == text_end(line)));
    }
    return lines;
}
