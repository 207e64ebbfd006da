// Cells as people read them, in text and in Markdown.
#include "callsift/base/qualified.h"
#include "callsift/output/escape.h"
#include "callsift/output/shorten.h"
#include "renderers.h"

enum { MOST_LIST_ITEMS = 4, TAB_STOP = 8 };

static void shorten_column(Table *table, uint32_t column,
                           void (*shorten)(Arena *, const char **, uint32_t))
{
    const uint32_t rows = table_rows(table);
    const char **texts = ARENA_NEW(table->arena, const char *, rows);
    for (uint32_t row = 0; row < rows; row++) {
        const Cell *cell = table_cell(table, row, column);
        texts[row] = cell->given ? cell->text : "";
    }
    shorten(table->arena, texts, rows);
    for (uint32_t row = 0; row < rows; row++)
        table_cell(table, row, column)->text = texts[row];
    arena_release(table->arena, texts);
}

static const char *join_list(const Table *table, const StringList *list)
{
    const uint32_t count = MIN(list->count, (uint32_t)MOST_LIST_ITEMS);
    const char *items[MOST_LIST_ITEMS] = {0};
    for (Id i = 0; i < count; i++)
        items[i] = list->items[i];
    if (table->style->short_names)
        shorten_names(table->arena, items, count);
    Buffer joined = {.arena = table->arena};
    for (Id i = 0; i < count; i++)
        buffer_add_item(&joined, ", ", name_with_module(table->arena, items[i]));
    if (count < list->count)
        buffer_add_string(&joined, arena_printf(table->arena, " and %u more", list->count - count));
    return buffer_text(&joined).bytes;
}

const char *readable_code(Arena *arena, const char *line)
{
    if (!strchr(line, '\t'))
        return line;
    Buffer expanded = {.arena = arena};
    for (Text rest = text_of(line); rest.length > 0;) {
        buffer_add(&expanded, text_take_until(&rest, '\t'));
        if (rest.length > 0)
            buffer_add(&expanded, (Text){"        ", TAB_STOP - expanded.length % TAB_STOP});
    }
    return buffer_text(&expanded).bytes;
}

// From the lowest value to the highest, but over at least 1% of that, so that noise stays flat.
// Where the terminal is too narrow, a mark shows the highest of several values.
static const char *draw_sparkline(const Table *table, const NumberSeries *series)
{
    enum { LEVELS = 8, LEAST_MARKS = 10, PART_OF_TERMINAL = 5 };
    const uint32_t marks =
        table->style->columns == 0
            ? series->count
            : MIN(series->count, MAX(table->style->columns / PART_OF_TERMINAL, LEAST_MARKS));
    double low = (double)INT64_MAX, high = -low;
    for (Id i = 0; i < series->count; i++) {
        if (series->values[i] != SERIES_GAP) {
            low = MIN(low, (double)series->values[i]);
            high = MAX(high, (double)series->values[i]);
        }
    }
    const double range = MAX(MAX(high - low, MAX(high, -low) / 100), 1);
    Buffer line = {.arena = table->arena};
    for (uint64_t mark = 0; mark < marks; mark++) {
        int64_t value = SERIES_GAP;
        for (uint64_t i = mark * series->count / marks; i < (mark + 1) * series->count / marks; i++)
            value = MAX(value, series->values[i]);
        if (value == SERIES_GAP) {
            buffer_add_string(&line, "\xc2\xb7");
        } else {
            const int level = (int)(((double)value - low) / range * (LEVELS - 1) + 0.5);
            buffer_add(&line, (Text){(const char[]){'\xe2', '\x96', (char)(0x81 + level)}, 3});
        }
    }
    return buffer_text(&line).bytes;
}

