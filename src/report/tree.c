// `tree`: the flame graph as text.
#include "callsift/view/stacks.h"
#include "picture.h"
#include "tables.h"

enum {
    DEEPEST_INDENT = 400,      // in a pipe, deeper rows are not indented further
    THINNEST_COMPARED = 20000, // no stack of more than this part of the total is cut short
};

// A frame, or the children of one that are too thin to show.
typedef struct {
    FrameId frame; // ID_NONE for those
    uint32_t depth, rest_count;
    Change width;
    Bound bound;
} TreeRow;

typedef VECTOR(TreeRow) TreeRows;

typedef struct {
    const Report *report;
    const Result *result;
    CallTree tree;
    Cost least;
    TreeRows rows;
    bool is_cut; // by --rows
} Walk;

static Cost wider(Change width)
{
    return MAX(width.old, width.new);
}

// Puts the rows of a frame's children on a stack, so that the widest comes off first.
static void push_children(const Walk *walk, FrameId frame, uint32_t depth, TreeRows *waiting)
{
    Arena *arena = walk->report->arena;
    const IdList children = call_tree_children(&walk->tree, frame);
    TreeRow rest = {ID_NONE, depth};
    uint32_t shown = children.count;
    for (; shown > 0; shown--, rest.rest_count++) {
        const Change width = call_tree_width(&walk->tree, children.items[shown - 1]);
        if (wider(width) >= walk->least)
            break;
        rest.width.old += width.old;
        rest.width.new += width.new;
        rest.bound |= call_tree_bound(&walk->tree, children.items[shown - 1], GUESSED_WIDTH);
    }
    // Together they must be worth a row too.
    if (rest.rest_count > 0 && wider(rest.width) >= walk->least)
        VECTOR_PUSH(arena, waiting, rest);
    while (shown-- > 0) {
        const FrameId child = children.items[shown];
        VECTOR_PUSH(arena, waiting,
                    (TreeRow){child, depth, 0, call_tree_width(&walk->tree, child),
                              call_tree_bound(&walk->tree, child, GUESSED_WIDTH)});
    }
}

static void find_rows(Walk *walk, Optional depth)
{
    TreeRows waiting = {0};
    push_children(walk, ID_NONE, 0, &waiting);
    while (waiting.count > 0) {
        const TreeRow row = waiting.items[--waiting.count];
        VECTOR_PUSH(walk->report->arena, &walk->rows, row);
        if (row.frame != ID_NONE && (!depth.given || row.depth < depth.number))
            push_children(walk, row.frame, row.depth + 1, &waiting);
    }
}

typedef struct {
    unsigned step, most; // columns
    bool is_capped;      // some rows lie deeper than they are indented
} Indent;

static Indent choose_indent(const Walk *walk)
{
    const unsigned columns = walk->report->style.columns;
    const unsigned most = columns > 0 ? columns / 4 : DEEPEST_INDENT;
    uint32_t deepest = 0;
    for (Id i = 0; i < walk->rows.count; i++)
        deepest = MAX(deepest, walk->rows.items[i].depth);
    return (Indent){deepest > most / 2 ? 1 : 2, most, deepest > most};
}

static void add_columns(Table *table, const Walk *walk, Indent indent)
{
    const Result *result = walk->result;
    // Markdown drops the blanks at the start of a cell.
    const bool shows_depth = indent.is_capped || table->style->format == FORMAT_MARKDOWN;
    table_add_column(table, (Column){COLUMN_COUNT, NULL, {"depth"}});
    identity_add_columns(table, BY_FUNCTION);
    paths_make_expendable(table);
    costs_add_columns(table, result, "self", NULL, false);
    costs_add_columns(table, result, "inclusive", "incl.", true);
    table_add_column(table, (Column){COLUMN_COUNT,
                                     walk->tree.is_reversed ? NULL : "self",
                                     {NULL},
                                     .expendable = result->has_old ? 2 : 0});
    changes_add_columns(table, result);
    table_add_column(table, (Column){COLUMN_COUNT, shows_depth ? "depth" : NULL, {NULL}});
    const bool has_guesses = !walk->tree.is_exact;
    table_add_column(table, (Column){COLUMN_FLAG, NULL, {has_guesses ? "exact" : NULL}});
    table_add_column(table, (Column){COLUMN_FLAG, NULL, {has_guesses ? "self_exact" : NULL}});
}

