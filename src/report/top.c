// `top`: the costliest functions, files, objects or lines.

#include "top_parts.h"

static unsigned top_needs(const Report *report, const ShowOptions *options)
{
    const unsigned calls = options->has_base ? KEEP_CALLS : filter_needs(&report->common->filter);
    if (options->by == BY_LINE)
        return calls || options->inclusive ? KEEP_SOURCE : KEEP_FRAGMENTS | KEEP_LINES;
    return options->by >= BY_PART ? KEEP_PARTS | calls : KEEP_CALLS;
}

// A line's inclusive cost takes work, and is there only if it was asked for.
static void add_columns(Table *table, const Result *result, const ShowOptions *options)
{
    const bool has_calls = options->by != BY_LINE;
    identity_add_columns(table, options->by);
    table_add_column(table, (Column){COLUMN_COUNT, NULL, {has_calls ? "calls" : NULL}});
    costs_add_columns(table, result, "self", "self", !options->inclusive);
    const bool has_inclusive = has_calls || options->inclusive;
    if (has_inclusive) {
        const bool keeps_calls = result->shown.count == 1 || result->sorts_by_calls;
        costs_add_columns(table, result, "inclusive", "incl.", options->inclusive);
        table_add_column(table, (Column){COLUMN_COUNT,
                                         has_calls ? "calls" : NULL,
                                         {NULL},
                                         .expendable = keeps_calls ? 0 : 2});
        table_add_column(table, (Column){COLUMN_FLAG, NULL, {"exact"}});
    }
    if (has_inclusive ? table->is_inexact : result->has_old)
        table_add_column(table,
                         (Column){COLUMN_FLAG, NULL, {has_inclusive ? "self_exact" : "exact"}});
    else
        exact_add_column(table, result, has_inclusive ? "self_exact" : "exact");
    changes_add_columns(table, result);
    table_add_column(table, (Column){COLUMN_TEXT, result->has_old ? "note" : NULL, {NULL}});
    table_add_column(table, (Column){COLUMN_TEXT, NULL, {result->has_old ? "status" : NULL}});
}

// Returns the bounds that the row shows.
static BoundSet add_row(Table *table, const Result *result, const ShowOptions *options,
                        const Row *row)
{
    identity_add_cells(table, options->by, row);
    table_add(table, calls_cell(row->calls));
    BoundSet seen = costs_add_cells(table, result, &row->self, row->calls);
    if (options->by != BY_LINE || options->inclusive) {
        const bool shows_inclusive =
            !result->profiles[NEW]->traits.lacks_calls || !style_is_for_people(table->style);
        seen |= costs_add_cells(table, result, shows_inclusive ? &row->inclusive : &(Figure){{0}},
                                row->calls);
        table_add(table, calls_cell(row->calls));
        table_add(table, exact_cell(result, &row->inclusive));
    }
    table_add(table, exact_cell(result, &row->self));
    seen |= changes_add(table, result, options->inclusive ? &row->inclusive : &row->self);
    const char *note = presence_note(row->presence);
    table_add(table, cell_text(note));
    table_add(table, cell_text(note ? note : "both"));
    return seen;
}

static bool add_rows(Table *table, const Report *report, const ShowOptions *options,
                     const Result *result, BoundSet *seen)
{
    Rows rows;
    if (!view_rows(report->arena, result, (GroupBy)options->by, &rows, report->error))
        return false;
    if (options->by == BY_LINE && options->inclusive)
        lines_add_inclusive(report->arena, &rows);
    // In a heap profile, most stacks have no cost in any one event.
    const bool skips_idle = options->by != BY_LINE && style_is_for_people(table->style) &&
                            profile_has_stacks(result->profiles[NEW]);
    const SortedRows sorted =
        rows_sort(report->arena, &rows,
                  (RowOrder){COSTLIEST_FIRST, options->inclusive, rows_limit(report), skips_idle});
    add_columns(table, result, options);
    table_expect_rows(table, sorted.ids.count + 1);
    for (Id i = 0; i < sorted.ids.count; i++) {
        const Row row = rows_at(&rows, sorted.ids.items[i]);
        *seen |= add_row(table, result, options, &row);
    }
    if (identity_add_rest(table, options->by, sorted.rest_count)) {
        table_add(table, cell_blank());
        *seen |= costs_add_cells(table, result, &sorted.rest, (Count){{0}});
        table_end_row(table);
    }
    return true;
}

static const char *describe_total_change(Arena *arena, const Result *result)
{
    const Total *totals = result->totals.inside;
    const Change total = total_change(totals, result->sort);
    return arena_printf(
        arena, "Change: %s %s%s, from %s",
        delta_describe(arena, change_delta(total), total_bound(totals, result->sort)),
        result_metric(result, result->sort)->name, scope_describe(arena, result->filter),
        cost_describe(arena, total.old, totals[OLD].bounds[result->sort.id[OLD]]));
}

static bool top_report(Report *report, const ShowOptions *options, const Profile *base,
                       const Profile *profile)
{
    const GroupBy by = (GroupBy)options->by;
    if (by > BY_LINE && options->inclusive)
        return FAIL(report->error, "--inclusive=yes needs rows that call each other: use "
                                   "--by=function, file, object or line");
    const Result *result = report_open(
        report, base, profile,
        (Needs){by == BY_FUNCTION || (by == BY_LINE && options->inclusive) ? GRAPH_WITHOUT_EDGES
                                                                           : GRAPH_SELF_ONLY,
                .only_code = by >= BY_LINE});
    if (!result || (by >= BY_LINE && !report_refuse_calls(report, result)))
        return false;
    if (options->inclusive)
        report_warn_of_inclusive(report, result);
    Table table = table_new(report->arena, &report->style);
    BoundSet seen = 0;
    if (!(by >= BY_PART ? top_add_parts(&table, report, result, by, &seen)
                        : add_rows(&table, report, options, result, &seen)))
        return false;

    Document document = document_open(report, result);
    if (base)
        document_remark(&document, describe_total_change(report->arena, result));
    document_table(&document, "rows", &table);
    if (by < BY_PART)
        document_explain_estimates(&document, result, seen);
    else
        document_explain_bounds(&document, seen);
    if (by >= BY_PART && seen & 1U << ESTIMATE)
        document_remark(&document, "--part=N or --thread=N reads one with its own calls.");
    document_close(&document, report);
    return true;
}

const Viewer TOP_VIEWER = {top_needs, top_report};
