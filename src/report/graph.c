// The call graph as DOT.
#include "callsift/base/path.h"
#include "callsift/output/dot.h"
#include "callsift/output/escape.h"
#include "callsift/output/shorten.h"
#include "callsift/report/cells.h"
#include "callsift/view/outline.h"
#include "picture.h"

#define TIMES "\xc3\x97"

// What a person can take in. A threshold that the user gives lifts these.
enum { READABLE_NODES = 40, READABLE_EDGES = 70 };
enum { UNBROKEN_BYTES = 30, NAME_COLUMNS = 48, TITLE_COLUMNS = 90 };

typedef struct {
    const Report *report;
    const Result *result;
    const CallGraph *graph;
    MetricId metric;
    Outline outline;
    Cost total;
    Id *number_of; // by node: its place in outline.nodes
} Drawing;

static OutlineRules read_rules(const ShowOptions *options)
{
    const char *nodes = options->node_threshold, *edges = options->edge_threshold;
    return (OutlineRules){.depth = options->depth.given ? options->depth.number : UINT64_MAX,
                          .node_threshold = percent_or(nodes, 0.5),
                          .edge_threshold = percent_or(edges, 0.1),
                          .most_nodes = nodes ? UINT32_MAX : READABLE_NODES,
                          .most_edges = nodes || edges ? UINT32_MAX : READABLE_EDGES};
}

PRINTF_LIKE(3, 4)
static void add_line(const Drawing *drawing, StringList *lines, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *line = arena_vprintf(drawing->report->arena, format, arguments);
    va_end(arguments);
    VECTOR_PUSH(drawing->report->arena, lines, line);
}

// As "~12.34%".
static const char *spell_share(const Drawing *drawing, Cost cost, Bound bound)
{
    static const char *const MARKS[] = {
        "", [UPPER_BOUND] = "\xe2\x89\xa4 ", [LOWER_BOUND] = "\xe2\x89\xa5 ", [ESTIMATE] = "~"};
    return arena_printf(drawing->report->arena, "%s%s%%", MARKS[bound],
                        number_fixed(percent_of(cost, drawing->total), 2).text);
}

// As "+1,200"; NULL if there is no change to show.
static const char *spell_change(const Drawing *drawing, const Figure *figure)
{
    const Result *result = drawing->result;
    const Cost delta = change_delta(figure_change(figure, result->sort));
    if (!result->has_old || delta == 0)
        return NULL;
    return arena_printf(drawing->report->arena, "%s%s%s",
                        figure_change_bound(result, figure, result->sort) == EXACT ? "" : "~",
                        delta > 0 ? "+" : "", number_grouped(delta).text);
}

static const char *fit(const Drawing *drawing, const char *name)
{
    const bool is_short = drawing->report->style.short_names;
    return is_short ? picture_label(drawing->report->arena, name, NAME_COLUMNS) : name;
}

static const char *shorten(const Drawing *drawing, const char *name, size_t columns)
{
    Arena *arena = drawing->report->arena;
    return drawing->report->style.short_names
               ? name_fit(arena, text_printable(arena, text_of(name)).bytes, columns)
               : name;
}

static void write_caption(const Drawing *drawing)
{
    const CallGraph *graph = drawing->graph;
    const Result *result = drawing->result;
    const Outline *outline = &drawing->outline;
    const Figure whole = whole_figure(result);
    const Bound bound = figure_bound(result, &whole, result->sort);
    StringList lines = {0};
    add_line(drawing, &lines, "%s",
             picture_label(drawing->report->arena, picture_title(graph->profile), TITLE_COLUMNS));
    const char *focus =
        picture_label(drawing->report->arena,
                      focus_describe(drawing->report->arena, result->filter), TITLE_COLUMNS);
    add_line(drawing, &lines, "%s of %s functions. Shares are of %s%s %s%s: inclusive, then self.",
             number_grouped(outline->nodes.count).text, number_grouped(graph->count).text,
             bound == EXACT ? "all " : bound_words(bound), number_grouped(drawing->total).text,
             call_graph_metric(graph, drawing->metric)->name, focus);
    if ((graph->focus && !graph->focus->is_exact) || graph->costs->estimated)
        add_line(drawing, &lines, ESTIMATE_REMARK);
    if (result->has_old)
        add_line(drawing, &lines, "Changes are from %s, which had %s. What is gone is not drawn.",
                 path_base(result->profiles[OLD]->origin.path),
                 cost_describe(drawing->report->arena, figure_change(&whole, result->sort).old,
                               whole.bounds[OLD]));
    if (profile_bound(graph->profile) != EXACT)
        add_line(drawing, &lines, "All costs are upper bounds: some may be counted twice.");
    if (outline->nodes_capped)
        add_line(drawing, &lines,
                 "Of %s functions over the threshold, these are where cost stays or branches; "
                 "--node-threshold=0.5 draws all.",
                 number_grouped(outline->nodes_over).text);
    if (outline->edges_capped)
        add_line(drawing, &lines,
                 "The lightest calls are left out; --edge-threshold=0.1 draws them.");
    add_line(drawing, &lines, " ");
    dot_begin(drawing->report->out, &lines);
}

