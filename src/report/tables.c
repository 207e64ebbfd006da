#include "tables.h"

#include "callsift/base/path.h"
#include "callsift/base/qualified.h"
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
    if (by == BY_FUNCTION) {
        table_add_column(table, (Column){COLUMN_NAME, "function", {"function"}});
        table_add_column(table, (Column){COLUMN_PATH, "file", {"file"}, .expendable = 1});
        table_add_column(table, (Column){COLUMN_PATH, "object", {"object"}, .expendable = 3});
    } else if (by == BY_LINE) {
        table_add_column(table, (Column){COLUMN_PATH, "line", {"file"}, .is_minor = true});
        table_add_column(table, (Column){COLUMN_LABEL, NULL, {"line"}});
        table_add_column(table, (Column){COLUMN_NAME, "mostly in", {"function"}});
    } else {
        const char *word = by == BY_FILE ? "file" : "object";
        table_add_column(table, (Column){COLUMN_PATH, word, {word}});
    }
}

void function_add_cells(Table *table, const CallGraph *graph, NodeId node, Cell name)
{
    const Function *function = node != ID_NONE ? call_graph_identity(graph, node) : NULL;
    if (function) {
        name.text = call_graph_name(graph, node);
        name.given = true;
    }
    table_add(table, name);
    table_add(table, cell_text(function ? profile_string(graph->profile, function->file) : NULL));
    table_add(table, cell_text(function ? profile_string(graph->profile, function->object) : NULL));
}

// People get the file and the number in one cell.
static const char *spell_line(const Table *table, const Row *row)
{
    if (row->presence == ONLY_OLD || !style_is_for_people(table->style))
        return row->file;
    return row->line == 0
               ? arena_printf(table->arena, "%s (no line)", row->file)
               : arena_printf(table->arena, "%s:%s", row->file, number_unsigned(row->line).text);
}

void identity_add_cells(Table *table, GroupBy by, const Row *row)
{
    if (by == BY_FUNCTION) {
        function_add_cells(table, row->graph, row->node, cell_blank());
    } else if (by == BY_LINE) {
        table_add(table, cell_text(spell_line(table, row)));
        table_add(table, cell_number_if(row->presence != ONLY_OLD, (int64_t)row->line));
        table_add(table, cell_text(call_graph_name(row->graph, row->node)));
    } else {
        const Function *group = call_graph_identity(row->graph, row->node);
        table_add(table, cell_text(profile_string(row->graph->profile,
                                                  by == BY_FILE ? group->file : group->object)));
    }
}

bool identity_add_rest(Table *table, GroupBy by, uint32_t count)
{
    const Cell label = cell_text(rows_rest_label(table, count));
    if (label.given && (by == BY_FUNCTION || by == BY_LINE)) // both have three columns
        function_add_cells(table, NULL, ID_NONE, label);
    else if (label.given)
        table_add(table, label);
    return label.given;
}

void paths_make_expendable(Table *table)
{
    for (Id i = 0; i < table->columns.count; i++)
        if (table->columns.items[i].type == COLUMN_PATH)
            table->columns.items[i].expendable = 3;
}

const char *identity_describe(const Report *report, const CallGraph *graph, NodeId node)
{
    Arena *arena = report->arena;
    const Function *function = call_graph_identity(graph, node);
    const char *name = name_with_module(arena, call_graph_name(graph, node));
    if (report->style.short_names)
        shorten_names(arena, &name, 1);
    Buffer where = {.arena = arena};
    if (function->file > NAME_UNKNOWN)
        buffer_add_item(&where, ", ", path_base(profile_string(graph->profile, function->file)));
    if (function->object > NAME_UNKNOWN)
        buffer_add_item(&where, ", ", path_base(profile_string(graph->profile, function->object)));
    return where.length > 0 ? arena_printf(arena, "%s (%s)", name, buffer_text(&where).bytes)
                            : name;
}

static const char *title_of(Arena *arena, const char *word, const char *name)
{
    return word && word[0] != '\0' ? arena_printf(arena, "%s %s", word, name) : word ? name : NULL;
}

void costs_add_columns(Table *table, const Result *result, const char *key, const char *word,
                       bool has_bar)
{
    table->is_inexact |= profile_bound(result->profiles[NEW]) != EXACT;
    for (Id i = 0; i < result->shown.count; i++) {
        const MetricPair metric = result->shown.items[i];
        const char *name = result_metric(result, metric)->name;
        table_add_column(table, (Column){COLUMN_COST,
                                         title_of(table->arena, word, name),
                                         {key, name},
                                         result_whole(result, metric),
                                         has_bar && metric.id[NEW] == result->sort.id[NEW]});
    }
    for (Id i = 0; i < result->ratios.count; i++) {
        const Ratio *ratio = &result->ratios.items[i];
        table_add_column(table, (Column){COLUMN_RATIO,
                                         title_of(table->arena, word, ratio->name),
                                         {key, ratio->name},
                                         ratio_column(result, ratio).whole});
    }
}

BoundSet costs_add_cells(Table *table, const Result *result, const Figure *figure, Count calls)
{
    BoundSet seen = 0;
    for (Id i = 0; i < result->shown.count; i++) {
        const Cell cell = figure_cell(result, figure, result->shown.items[i]);
        table_add(table, cell);
        seen |= cell.bound != EXACT ? 1U << cell.bound : 0;
    }
    for (Id i = 0; i < result->ratios.count; i++) {
        const Ratio *ratio = &result->ratios.items[i];
        Bound bound = figure_bound(result, figure, (MetricPair){{ID_NONE, ratio->over}});
        if (ratio->under != ID_NONE)
            bound |= figure_bound(result, figure, (MetricPair){{ID_NONE, ratio->under}});
        table_add(table, ratio_cell(ratio, figure->costs[NEW], calls, bound));
        if (bound != EXACT && seen == 0) // the ratio is of events that are not shown
            seen = 1U << ESTIMATE;
    }
    return seen;
}

