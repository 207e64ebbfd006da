#include "list.h"

#include "callsift/base/path.h"
#include "callsift/output/escape.h"
#include "callsift/output/shorten.h"
#include "callsift/report/function_code.h"
#include "callsift/view/find.h"

// Programs get the rows as the profile has them.
static bool follows_inlining(const ListOptions *options, const Style *style, bool has_base)
{
    return style_is_for_people(style) && !options->assembly && !has_base;
}

unsigned list_needs(const ListOptions *options, const Style *style, bool has_base)
{
    return KEEP_SOURCE |
           (options->assembly || follows_inlining(options, style, has_base) ? KEEP_INSTRUCTIONS
                                                                            : 0U);
}

// About what stands before the source on a terminal.
enum { COST_COLUMNS = 32, LEAST_NAME_COLUMNS = 16 };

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
    Bound bound;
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
    const char *file =
        entry->file == ID_NONE ? NULL : names_string(lister->positions.names, entry->file);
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
    costs_add_self(table, view, row->costs, row->count.given ? row->count.number : 0, row->bound);
    lister->seen |= row->costs && row->bound != EXACT ? 1U << row->bound : 0;
    baseline_add_cells(table, lister->baseline, row->old_costs, row->costs, row->bound);
    if (assembly && line.given && file)
        table_add(table, cell_text(arena_printf(table->arena, "%s:%s", path_base(file),
                                                number_unsigned(entry->position.line).text)));
    else
        table_add(table, line);
}

const Cost *list_old_costs(const Lister *lister, Id row)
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
    Row row = {.text = text, .bound = position_bound(&lister->positions, id)};
    if (entry->kind == AT_SELF) {
        row.costs = cost_row(&lister->positions.costs, id);
        row.old_costs = list_old_costs(lister, id);
    }
    add_code(lister, entry->file, entry->position, row);
}

static const char *describe_call(const Lister *lister, const PositionRow *entry, const Row *row)
{
    Arena *arena = lister->table.arena;
    const char *name = row->target;
    if (lister->table.style->short_names)
        shorten_names(arena, &name, 1);
    const bool is_hidden = entry->kind != AT_INLINED && row->costs &&
                           lister->view.selection.graph.nodes[entry->target].hidden;
    const char *count = row->count.given && !is_hidden
                            ? arena_printf(arena, "%sx ", number_grouped(row->count.number).text)
                            : "";
    const char *lead = arena_printf(arena, "    => %s%s%s", count,
                                    entry->kind == AT_RECURSIVE_CALL ? "(recursive) " : "",
                                    is_hidden ? CALLED_BACK_WORDS : "");
    const size_t columns = lister->table.style->columns, taken = strlen(lead) + COST_COLUMNS;
    if (columns > 0 && lister->table.style->short_names)
        name = name_fit(arena, text_printable(arena, text_of(name)).bytes,
                        MAX(columns, taken + LEAST_NAME_COLUMNS) - taken);
    return arena_printf(arena, "%s%s", lead, name);
}

void list_add_transfer(Lister *lister, uint32_t index)
{
    const Id id = lister->positions.order[index];
    const PositionRow *entry = list_row(lister, index);
    const JumpCounts counts = lister->positions.counts.items[id];
    Arena *arena = lister->table.arena;
    Row row = {.count = cell_number(counts.executed)};
    if (entry->kind == AT_INLINED) {
        row = (Row){"call", .target = inlined_describe(arena, &lister->positions, entry),
                    .costs = cost_row(&lister->positions.costs, id)};
        row.text = describe_call(lister, entry, &row);
    } else if (entry->kind <= AT_RECURSIVE_CALL) {
        row.count =
            calls_cell(&lister->view.selection.graph, (NodeId)entry->target, counts.executed);
        row.kind = "call";
        row.target = call_graph_name(&lister->view.selection.graph, (NodeId)entry->target);
        row.costs = entry->kind == AT_CALL ? cost_row(&lister->positions.costs, id) : NULL;
        row.old_costs = row.costs ? list_old_costs(lister, id) : NULL;
        row.text = describe_call(lister, entry, &row);
    } else {
        row.kind = "jump";
        row.target = hex(lister, entry->target);
        row.taken = cell_number(counts.taken);
        row.text = jump_describe(arena, entry, counts);
    }
    if (!style_is_for_people(lister->table.style))
        row.text = NULL;
    row.bound = position_bound(&lister->positions, id);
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
    document_remark(
        &lister->document,
        arena_printf(
            view->report->arena, "%s: self %s%s (%s%%%s), inclusive %s%s (%s%%%s)",
            view_metric(view, view->sort)->name, bound_words(call_graph_self_bound(graph, node)),
            number_grouped(self).text, number_fixed(percent_of(self, total), 1).text,
            describe_change(lister, node, MEASURE_SELF),
            bound_words(call_graph_bound(graph, node, view->sort)), number_grouped(inclusive).text,
            number_fixed(percent_of(inclusive, total), 1).text,
            describe_change(lister, node, MEASURE_INCLUSIVE)));
}

