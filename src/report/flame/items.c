// The colour and the tooltip of each function in a flame graph.
#include "callsift/base/path.h"
#include "callsift/model/symbol.h"
#include "callsift/output/escape.h"
#include "callsift/output/shorten.h"
#include "flame.h"

enum {
    NEUTRAL = 0xdcdcdc,
    PROGRAM_FROM = 0xf5905a,
    PROGRAM_TO = 0xfbd062,
    LIBRARY_FROM = 0x8fbfe8,
    LIBRARY_TO = 0x93d6b5,
    SHADES = 256,
};

// The same in every run, unlike hash_bytes.
static unsigned shade_of(Text text)
{
    uint32_t hash = 0;
    for (size_t i = 0; i < text.length; i++)
        hash = (hash + (unsigned char)text.bytes[i]) * 0x9e3779b1U;
    return hash / (UINT32_MAX / SHADES + 1);
}

// Each library has its own hue, and the shades of its functions tell neighbours apart.
static Colour function_colour(const Names *names, const Function *function, bool *in_library)
{
    const Text object = path_tail(names_text(names, function->object), 1);
    const unsigned shade = shade_of(names_text(names, function->name));
    if (text_is(object, "???") && symbol_is_address(names_text(names, function->name)))
        return NEUTRAL;
    if (path_library_name(object).length == 0 || text_is(object, "[unknown]"))
        return colour_between(PROGRAM_FROM, PROGRAM_TO, shade, SHADES);
    *in_library = true;
    const Colour hue = colour_between(LIBRARY_FROM, LIBRARY_TO, shade_of(object), SHADES);
    return colour_between(hue, 0xffffff, shade, 2.5 * (double)SHADES);
}

static void add_cost(Buffer *facts, const char *what, Cost cost, Bound bound, Cost total)
{
    buffer_add_string(facts, what);
    buffer_add_string(facts, bound_words(bound));
    buffer_add_string(facts, number_grouped(cost).text);
    buffer_add_string(facts, " (");
    buffer_add_string(facts, number_fixed(percent_of(cost, total), 2).text);
    buffer_add_string(facts, "%)");
}

static void add_delta(Buffer *facts, const char *what, Cost delta, Bound bound)
{
    buffer_add_string(facts, what);
    delta_add(facts, delta, bound);
}

static void add_change(Buffer *facts, const Flame *flame, const FrameChange *change)
{
    const bool by_stack = flame->changes->by_stack;
    buffer_add_string(facts, change->is_new ? "\nNew" : "\nChange");
    buffer_add_string(facts, by_stack ? " on this stack" : "");
    if (by_stack && flame->options->reverse) {
        add_delta(facts, ": ", change->inclusive, EXACT);
        return;
    }
    add_delta(facts, ": self ", change->self, (Bound)change->self_bound);
    if (change->inclusive_known)
        add_delta(facts, ", inclusive ", change->inclusive, EXACT);
}

static const char *list_facts(const Flame *flame, const FlameItem *item, Buffer *facts)
{
    const NodeId id = (NodeId)item->node;
    const CallGraph *graph = flame->graph;
    const Cost calls = graph->nodes[id].calls;
    const Cost total = metric_total(call_graph_metric(graph, flame->metric));
    facts->length = 0;
    add_cost(facts,
             filter_focuses(flame->result->filter) ? "In the whole profile: self "
                                                   : "Function: self ",
             cost_row(&graph->self, id)[flame->metric], call_graph_self_bound(graph, id), total);
    add_cost(facts, ", inclusive ", cost_row(&graph->inclusive, id)[flame->metric],
             call_graph_bound(graph, id, flame->metric), total);
    if (calls > 0) {
        buffer_add_item(facts, ", ", number_grouped(calls).text);
        buffer_add_string(facts, calls == 1 ? " call" : " calls");
    }
    if (flame->changes)
        add_change(facts, flame, &item->change);
    return text_copy(facts->arena, buffer_text(facts));
}

static const char *describe_place(Arena *arena, const Profile *profile, const Function *place)
{
    const char *const names[] = {picture_place(profile, place->file),
                                 picture_place(profile, place->object)};
    Buffer text = {.arena = arena};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (names[i]) {
            buffer_add_item(&text, "\n", i == 0 ? "File: " : "Object: ");
            buffer_add(&text, text_printable(arena, text_of(names[i])));
        }
    }
    return buffer_text(&text).bytes;
}

static void add_briefs(Arena *arena, ChartItem *item, const char *name)
{
    const char *longer = item->label;
    for (uint32_t scopes = 2, count = 0; scopes > 0; scopes--) {
        const char *brief = name_core(arena, name, scopes);
        if (strlen(brief) < strlen(longer) && brief[0] != '\0')
            longer = item->briefs[count++] = brief;
    }
}

void flame_describe(const Flame *flame, FlameChart *chart, const FlameItems *items)
{
    Arena *arena = flame->report->arena;
    const Profile *profile = flame->graph->profile;
    IdList nodes = {0};
    for (Id i = 0; i < items->count; i++)
        VECTOR_PUSH(arena, &nodes, (NodeId)items->items[i].node);
    const char **labels = picture_names(flame->report, flame->graph, &nodes);
    VECTOR_PUSH(arena, &chart->places, "");
    VECTOR_PUSH(arena, &chart->items, (ChartItem){"all", "all", "", 0, NEUTRAL});

    KEY_TABLE(Function) places = {0};
    Buffer facts = {.arena = arena};
    bool has_libraries = false;
    for (Id i = 0; i < nodes.count; i++) {
        const NodeId node = nodes.items[i];
        const Function *function = call_graph_identity(flame->graph, node);
        const Function place = {ID_NONE, function->file, function->object};
        // Otherwise most narrow frames of a C++ program would read the same.
        Text label = text_of(labels[i]);
        if (flame->report->style.short_names)
            text_take_prefix(&label, "std::");
        ChartItem item = {label.bytes, call_graph_name(flame->graph, node),
                          list_facts(flame, &items->items[i], &facts),
                          1 + KEY_TABLE_ADD(arena, &places, &place),
                          flame->changes ? NEUTRAL
                                         : function_colour(flame->graph->grouping.names, function,
                                                           &has_libraries)};
        if (flame->report->style.short_names && strpbrk(label.bytes, ":(<"))
            add_briefs(arena, &item, labels[i]);
        VECTOR_PUSH(arena, &chart->items, item);
    }
    for (Id i = 0; i < places.count; i++)
        VECTOR_PUSH(arena, &chart->places, describe_place(arena, profile, &places.items[i]));

    if (flame->changes)
        changes_paint(flame, items, chart);
    if (has_libraries) {
        VECTOR_PUSH(arena, &chart->legend,
                    (ChartKey){"program", colour_between(PROGRAM_FROM, PROGRAM_TO, 1, 2)});
        VECTOR_PUSH(arena, &chart->legend,
                    (ChartKey){"libraries", colour_between(LIBRARY_FROM, LIBRARY_TO, 1, 2)});
    }
}