// A long C++ name is broken after its scope, which keeps the drawing narrow.
static void add_name(const Drawing *drawing, StringList *lines, const char *name)
{
    name = shorten(drawing, name, 3 * NAME_COLUMNS / 2);
    const size_t length = strlen(name);
    size_t scope = 0;
    if (drawing->report->style.short_names && length > UNBROKEN_BYTES)
        for (const char *at = name; (at = strstr(at, "::")) && at < name + 3 * length / 4; at += 2)
            scope = (size_t)(at - name) + 2;
    if (scope > strlen("std::")) {
        add_line(drawing, lines, "%s",
                 fit(drawing, arena_string(drawing->report->arena, name, scope)));
        name += scope;
    }
    add_line(drawing, lines, "%s", fit(drawing, name));
}

static void write_node(const Drawing *drawing, NodeId id, const char *name, bool has_namesake)
{
    const CallGraph *graph = drawing->graph;
    const Result *result = drawing->result;
    const Row row = view_function(result, result_pair(result, id));
    const Function *function = call_graph_identity(graph, id);
    const char *file = picture_place(graph->profile, function->file);
    const char *object = picture_place(graph->profile, function->object);
    const Cost inclusive = cost_row(&graph->inclusive, id)[drawing->metric];
    const Cost self = cost_row(&graph->self, id)[drawing->metric];

    Buffer tooltip = {.arena = drawing->report->arena};
    buffer_add_string(&tooltip, call_graph_name(graph, id));
    if (file)
        buffer_add_item(&tooltip, " in ", file);
    if (object)
        buffer_add_item(&tooltip, " of ", object);
    DotNode dot = {drawing->number_of[id], .tooltip = buffer_text(&tooltip).bytes,
                   .heat = percent_of(inclusive, drawing->total),
                   .weight = percent_of(self, drawing->total)};
    add_name(drawing, &dot.lines, name);
    if (has_namesake && (file || object))
        add_line(drawing, &dot.lines, "%s", fit(drawing, path_base(file ? file : object)));
    add_line(drawing, &dot.lines, "%s (self %s)",
             spell_share(drawing, inclusive, figure_bound(result, &row.inclusive, result->sort)),
             spell_share(drawing, self, figure_bound(result, &row.self, result->sort)));
    const char *change = spell_change(drawing, &row.inclusive),
               *own = spell_change(drawing, &row.self);
    if (change || own)
        add_line(drawing, &dot.lines, "%s (self %s)", change ? change : "0", own ? own : "0");
    if (row.calls.is_known && row.calls.values.new > 0)
        add_line(drawing, &dot.lines, "%s" TIMES, number_grouped(row.calls.values.new).text);
    dot_node(drawing->report->out, &dot);
}

