// `top`: the costliest functions, files, objects or lines.
#include "parts.h"

unsigned top_needs(const TopOptions *options, const Filter *filter)
{
    if (options->by == BY_LINE)
        return filter_hides(filter) ? KEEP_SOURCE : KEEP_FRAGMENTS | KEEP_LINES;
    return options->by >= BY_PART ? KEEP_PARTS : KEEP_CALLS;
}

static void add_function_columns(Table *table, const View *view, const TopOptions *options)
{
    identity_add_columns(table, options->by);
    table_add_column(table, (Column){COLUMN_COUNT, NULL, {"calls"}});
    costs_add_columns(table, view, "self", "self", !options->inclusive);
    costs_add_columns(table, view, "inclusive", "incl.", options->inclusive);
    table_add_column(
        table,
        (Column){COLUMN_COUNT, "calls", {NULL}, .expendable = view->shown.count > 1 ? 2 : 0});
    table_add_column(table, (Column){COLUMN_FLAG, NULL, {"exact"}});
    const bool has_estimates =
        view->wholes || view->selection.graph.costs->estimated || table->is_inexact;
    table_add_column(table, (Column){COLUMN_FLAG, NULL, {has_estimates ? "self_exact" : NULL}});
}

// Returns the bounds that the rows show. `under` is NULL without a root.
static BoundSet add_functions(Table *table, const View *view, const TopOptions *options,
                              const Groups *groups, const UnderRoot *under)
{
    const CallGraph *graph = &groups->graph;
    const bool for_people = style_is_for_people(table->style);
    const bool shows_inclusive = !view->profile->traits.lacks_calls || !for_people;
    // In a heap profile, most stacks have no cost in any one event.
    const IdList *busy_in = for_people && profile_has_stacks(view->profile) ? &view->shown : NULL;
    const TopRows rows =
        query_functions(table->arena, groups, rows_order(view), options->inclusive, busy_in);
    add_function_columns(table, view, options);
    table_expect_rows(table, rows.ids.count + 1);
    BoundSet seen = 0;
    for (Id i = 0; i < rows.ids.count; i++) {
        const NodeId id = rows.ids.items[i];
        const Node *node = &graph->nodes[id];
        const Cell calls =
            !under || under->is_wholly[id] ? calls_cell(graph, id, node->calls) : cell_blank();
        identity_add_cells(table, options->by, graph, id, cell_blank());
        table_add(table, calls);
        const Bound own = under ? under->bounds[id] : call_graph_self_bound(graph, id);
        costs_add_self(table, view, cost_row(&graph->self, id), calls.given ? calls.number : 0,
                       own);
        const BoundSet bounds = costs_add_inclusive(
            table, view, shows_inclusive ? cost_row(&graph->inclusive, id) : NULL,
            calls.given ? calls.number : 0, node->bound);
        table_add(table, calls);
        table_add(table, cell_number(bounds == 0));
        table_add(table, cell_number(own == EXACT));
        seen |= bounds | (own != EXACT ? 1U << own : 0);
    }
    const char *label = rows_rest_label(table, rows.rest_count);
    if (label) {
        identity_add_cells(table, options->by, graph, ID_NONE, cell_text(label));
        table_add(table, cell_blank());
        costs_add_cells(table, view, rows.rest);
        table_end_row(table);
    }
    return shows_inclusive ? seen : 0;
}

