// Tables for programs: JSON and CSV.
#include "callsift/output/escape.h"
#include "renderers.h"

static unsigned key_depth(const Column *column)
{
    unsigned depth = 1;
    while (depth < KEY_DEPTH && column->keys[depth])
        depth++;
    return depth;
}

// Numbers and flags read the same in both formats. Returns false for any other type.
static bool write_scalar(Writer *out, const Column *column, const Cell *cell)
{
    if (column->type == COLUMN_FLAG)
        write_string(out, cell->number ? "true" : "false");
    else if (column->type == COLUMN_LABEL)
        write_number(out, number_unsigned((uint64_t)cell->number));
    else if (column->type == COLUMN_PERCENT)
        write_number(out, number_fixed((double)cell->number / 100, 2));
    else if (column->type == COLUMN_RATIO)
        write_number(out, number_significant(cell->ratio, RATIO_DIGITS));
    else if (column->type <= COLUMN_BAR)
        write_number(out, number_plain(cell->number));
    return column->type == COLUMN_FLAG || column->type <= COLUMN_BAR;
}

static void write_json_value(Writer *out, const Column *column, const Cell *cell)
{
    if (!cell->given) {
        write_string(out, "null");
    } else if (column->type == COLUMN_LIST) {
        write_char(out, '[');
        for (Id i = 0; i < cell->list->count; i++) {
            write_string(out, i > 0 ? "," : "");
            write_json_string(out, text_of(cell->list->items[i]));
        }
        write_char(out, ']');
    } else if (column->type == COLUMN_SERIES) {
        write_char(out, '[');
        for (Id i = 0; i < cell->series->count; i++) {
            const int64_t value = cell->series->values[i];
            write_format(out, "%s%s", i > 0 ? "," : "",
                         value == SERIES_GAP ? "null" : number_plain(value).text);
        }
        write_char(out, ']');
    } else if (!write_scalar(out, column, cell)) {
        write_json_string(out, text_of(cell->text));
    }
}

// Neighbouring columns whose keys start alike share the objects that those keys name.
void render_json_fields(Writer *out, const Table *table, uint32_t row)
{
    unsigned open = 0;
    const char *null_key = ""; // of the columns that one null stands for
    for (uint32_t i = 0; i < table->columns.count; i++) {
        const Column *column = &table->columns.items[i];
        const bool is_empty = !table_cell(table, row, i)->given;
        if ((column->sparse && is_empty) || string_equal(column->keys[0], null_key))
            continue;
        const bool is_null = column->nullable && is_empty;
        const unsigned depth = is_null ? 1 : key_depth(column);
        null_key = is_null ? column->keys[0] : "";
        unsigned shared = 0;
        while (shared < MIN(open, depth - 1) &&
               string_equal(column->keys[shared], column[-1].keys[shared]))
            shared++;
        write_repeated(out, '}', open - shared);
        write_string(out, i > 0 ? "," : "");
        for (open = shared;; open++) {
            write_json_string(out, text_of(column->keys[open]));
            write_char(out, ':');
            if (open == depth - 1)
                break;
            write_char(out, '{');
        }
        write_json_value(out, column, table_cell(table, row, i));
    }
    write_repeated(out, '}', open);
}

static void write_joined(Writer *out, Buffer *scratch, const char *const *items, size_t count,
                         const char *separator)
{
    scratch->length = 0;
    for (size_t i = 0; i < count; i++)
        buffer_add_item(scratch, separator, items[i]);
    write_csv_text(out, buffer_text(scratch));
}

static bool lacks_exactness(const Table *table)
{
    for (uint32_t i = 0; i < table->columns.count; i++)
        if (string_equal(table->columns.items[i].keys[0], "exact"))
            return false;
    return table->is_inexact;
}

void render_csv(Writer *out, const Table *table, bool with_heading)
{
    Buffer scratch = {.arena = table->arena};
    const uint32_t count = table->columns.count;
    const bool adds_exact = lacks_exactness(table);
    for (uint32_t i = 0; i < count && with_heading; i++) {
        const Column *column = &table->columns.items[i];
        write_joined(out, &scratch, column->keys, key_depth(column), "_");
        if (i + 1 == count && adds_exact)
            write_string(out, ",exact");
        write_char(out, i + 1 < count ? ',' : '\n');
    }
    for (uint32_t row = 0; row < table_rows(table) && !writer_stopped(out); row++) {
        for (uint32_t i = 0; i < count; i++) {
            const Column *column = &table->columns.items[i];
            const Cell *cell = table_cell(table, row, i);
            if (cell->given && column->type == COLUMN_LIST)
                write_joined(out, &scratch, cell->list->items, cell->list->count, "; ");
            else if (cell->given && !write_scalar(out, column, cell))
                write_csv_text(out, text_of(cell->text));
            if (i + 1 == count && adds_exact)
                write_string(out, ",false");
            write_char(out, i + 1 < count ? ',' : '\n');
        }
    }
}
