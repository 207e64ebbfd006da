// A table as aligned text, one record to a line. On a terminal it is made to fit.
#include "callsift/output/escape.h"
#include "renderers.h"

enum {
    GAP = 2,
    ASIDE_INDENT = 4,
    SHARE_COLUMNS = 6, // "100.0%"
    SHARE_BAR_COLUMNS = 5,
    MOST_PADDING = 40,   // in a pipe, longer text pushes the rest of its line along
    WANTED_COLUMNS = 30, // other columns give way until the main one has this many
    LEAST_COLUMNS = 10,
    MINOR_COLUMNS = 18, // the most for any other text, once room is short
};

typedef struct {
    const Column *column;
    uint32_t index;
    size_t width;
    bool dropped;
} Field;

typedef struct {
    Writer *out;
    const Style *style;
    Table *table;
    Field *fields;
    uint32_t count;
    Field *main; // the text that gets whatever room is left
    bool abbreviated, bars, shares;
    uint32_t lost_columns; // as a last resort
    size_t pending_spaces; // written only if something follows them
} Sheet;

static size_t measure(const Sheet *sheet, const Field *field)
{
    const Column *column = field->column;
    if (column->type == COLUMN_BAR)
        return BAR_COLUMNS;
    size_t width = 0;
    for (uint32_t row = 0; row < table_rows(sheet->table); row++) {
        const Cell *cell = table_cell(sheet->table, row, field->index);
        const size_t columns = column_is_numeric(column)
                                   ? readable_number(column, cell, sheet->abbreviated).length
                                   : text_columns(text_of(cell->text));
        width = MAX(width, columns);
        if (sheet->style->columns == 0 && width >= MOST_PADDING)
            return MOST_PADDING;
    }
    return width;
}

// What stands after a cost.
static size_t suffix_width(const Sheet *sheet, const Field *field)
{
    if (field->column->type != COLUMN_COST || !sheet->shares)
        return 0;
    return 1 + SHARE_COLUMNS + (sheet->bars && field->column->has_bar ? 1 + SHARE_BAR_COLUMNS : 0);
}

// A column with nothing in it is dropped. A cost's title may reach over its share.
static void measure_field(const Sheet *sheet, Field *field)
{
    const size_t content = measure(sheet, field);
    const size_t title = sheet->table->is_aside ? 0 : text_columns(text_of(field->column->title));
    const size_t overhang =
        field->column->type == COLUMN_COST && sheet->shares ? 1 + SHARE_COLUMNS : 0;
    field->dropped |= content == 0;
    field->width = MAX(content + overhang, title) - overhang;
}

// The columns that all but the main field take.
static size_t fixed_width(const Sheet *sheet)
{
    size_t width = sheet->table->is_aside ? ASIDE_INDENT : 0;
    for (const Field *field = sheet->fields; field < sheet->fields + sheet->count; field++)
        if (!field->dropped && field != sheet->main)
            width += field->width + suffix_width(sheet, field) + GAP;
    return width;
}

static bool is_cramped(const Sheet *sheet, size_t wanted)
{
    const size_t main = sheet->main ? MIN(sheet->main->width, wanted) : 0;
    return fixed_width(sheet) + main > sheet->style->columns + (sheet->main ? 0 : GAP);
}

static void drop_expendable(Sheet *sheet, unsigned least_rank, size_t wanted)
{
    while (is_cramped(sheet, wanted)) {
        Field *victim = NULL;
        for (Field *field = sheet->fields; field < sheet->fields + sheet->count; field++)
            if (!field->dropped &&
                field->column->expendable >= (victim ? victim->column->expendable : least_rank))
                victim = field;
        if (!victim)
            return;
        victim->dropped = true;
    }
}

static void measure_numbers(Sheet *sheet)
{
    for (Field *field = sheet->fields; field < sheet->fields + sheet->count; field++)
        if (column_is_numeric(field->column))
            measure_field(sheet, field);
}

static size_t deepest_indent(const Sheet *sheet)
{
    size_t deepest = 0;
    for (uint32_t row = 0; sheet->main && row < table_rows(sheet->table); row++)
        deepest = MAX(deepest, table_cell(sheet->table, row, sheet->main->index)->indent);
    return deepest;
}

// When a column goes as the last resort: lists first, then percentages, then other numbers. 0 is
// never.
static unsigned last_resort(const Column *column)
{
    if (column->type == COLUMN_LIST)
        return 1;
    if (!column_is_numeric(column) || column->has_bar || column->type == COLUMN_LABEL)
        return 0;
    return column->type == COLUMN_PERCENT ? 2 : 3;
}

// From the right. Returns how many had to go.
static uint32_t drop_as_last_resort(Sheet *sheet, size_t wanted)
{
    uint32_t count = 0;
    for (unsigned round = 1; round <= 3; round++) {
        for (Field *field = sheet->fields + sheet->count; field-- > sheet->fields + 1;) {
            if (is_cramped(sheet, wanted) && !field->dropped && field != sheet->main &&
                last_resort(field->column) == round) {
                field->dropped = true;
                count++;
            }
        }
    }
    return count;
}