// The plain and the recursive calls between two functions make one arrow. Recursive calls lie
// inside each other, so they have a count but no share.
static void write_calls(const Drawing *drawing, Edge edge, bool *written)
{
    const CallGraph *graph = drawing->graph;
    DotEdge dot = {drawing->number_of[edge.caller], drawing->number_of[edge.callee],
                   .line = DOT_DOTTED};
    for (edge.recursive = 0; edge.recursive <= 1; edge.recursive++) {
        const Id id = call_graph_find_edge(graph, edge);
        if (id == ID_NONE)
            continue;
        written[id] = true;
        const CallRow row = view_edge(drawing->result, id);
        const Cost count = row.calls.is_known ? row.calls.values.new : 0;
        if (!edge.recursive) {
            const Cost cost = outline_edge_cost(graph, id, drawing->metric);
            dot.heat = percent_of(cost, drawing->total);
            dot.line = DOT_SOLID;
            add_line(drawing, &dot.lines, " %s",
                     spell_share(drawing, cost,
                                 figure_bound(drawing->result, &row.cost, drawing->result->sort)));
        }
        const char *change = spell_change(drawing, &row.cost);
        if (change)
            add_line(drawing, &dot.lines, " %s", change);
        if (count > 0)
            add_line(drawing, &dot.lines, " %s%s" TIMES "%s", row.calls.bound == EXACT ? "" : "~",
                     number_grouped(count).text, edge.recursive ? " recursive" : "");
        else if (edge.recursive)
            add_line(drawing, &dot.lines, " recursive");
    }
    dot_edge(drawing->report->out, &dot);
}

static void write_bridge(const Drawing *drawing, const Bridge *bridge)
{
    DotEdge dot = {drawing->number_of[bridge->caller], drawing->number_of[bridge->callee],
                   .heat = percent_of(bridge->width, drawing->total), .line = DOT_DASHED};
    const Bound of_calls = metric_call_bound(call_graph_metric(drawing->graph, drawing->metric));
    add_line(drawing, &dot.lines, " %s",
             spell_share(drawing, bridge->cost,
                         bound_join(of_calls, bridge->is_exact ? EXACT : UPPER_BOUND)));
    const char *through =
        picture_names(drawing->report, drawing->graph, &(IdList){(Id[]){bridge->through}, 1})[0];
    if (bridge->skipped == 1)
        add_line(drawing, &dot.lines, " via %s",
                 fit(drawing, shorten(drawing, through, NAME_COLUMNS)));
    else
        add_line(drawing, &dot.lines, " via %u functions", bridge->skipped);
    dot_edge(drawing->report->out, &dot);
}

static void write_drawing(Drawing *drawing)
{
    const CallGraph *graph = drawing->graph;
    const Outline *outline = &drawing->outline;
    Arena *arena = drawing->report->arena;
    const char **names = picture_names(drawing->report, graph, &outline->nodes);
    uint32_t *name_uses = ARENA_NEW(arena, uint32_t, names_count(graph->grouping.names));
    drawing->number_of = arena_ids(arena, graph->count);
    for (Id i = 0; i < outline->nodes.count; i++) {
        drawing->number_of[outline->nodes.items[i]] = i;
        name_uses[call_graph_identity(graph, outline->nodes.items[i])->name]++;
    }

    write_caption(drawing);
    for (Id i = 0; i < outline->nodes.count; i++) {
        const NodeId node = outline->nodes.items[i];
        write_node(drawing, node, names[i], name_uses[call_graph_identity(graph, node)->name] > 1);
    }
    bool *written = ARENA_NEW(arena, bool, graph->edges.count);
    for (Id i = 0; i < outline->edges.count; i++)
        if (!written[outline->edges.items[i]])
            write_calls(drawing, graph->edges.items[outline->edges.items[i]], written);
    for (Id i = 0; i < outline->bridges.count; i++)
        write_bridge(drawing, &outline->bridges.items[i]);
    dot_end(drawing->report->out);
}

static bool graph_report(Report *report, const ShowOptions *options, const Profile *base,
                         const Profile *profile)
{
    const Result *result = picture_open(report, base, profile, false);
    if (!result)
        return false;
    Drawing drawing = {report, result, result_graph(result, NEW), result->sort.id[NEW],
                       .total = result_whole(result, result->sort)};
    const OutlineRules rules = read_rules(options);
    drawing.outline = view_outline(report->arena, result, &rules);
    const Filter *filter = result->filter;
    if (filter->root && filter->leaf && drawing.outline.nodes.count == 0)
        return FAIL(report->error, "no calls lead from %s to %s%s", filter->root, filter->leaf,
                    options->depth.given ? " within that --depth" : "");
    write_drawing(&drawing);
    return true;
}

static unsigned graph_needs(const Report *report, const ShowOptions *options)
{
    (void)report, (void)options;
    return KEEP_CALLS;
}

const Viewer GRAPH_VIEWER = {graph_needs, graph_report};
