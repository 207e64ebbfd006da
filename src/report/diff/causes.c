// The causes of a change, in words and as data.
#include "callsift/base/path.h"
#include "callsift/output/shorten.h"
#include "diff.h"

enum { MINOR = 100 }; // less than this part of a cause is not worth a line

typedef struct {
    Arena *arena;
    const Style *style;
    const Pairs *functions;
    const char *event;
} CauseWriter;

static const CallGraph *graph_of(const CauseWriter *writer, Pair pair)
{
    return &writer->functions->sides[pair_side(pair)].graph;
}

static const char *name_of(const CauseWriter *writer, Pair pair)
{
    return text_copy(writer->arena,
                     text_of(call_graph_name(graph_of(writer, pair), pair.node[pair_side(pair)])));
}

Bound cause_bound(const Result *result, const Cause *cause)
{
    Bound bound = EXACT;
    for (int s = 0; s < SIDES; s++) {
        const CallGraph *graph = result_graph(result, s);
        const NodeId node = cause->pair.node[s];
        if (!result_trusts_focus(result))
            graph = call_graph_unfocused(graph);
        if (node != ID_NONE)
            bound |= call_graph_self_bound(graph, node) |
                     (graph->focus ? graph->nodes[node].bound : EXACT);
    }
    return bound == EXACT ? EXACT : ESTIMATE;
}

const char *cause_describe_calls(Arena *arena, const Pairs *functions, const Cause *cause)
{
    if (cause->pair.node[OLD] == ID_NONE || cause->pair.node[NEW] == ID_NONE)
        return cause->pair.node[OLD] == ID_NONE ? ", new" : ", gone";
    if (functions->how[cause->pair.node[NEW]] == PAIRED_AS_VARIANTS)
        return ", the variant for another CPU";
    if (cause->calls.old == 0 && cause->calls.new == 0)
        return "";
    if (cause->calls.old == cause->calls.new)
        return ", called as often as before";
    return arena_printf(arena, ", with %s calls to it instead of %s",
                        number_grouped(cause->calls.new).text,
                        number_grouped(cause->calls.old).text);
}

static const char *describe_effect(const CauseWriter *writer, const Effect *effect)
{
    const Cost added = change_delta(effect->calls), count = cost_magnitude(added);
    const char *what = effect->amount > 0 ? "costs more" : "costs less";
    if (added != 0)
        what = arena_printf(writer->arena, "%s %s call%s", number_grouped(count).text,
                            added > 0 ? "more" : "fewer", count == 1 ? "" : "s");
    else if (effect->calls.new > 0)
        what = effect->amount > 0 ? "as many calls, but costlier" : "as many calls, but cheaper";
    if (effect->site.line == 0)
        return what;
    const char *file =
        profile_string(writer->functions->sides[NEW].graph.profile, effect->site.file);
    return arena_printf(writer->arena, "%s, at %s:%s", what, path_base(file),
                        number_unsigned(effect->site.line).text);
}

CauseParts cause_parts(Arena *arena, const Pairs *functions, const Cause *cause)
{
    const CauseWriter writer = {arena, .functions = functions};
    CauseParts parts = {0};
    bool owes_own = cost_magnitude(cause->own) > cost_magnitude(cause->amount) / MINOR;
    for (Id i = 0; i <= cause->effects.count; i++) {
        const Effect *effect = i < cause->effects.count ? &cause->effects.items[i] : NULL;
        if (owes_own && (!effect || cost_magnitude(cause->own) >= cost_magnitude(effect->amount))) {
            const char *why = cause->own > 0 ? "does more itself" : "does less itself";
            VECTOR_PUSH(arena, &parts, (CausePart){cause->own, "(self)", why});
            owes_own = false;
        }
        if (effect)
            VECTOR_PUSH(arena, &parts,
                        (CausePart){effect->amount, name_of(&writer, effect->callee),
                                    describe_effect(&writer, effect), effect});
    }
    if (cost_magnitude(cause->rest) <= cost_magnitude(cause->amount) / MINOR)
        return parts;
    const CausePart passed_on = {cause->rest, "(callers)", "explained by the calls to it"},
                    recursion = {cause->rest, "(recursion)",
                                 "in the functions that it recurses with"};
    VECTOR_PUSH(arena, &parts, (cause->rest > 0) != (cause->amount > 0) ? passed_on : recursion);
    return parts;
}

static CauseText describe_cause(const CauseWriter *writer, const Cause *cause, Bound bound)
{
    const CallGraph *graph = graph_of(writer, cause->pair);
    const NameId file = call_graph_identity(graph, cause->pair.node[pair_side(cause->pair)])->file;
    const char *place =
        file > NAME_UNKNOWN
            ? arena_printf(writer->arena, " (%s)", path_base(profile_string(graph->profile, file)))
            : "";
    CauseText text = {name_of(writer, cause->pair),
                      arena_printf(writer->arena, "%s  %s %s%s", place,
                                   delta_describe(writer->arena, cause->amount, bound),
                                   writer->event,
                                   cause_describe_calls(writer->arena, writer->functions, cause)),
                      table_new(writer->arena, writer->style)};
    if (writer->style->short_names)
        shorten_names(writer->arena, &text.name, 1);
    Table *table = &text.effects;
    table->is_aside = true;
    table_add_column(table, (Column){COLUMN_CHANGE, writer->event, {NULL}});
    table_add_column(table, (Column){COLUMN_NAME, "in", {NULL}});
    table_add_column(table, (Column){COLUMN_TEXT, "why", {NULL}});
    const CauseParts parts = cause_parts(writer->arena, writer->functions, cause);
    for (Id i = 0; i < parts.count; i++) {
        table_add(table, (Cell){.number = parts.items[i].amount, true, (uint8_t)bound});
        table_add(table, cell_text(parts.items[i].name));
        table_add(table, cell_text(parts.items[i].why));
    }
    return text;
}