// FILE:LINE, unless a function has that very name.
static bool find_by_line(Lister *lister, const PositionIndex *index, IdList *found)
{
    const View *view = &lister->view;
    const char *pattern = lister->options->pattern;
    const Report *report = view->report;
    const char *colon = strrchr(pattern, ':');
    uint64_t line;
    if (!colon || colon == pattern || !text_to_decimal(text_of(colon + 1), &line) || line == 0 ||
        nodes_named(report->arena, index->graph, pattern).count > 0)
        return nodes_find(report->arena, index->graph, pattern, view->sort, found, report->error);
    lister->asked_file =
        text_of(path_tidy(report->arena, text_copy(report->arena, text_between(pattern, colon))));
    *found = position_index_find(report->arena, index, lister->asked_file, line);
    lister->asked_line = found->count > 0 && style_is_for_people(&report->style) ? line : 0;
    call_graph_sort_nodes(report->arena, index->graph, view->sort, found);
    // A name such as <lambda>:12 may also be a pattern.
    Error ignored;
    return found->count > 0 ||
           nodes_find(report->arena, index->graph, pattern, view->sort, found, &ignored) ||
           FAIL(report->error, "%s: no function that ran has code at or around %s",
                view->profile->origin.path, pattern);
}

static bool find_functions(Lister *lister, const PositionIndex *index, IdList *found)
{
    const View *view = &lister->view;
    const Report *report = view->report;
    if (!find_by_line(lister, index, found))
        return false;
    uint32_t kept = 0;
    for (Id i = 0; i < found->count; i++)
        if (view->selection.kept[found->items[i]])
            found->items[kept++] = found->items[i];
    found->count = kept;
    return kept > 0 ||
           FAIL(report->error, "--match and --ignore leave no function that matches '%s'",
                lister->options->pattern);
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

static bool write_functions(Lister *lister, PositionIndex indexes[SIDES], const IdList *found)
{
    const Report *report = lister->view.report;
    const IdList shown = {found->items, MIN(found->count, rows_limit(report))};
    InlineMap *map = ARENA_NEW(report->arena, InlineMap, 1);
    // With either option, the profile's own lines have been moved already.
    if (follows_inlining(lister->options, &report->style, lister->baseline) &&
        !report->common->inlines && !report->common->filter.mine) {
        if (!functions_look_up_inlining(report, &indexes[NEW], &shown, map))
            return false;
        indexes[NEW].inlined = map;
    }
    lister->document = document_open(&lister->view);
    for (Id i = 0; i < shown.count && !writer_stopped(report->out); i++)
        if (!write_function(lister, indexes, shown.items[i]))
            return false;
    if (map->problem)
        document_heading(&lister->document,
                         arena_printf(report->arena,
                                      "Inlined code cannot be shown on the lines that call it: %s.",
                                      map->problem));
    document_explain_bounds(&lister->document, lister->seen);
    document_explain_more(&lister->document, report, found->count - shown.count);
    document_close(&lister->document, report);
    return true;
}

bool list_report(Report *report, const ListOptions *options, const Profile *base,
                 const Profile *profile)
{
    const bool assembly = options->assembly;
    if (assembly && base)
        return FAIL(report->error,
                    "--base compares lines of source, not instructions; leave out --asm");
    if (assembly && (report->common->inlines || filter_hides(&report->common->filter)))
        return FAIL(
            report->error,
            "--asm shows a function's own instructions; leave out --inlines, --mine and --hide");
    if (assembly && !profile->contents.has_addresses)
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
    if (!(base
              ? baseline_open(&baseline, &lister.view, report, base, profile) &&
                    comparison_check_lines(&baseline.comparison, report->error)
              : view_open(&lister.view, report, profile) && view_select(&lister.view, GRAPH_WHOLE)))
        return false;
    if (assembly && !profile->contents.has_jumps)
        warnings_add(report->warnings,
                     "%s: no jump counts; record with --collect-jumps=yes for them",
                     profile->origin.path);

    PositionIndex indexes[SIDES] = {
        [NEW] = position_index_build(report->arena, &lister.view.selection.graph)};
    if (base)
        indexes[OLD] =
            position_index_build(report->arena, &baseline.comparison.functions.sides[OLD].graph);
    return find_functions(&lister, &indexes[NEW], &found) &&
           write_functions(&lister, indexes, &found);
}
