// The causes of a change, in words and as data.
#include "callsift/base/path.h"
#include "callsift/base/qualified.h"
#include "callsift/output/shorten.h"
#include "diff.h"

enum { MINOR = 100 }; // less than this part of a cause is not worth a line
enum { MOST_DIFFERENCES = 6 };

typedef struct {
    Arena *arena;
    const Style *style;
    const Pairs *functions;
    const char *event;
    const EditOptions *edits;
    Cost old_total; // 0 if the causes are no parts of it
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
    // A heap profile has only the functions that allocate.
    if (functions->sides[NEW].graph.profile->traits.is_heap)
        return "";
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
    if (effect->is_indirect)
        return arena_printf(writer->arena, "%s, but was not edited", what);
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

// The function of the source, and the one that it was inlined in or NULL.
static void name_cause(const CauseWriter *writer, const Cause *cause, const char *names[2])
{
    const bool is_inlined = cause->host.node[pair_side(cause->host)] != ID_NONE;
    Text own = text_of(name_of(writer, cause->pair));
    own.length -= text_ends_with(own, INLINED_SUFFIX) ? strlen(INLINED_SUFFIX) : 0;
    names[0] = text_copy(writer->arena, own);
    names[1] = is_inlined ? name_of(writer, cause->host) : NULL;
    if (cause->edit.file && cause->edit.inlined.length > 0) {
        names[1] = names[0];
        names[0] = text_copy(writer->arena, cause->edit.inlined);
    }
}

static void add_span(Arena *arena, Spans *spans, const char *before, Span span)
{
    VECTOR_PUSH(arena, spans, (Span){before});
    VECTOR_PUSH(arena, spans, span);
}

// "f (a.c)  +300 Ir", or for an edit "f (inlined in g), a.c:7  +3.3% (+300 Ir)"
static Spans spell_heading(const CauseWriter *writer, const Cause *cause, Bound bound,
                           const char *const names[2])
{
    Arena *arena = writer->arena;
    const CallGraph *graph = graph_of(writer, cause->pair);
    const NameId file = call_graph_identity(graph, cause->pair.node[pair_side(cause->pair)])->file;
    const char *amount =
        arena_printf(arena, "%s %s", delta_describe(arena, cause->amount, bound), writer->event);
    Spans spans = {0};
    add_span(arena, &spans, "", (Span){names[0], true});
    if (names[1])
        add_span(arena, &spans, " (inlined in ", (Span){names[1], true});
    const bool has_file = !cause->edit.file && file > NAME_UNKNOWN;
    if (has_file)
        add_span(arena, &spans, names[1] ? ", " : " (",
                 (Span){arena_printf(arena, "%s", path_base(profile_string(graph->profile, file))),
                        true});
    VECTOR_PUSH(arena, &spans, (Span){names[1] || has_file ? ")" : ""});
    if (cause->edit.file)
        add_span(arena, &spans, ", ",
                 (Span){edit_describe(arena, cause->edit), true,
                        hunk_address(arena, writer->edits, cause->edit)});
    if (cause->edit.file && writer->old_total > 0)
        amount = arena_printf(arena, "%s%s%% (%s)", cause->amount > 0 ? "+" : "",
                              number_fixed(percent_of(cause->amount, writer->old_total), 1).text,
                              amount);
    add_span(arena, &spans, "  ", (Span){amount});
    VECTOR_PUSH(arena, &spans, (Span){cause_describe_calls(arena, writer->functions, cause)});
    return spans;
}

static CauseText describe_cause(const CauseWriter *writer, const Cause *cause, Bound bound)
{
    const char *names[2];
    name_cause(writer, cause, names);
    for (size_t i = 0; i < COUNT_OF(names) && names[i]; i++)
        names[i] = name_with_module(writer->arena, names[i]);
    if (writer->style->short_names)
        shorten_names(writer->arena, names, names[1] ? 2 : 1);
    CauseText text = {names[0], spell_heading(writer, cause, bound, names),
                      cause->edit.file ? hunk_excerpt(writer->arena, cause->edit) : (StringList){0},
                      table_new(writer->arena, writer->style)};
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
        {COLUMN_PATH, NULL, {"edit", "file"}, .nullable = true},
        {COLUMN_LABEL, NULL, {"edit", "line"}},
        {COLUMN_NAME, NULL, {"inlined_in"}},
        {COLUMN_CHANGE, NULL, {"indirect"}, .sparse = true},
        {COLUMN_FLAG, NULL, {"guess"}, .sparse = true},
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
        if (!cause->effects.items[i].is_indirect)
            VECTOR_PUSH(writer->arena, callees, name_of(writer, cause->effects.items[i].callee));
    const CallGraph *graph = graph_of(writer, cause->pair);
    const Function *identity = call_graph_identity(graph, cause->pair.node[pair_side(cause->pair)]);
    const PatchFile *edited = cause->edit.file;
    const char *names[2];
    name_cause(writer, cause, names);
    table_add(table, cell_text(names[0]));
    table_add(table, cell_text(edited && cause->edit.inlined.length > 0
                                   ? edited->paths[NEW]
                                   : names_string(graph->grouping.names, identity->file)));
    table_add(table, cell_text(names_string(graph->grouping.names, identity->object)));
    table_add(table, cell_text(writer->event));
    table_add(table, cell_number(cause->amount));
    table_add(table, cell_percent(cause->amount, causes->change));
    table_add(table, cell_number(cause->own));
    table_add(table, cell_list(callees));
    table_add(table, cell_number(causes->is_clear));
    table_add(table, cell_text(edited ? edited->paths[NEW] : NULL));
    table_add(table, cell_number(edited ? edited->lines.items[cause->edit.line].numbers[NEW] : 0));
    table_add(table, cell_text(names[1]));
    table_add(table, cell_number_if(cause->indirect != 0, cause->indirect));
    table_add(table, cell_number_if(cause_is_guess(cause), true));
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

static bool is_within_noise(const Diff *diff, MetricPair metric)
{
    const Totals *totals = &diff->result->totals;
    const Change total = total_change(totals->inside, metric);
    const Cost change =
        cost_saturated_sum(change_delta(total), totals_started_delta(totals, metric));
    return diff->verdict.failures.count == 0 &&
           !allowance_exceeded(diff->gate.noise, cost_magnitude(change), total.old);
}

static const Result *open_closeup(const Diff *diff, const char *event, bool with_inlines)
{
    const Profile *profiles =
        diff->closeup.load ? diff->closeup.load(diff->closeup.context, with_inlines) : NULL;
    if (!profiles)
        return NULL;
    Warnings repeated = {0};
    Report report = *diff->report;
    report.warnings = &repeated;
    report.error = &(Error){""};
    const Result *result = diff_open(&report, diff->options, &profiles[OLD], &profiles[NEW],
                                     (Needs){.more = &(StringList){&event, 1, 1}});
    arena_free(&repeated.arena);
    return result;
}

// The same comparison with lines, if they are to be had. Inlined calls are taken apart only where
// that leaves the filter's choice as it is, and its shares exact.
static const Result *look_closer(const Diff *diff, const char *event)
{
    const Filter *filter = diff->result->filter;
    const Result *result =
        filter->leaf || filter_drops(filter) ? NULL : open_closeup(diff, event, true);
    if (!result || result_trusts_focus(result) < result_trusts_focus(diff->result))
        result = open_closeup(diff, event, false);
    return result ? result : diff->result;
}

static Evidence gather_evidence(const Diff *diff, const Result *result)
{
    Arena *arena = diff->report->arena;
    const EditOptions *options = &diff->options->edits;
    SourceSearch *search = ARENA_NEW(arena, SourceSearch, 1);
    *search = (SourceSearch){.path_maps = result->search->path_maps, result->search->output};
    for (Id i = 0; i < result->search->directories.count; i++)
        VECTOR_PUSH(arena, &search->directories, result->search->directories.items[i]);
    for (Id i = 0; i < options->folders.count; i++)
        VECTOR_PUSH(arena, &search->directories, options->folders.items[i]);
    return evidence_gather(arena, result, search, options->patch, options->is_given);
}

static Spans spell_remark(Arena *arena, const char *start, const Causes *causes, const char *advice)
{
    const StringList *others = &causes->others;
    Spans spans = {0};
    VECTOR_PUSH(arena, &spans, (Span){start});
    for (Id i = 0; i < MIN(others->count, (uint32_t)MOST_DIFFERENCES); i++)
        add_span(arena, &spans, i == 0 ? " What else differs: " : ", ",
                 (Span){arena_printf(arena, "%s", others->items[i]), i >= causes->first_file});
    const char *end = others->count > MOST_DIFFERENCES
                          ? arena_printf(arena, " and %u more.", others->count - MOST_DIFFERENCES)
                          : ".";
    VECTOR_PUSH(arena, &spans, (Span){others->count > 0 ? end : advice});
    return spans;
}

// For a first cause that the edits do not bear out.
static Spans doubt_edits(Arena *arena, const Causes *causes)
{
    const Cause *first = &causes->list.items[0];
    if (causes->lacks_source)
        return spell_remark(arena, "The edits cannot be placed; build with -g.", causes, "");
    if (!first->edit.file)
        return spell_remark(arena, "No edited function explains this change.", causes,
                            " Look for a change in a header, a -D flag or the input.");
    if (cause_is_guess(first))
        return spell_remark(arena,
                            "This is a guess: the cost changed in code that was not edited, and "
                            "this is the nearest edit.",
                            causes, "");
    return (Spans){0};
}

Explanation explanation_build(const Report *report, const Diff *diff, const char *benchmark)
{
    Explanation explanation = {.data = table_new(report->arena, &report->style)};
    if (report->style.format == FORMAT_CSV)
        return explanation;
    const MetricPair chosen = choose_metric(diff);
    if (is_within_noise(diff, chosen))
        return explanation;
    const char *event =
        text_copy(report->arena, text_of(result_metric(diff->result, chosen)->name));
    const Result *result = look_closer(diff, event);
    const MetricPair metric = result_find_metric(result, event);
    const CauseWriter writer = {
        report->arena,
        &report->style,
        &result->comparison->functions,
        event,
        &diff->options->edits,
        result_trusts_focus(result) ? total_change(result->totals.inside, metric).old : 0};
    const Evidence evidence = gather_evidence(diff, result);
    const Causes causes = view_causes(diff->report->arena, result, metric, &evidence);
    add_data_columns(&explanation.data, benchmark);
    for (Id i = 0; i < causes.list.count; i++) {
        const Cause *cause = &causes.list.items[i];
        const Bound bound = cause_bound(result, cause);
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
    if (causes.list.count > 0 && evidence.is_known)
        explanation.remark = doubt_edits(report->arena, &causes);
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
        cause->heading.items[0].text = explanation->doubt ? "Largest part: " : "Cause: ";
        document_spans(document, &cause->heading, true);
        document_hunk(document, &cause->hunk);
        document_table(document, NULL, &cause->effects);
        if (i == 0 && explanation->remark.count > 0)
            document_spans(document, &explanation->remark, false);
    }
}
