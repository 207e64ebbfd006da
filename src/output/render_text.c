// A table as aligned text, one record to a line. On a terminal it is made to fit.
#include "callsift/output/escape.h"
#include "callsift/output/fit.h"
#include "renderers.h"

enum {
    ASIDE_INDENT = 4,
    MOST_PADDING = 40, // in a pipe, longer text pushes the rest of its line along
    LEAST_COLUMNS = 10,
};

typedef struct {
    Writer *out;
    const Style *style;
    Table *table;
    Layout layout;
    size_t pending_spaces; // written only if something follows them
} Sheet;

static uint32_t index_of(const Sheet *sheet, const Field *field)
{
    return (uint32_t)(field->column - sheet->table->columns.items);
}

static size_t measure(const Sheet *sheet, const Field *field, bool abbreviated)
{
    const Column *column = field->column;
    if (column->type == COLUMN_BAR)
        return BAR_COLUMNS;
    size_t width = 0;
    int64_t largest = -1; // written in full, no smaller count is wider
    const bool is_count =
        !abbreviated && (column->type == COLUMN_COST || column->type == COLUMN_COUNT);
    for (uint32_t row = 0; row < table_rows(sheet->table); row++) {
        const Cell *cell = table_cell(sheet->table, row, index_of(sheet, field));
        if (is_count && cell->given && cell->bound == EXACT && cell->number >= 0) {
            if (cell->number <= largest)
                continue;
            largest = cell->number;
        }
        const size_t columns = column_is_numeric(column)
                                   ? readable_number(column, cell, abbreviated).length
                                   : text_columns(text_of(cell->text));
        width = MAX(width, columns);
        if (sheet->style->columns == 0 && width >= MOST_PADDING)
            return MOST_PADDING;
    }
    return width;
}

// A column with nothing in it is dropped.
static void measure_field(const Sheet *sheet, Field *field)
{
    field->widest = measure(sheet, field, false);
    if (sheet->style->columns > 0 && column_is_numeric(field->column))
        field->widest_abbreviated = measure(sheet, field, true);
    field->title = sheet->table->is_aside ? 0 : text_columns(text_of(field->column->title));
    field->dropped = field->widest == 0;
}

static size_t deepest_indent(const Sheet *sheet)
{
    const Field *main = sheet->layout.main;
    size_t deepest = 0;
    for (uint32_t row = 0; main && row < table_rows(sheet->table); row++)
        deepest = MAX(deepest, table_cell(sheet->table, row, index_of(sheet, main))->indent);
    return deepest;
}

static void fit(Sheet *sheet)
{
    Layout *layout = &sheet->layout;
    const size_t indent = deepest_indent(sheet), columns = sheet->style->columns;
    layout->room = columns - (sheet->table->is_aside ? MIN((size_t)ASIDE_INDENT, columns) : 0);
    layout_fit(layout, WANTED_COLUMNS + indent - MIN(indent, 4));
    const Field *end = layout->fields + layout->count;
    Field *main = layout->main;
    if (main) {
        // A function's file and object follow its name.
        const bool has_place = main->column->type == COLUMN_NAME && main + 2 < end &&
                               main[1].column->type == COLUMN_PATH &&
                               main[2].column->type == COLUMN_PATH;
        if (has_place && main[2].dropped)
            cut_mark_addresses(sheet->table, index_of(sheet, main), index_of(sheet, main + 2));
        if (has_place && main[1].dropped)
            cut_mark_namesakes(sheet->table, index_of(sheet, main), index_of(sheet, main + 1));
        const size_t most = MAX(layout_spare(layout), (size_t)LEAST_COLUMNS);
        measure_field(sheet, main);
        main->widest = MIN(main->widest, most);
        main->title = MIN(main->title, most);
    }
    for (const Field *field = layout->fields; field < end; field++)
        if (!field->dropped && field->column->type > COLUMN_BAR)
            cut_column(sheet->table, index_of(sheet, field), field_width(layout, field));
}

static ALWAYS_INLINE void begin_ink(Sheet *sheet, const char *colour)
{
    write_repeated(sheet->out, ' ', sheet->pending_spaces);
    sheet->pending_spaces = 0;
    if (colour && sheet->style->colour)
        write_format(sheet->out, "\033[%sm", colour);
}

static ALWAYS_INLINE void end_ink(const Sheet *sheet, const char *colour)
{
    if (colour && sheet->style->colour)
        write_string(sheet->out, "\033[m");
}

