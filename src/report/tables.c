#include "tables.h"

#include "callsift/base/path.h"
#include "callsift/output/shorten.h"

enum { DEFAULT_ROWS = 25 };

uint32_t rows_limit(const Report *report)
{
    const Optional rows = report->common->rows;
    if (rows.given)
        return rows.number == 0 ? UINT32_MAX : (uint32_t)MIN(rows.number, UINT32_MAX);
    return report->style.columns > 0 || report->style.format == FORMAT_MARKDOWN ? DEFAULT_ROWS
                                                                                : UINT32_MAX;
}

const char *rows_rest_label(const Table *table, uint32_t count)
{
    if (count == 0 || !style_is_for_people(table->style))
        return NULL;
    return arena_printf(table->arena, "(%s more)", number_grouped(count).text);
}

void identity_add_columns(Table *table, GroupBy by)
{
    const bool whole = by == BY_FUNCTION;
    if (whole)
        table_add_column(table, (Column){COLUMN_NAME, "function", {"function"}});
    if (whole || by == BY_FILE)
        table_add_column(table,
                         (Column){COLUMN_PATH, "file", {"file"}, .expendable = whole ? 1 : 0});
    if (whole || by == BY_OBJECT)
        table_add_column(table,
                         (Column){COLUMN_PATH, "object", {"object"}, .expendable = whole ? 3 : 0});
}

void identity_add_cells(Table *table, GroupBy by, const CallGraph *graph, NodeId node, Cell name)
{
    const Function *function = node != ID_NONE ? call_graph_identity(graph, node) : NULL;
    if (function && by == BY_FUNCTION) {
        name.text = call_graph_name(graph, node);
        name.given = true;
    }
    if (by == BY_FUNCTION || !function)
        table_add(table, name);
    if (by == BY_FUNCTION || (function && by == BY_FILE))
        table_add(table,
                  cell_text(function ? profile_string(graph->profile, function->file) : NULL));
    if (by == BY_FUNCTION || (function && by == BY_OBJECT))
        table_add(table,
                  cell_text(function ? profile_string(graph->profile, function->object) : NULL));
}

const char *identity_describe(const View *view, NodeId node)
{
    Arena *arena = view->report->arena;
    const Function *function = call_graph_identity(&view->selection.graph, node);
    const char *name = call_graph_name(&view->selection.graph, node);
    if (view->report->style.short_names)
        shorten_names(arena, &name, 1);
    Buffer where = {.arena = arena};
    if (function->file > NAME_UNKNOWN)
        buffer_add_item(&where, ", ", path_base(profile_string(view->profile, function->file)));
    if (function->object > NAME_UNKNOWN)
        buffer_add_item(&where, ", ", path_base(profile_string(view->profile, function->object)));
    return where.length > 0 ? arena_printf(arena, "%s (%s)", name, buffer_text(&where).bytes)
                            : name;
}

void costs_add_columns(Table *table, const View *view, const char *key, const char *word,
                       bool has_bar)
{
    table->is_inexact |= profile_bound(view->profile) != EXACT;
    for (Id i = 0; i < view->shown.count; i++) {
        const Metric *metric = view_metric(view, view->shown.items[i]);
        const char *name = metric->name;
        const char *title =
            word && word[0] != '\0' ? arena_printf(table->arena, "%s %s", word, name) : name;
        table_add_column(table, (Column){COLUMN_COST,
                                         word ? title : NULL,
                                         {key, name},
                                         view_whole(view, view->shown.items[i]),
                                         has_bar && view->shown.items[i] == view->sort});
    }
    for (Id i = 0; i < view->ratios.count; i++) {
        const Ratio *ratio = &view->ratios.items[i];
        const char *title = word && word[0] != '\0'
                                ? arena_printf(table->arena, "%s %s", word, ratio->name)
                                : ratio->name;
        table_add_column(table, (Column){COLUMN_RATIO,
                                         word ? title : NULL,
                                         {key, ratio->name},
                                         ratio_column(view, ratio).whole});
    }
}

Column ratio_column(const View *view, const Ratio *ratio)
{
    // Such as a rate of misses.
    const bool is_fraction =
        ratio->under != ID_NONE && view_whole(view, ratio->over) < view_whole(view, ratio->under);
    return (Column){COLUMN_RATIO, ratio->name, .whole = is_fraction ? 100 : 0};
}

Cell ratio_cell(const Ratio *ratio, const Cost *costs, Cost calls, Bound bound)
{
    const Cost under = costs && ratio->under != ID_NONE ? costs[ratio->under] : calls;
    if (!costs || under == 0)
        return cell_blank();
    return (Cell){.ratio = (double)costs[ratio->over] / (double)under, true, (uint8_t)bound};
}

static void add_ratios(Table *table, const View *view, const Cost *costs, Cost calls, Bound bound)
{
    for (Id i = 0; i < view->ratios.count; i++)
        table_add(table, ratio_cell(&view->ratios.items[i], costs, calls, bound));
}