// Returns the bounds that the row shows.
static BoundSet add_row(Table *table, const Walk *walk, const TreeRow *row, Indent indent)
{
    const Result *result = walk->result;
    const CallTree *tree = &walk->tree;
    const bool is_rest = row->frame == ID_NONE;
    Cell name = cell_text(rows_rest_label(table, row->rest_count));
    if (is_rest && !name.given)
        return 0;
    name.indent = (uint16_t)MIN(row->depth * indent.step, indent.most);

    const MetricPair metric = result->sort;
    Cost self[MAX_EVENTS], old[MAX_EVENTS], new[MAX_EVENTS];
    self[metric.id[NEW]] = is_rest ? 0 : call_tree_self(tree, row->frame).new;
    old[metric.id[OLD]] = row->width.old;
    new[metric.id[NEW]] = row->width.new;
    const Figure inclusive = {{old, new}, {row->bound, row->bound}},
                 own = {{NULL, self},
                        {EXACT, is_rest ? EXACT : call_tree_bound(tree, row->frame, GUESSED_SELF)}};
    table_add(table, cell_number(row->depth));
    function_add_cells(table, is_rest ? NULL : call_tree_graph(tree, row->frame),
                       is_rest ? ID_NONE : call_tree_node(tree, row->frame), name);
    costs_add_cells(table, result, &own, (Count){{0}});
    const BoundSet seen = costs_add_cells(table, result, &inclusive, (Count){{0}});
    table_add(table, is_rest ? cell_blank() : figure_cell(result, &own, metric));
    changes_add(table, result, &inclusive);
    table_add(table, cell_number(row->depth));
    table_add(table, exact_cell(result, &inclusive));
    table_add(table, exact_cell(result, &own));
    return seen | (tree->is_reversed ? 0 : 1U << own.bounds[NEW]);
}

static void write_tree(const Walk *walk)
{
    const Report *report = walk->report;
    const Indent indent = choose_indent(walk);
    Table table = table_new(report->arena, &report->style);
    add_columns(&table, walk, indent);
    BoundSet seen = 0;
    for (Id i = 0; i < walk->rows.count; i++)
        seen |= add_row(&table, walk, &walk->rows.items[i], indent);

    Document document = document_open(report, walk->result);
    document_flag(&document, report->arena, "exact", walk->tree.is_exact && !table.is_inexact);
    document_table(&document, "rows", &table);
    if (walk->is_cut)
        document_remark(&document, "Thinner rows are left out; a larger --rows shows more.");
    if (walk->tree.is_reversed)
        document_remark(&document, "Each function is followed by its callers.");
    if (seen & 1U << ESTIMATE)
        document_remark(&document, ESTIMATE_REMARK);
    document_close(&document, report);
}

// Keeps the widest frames. No frame is wider than its parent, which also comes first.
static void cut_rows(Walk *walk, uint32_t most)
{
    Arena *arena = walk->report->arena;
    Ranked *entries = ARENA_NEW(arena, Ranked, walk->rows.count);
    uint32_t count = 0;
    for (Id i = 0; i < walk->rows.count; i++)
        if (walk->rows.items[i].frame != ID_NONE)
            entries[count++] = (Ranked){wider(walk->rows.items[i].width), i};
    if (count <= most)
        return;
    Ranking ranking = ranking_start(arena, entries, count, lower_id_first, NULL);
    IdList kept = ranking_take(&ranking, most);
    ids_sort(arena, kept.items, kept.count, lower_id_first, NULL);
    walk->is_cut = true;
    walk->rows.count = kept.count;
    for (Id i = 0; i < kept.count; i++)
        walk->rows.items[i] = walk->rows.items[kept.items[i]];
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
    const double percent =
        percent_or(options->least, has_rows ? 100 / (double)THINNEST_COMPARED : 1);
    const Cost total = MAX(stacks[OLD].total, stacks[NEW].total);
    const double least = percent / 100 * (double)total;
    Walk walk = {report, result};
    walk.least = percent >= 100 ? total : (Cost)least + ((double)(Cost)least < least);
    walk.tree =
        view_call_tree(report->arena, result, stacks, options->reverse,
                       base ? MIN(walk.least, stacks[NEW].total / THINNEST_COMPARED) : walk.least);
    find_rows(&walk, options->depth);
    if (has_rows)
        cut_rows(&walk, rows_limit(report));
    write_tree(&walk);
    return true;
}

const Viewer TREE_VIEWER = {picture_needs, tree_report};