static void write_aligned(Sheet *sheet, Text text, size_t width, bool right, const char *colour)
{
    // What is aligned right is ASCII. A character has at most four bytes, so a text that is longer
    // still fills its column, and needs no measuring.
    const bool is_long = text.length > 4 * width;
    const size_t columns = right || is_long ? text.length : text_columns(text),
                 padding = width - MIN(columns, width);
    sheet->pending_spaces += right ? padding : 0;
    if (text.length > 0) {
        begin_ink(sheet, colour);
        write_text(sheet->out, text);
        end_ink(sheet, colour);
    }
    sheet->pending_spaces += right ? 0 : padding;
}

static void write_bar(Sheet *sheet, const Field *field, const Cell *cell, unsigned width)
{
    const unsigned eighths = readable_bar_eighths(field->column, cell, width);
    if (eighths > 0) {
        begin_ink(sheet, "36");
        readable_write_bar(sheet->out, eighths);
        end_ink(sheet, "36");
    }
    sheet->pending_spaces += width - (eighths + 7) / 8;
}

static void write_cell(Sheet *sheet, const Field *field, const Cell *cell)
{
    const Layout *layout = &sheet->layout;
    const Column *column = field->column;
    const size_t width = field_width(layout, field);
    if (column->type == COLUMN_BAR) {
        write_bar(sheet, field, cell, BAR_COLUMNS);
        return;
    }
    if (!column_is_numeric(column)) {
        write_aligned(sheet, text_of(cell->text), width, false,
                      column->type == COLUMN_PATH && field != layout->main ? "2" : NULL);
        return;
    }
    const Number number = readable_number(column, cell, layout->abbreviated);
    const char *colour = NULL;
    if ((column->type == COLUMN_CHANGE || column->type == COLUMN_PERCENT) && cell->given &&
        cell->number != 0)
        colour = cell->number > 0 ? "31" : "32";
    write_aligned(sheet, number_text(&number), width, true, colour);
    if (field_share_width(layout, field) == 0)
        return;
    const Number share = readable_share(column, cell);
    sheet->pending_spaces++;
    write_aligned(sheet, number_text(&share), SHARE_COLUMNS - 1, true, NULL);
    if (field_bar_width(layout, field) > 0) {
        sheet->pending_spaces++;
        write_bar(sheet, field, cell, SHARE_BAR_COLUMNS);
    }
}

static void write_title(Sheet *sheet, const Field *field)
{
    const Layout *layout = &sheet->layout;
    write_aligned(sheet, text_printable(sheet->table->arena, text_of(field->column->title)),
                  field_width(layout, field) + field_share_width(layout, field),
                  column_is_numeric(field->column), "1");
    sheet->pending_spaces += field_bar_width(layout, field);
}

// ID_NONE stands for the titles.
static void write_row(Sheet *sheet, uint32_t row)
{
    const Layout *layout = &sheet->layout;
    sheet->pending_spaces = sheet->table->is_aside ? ASIDE_INDENT : 0;
    for (const Field *field = layout->fields; field < layout->fields + layout->count; field++) {
        if (field->dropped)
            continue;
        if (row == ID_NONE)
            write_title(sheet, field);
        else
            write_cell(sheet, field, table_cell(sheet->table, row, index_of(sheet, field)));
        sheet->pending_spaces += COLUMN_GAP;
    }
    write_char(sheet->out, '\n');
}

void render_text(Writer *out, Table *table)
{
    const Id *order = readable_prepare(table);
    const uint32_t count = table->columns.count;
    Sheet sheet = {
        out, table->style, table, {ARENA_NEW(table->arena, Field, count), count, .shares = true}};
    Layout *layout = &sheet.layout;
    for (uint32_t i = 0; i < count; i++) {
        Field *field = &layout->fields[i];
        field->column = &table->columns.items[order[i]];
        measure_field(&sheet, field);
        const bool can_be_main = field->column->type > COLUMN_TEXT &&
                                 field->column->expendable == 0 && !field->column->is_minor;
        if ((!layout->main || field->column->type == COLUMN_NOTE) && can_be_main && !field->dropped)
            layout->main = field;
    }
    if (sheet.style->columns > 0)
        fit(&sheet);
    if (!table->is_aside)
        write_row(&sheet, ID_NONE);
    for (uint32_t row = 0; row < table_rows(table) && !writer_stopped(out); row++)
        write_row(&sheet, row);
    table->lacks_columns = layout->has_lost;
}
