#include "list.h"

#include "callsift/base/path.h"
#include "callsift/output/shorten.h"
#include "callsift/query/find.h"

unsigned list_needs(const ListOptions *options)
{
    return KEEP_SOURCE | (options->assembly ? KEEP_INSTRUCTIONS : 0U);
}

static void start_table(Lister *lister)
{
    const bool assembly = lister->options->assembly;
    Table *table = &lister->table;
    *table = table_new(&lister->arena, &lister->view.report->style);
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
    costs_add_columns(table, &lister->view, "cost", "", !assembly);
    baseline_add_columns(table, lister->baseline);
    table_add_column(
        table,
        (Column){assembly ? COLUMN_TEXT : COLUMN_LABEL, "line", {NULL}, .expendable = assembly});
}

typedef struct {
    const char *kind, *text, *target;
    Cell count, taken;
    const Cost *costs, *old_costs;
} Row;

static const char *hex(const Lister *lister, uint64_t address)
{
    return arena_printf(lister->table.arena, "%s", number_hex(address).text);
}

static void add_row(Lister *lister, const PositionRow *entry, const Row *row)
{
    const View *view = &lister->view;
    Table *table = &lister->table;
    const bool assembly = lister->options->assembly;
    const bool is_located = entry->kind == AT_SELF || !style_is_for_people(table->style);
    const char *file = entry->file == ID_NONE ? NULL : profile_string(view->profile, entry->file);
    const Cell line =
        cell_number_if(is_located && entry->position.line > 0, (int64_t)entry->position.line);
    table_add(table, cell_text(row->kind));
    identity_add_cells(table, BY_FUNCTION, &view->selection.graph, lister->node, cell_blank());
    table_add(table, cell_text(file));
    table_add(table, line);
    table_add(table,
              cell_text(assembly && is_located && row->kind ? hex(lister, entry->position.address)
                                                            : NULL));
    table_add(table, cell_text(row->text));
    table_add(table, cell_text(row->target));
    table_add(table, row->count);
    table_add(table, row->taken);
    table_add(table, cell_number(entry->kind == AT_RECURSIVE_CALL));
    costs_add_cells(table, view, row->costs);
    baseline_add_cells(table, lister->baseline, row->old_costs, row->costs, EXACT);
    if (assembly && line.given && file)
        table_add(table, cell_text(arena_printf(table->arena, "%s:%s", path_base(file),
                                                number_unsigned(entry->position.line).text)));
    else
        table_add(table, line);
}

static const Cost *old_costs_of(const Lister *lister, Id row)
{
    const Id partner = lister->baseline ? lister->changes.old_of[row] : ID_NONE;
    return partner != ID_NONE ? cost_row(&lister->changes.sides[OLD].costs, partner) : NULL;
}

static void add_code(Lister *lister, NameId file, Position position, Row row)
{
    row.kind = lister->options->assembly ? "instruction" : "line";
    add_row(lister, &(PositionRow){file, AT_SELF, position, 0}, &row);
}

void list_add_idle(Lister *lister, NameId file, Position position, const char *text)
{
    add_code(lister, file, position, (Row){.text = text});
}

void list_add_code(Lister *lister, uint32_t index, const char *text)
{
    const PositionRow *entry = list_row(lister, index);
    const Id id = lister->positions.order[index];
    Row row = {.text = text};
    if (entry->kind == AT_SELF) {
        row.costs = cost_row(&lister->positions.costs, id);
        row.old_costs = old_costs_of(lister, id);
    }
    add_code(lister, entry->file, entry->position, row);
}

static const char *describe_call(const Lister *lister, const PositionRow *entry, const Row *row)
{
    Arena *arena = lister->table.arena;
    const char *name = row->target;
    if (lister->table.style->short_names)
        shorten_names(arena, &name, 1);
    // The count comes first, since a narrow terminal cuts the end.
    const char *count =
        row->count.given ? arena_printf(arena, "%sx ", number_grouped(row->count.number).text) : "";
    return arena_printf(arena, "    => %s%s%s", count,
                        entry->kind == AT_RECURSIVE_CALL ? "(recursive) " : "", name);
}

