#include "callsift/output/escape.h"
#include "renderers.h"

static void write_cell(Writer *out, const Column *column, const Cell *cell)
{
    if (column_is_numeric(column)) {
        const Number number = readable_number(column, cell, false);
        write_replacing(out, number_text(&number), "<>~",
                        (const char *const[]){"&lt;", "&gt;", "\\~"});
    } else if (column->type == COLUMN_BAR) {
        readable_write_bar(out, readable_bar_eighths(column, cell, BAR_COLUMNS));
    } else if (column->type <= COLUMN_TEXT) {
        write_markdown_text(out, text_of(cell->text));
    } else {
        write_markdown_code(out, text_of(cell->text));
    }
    if (column->type == COLUMN_COST) {
        write_string(out, " | ");
        write_number(out, readable_share(column, cell));
    }
}

// Narrows the list down to the columns that have something in them.
static uint32_t keep_filled(const Table *table, Id *columns)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < table->columns.count; i++) {
        uint32_t row = 0;
        while (row < table_rows(table) && !table_cell(table, row, columns[i])->given)
            row++;
        if (row < table_rows(table))
            columns[kept++] = columns[i];
    }
    return kept;
}

void render_markdown(Writer *out, Table *table)
{
    Id *order = readable_prepare(table);
    const uint32_t count = keep_filled(table, order);
    for (uint32_t i = 0; i < count; i++) {
        const Column *column = &table->columns.items[order[i]];
        write_string(out, "| ");
        write_markdown_text(out, text_of(column->title));
        write_string(out, column->type == COLUMN_COST ? " | % " : " ");
    }
    write_string(out, "|\n");
    for (uint32_t i = 0; i < count; i++) {
        const Column *column = &table->columns.items[order[i]];
        write_string(out, column_is_numeric(column) ? "|--:" : "|---");
        write_string(out, column->type == COLUMN_COST ? "|--:" : "");
    }
    write_string(out, "|\n");
    for (uint32_t row = 0; row < table_rows(table) && !writer_stopped(out); row++) {
        for (uint32_t i = 0; i < count; i++) {
            write_string(out, "| ");
            write_cell(out, &table->columns.items[order[i]], table_cell(table, row, order[i]));
            write_char(out, ' ');
        }
        write_string(out, "|\n");
    }
}
