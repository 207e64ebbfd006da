// `tree`: the flame graph as text.
#include "baseline.h"
#include "callsift/view/stacks.h"
#include "picture.h"

// In a pipe, deeper rows are not indented further.
enum { DEEPEST_INDENT = 400, THINNEST_COMPARED = 20000 };

// A frame, or the children of one that are too thin to show.
typedef struct {
    FrameId frame; // ID_NONE for those
    uint32_t depth, rest_count;
    Change rest;
} TreeRow;

typedef struct {
    View view;
    const TreeOptions *options;
    Baseline *baseline; // or NULL
    CallTree tree;
    Cost least;
    VECTOR(TreeRow) rows;
    uint32_t deepest;
} Walk;

static bool is_shown(const Walk *walk, FrameId frame)
{
    const Change width = call_tree_width(&walk->tree, frame);
    return MAX(width.old, width.new) >= walk->least;
}

static void find_rows(Walk *walk)
{
    Arena *arena = walk->view.report->arena;
    const uint64_t most = walk->options->depth.given ? walk->options->depth.number : UINT64_MAX;
    VECTOR(TreeRow) waiting = {0};
    for (TreeRow row = {ID_NONE}, *parent = NULL;; parent = &row) {
        const uint32_t depth = parent ? row.depth + 1 : 0;
        const IdList children = (!parent || row.frame != ID_NONE) && depth <= most
                                    ? call_tree_children(&walk->tree, row.frame)
                                    : (IdList){0};
        TreeRow rest = {ID_NONE, depth};
        uint32_t shown = children.count;
        for (; shown > 0 && !is_shown(walk, children.items[shown - 1]); shown--) {
            const Change width = call_tree_width(&walk->tree, children.items[shown - 1]);
            rest = (TreeRow){ID_NONE,
                             depth,
                             rest.rest_count + 1,
                             {rest.rest.old + width.old, rest.rest.new + width.new}};
        }
        // Together they must be worth a row too.
        if (rest.rest_count > 0 && MAX(rest.rest.old, rest.rest.new) >= walk->least)
            VECTOR_PUSH(arena, &waiting, rest);
        while (shown > 0)
            VECTOR_PUSH(arena, &waiting, (TreeRow){children.items[--shown], depth});
        if (waiting.count == 0)
            return;
        row = waiting.items[--waiting.count];
        VECTOR_PUSH(arena, &walk->rows, row);
        walk->deepest = MAX(walk->deepest, row.depth);
    }
}

typedef struct {
    unsigned step, most; // columns
} Indent;

static Indent choose_indent(const Walk *walk)
{
    const unsigned columns = walk->view.report->style.columns;
    const unsigned most = columns > 0 ? columns / 4 : DEEPEST_INDENT;
    return (Indent){walk->deepest > most / 2 ? 1 : 2, most};
}

static void add_columns(Table *table, const Walk *walk, Indent indent)
{
    const View *view = &walk->view;
    const char *event = view_metric(view, view->sort)->name;
    // Markdown drops the blanks at the start of a cell.
    const bool shows_depth = walk->deepest > indent.most || table->style->format == FORMAT_MARKDOWN;
    table_add_column(table, (Column){COLUMN_COUNT, NULL, {"depth"}});
    identity_add_columns(table, BY_FUNCTION);
    for (Id i = 0; i < table->columns.count; i++)
        if (table->columns.items[i].type == COLUMN_PATH)
            table->columns.items[i].expendable = 3;
    costs_add_columns(table, view, "self", NULL, false);
    costs_add_columns(table, view, "inclusive", "incl.", true);
    table_add_column(table, (Column){COLUMN_COUNT,
                                     walk->tree.is_reversed ? NULL : "self",
                                     {NULL},
                                     .expendable = walk->baseline ? 2 : 0});
    change_add_columns(table, walk->baseline ? "change" : NULL, event,
                       walk->baseline ? "change" : NULL, false);
    table_add_column(table, (Column){COLUMN_COUNT, shows_depth ? "depth" : NULL, {NULL}});
}

