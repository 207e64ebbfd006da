// The table of a listing.
#include "callsift/base/path.h"
#include "callsift/output/escape.h"
#include "callsift/output/shorten.h"
#include "list.h"

// About what stands before the source on a terminal.
enum { COST_COLUMNS = 32, LEAST_NAME_COLUMNS = 16 };

static void add_columns(Table *table, const Lister *lister)
{
    const bool assembly = lister->options->assembly;
    const Column columns[] = {
        {COLUMN_TEXT, NULL, {"kind"}},
        {COLUMN_NAME, NULL, {"function"}},
        {COLUMN_PATH, NULL, {"file"}},
        {COLUMN_PATH, NULL, {"object"}},
        {COLUMN_PATH, NULL, {"source"}},
        {COLUMN_LABEL, NULL, {"line"}},
        {COLUMN_TEXT, assembly ? "address" : NULL, {"address"}},
        {COLUMN_CODE, assembly ? "instruction" : "source", {"text"}},
        {COLUMN_NAME, NULL, {"target"}},
        {COLUMN_COUNT, NULL, {"count"}},
        {COLUMN_COUNT, NULL, {"taken"}},
        {COLUMN_FLAG, NULL, {"recursive"}},
    };
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        table_add_column(table, columns[i]);
    costs_add_columns(table, lister->result, "cost", "", !assembly);
    changes_add_columns(table, lister->result);
    const bool has_flag = lister->result->has_old || result_may_estimate(lister->result);
    table_add_column(table, (Column){COLUMN_FLAG, NULL, {has_flag ? "exact" : NULL}});
    table_add_column(
        table,
        (Column){assembly ? COLUMN_TEXT : COLUMN_LABEL, "line", {NULL}, .expendable = assembly});
}

static const char *describe_transfer(const Table *table, const Listed *row)
{
    Arena *arena = table->arena;
    const char *name = row->callee ? row->callee : "", *lead = listed_lead(arena, row);
    if (table->style->short_names)
        shorten_names(arena, &name, 1);
    const size_t columns = table->style->columns, taken = strlen(lead) + COST_COLUMNS;
    if (columns > 0 && table->style->short_names)
        name = name_fit(arena, text_printable(arena, text_of(name)).bytes,
                        MAX(columns, taken + LEAST_NAME_COLUMNS) - taken);
    return arena_printf(arena, "%s%s", lead, name);
}

static bool is_gone(const Listed *row)
{
    return row->cost.costs[OLD] && !row->cost.costs[NEW];
}

// Programs get only the code.
static const char *text_of_row(const Table *table, const Lister *lister, const Listed *row)
{
    if (!style_is_for_people(table->style))
        return row->text;
    if (row->is_gap)
        return "...";
    const char *transfer = row->at.kind != AT_SELF ? describe_transfer(table, row) : NULL;
    if (is_gone(row))
        return arena_printf(table->arena, "%s:%s%s%s", path_base(row->file),
                            number_unsigned(row->at.position.line).text, row->text ? "  " : "",
                            transfer    ? transfer
                            : row->text ? row->text
                                        : "");
    if (transfer)
        return transfer;
    return row->at.position.line == 0 && !lister->options->assembly ? "(no line information)"
                                                                    : row->text;
}

static const char *kind_of(const Lister *lister, const Listed *row)
{
    if (row->at.kind != AT_SELF)
        return row->callee ? "call" : "jump";
    return lister->options->assembly ? "instruction" : "line";
}

static const char *hex(const Table *table, uint64_t address)
{
    return arena_printf(table->arena, "%s", number_hex(address).text);
}

static void add_row(Table *table, Lister *lister, const Listed *row)
{
    const bool assembly = lister->options->assembly, is_jump = row->at.kind >= AT_JUMP;
    const bool is_located = !row->is_gap && !is_gone(row) &&
                            (row->at.kind == AT_SELF || !style_is_for_people(table->style));
    const Position position = row->at.position;
    const Cell line = cell_number_if(is_located && position.line > 0, (int64_t)position.line);
    const Count count = {{0, row->counts.executed}, row->is_counted || is_jump};
    table_add(table, cell_text(kind_of(lister, row)));
    function_add_cells(table, result_graph(lister->result, NEW), lister->node, cell_blank());
    table_add(table, cell_text(is_gone(row) ? NULL : row->file));
    table_add(table, line);
    table_add(table, cell_text(assembly && is_located ? hex(table, position.address) : NULL));
    table_add(table, cell_text(text_of_row(table, lister, row)));
    table_add(table, cell_text(is_jump ? hex(table, row->at.target) : row->callee));
    table_add(table, calls_cell(count));
    table_add(table, cell_number_if(is_jump, row->counts.taken));
    table_add(table, cell_number(row->at.kind == AT_RECURSIVE_CALL));
    const BoundSet own = costs_add_cells(table, lister->result, &row->cost, count);
    const BoundSet bounds =
        (row->cost.costs[NEW] ? own : 0) | changes_add(table, lister->result, &row->cost);
    table_add(table, cell_number(bounds == 0));
    lister->seen |= bounds;
    if (assembly && line.given && row->file)
        table_add(table, cell_text(arena_printf(table->arena, "%s:%s", path_base(row->file),
                                                number_unsigned(position.line).text)));
    else
        table_add(table, line);
}

void list_write_rows(Lister *lister, const ListedRows *rows)
{
    Table table = table_new(&lister->arena, &lister->report->style);
    add_columns(&table, lister);
    for (Id i = 0; i < rows->count; i++)
        if (!rows->items[i].is_gap || style_is_for_people(table.style))
            add_row(&table, lister, &rows->items[i]);
    document_table(&lister->document, "rows", &table);
}