void list_add_transfer(Lister *lister, uint32_t index)
{
    const Id id = lister->positions.order[index];
    const PositionRow *entry = list_row(lister, index);
    const JumpCounts counts = lister->positions.counts.items[id];
    Arena *arena = lister->table.arena;
    Row row = {.count =
                   cell_number_if(profile_counts_calls(lister->view.profile), counts.executed)};
    if (entry->kind <= AT_RECURSIVE_CALL) {
        row.kind = "call";
        row.target = call_graph_name(&lister->view.selection.graph, (NodeId)entry->target);
        row.costs = entry->kind == AT_CALL ? cost_row(&lister->positions.costs, id) : NULL;
        row.old_costs = row.costs ? old_costs_of(lister, id) : NULL;
        row.text = describe_call(lister, entry, &row);
    } else {
        row.kind = "jump";
        row.target = hex(lister, entry->target);
        row.taken = cell_number(counts.taken);
        row.text = entry->kind == AT_JUMP
                       ? arena_printf(arena, "    -> %s %sx", row.target,
                                      number_grouped(counts.taken).text)
                       : arena_printf(arena, "    -> %s taken %s of %s", row.target,
                                      number_grouped(counts.taken).text,
                                      number_grouped(counts.executed).text);
    }
    if (!style_is_for_people(lister->table.style))
        row.text = NULL;
    add_row(lister, entry, &row);
}

void list_add_gap(Lister *lister)
{
    if (style_is_for_people(lister->table.style))
        add_row(lister, &(PositionRow){.file = ID_NONE}, &(Row){.text = "..."});
}

void list_end_table(Lister *lister)
{
    document_table(&lister->document, "rows", &lister->table);
    start_table(lister);
}

// They have no place in the new source.
static void write_gone_rows(Lister *lister)
{
    const PositionRows *old = &lister->changes.sides[OLD];
    const CallGraph *graph = &lister->baseline->comparison.functions.sides[OLD].graph;
    const bool for_people = style_is_for_people(lister->table.style);
    for (Id i = 0; i < lister->changes.gone.count; i++) {
        const Id id = lister->changes.gone.items[i];
        const PositionRow *entry = &old->rows.items[id];
        if (entry->kind == AT_RECURSIVE_CALL)
            continue;
        const char *target =
            entry->kind == AT_CALL ? call_graph_name(graph, (NodeId)entry->target) : NULL;
        Row row = {target ? "call" : "line", .target = target,
                   .old_costs = cost_row(&old->costs, id)};
        if (for_people)
            row.text = arena_printf(&lister->arena, "%s:%s%s",
                                    path_base(profile_string(graph->profile, entry->file)),
                                    number_unsigned(entry->position.line).text,
                                    target ? describe_call(lister, entry, &row) : "");
        if (for_people && table_rows(&lister->table) == 0)
            document_heading(&lister->document, "Gone from the old source");
        add_row(lister, &(PositionRow){ID_NONE, entry->kind}, &row);
    }
}

static const char *describe_change(const Lister *lister, NodeId node, Measure measure)
{
    if (!lister->baseline)
        return "";
    const Comparison *comparison = &lister->baseline->comparison;
    const Pair pair = {{comparison->paired[NEW].partner[node], node}};
    const Cost delta =
        change_delta(pair_change(&comparison->functions, pair, measure, lister->baseline->sort));
    return arena_printf(lister->view.report->arena, ", change %s%s", delta > 0 ? "+" : "",
                        number_grouped(delta).text);
}