static void add_row(Table *table, const Walk *walk, const TreeRow *row, Indent indent)
{
    const View *view = &walk->view;
    const CallTree *tree = &walk->tree;
    const bool is_rest = row->frame == ID_NONE;
    Cell name = cell_text(rows_rest_label(table, row->rest_count));
    if (is_rest && !name.given)
        return;
    name.indent = (uint16_t)MIN(row->depth * indent.step, indent.most);
    const Change width = is_rest ? row->rest : call_tree_width(tree, row->frame);
    Cost self[MAX_EVENTS], inclusive[MAX_EVENTS];
    self[view->sort] = is_rest ? 0 : call_tree_self(tree, row->frame).new;
    inclusive[view->sort] = width.new;
    table_add(table, cell_number(row->depth));
    identity_add_cells(table, BY_FUNCTION, is_rest ? NULL : call_tree_graph(tree, row->frame),
                       is_rest ? ID_NONE : tree->stacks.frames.items[row->frame].item, name);
    costs_add_cells(table, view, self);
    costs_add_cells(table, view, inclusive);
    table_add(table, cell_number_if(!is_rest, self[view->sort]));
    change_add_cells(table,
                     !style_is_for_people(table->style) || change_delta(width) != 0 ? &width : NULL,
                     EXACT);
    table_add(table, cell_number(row->depth));
}

static void write_tree(Walk *walk)
{
    View *view = &walk->view;
    const Report *report = view->report;
    Cost *wholes = ARENA_NEW(report->arena, Cost, view->metrics.count);
    wholes[view->sort] = walk->tree.total.new;
    view->wholes = report->common->filter.root ? wholes : NULL;
    const Indent indent = choose_indent(walk);
    Table table = table_new(report->arena, &report->style), fields = table;
    add_columns(&table, walk, indent);
    for (Id i = 0; i < walk->rows.count; i++)
        add_row(&table, walk, &walk->rows.items[i], indent);
    table_add_column(&fields, (Column){COLUMN_FLAG, NULL, {"exact"}});
    table_add(&fields, cell_number(walk->tree.is_exact && !table.is_inexact));
    Document document = document_open(view);
    document_fields(&document, &fields);
    document_table(&document, "rows", &table);
    if (walk->tree.is_reversed)
        document_remark(&document, "Each function is followed by its callers.");
    if (!walk->tree.is_exact)
        document_remark(
            &document,
            "This is an estimate: a function with several callers is split among them in "
            "proportion. callsift record --stacks makes it exact.");
    if (!walk->tree.is_exact && report->style.format == FORMAT_CSV)
        warnings_add(report->warnings,
                     "the stacks are estimates; callsift record --stacks makes them exact");
    document_close(&document, report);
}

static bool find_old_stacks(Walk *walk, Stacks *old)
{
    View *view = &walk->view;
    Baseline *baseline = walk->baseline;
    const Report *report = view->report;
    return baseline_pair_stacks(baseline, view) &&
           query_stacks(report->arena, &baseline->old.selection, baseline->sort.id[OLD], old,
                        report->error);
}

bool tree_report(Report *report, const TreeOptions *options, const Profile *base,
                 const Profile *profile)
{
    Baseline baseline = {view_start(report, base ? base : profile)};
    Walk walk = {.options = options, base ? &baseline : NULL};
    View *view = &walk.view;
    Stacks stacks, old;
    if (!picture_choose_event(view, report, base, profile) || !view_select(view, GRAPH_WHOLE) ||
        !query_stacks(report->arena, &view->selection, view->sort, &stacks, report->error) ||
        (base && !find_old_stacks(&walk, &old)))
        return false;
    view->shown.count = 1;
    double percent = 1;
    if (options->least)
        percent_parse(text_of(options->least), &percent);
    const Cost total = base ? MAX(stacks.total, old.total) : stacks.total;
    const double least = percent / 100 * (double)total;
    walk.least = percent >= 100 ? total : (Cost)least + ((double)(Cost)least < least);
    walk.tree =
        query_call_tree(report->arena, &view->selection.graph, &stacks, base ? &old : NULL,
                        base ? &baseline.comparison : NULL, options->reverse,
                        base ? MIN(walk.least, stacks.total / THINNEST_COMPARED) : walk.least);
    find_rows(&walk);
    write_tree(&walk);
    return true;
}