// Gives up detail, the least missed first, until the main field has room.
static void fit(Sheet *sheet)
{
    const size_t indent = deepest_indent(sheet), wanted = WANTED_COLUMNS + indent - MIN(indent, 4);
    for (Field *field = sheet->fields; field < sheet->fields + sheet->count; field++) {
        const Column *column = field->column;
        const bool is_needed =
            (column->type == COLUMN_NAME || column->is_minor) && column->expendable == 0;
        if (field != sheet->main && column->type >= COLUMN_TEXT && is_cramped(sheet, SIZE_MAX))
            field->width = MIN(field->width, MAX((size_t)MINOR_COLUMNS,
                                                 is_needed ? sheet->style->columns / 3 : 0));
    }
    drop_expendable(sheet, 3, wanted);
    sheet->abbreviated = is_cramped(sheet, wanted);
    measure_numbers(sheet);
    drop_expendable(sheet, 1, wanted);
    sheet->bars = !is_cramped(sheet, 2 * wanted / 3);
    sheet->shares = !is_cramped(sheet, 2 * wanted / 3);
    measure_numbers(sheet);
    sheet->lost_columns = drop_as_last_resort(sheet, WANTED_COLUMNS / 2);
}

static void cut_fields(Sheet *sheet)
{
    const Field *end = sheet->fields + sheet->count;
    Field *main = sheet->main;
    if (main) {
        // A function's file and object follow its name.
        const bool has_place = main->column->type == COLUMN_NAME && main + 2 < end &&
                               main[1].column->type == COLUMN_PATH &&
                               main[2].column->type == COLUMN_PATH;
        if (has_place && main[2].dropped)
            cut_mark_addresses(sheet->table, main->index, main[2].index);
        if (has_place && main[1].dropped)
            cut_mark_namesakes(sheet->table, main->index, main[1].index);
        const size_t room = sheet->style->columns - MIN(fixed_width(sheet), sheet->style->columns);
        measure_field(sheet, main);
        main->width = MIN(main->width, MAX(room, (size_t)LEAST_COLUMNS));
    }
    for (const Field *field = sheet->fields; field < end; field++)
        if (!field->dropped && field->column->type > COLUMN_BAR)
            cut_column(sheet->table, field->index, field->width);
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
    // What stands right is ASCII; and what reaches past its column needs no measuring.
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
    const Column *column = field->column;
    if (column->type == COLUMN_BAR) {
        write_bar(sheet, field, cell, BAR_COLUMNS);
        return;
    }
    if (!column_is_numeric(column)) {
        write_aligned(sheet, text_of(cell->text), field->width, false,
                      column->type == COLUMN_PATH && field != sheet->main ? "2" : NULL);
        return;
    }
    const Number number = readable_number(column, cell, sheet->abbreviated);
    const char *colour = NULL;
    if ((column->type == COLUMN_CHANGE || column->type == COLUMN_PERCENT) && cell->given &&
        cell->number != 0)
        colour = cell->number > 0 ? "31" : "32";
    write_aligned(sheet, number_text(&number), field->width, true, colour);
    if (suffix_width(sheet, field) == 0)
        return;
    const Number share = readable_share(column, cell);
    sheet->pending_spaces++;
    write_aligned(sheet, number_text(&share), SHARE_COLUMNS, true, NULL);
    if (sheet->bars && column->has_bar) {
        sheet->pending_spaces++;
        write_bar(sheet, field, cell, SHARE_BAR_COLUMNS);
    }
}

static void write_title(Sheet *sheet, const Field *field)
{
    const Text title = text_printable(sheet->table->arena, text_of(field->column->title));
    const size_t suffix = suffix_width(sheet, field), overhang = MIN(suffix, 1 + SHARE_COLUMNS);
    write_aligned(sheet, title, field->width + overhang, column_is_numeric(field->column), "1");
    sheet->pending_spaces += suffix - overhang;
}

// ID_NONE stands for the titles.
static void write_row(Sheet *sheet, uint32_t row)
{
    sheet->pending_spaces = sheet->table->is_aside ? ASIDE_INDENT : 0;
    for (const Field *field = sheet->fields; field < sheet->fields + sheet->count; field++) {
        if (field->dropped)
            continue;
        if (row == ID_NONE)
            write_title(sheet, field);
        else
            write_cell(sheet, field, table_cell(sheet->table, row, field->index));
        sheet->pending_spaces += GAP;
    }
    write_char(sheet->out, '\n');
}

void render_text(Writer *out, Table *table)
{
    const Style *style = table->style;
    const Id *order = readable_prepare(table);
    const uint32_t count = table->columns.count;
    Sheet sheet = {out,           style,
                   table,         ARENA_NEW(table->arena, Field, count),
                   count,         .bars = style->columns > 0,
                   .shares = true};
    for (uint32_t i = 0; i < count; i++) {
        Field *field = &sheet.fields[i];
        *field = (Field){.column = &table->columns.items[order[i]], .index = order[i]};
        measure_field(&sheet, field);
        const bool can_be_main = field->column->type > COLUMN_TEXT &&
                                 field->column->expendable == 0 && !field->column->is_minor;
        if ((!sheet.main || field->column->type == COLUMN_NOTE) && can_be_main && !field->dropped)
            sheet.main = field;
    }
    if (style->columns > 0) {
        fit(&sheet);
        cut_fields(&sheet);
    }
    if (!table->is_aside)
        write_row(&sheet, ID_NONE);
    for (uint32_t row = 0; row < table_rows(table) && !writer_stopped(out); row++)
        write_row(&sheet, row);
    table->lacks_columns = sheet.lost_columns > 0;
}