static void write_heading(Lister *lister, NodeId node)
{
    const View *view = &lister->view;
    const CallGraph *graph = &view->selection.graph;
    const Cost self = cost_row(&graph->self, node)[view->sort],
               inclusive = cost_row(&graph->inclusive, node)[view->sort];
    const Cost total = metric_total(view_metric(view, view->sort));
    document_heading(&lister->document, identity_describe(view, node));
    document_remark(&lister->document,
                    arena_printf(view->report->arena,
                                 "%s: self %s (%s%%%s), inclusive %s%s (%s%%%s)",
                                 view_metric(view, view->sort)->name, number_grouped(self).text,
                                 number_fixed(percent_of(self, total), 1).text,
                                 describe_change(lister, node, MEASURE_SELF),
                                 bound_words(call_graph_bound(graph, node, view->sort)),
                                 number_grouped(inclusive).text,
                                 number_fixed(percent_of(inclusive, total), 1).text,
                                 describe_change(lister, node, MEASURE_INCLUSIVE)));
}

static bool find_functions(const View *view, const char *pattern, IdList *found)
{
    const Report *report = view->report;
    if (!nodes_find(report->arena, &view->selection.graph, pattern, view->sort, found,
                    report->error))
        return false;
    uint32_t kept = 0;
    for (Id i = 0; i < found->count; i++)
        if (view->selection.kept[found->items[i]])
            found->items[kept++] = found->items[i];
    found->count = kept;
    return kept > 0 ||
           FAIL(report->error, "--match and --ignore leave no function that matches '%s'", pattern);
}

static bool write_function(Lister *lister, const PositionIndex indexes[SIDES], NodeId node)
{
    const bool assembly = lister->options->assembly;
    const Baseline *baseline = lister->baseline;
    lister->node = node;
    if (baseline) {
        const Pair pair = {{baseline->comparison.paired[NEW].partner[node], node}};
        lister->changes = query_position_changes(&lister->arena, &baseline->comparison, indexes,
                                                 pair, baseline->sort);
        lister->positions = lister->changes.sides[NEW];
    } else {
        lister->positions =
            query_positions(&lister->arena, &indexes[NEW], node,
                            assembly ? GRAIN_INSTRUCTION : GRAIN_LINE, lister->view.sort);
    }
    write_heading(lister, node);
    start_table(lister);
    const bool ok = assembly ? list_instructions(lister) : list_source(lister);
    if (ok && baseline)
        write_gone_rows(lister);
    list_end_table(lister);
    arena_free(&lister->arena);
    return ok;
}

bool list_report(Report *report, const ListOptions *options, const Profile *base,
                 const Profile *profile)
{
    const bool assembly = options->assembly;
    if (assembly && base)
        return FAIL(report->error,
                    "--base compares lines of source, not instructions; leave out --asm");
    if (assembly && !profile->origin.has_addresses)
        return FAIL(report->error,
                    "%s: no costs by instruction; record with valgrind --tool=callgrind "
                    "--dump-instr=yes --collect-jumps=yes",
                    profile->origin.path);
    Lister lister = {
        .options = options,
        {report->arena, &report->common->search, profile->origin.path, report->warnings}};
    IdList found = {0};
    Baseline baseline;
    lister.baseline = base ? &baseline : NULL;
    if (!(base ? baseline_open(&baseline, &lister.view, report, base, profile) &&
                     comparison_check_lines(&baseline.comparison, report->error)
               : view_open(&lister.view, report, profile) &&
                     view_select(&lister.view, GRAPH_WHOLE)) ||
        !find_functions(&lister.view, options->pattern, &found))
        return false;
    if (assembly && !profile->origin.has_jumps)
        warnings_add(report->warnings,
                     "%s: no jump counts; record with --collect-jumps=yes for them",
                     profile->origin.path);

    const uint32_t shown = MIN(found.count, rows_limit(report));
    PositionIndex indexes[SIDES] = {
        [NEW] = position_index_build(report->arena, &lister.view.selection.graph)};
    if (base)
        indexes[OLD] =
            position_index_build(report->arena, &baseline.comparison.functions.sides[OLD].graph);
    lister.document = document_open(&lister.view);
    for (Id i = 0; i < shown && !writer_stopped(report->out); i++)
        if (!write_function(&lister, indexes, found.items[i]))
            return false;
    document_explain_more(&lister.document, report, found.count - shown);
    document_close(&lister.document, report);
    return true;
}