static void prepare_column(Table *table, uint32_t index)
{
    const ColumnType type = table->columns.items[index].type;
    if (type == COLUMN_PATH)
        shorten_column(table, index, shorten_paths);
    if (type == COLUMN_NAME && table->style->short_names)
        shorten_column(table, index, shorten_names);
    const char *plain = NULL; // the last text that needed no change
    for (uint32_t row = 0, rows = table_rows(table); row < rows; row++) {
        Cell *cell = table_cell(table, row, index);
        const char *text = "";
        if (cell->given && type == COLUMN_SERIES)
            text = draw_sparkline(table, cell->series);
        else if (cell->given)
            text = type == COLUMN_LIST ? join_list(table, cell->list) : cell->text;
        if (type == COLUMN_NAME)
            text = name_with_module(table->arena, text);
        if (type == COLUMN_CODE)
            text = readable_code(table->arena, text);
        if (cell->mark != '\0')
            text = arena_printf(table->arena, "%c %s", cell->mark, text);
        if (cell->indent > 0)
            text = arena_printf(table->arena, "%*s%s", cell->indent, "", text);
        cell->text = text == plain ? text : text_printable(table->arena, text_of(text)).bytes;
        plain = cell->text == text ? text : plain;
    }
}

Id *readable_prepare(Table *table)
{
    const uint32_t count = table->columns.count;
    Id *order = arena_ids(table->arena, count);
    uint32_t placed = 0;
    for (uint32_t i = 0; i < count; i++)
        if (column_is_numeric(&table->columns.items[i]))
            order[placed++] = i;
    for (uint32_t i = 0; i < count; i++) {
        const Column *column = &table->columns.items[i];
        if (!column_is_numeric(column))
            order[placed++] = i;
        if (column->type > COLUMN_BAR)
            prepare_column(table, i);
    }
    return order;
}

static Number with_mark(const char *mark, Number number)
{
    const size_t length = strlen(mark), kept = MIN(number.length, sizeof number.text - 1 - length);
    Number marked = {.length = (uint8_t)(length + kept)};
    memcpy(marked.text, mark, length);
    memcpy(marked.text + length, number.text, kept);
    return marked;
}

static Number percent_text(double percent, unsigned decimals)
{
    Number number = number_fixed(percent, decimals);
    if (number.length + 1U < sizeof number.text)
        number.text[number.length++] = '%';
    number.text[number.length] = '\0';
    return number;
}

static Number readable_ratio(const Column *column, const Cell *cell, bool abbreviated)
{
    const char *mark = cell->bound != EXACT ? "~" : "";
    if (column->whole == 100)
        return with_mark(mark, percent_text(100 * MIN(cell->ratio, 1e9), 2));
    if (cell->ratio < 1000)
        return with_mark(mark, number_significant(cell->ratio, 3));
    const int64_t whole = (int64_t)MIN(cell->ratio + 0.5, 9e18);
    return with_mark(mark, abbreviated ? number_abbreviated(whole) : number_grouped(whole));
}

Number readable_number(const Column *column, const Cell *cell, bool abbreviated)
{
    if (!cell->given)
        return (Number){.length = 0};
    if (column->type == COLUMN_RATIO)
        return readable_ratio(column, cell, abbreviated);
    const int64_t value = cell->number;
    if (column->type == COLUMN_LABEL)
        return number_unsigned((uint64_t)value);
    if (column->type == COLUMN_PERCENT)
        return with_mark(value > 0 ? "+" : "", percent_text((double)value / 100, 2));
    const Number number = abbreviated ? number_abbreviated(value) : number_grouped(value);
    static const char *const MARKS[] = {
        [UPPER_BOUND] = "<=", [LOWER_BOUND] = ">=", [ESTIMATE] = "~"};
    const bool is_change = column->type == COLUMN_CHANGE;
    const Number shown = is_change && value > 0 ? with_mark("+", number) : number;
    return cell->bound == EXACT ? shown
                                : with_mark(MARKS[is_change ? ESTIMATE : cell->bound], shown);
}

Number readable_share(const Column *column, const Cell *cell)
{
    if (!cell->given)
        return (Number){.length = 0};
    return percent_text(percent_of(cell->number, column->whole), 1);
}

unsigned readable_bar_eighths(const Column *column, const Cell *cell, unsigned width)
{
    const double percent = cell->given ? percent_of(cell->number, column->whole) : 0;
    return (unsigned)(MIN(MAX(percent, 0), 100) * width * 8 / 100 + 0.5);
}

void readable_write_bar(Writer *out, unsigned eighths)
{
    // U+2588 is a full block, and the next seven are each an eighth narrower.
    for (unsigned filled; (filled = MIN(eighths, 8)) > 0; eighths -= filled)
        write_text(out, (Text){(const char[]){'\xe2', '\x96', (char)(0x90 - filled)}, 3});
}
