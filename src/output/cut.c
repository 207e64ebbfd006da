// Cuts text to a column's width, keeping what tells one name from another.
#include "callsift/base/order.h"
#include "callsift/output/escape.h"
#include "callsift/output/shorten.h"
#include "renderers.h"

// A qualified name loses its outer scopes first. NULL if that is not enough.
static const char *shed_scopes(Arena *arena, Text name, size_t width)
{
    const int indent = (int)strspn(name.bytes, " <>*=");
    const char *parameters = name.bytes + indent + strcspn(name.bytes + indent, "(");
    for (const char *at = name.bytes; (at = strstr(at, "::")) && at < parameters;) {
        at += strlen("::");
        if ((size_t)indent + 1 + text_columns(text_of(at)) <= width)
            return arena_printf(arena, "%.*s" ELLIPSIS "%s", indent, name.bytes, at);
    }
    return NULL;
}

// Keeps the start and the end; or the start and what follows `differs`, where that would be cut.
static const char *cut_middle(Arena *arena, Text text, size_t width, size_t differs)
{
    const Text head = text_head(text, differs > 0 ? (width - 1) / 3 : width / 2);
    const size_t room = width - 1 - text_columns(head);
    Text tail = text_tail(text, room);
    const char *more = "";
    if (differs >= head.length && text.bytes + differs < tail.bytes && room > 1) {
        const Text before =
            text_tail((Text){text.bytes + head.length, differs - head.length}, room / 4);
        tail = text_head(text_between(before.bytes, text_end(text)), room - 1);
        more = ELLIPSIS;
    }
    return arena_printf(arena, "%.*s" ELLIPSIS "%.*s%s", (int)head.length, head.bytes,
                        (int)tail.length, tail.bytes, more);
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

// Cuts a name again, around the place where it parts from one that it had come to look like.
static void cut_apart(Table *table, Cell *cell, const char *name, const char *other, size_t width)
{
    size_t offset = string_common_prefix(name, other);
    while (offset > 0 && (name[offset] & 0xc0) == 0x80)
        offset--;
    if (text_columns(text_of(name)) > width)
        cell->text = cut_middle(table->arena, text_of(name), width, offset);
}

static void cut_names(Table *table, uint32_t column, size_t width)
{
    const uint32_t rows = table_rows(table);
    const char **full = column_texts(table, column);
    for (uint32_t row = 0; row < rows; row++) {
        const Text name = text_of(full[row]);
        if (text_columns(name) > width) {
            const char *inner = shed_scopes(table->arena, name, width);
            table_cell(table, row, column)->text =
                inner ? inner : cut_middle(table->arena, name, width, 0);
        }
    }
    const char **shown = column_texts(table, column);
    Id *order = ids_sorted(table->arena, rows, by_string, full);
    ids_sort(table->arena, order, rows, by_string, shown);
    for (uint32_t i = 0; i + 1 < rows; i++) {
        const Id a = order[i], b = order[i + 1];
        if (string_equal(shown[a], shown[b]) && !string_equal(full[a], full[b])) {
            cut_apart(table, table_cell(table, a, column), full[a], full[b], width);
            cut_apart(table, table_cell(table, b, column), full[b], full[a], width);
        }
    }
}

void cut_column(Table *table, uint32_t column, size_t width)
{
    const ColumnType type = table->columns.items[column].type;
    if (type == COLUMN_NAME || type == COLUMN_PATH) {
        // --names=full asks for the whole name, even if the line must wrap.
        if (type == COLUMN_PATH || table->style->short_names)
            cut_names(table, column, width);
        return;
    }
    for (uint32_t row = 0; row < table_rows(table); row++) {
        Cell *cell = table_cell(table, row, column);
        const Text head = text_head(text_of(cell->text), width - 1);
        if (text_columns(text_of(cell->text)) > width)
            cell->text = arena_printf(table->arena, "%.*s" ELLIPSIS, (int)head.length, head.bytes);
    }
}

static void append_column(Table *table, uint32_t row, uint32_t to, uint32_t from)
{
    Cell *cell = table_cell(table, row, to);
    cell->text =
        arena_printf(table->arena, "%s in %s", cell->text, table_cell(table, row, from)->text);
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
        if (text_starts_with(text_of(name + strspn(name, " <>*")), "0x") &&
            table_cell(table, row, objects)->text[0] != '\0')
            append_column(table, row, names, objects);
    }
}
