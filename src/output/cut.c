// Cuts text to a column's width, keeping what tells one name from another.
#include "callsift/base/order.h"
#include "callsift/output/escape.h"
#include "callsift/output/shorten.h"
#include "renderers.h"

enum { LEAST_NAME_COLUMNS = 8 };

// A cell of a column of names.
typedef struct {
    Text indent;
    const char *name, *shown;
    const char *place; // " in a.c", or empty
    size_t room;       // for the name alone
} NameCell;

static int by_name(const void *context, Id a, Id b)
{
    const NameCell *cells = context;
    return strcmp(cells[a].name, cells[b].name);
}

static int by_shown(const void *context, Id a, Id b)
{
    const NameCell *cells = context;
    return strcmp(cells[a].shown, cells[b].shown);
}

// Clang calls a lambda $_0.
static bool is_name_byte(char c)
{
    return is_word_byte(c) || c == '$';
}

// The word at an offset or just after it; of "std::string", the last.
static Text word_at(const char *name, size_t offset)
{
    const char *start = name + offset;
    while (start > name && is_name_byte(*start) && is_name_byte(start[-1]))
        start--;
    for (;;) {
        while (*start != '\0' && !is_name_byte(*start))
            start++;
        const char *end = start;
        while (is_name_byte(*end))
            end++;
        if (end[0] != ':' || end[1] != ':' || !is_name_byte(end[2]))
            return text_between(start, end);
        start = end;
    }
}

// Names that have come to look alike get the words at which they part: "insert(…) …long…".
static void tell_apart(Arena *arena, NameCell *cells, const Id *group, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        NameCell *cell = &cells[group[i]];
        size_t first = SIZE_MAX, last = 0;
        // The group is sorted, so its ends differ first and the neighbours last.
        const uint32_t others[] = {0, count - 1, i - (i > 0), i + (i + 1 < count)};
        for (size_t k = 0; k < COUNT_OF(others); k++) {
            if (string_equal(cell->name, cells[group[others[k]]].name))
                continue;
            const size_t offset = string_common_prefix(cell->name, cells[group[others[k]]].name);
            first = MIN(first, offset);
            last = MAX(last, offset);
        }
        if (first == SIZE_MAX)
            continue;
        const Text early = word_at(cell->name, first), late = word_at(cell->name, last);
        const char *words = early.bytes == late.bytes || late.length == 0
                                ? text_copy(arena, early)
                                : arena_printf(arena, "%.*s" ELLIPSIS "%.*s", (int)early.length,
                                               early.bytes, (int)late.length, late.bytes);
        if (early.length == 0 || cell->room < 2 * (size_t)LEAST_NAME_COLUMNS)
            continue;
        words = text_cut_middle(arena, text_of(words), cell->room * 2 / 5);
        const size_t room = cell->room - text_columns(text_of(words)) - 3;
        cell->shown = arena_printf(arena, "%s " ELLIPSIS "%s" ELLIPSIS,
                                   name_fit(arena, cell->name, room), words);
    }
}

static void cut_names(Table *table, uint32_t column, size_t width)
{
    Arena *arena = table->arena;
    const uint32_t rows = table_rows(table);
    NameCell *cells = ARENA_NEW(arena, NameCell, rows);
    for (uint32_t row = 0; row < rows; row++) {
        const Cell *cell = table_cell(table, row, column);
        const Text whole = text_of(cell->text), indent = {cell->text, readable_indent(cell)};
        const char *place = text_end(whole) - cell->place_length;
        const size_t others = indent.length + text_columns(text_of(place));
        // The place goes before the name is cut beyond recognition.
        const bool has_room = text_columns(whole) <= width || others + LEAST_NAME_COLUMNS <= width;
        cells[row] = (NameCell){indent, text_copy(arena, text_between(text_end(indent), place)),
                                NULL, has_room ? place : "",
                                width - MIN(has_room ? others : indent.length, width - 1)};
        cells[row].shown = name_fit(arena, cells[row].name, cells[row].room);
    }
    Id *order = ids_sorted(arena, rows, by_name, cells);
    ids_sort(arena, order, rows, by_shown, cells);
    for (uint32_t first = 0, end = 0; first < rows; first = end) {
        while (end < rows && by_shown(cells, order[first], order[end]) == 0)
            end++;
        tell_apart(arena, cells, order + first, end - first);
    }
    for (uint32_t row = 0; row < rows; row++)
        table_cell(table, row, column)->text =
            arena_printf(arena, "%.*s%s%s", (int)cells[row].indent.length, cells[row].indent.bytes,
                         cells[row].shown, cells[row].place);
}

void cut_column(Table *table, uint32_t column, size_t width)
{
    const ColumnType type = table->columns.items[column].type;
    // --names=full asks for the whole name, even if the line must wrap.
    if (type == COLUMN_NAME && table->style->short_names)
        cut_names(table, column, width);
    for (uint32_t row = 0; row < table_rows(table) && type != COLUMN_NAME; row++) {
        Cell *cell = table_cell(table, row, column);
        const Text text = text_of(cell->text), head = text_head(text, width - 1);
        if (text_columns(text) > width)
            cell->text = type == COLUMN_PATH ? text_cut_middle(table->arena, text, width)
                                             : arena_printf(table->arena, "%.*s" ELLIPSIS,
                                                            (int)head.length, head.bytes);
    }
}

static int by_string(const void *context, Id a, Id b)
{
    const char *const *strings = context;
    return strcmp(strings[a], strings[b]);
}

static const char **column_texts(const Table *table, uint32_t column)
{
    const char **texts = ARENA_NEW(table->arena, const char *, table_rows(table));
    for (uint32_t row = 0; row < table_rows(table); row++)
        texts[row] = table_cell(table, row, column)->text;
    return texts;
}

static void append_column(Table *table, uint32_t row, uint32_t to, uint32_t from)
{
    Cell *cell = table_cell(table, row, to);
    const char *place = arena_printf(table->arena, " in %s", table_cell(table, row, from)->text);
    if (cell->place_length > 0 || strlen(place) > UINT8_MAX)
        return;
    cell->text = arena_printf(table->arena, "%s%s", cell->text, place);
    cell->place_length = (uint8_t)strlen(place);
}

void cut_mark_namesakes(Table *table, uint32_t names, uint32_t files)
{
    const uint32_t rows = table_rows(table);
    const char **name = column_texts(table, names), **file = column_texts(table, files);
    const Id *order = ids_sorted(table->arena, rows, by_string, name);
    for (uint32_t first = 0, end = 0; first < rows; first = end) {
        bool differ = false;
        for (; end < rows && string_equal(name[order[first]], name[order[end]]); end++)
            differ |= !string_equal(file[order[first]], file[order[end]]);
        for (uint32_t i = first; i < end && differ; i++)
            append_column(table, order[i], names, files);
    }
}

void cut_mark_addresses(Table *table, uint32_t names, uint32_t objects)
{
    for (uint32_t row = 0; row < table_rows(table); row++) {
        const char *name = table_cell(table, row, names)->text;
        if (text_starts_with(text_of(name + readable_indent(table_cell(table, row, names))),
                             "0x") &&
            table_cell(table, row, objects)->text[0] != '\0')
            append_column(table, row, names, objects);
    }
}