void costs_add_self(Table *table, const View *view, const Cost *costs, Cost calls, Bound bound)
{
    bound = bound_join(bound, profile_bound(view->profile));
    for (Id i = 0; i < view->shown.count; i++)
        table_add(table, (Cell){.number = costs ? costs[view->shown.items[i]] : 0,
                                costs != NULL,
                                (uint8_t)bound});
    add_ratios(table, view, costs, calls, bound);
}

BoundSet costs_add_inclusive(Table *table, const View *view, const Cost *costs, Cost calls,
                             Bound bound)
{
    BoundSet all = 0;
    for (Id i = 0; i < view->shown.count; i++) {
        const MetricId id = view->shown.items[i];
        const Bound own = bound_join(bound, metric_call_bound(view_metric(view, id)));
        table_add(table, (Cell){.number = costs ? costs[id] : 0, costs != NULL, (uint8_t)own});
        all |= own != EXACT ? 1U << own : 0;
    }
    add_ratios(table, view, costs, calls, all != 0 ? ESTIMATE : EXACT);
    return all;
}

Cell calls_cell(const CallGraph *graph, NodeId callee, Cost calls)
{
    const NameId name = callee != ID_NONE ? call_graph_identity(graph, callee)->name : ID_NONE;
    const bool is_inlined = graph->profile->has_inlined && name != ID_NONE &&
                            text_ends_with(names_text(graph->grouping.names, name), INLINED_SUFFIX);
    return cell_number_if(profile_counts_calls(graph->profile) && !is_inlined, calls);
}

const char *metric_describe(Arena *arena, const Metric *metric)
{
    return metric->long_name[0] == '\0'
               ? metric->name
               : arena_printf(arena, "%s (%s)", metric->name, metric->long_name);
}

static void document_totals(Document *document, const View *view, const Cost *totals)
{
    Table table = table_new(view->report->arena, document->style);
    costs_add_columns(&table, view, "total", NULL, false);
    table_add_column(&table, (Column){COLUMN_FLAG, NULL, {"total_exact"}, .sparse = true});
    costs_add_cells(&table, view, totals);
    table_add(&table, cell_number_if(table.is_inexact, false));
    document_fields(document, &table);
}

Document document_open(const View *view)
{
    const Report *report = view->report;
    const Profile *profile = view->profile;
    Document document = document_begin(report->out, &report->style);
    Cost totals[MAX_EVENTS];
    for (MetricId id = 0; id < view->metrics.count; id++)
        totals[id] = view_whole(view, id);
    Buffer heading = {.arena = report->arena};
    for (Id i = 0; i < view->shown.count; i++) {
        const MetricId id = view->shown.items[i];
        buffer_add_item(&heading, ", ",
                        arena_printf(report->arena, "%s %s", number_grouped(totals[id]).text,
                                     metric_describe(report->arena, view_metric(view, id))));
    }
    if (view->wholes)
        buffer_add_string(
            &heading,
            arena_printf(
                report->arena, " under %s, which is %s%% of the run", report->common->filter.root,
                number_fixed(
                    percent_of(totals[view->sort], metric_total(view_metric(view, view->sort))), 1)
                    .text));
    if (profile->origin.snapshot && profile->origin.part_count == 1)
        buffer_add_item(&heading, "; ", profile->origin.snapshot);
    if (profile->coverage.subset.what)
        buffer_add_item(&heading, "; only ", profile->coverage.subset.what);
    document_totals(&document, view, totals);
    document_heading(&document,
                     arena_printf(report->arena, "Total: %s%s", bound_words(profile_bound(profile)),
                                  buffer_text(&heading).bytes));
    return document;
}

void document_explain_more(Document *document, const Report *report, uint32_t functions_left_out)
{
    if (functions_left_out > 0)
        document_heading(document, arena_printf(report->arena,
                                                "%u more functions match; --rows=0 shows them all.",
                                                functions_left_out));
}

void document_explain_bounds(Document *document, BoundSet seen)
{
    if (seen & 1U << UPPER_BOUND)
        document_remark(document, "<= marks an upper bound, as on a cycle of calls whose nesting "
                                  "the profile does not show.");
    if (seen & 1U << ESTIMATE)
        document_remark(document, "~ marks an estimate.");
    if (seen & 1U << LOWER_BOUND)
        document_remark(document,
                        ">= marks a lower bound: the profile's calls lack some of the cost.");
}

void document_warnings(Document *document, const Report *report)
{
    const StringList messages = warnings_spell(report->arena, report->warnings);
    document_list(document, report->arena, "warnings", "**Warning:** ", &messages);
}

void document_explain_mangled(Document *document, const Report *report)
{
    if (document->has_mangled && !report->common->demangle)
        document_remark(document, "Some names are mangled; --demangle makes them readable.");
}

void document_close(Document *document, const Report *report)
{
    document_explain_mangled(document, report);
    if (report->warnings->list.count > 0)
        document_warnings(document, report);
    document_end(document);
}