void change_add_columns(Table *table, const char *key, const char *event, const char *title,
                        bool in_full)
{
    const bool has_detail = title && in_full;
    const Column columns[] = {
        {COLUMN_CHANGE, title, {NULL}},
        {COLUMN_PERCENT, title && event ? "%" : NULL, {NULL}},
        {COLUMN_COUNT,
         has_detail ? "old" : NULL,
         {key, event ? event : "old", event ? "old" : NULL},
         .nullable = key && string_equal(key, "change"),
         .expendable = 2},
        {COLUMN_COUNT,
         has_detail ? "new" : NULL,
         {key, event ? event : "new", event ? "new" : NULL},
         .expendable = 2},
        {COLUMN_CHANGE, NULL, {key, event ? event : "delta", event ? "delta" : NULL}},
    };
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        table_add_column(table, columns[i]);
}

void change_add_cells(Table *table, const Change *change, Bound bound)
{
    const Change values = change ? *change : (Change){0, 0};
    const Cell delta = {.number = change_delta(values), change != NULL, (uint8_t)bound};
    table_add(table, delta);
    table_add(table, cell_percent(delta.number, cost_magnitude(values.old)));
    table_add(table, (Cell){.number = values.old, delta.given, delta.bound});
    table_add(table, (Cell){.number = values.new, delta.given, delta.bound});
    table_add(table, delta);
}

void changes_add_columns(Table *table, const Result *result)
{
    for (Id i = 0; result->has_old && i < result->shown.count; i++) {
        const char *event = result_metric(result, result->shown.items[i])->name;
        change_add_columns(
            table, "change", event,
            result->shown.count == 1 ? "change" : arena_printf(table->arena, "%s change", event),
            false);
    }
}

BoundSet changes_add(Table *table, const Result *result, const Figure *figure)
{
    BoundSet seen = 0;
    for (Id i = 0; result->has_old && i < result->shown.count; i++) {
        const Change change = figure_change(figure, result->shown.items[i]);
        // The few rows that changed should stand out.
        const bool shows = style_is_for_people(table->style)
                               ? change_delta(change) != 0
                               : figure->costs[OLD] || figure->costs[NEW];
        const bool is_exact = figure_change_bound(result, figure, result->shown.items[i]) == EXACT;
        change_add_cells(table, shows ? &change : NULL, is_exact ? EXACT : ESTIMATE);
        seen |= shows && !is_exact ? 1U << ESTIMATE : 0;
    }
    return seen;
}

Cell exact_cell(const Result *result, const Figure *figure)
{
    Bound bound = EXACT;
    for (Id i = 0; i < result->shown.count; i++)
        bound |= figure_change_bound(result, figure, result->shown.items[i]);
    return cell_number(bound == EXACT);
}

bool result_may_estimate(const Result *result)
{
    return filter_focuses(result->filter) || result->sides[OLD]->graph.costs->estimated ||
           result->sides[NEW]->graph.costs->estimated;
}

void exact_add_column(Table *table, const Result *result, const char *key)
{
    table_add_column(table,
                     (Column){COLUMN_FLAG, NULL, {result_may_estimate(result) ? key : NULL}});
}

void document_flag(Document *document, Arena *arena, const char *key, bool value)
{
    Table table = table_new(arena, document->style);
    table_add_column(&table, (Column){COLUMN_FLAG, NULL, {key}});
    table_add(&table, cell_number(value));
    document_fields(document, &table);
}

Document document_open(const Report *report, const Result *result)
{
    Arena *arena = report->arena;
    const Profile *profile = result->profiles[NEW];
    const Figure whole = whole_figure(result);
    Document document = document_begin(report->out, &report->style);
    Table fields = table_new(arena, &report->style);
    costs_add_columns(&fields, result, "total", NULL, false);

    const bool is_exact = costs_add_cells(&fields, result, &whole, (Count){{0}}) == 0;
    document_fields(&document, &fields);
    if (!is_exact)
        document_flag(&document, arena, "total_exact", false);

    Buffer heading = {.arena = arena};
    for (Id i = 0; i < result->shown.count; i++) {
        const MetricPair metric = result->shown.items[i];
        const char *cost = cost_describe(arena, result_whole(result, metric),
                                         figure_bound(result, &whole, metric));
        buffer_add_item(&heading, ", ",
                        arena_printf(arena, "%s %s", cost,
                                     metric_describe(arena, result_metric(result, metric))));
    }
    const double share = percent_of(result_whole(result, result->sort),
                                    metric_total(result_metric(result, result->sort)));
    if (filter_focuses(result->filter))
        buffer_add_string(&heading, arena_printf(arena, "%s, which is %s%% of the run",
                                                 focus_describe(arena, result->filter),
                                                 number_fixed(share, 1).text));
    if (profile->origin.snapshot && profile->origin.part_count == 1)
        buffer_add_item(&heading, "; ", profile->origin.snapshot);
    if (profile->coverage.subset.what)
        buffer_add_item(&heading, "; only ", profile->coverage.subset.what);
    document_heading(&document, arena_printf(arena, "Total: %s", buffer_text(&heading).bytes));
    return document;
}

void document_explain_estimates(Document *document, const Result *result, BoundSet seen)
{
    const BoundSet guesses = filter_needs(result->filter) != 0 ? seen & 1U << ESTIMATE : 0;
    document_explain_bounds(document, seen & ~guesses);
    if (guesses != 0)
        document_remark(document, ESTIMATE_REMARK);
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
