// `tree`: the flame graph as text.
#include "callsift/view/stacks.h"
#include "picture.h"
#include "tables.h"

// In a pipe, deeper rows are not indented further.
enum { DEEPEST_INDENT = 400, THINNEST_COMPARED = 20000 };

// A frame, or the children of one that are too thin to show.
typedef struct {
    FrameId frame; // ID_NONE for those
    uint32_t depth, rest_count;
    Change rest;
} TreeRow;

typedef struct {
    const Report *report;
    const Result *result;
    const ShowOptions *options;
    CallTree tree;
    Cost least;
    VECTOR(TreeRow) rows;
    uint32_t deepest, left_out;
} Walk;

static bool is_shown(const Walk *walk, FrameId frame)
{
    const Change width = call_tree_width(&walk->tree, frame);
    return MAX(width.old, width.new) >= walk->least;
}

static void find_rows(Walk *walk)
{
    Arena *arena = walk->report->arena;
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
    const unsigned columns = walk->report->style.columns;
    const unsigned most = columns > 0 ? columns / 4 : DEEPEST_INDENT;
    return (Indent){walk->deepest > most / 2 ? 1 : 2, most};
}

static void add_columns(Table *table, const Walk *walk, Indent indent)
{
    const Result *result = walk->result;
    // Markdown drops the blanks at the start of a cell.
    const bool shows_depth = walk->deepest > indent.most || table->style->format == FORMAT_MARKDOWN;
    table_add_column(table, (Column){COLUMN_COUNT, NULL, {"depth"}});
    identity_add_columns(table, BY_FUNCTION);
    for (Id i = 0; i < table->columns.count; i++)
        if (table->columns.items[i].type == COLUMN_PATH)
            table->columns.items[i].expendable = 3;
    costs_add_columns(table, result, "self", NULL, false);
    costs_add_columns(table, result, "inclusive", "incl.", true);
    table_add_column(table, (Column){COLUMN_COUNT,
                                     walk->tree.is_reversed ? NULL : "self",
                                     {NULL},
                                     .expendable = result->has_old ? 2 : 0});
    changes_add_columns(table, result);
    table_add_column(table, (Column){COLUMN_COUNT, shows_depth ? "depth" : NULL, {NULL}});
}

static void add_row(Table *table, const Walk *walk, const TreeRow *row, Indent indent)
{
    const Result *result = walk->result;
    const CallTree *tree = &walk->tree;
    const bool is_rest = row->frame == ID_NONE;
    Cell name = cell_text(rows_rest_label(table, row->rest_count));
    if (is_rest && !name.given)
        return;
    name.indent = (uint16_t)MIN(row->depth * indent.step, indent.most);
    const Change width = is_rest ? row->rest : call_tree_width(tree, row->frame);
    const MetricPair metric = result->sort;
    Cost self[MAX_EVENTS], old[MAX_EVENTS], new[MAX_EVENTS];
    self[metric.id[NEW]] = is_rest ? 0 : call_tree_self(tree, row->frame).new;
    old[metric.id[OLD]] = width.old;
    new[metric.id[NEW]] = width.new;
    const Figure inclusive = {{old, new}};
    table_add(table, cell_number(row->depth));
    identity_add_cells(table, BY_FUNCTION, is_rest ? NULL : call_tree_graph(tree, row->frame),
                       is_rest ? ID_NONE : call_tree_node(tree, row->frame), name);
    costs_add_cells(table, result, &(Figure){{NULL, self}}, (Count){{0}});
    costs_add_cells(table, result, &inclusive, (Count){{0}});
    table_add(table, cell_number_if(!is_rest, self[metric.id[NEW]]));
    changes_add(table, result, &inclusive);
    table_add(table, cell_number(row->depth));
}

static void write_tree(const Walk *walk)
{
    const Report *report = walk->report;
    const Indent indent = choose_indent(walk);
    Table table = table_new(report->arena, &report->style), fields = table;
    add_columns(&table, walk, indent);
    for (Id i = 0; i < walk->rows.count; i++)
        add_row(&table, walk, &walk->rows.items[i], indent);
    table_add_column(&fields, (Column){COLUMN_FLAG, NULL, {"exact"}});
    table_add(&fields, cell_number(walk->tree.is_exact && !table.is_inexact));
    Document document = document_open(report, walk->result);
    document_fields(&document, &fields);
    document_table(&document, "rows", &table);
    if (walk->left_out > 0)
        document_remark(&document, "Thinner rows are left out; a larger --rows shows more.");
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

static int earlier_first(const void *context, Id a, Id b)
{
    (void)context;
    return COMPARE(a, b);
}

// Keeps the widest frames. No frame is wider than its parent, which also comes first.
static void cut_rows(Walk *walk, uint32_t most)
{
    Arena *arena = walk->report->arena;
    Ranked *entries = ARENA_NEW(arena, Ranked, walk->rows.count);
    uint32_t count = 0;
    for (Id i = 0; i < walk->rows.count; i++) {
        const TreeRow *row = &walk->rows.items[i];
        const Change width =
            row->frame != ID_NONE ? call_tree_width(&walk->tree, row->frame) : (Change){0, 0};
        if (row->frame != ID_NONE)
            entries[count++] = (Ranked){MAX(width.old, width.new), i};
    }
    if (count <= most)
        return;
    Ranking ranking = ranking_start(arena, entries, count, earlier_first, NULL);
    IdList kept = ranking_take(&ranking, most);
    ids_sort(arena, kept.items, kept.count, earlier_first, NULL);
    walk->left_out = count - most;
    walk->rows.count = walk->deepest = 0;
    for (Id i = 0; i < kept.count; i++) {
        walk->rows.items[walk->rows.count++] = walk->rows.items[kept.items[i]];
        walk->deepest = MAX(walk->deepest, VECTOR_LAST(&walk->rows).depth);
    }
}

static bool tree_report(Report *report, const ShowOptions *options, const Profile *base,
                        const Profile *profile)
{
    const Result *result = picture_open(report, base, profile, true);
    if (!result)
        return false;
    Stacks stacks[SIDES] = {{.total = 0}};
    for (int s = base ? OLD : NEW; s < SIDES; s++)
        stacks[s] = view_stacks(report->arena, result, s);
    // Whoever asks for a number of rows wants so many, however thin.
    const bool has_rows = report->common->rows.number > 0;
    double percent = has_rows ? 100.0 / THINNEST_COMPARED : 1;
    if (options->least)
        percent_parse(text_of(options->least), &percent);
    const Cost total = MAX(stacks[OLD].total, stacks[NEW].total);
    const double least = percent / 100 * (double)total;
    Walk walk = {report, result, options};
    walk.least = percent >= 100 ? total : (Cost)least + ((double)(Cost)least < least);
    walk.tree =
        view_call_tree(report->arena, result, stacks, options->reverse,
                       base ? MIN(walk.least, stacks[NEW].total / THINNEST_COMPARED) : walk.least);
    find_rows(&walk);
    if (has_rows)
        cut_rows(&walk, rows_limit(report));
    write_tree(&walk);
    return true;
}

const Viewer TREE_VIEWER = {picture_needs, tree_report};