static BoundSet add_lines(Table *table, const View *view)
{
    BoundSet seen = 0;
    const LineRows lines = query_lines(table->arena, &view->selection, rows_order(view));
    table_add_column(table, (Column){COLUMN_PATH, NULL, {"file"}});
    table_add_column(table, (Column){COLUMN_LABEL, NULL, {"line"}});
    table_add_column(table, (Column){COLUMN_PATH, "line", {NULL}, .is_minor = true});
    table_add_column(table, (Column){COLUMN_NAME, "mostly in", {"function"}});
    costs_add_columns(table, view, "self", "self", true);
    for (Id i = 0; i < lines.top.ids.count; i++) {
        const LineRow *row = &lines.rows.items[lines.top.ids.items[i]];
        const char *file = profile_string(view->profile, row->file);
        table_add(table, cell_text(file));
        table_add(table, cell_number((int64_t)row->line));
        table_add(table, cell_text(row->line == 0 ? arena_printf(table->arena, "%s (no line)", file)
                                                  : arena_printf(table->arena, "%s:%s", file,
                                                                 number_unsigned(row->line).text)));
        table_add(table, cell_text(call_graph_name(&view->selection.graph, row->function)));
        costs_add_self(table, view, cost_row(&lines.self, lines.top.ids.items[i]), 0,
                       row->is_estimate ? ESTIMATE : EXACT);
        seen |= row->is_estimate ? 1U << ESTIMATE : 0;
    }
    const char *label = rows_rest_label(table, lines.top.rest_count);
    if (label) {
        table_add(table, cell_blank());
        table_add(table, cell_blank());
        table_add(table, cell_text(label));
        table_add(table, cell_blank());
        costs_add_cells(table, view, lines.top.rest);
    }
    return seen;
}

static bool check_options(const Report *report, const TopOptions *options)
{
    const Filter *filter = &report->common->filter;
    const char *option = options->inclusive ? "--inclusive=yes" : filter->root ? "--root" : NULL;
    if (!option && options->by >= BY_PART && filter->hide.count > 0)
        option = "--hide";
    if (options->by >= BY_LINE && option)
        return FAIL(report->error,
                    "%s needs rows that call each other: use --by=function, file or object",
                    option);
    return options->by < BY_PART || !filter_drops(filter) ||
           FAIL(report->error, "--match and --ignore cannot go with --by=part, thread or process; "
                               "choose one with --part=N or --thread=N");
}

static bool narrow_to_root(View *view, const Groups *groups, UnderRoot *under)
{
    const Report *report = view->report;
    IdList metrics = {0};
    if (!view_all_splittable(view, &metrics) ||
        !query_under_root(report->arena, &view->selection, groups, &metrics, under, report->error))
        return false;
    view->wholes = under->totals;
    return true;
}

static bool add_groups(Table *table, View *view, const TopOptions *options, BoundSet *seen)
{
    const Report *report = view->report;
    Groups groups;
    UnderRoot under;
    const bool has_root = report->common->filter.root != NULL;
    if (!selection_group(report->arena, &view->selection, (GroupBy)options->by, &groups,
                         report->error) ||
        (has_root && !narrow_to_root(view, &groups, &under)))
        return false;
    *seen = add_functions(table, view, options, has_root ? &under.groups : &groups,
                          has_root ? &under : NULL);
    return true;
}

bool top_report(Report *report, const TopOptions *options, const Profile *profile)
{
    const GroupBy by = (GroupBy)options->by;
    const GraphDetail detail = by == BY_FUNCTION ? GRAPH_WITHOUT_EDGES : GRAPH_SELF_ONLY;
    View view;
    if (!check_options(report, options) || !view_open(&view, report, profile) ||
        (by >= BY_LINE && !view_refuse_ratios_to_calls(&view)))
        return false;
    if (by < BY_PART && (!view_select(&view, report->common->filter.root ? GRAPH_WHOLE : detail) ||
                         !view_check_filter(report, &view.selection, by == BY_LINE)))
        return false;
    if (options->inclusive)
        view_warn_of_inclusive(&view);

    Table table = table_new(report->arena, &report->style);
    BoundSet seen = 0;
    if (by >= BY_PART)
        top_add_parts(&table, &view, by);
    else if (by == BY_LINE)
        seen = add_lines(&table, &view);
    else if (!add_groups(&table, &view, options, &seen))
        return false;

    Document document = document_open(&view);
    document_table(&document, "rows", &table);
    document_explain_bounds(&document, seen);
    if (view.wholes && seen & 1U << ESTIMATE)
        document_remark(
            &document,
            "Such a function also runs elsewhere; callsift record --stacks makes its share exact.");
    document_close(&document, report);
    return true;
}