static void add_data_columns(Table *table, const char *benchmark)
{
    table_add_column(table, (Column){COLUMN_TEXT, NULL, {benchmark ? "benchmark" : NULL}});
    identity_add_columns(table, BY_FUNCTION);
    const Column columns[] = {
        {COLUMN_TEXT, NULL, {"event"}},
        {COLUMN_CHANGE, NULL, {"delta"}},
        {COLUMN_PERCENT, NULL, {"share"}},
        {COLUMN_CHANGE, NULL, {"self"}},
        {COLUMN_LIST, NULL, {"callees"}},
        {COLUMN_FLAG, NULL, {"clear"}},
        {COLUMN_FLAG, NULL, {"exact"}, .sparse = true},
    };
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        table_add_column(table, columns[i]);
}

static void add_data(Table *table, const CauseWriter *writer, const Causes *causes,
                     const Cause *cause)
{
    StringList *callees = ARENA_NEW(writer->arena, StringList, 1);
    for (Id i = 0; i < cause->effects.count; i++)
        VECTOR_PUSH(writer->arena, callees, name_of(writer, cause->effects.items[i].callee));
    function_add_cells(table, graph_of(writer, cause->pair),
                       cause->pair.node[pair_side(cause->pair)], cell_blank());
    table_add(table, cell_text(writer->event));
    table_add(table, cell_number(cause->amount));
    table_add(table, cell_percent(cause->amount, causes->change));
    table_add(table, cell_number(cause->own));
    table_add(table, cell_list(callees));
    table_add(table, cell_number(causes->is_clear));
}

// That of the first limit on a cost that failed, since that is what wants explaining.
static MetricPair choose_metric(const Diff *diff)
{
    for (Id i = 0; i < diff->verdict.failures.count; i++) {
        for (Id k = 0; k < diff->gate.limits.count; k++) {
            const Limit *limit = &diff->gate.limits.items[k];
            if (!limit_is_on_calls(limit) &&
                string_equal(limit->event, diff->verdict.failures.items[i].event))
                return limit->metric;
        }
    }
    return diff->result->sort;
}

Explanation explanation_build(const Report *report, const Diff *diff, const char *benchmark)
{
    Explanation explanation = {.data = table_new(report->arena, &report->style)};
    if (report->style.format == FORMAT_CSV)
        return explanation;
    const MetricPair metric = choose_metric(diff);
    const CauseWriter writer = {
        report->arena, &report->style, &diff->result->comparison->functions,
        text_copy(report->arena, text_of(result_metric(diff->result, metric)->name))};
    const Causes causes = view_causes(diff->report->arena, diff->result, metric);
    add_data_columns(&explanation.data, benchmark);
    for (Id i = 0; i < causes.list.count; i++) {
        const Cause *cause = &causes.list.items[i];
        const Bound bound = cause_bound(diff->result, cause);
        if (i < MOST_CAUSES)
            VECTOR_PUSH(report->arena, &explanation.causes, describe_cause(&writer, cause, bound));
        table_add(&explanation.data, cell_text(benchmark));
        add_data(&explanation.data, &writer, &causes, cause);
        table_add(&explanation.data, cell_number_if(bound != EXACT, false));
    }
    table_copy_strings(&explanation.data);
    if (causes.list.count > 0 && !causes.is_clear)
        explanation.doubt = arena_printf(
            report->arena, "No clear cause: the change in %s is spread over %s functions.",
            writer.event, number_grouped(causes.involved).text);
    if (causes.list.count > 0 && causes.workload >= 0.1 &&
        (causes.workload > 1.02 || causes.workload < 0.98))
        explanation.workload =
            arena_printf(report->arena, "Most functions have %s times the calls that they had.",
                         number_fixed(causes.workload, 2).text);
    return explanation;
}

void document_explanation(Document *document, Explanation *explanation, uint32_t most)
{
    if (!style_is_for_people(document->style)) {
        document_table(document, "causes", &explanation->data);
        return;
    }
    if (explanation->doubt)
        document_heading(document, explanation->doubt);
    for (Id i = 0; i < MIN(explanation->causes.count, explanation->doubt ? 1 : most); i++) {
        CauseText *cause = &explanation->causes.items[i];
        document_heading_about(document,
                               explanation->doubt ? "Largest part: " : "Cause: ", cause->name,
                               cause->summary);
        document_table(document, NULL, &cause->effects);
    }
    if (explanation->workload)
        document_remark(document, explanation->workload);
}
