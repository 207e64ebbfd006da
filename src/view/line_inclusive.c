// A line's inclusive cost is what it spends itself and in its calls, unless it runs again inside
// one of those. That happens under recursion, and where one line is in several functions:
//
//     9   std::sort(v.begin(), v.end(), [](P a, P b) { return a.key < b.key; });
//
// Here the lambda runs only inside the call that main makes on line 9, so that call has all of its
// cost already. A function that the line's calls lead to, and others too, may or may not be counted
// already, and the figure is then an upper bound. The lines are worked out 64 at a time, a bit
// each.
#include "callsift/analysis/places.h"
#include "lines.h"

enum { BATCH = 64 };

// The self cost or a call of one function on one line.
typedef struct {
    Id line;
    FunctionId function;
    const LineCosts *costs;
    Id row;
} Item;

typedef struct {
    Arena arena;
    Rows *rows;
    const Selection *selection;
    const CallGraph *graph;
    KEY_TABLE(LineKey) keys;
    VECTOR(Item) items;
    Buckets items_by_line;

    const ArcList *calls;
    Buckets outgoing;
    Id *line_of_call;
    Id *slots;                // by line: its bit in the batch at hand, or ID_NONE
    uint64_t *under, *beside; // by function: the lines that it can run inside, and outside
} Summing;

static Id find_line(const Summing *summing, FragmentId fragment, uint64_t line)
{
    const Fragment part = summing->graph->profile->fragments.items[fragment];
    const NodeId node = summing->graph->grouping.group_of[part.function];
    const LineKey key = line_key(part.file, line, node);
    return summing->selection->kept[node] ? KEY_TABLE_FIND(&summing->keys, &key) : ID_NONE;
}

static void add_item(Summing *summing, FragmentId fragment, Position position,
                     const LineCosts *costs, Id row)
{
    VECTOR_PUSH(&summing->arena, &summing->items,
                (Item){find_line(summing, fragment, position.line),
                       profile_owner(summing->graph->profile, fragment), costs, row});
}

static uint64_t bit_of(const Summing *summing, Id line)
{
    return line != ID_NONE && summing->slots[line] != ID_NONE ? (uint64_t)1 << summing->slots[line]
                                                              : 0;
}

// Passes each function's bits on to all that it calls; with `avoids_line`, not by a call on that
// line.
static void spread(const Summing *summing, uint64_t *bits, bool avoids_line)
{
    const uint32_t count = summing->graph->profile->functions.count;
    Arena scratch = {0};
    IdList waiting = {0};
    bool *is_waiting = ARENA_NEW(&scratch, bool, count);
    for (FunctionId id = 0; id < count; id++)
        if ((is_waiting[id] = bits[id] != 0))
            VECTOR_PUSH(&scratch, &waiting, id);
    for (Id next = 0; next < waiting.count; next++) {
        const FunctionId caller = waiting.items[next];
        is_waiting[caller] = false;
        for (uint32_t i = 0; i < buckets_size(&summing->outgoing, caller); i++) {
            const Id call = buckets_at(&summing->outgoing, caller)[i];
            const FunctionId callee = summing->calls->items[call].to;
            const uint64_t barred = avoids_line ? bit_of(summing, summing->line_of_call[call]) : 0;
            const uint64_t added = bits[caller] & ~barred & ~bits[callee];
            bits[callee] |= added;
            if (added != 0 && !is_waiting[callee]) {
                is_waiting[callee] = true;
                VECTOR_PUSH(&scratch, &waiting, callee);
            }
        }
    }
    arena_free(&scratch);
}

static const Item *item_at(const Summing *summing, Id line, uint32_t index)
{
    return &summing->items.items[buckets_at(&summing->items_by_line, line)[index]];
}

// The line's one function, if the profile tells its outermost activations apart; or ID_NONE.
static NodeId find_levelled_node(const Summing *summing, Id line)
{
    const NodeId *node_of = summing->graph->grouping.group_of;
    const uint32_t count = buckets_size(&summing->items_by_line, line);
    const NodeId node = count > 0 ? node_of[item_at(summing, line, 0)->function] : ID_NONE;
    for (uint32_t i = 1; i < count; i++)
        if (node_of[item_at(summing, line, i)->function] != node)
            return ID_NONE;
    return node != ID_NONE && summing->graph->nodes[node].by_levels ? node : ID_NONE;
}

// A path of calls need not be one that ever ran. The levels rule some out: no outermost activation
// runs inside its own line, and every nested one runs inside an outermost one.
static void follow_calls(Summing *summing, const Id *lines, uint32_t count)
{
    const Grouping *grouping = &summing->graph->grouping;
    const uint32_t functions = summing->graph->profile->functions.count;
    uint64_t *levelled = ARENA_NEW(&summing->arena, uint64_t, summing->graph->count),
             any_levelled = 0;
    for (uint32_t i = 0; i < count; i++) {
        summing->slots[lines[i]] = i;
        const NodeId node = find_levelled_node(summing, lines[i]);
        if (node != ID_NONE)
            any_levelled |= levelled[node] |= bit_of(summing, lines[i]);
    }
    memset(summing->under, 0, functions * sizeof(uint64_t));
    for (Id call = 0; call < summing->calls->count; call++)
        summing->under[summing->calls->items[call].to] |=
            bit_of(summing, summing->line_of_call[call]);
    spread(summing, summing->under, false);
    for (FunctionId id = 0; id < functions; id++) {
        const NodeId node = grouping->group_of[id];
        const uint64_t outermost = node != ID_NONE && !grouping->nested[id] ? levelled[node] : 0;
        summing->under[id] &= ~outermost;
        summing->beside[id] = outermost | (~summing->under[id] & ~any_levelled);
    }
    spread(summing, summing->beside, true);
    arena_release(&summing->arena, levelled);
}

static void sum_line(const Summing *summing, Id line)
{
    const CallGraph *graph = summing->graph;
    const uint32_t width = graph->self.width, count = buckets_size(&summing->items_by_line, line);
    const uint64_t bit = bit_of(summing, line);
    Cost certain[MAX_EVENTS], most[MAX_EVENTS],
        *sums = cost_row(&summing->rows->line_inclusive, line);
    memset(certain, 0, width * sizeof(Cost));
    memset(most, 0, width * sizeof(Cost));
    Bound bound = EXACT;
    bool has_outside = false;
    for (uint32_t i = 0; i < count; i++)
        has_outside |= !(summing->under[item_at(summing, line, i)->function] & bit &
                         ~summing->beside[item_at(summing, line, i)->function]);
    for (uint32_t i = 0, last = ID_NONE; i < count; i++) {
        const Item *item = item_at(summing, line, i);
        const NodeId node = graph->grouping.group_of[item->function];
        const bool is_under = summing->under[item->function] & bit;
        if (is_under && has_outside && !(summing->beside[item->function] & bit))
            continue;
        line_costs_sum(item->costs, sums, item->row);
        if (!is_under)
            line_costs_sum(item->costs, certain, item->row);
        if (node != last)
            costs_add_saturating(most, cost_row(&graph->inclusive, last = node), width);
        bound |= line_cost_is_estimate(item->costs, item->row)
                     ? ESTIMATE
                     : graph->nodes[node].bound & LOWER_BOUND;
    }
    const Cost *self = cost_row(&summing->rows->line_costs[NEW], line);
    for (MetricId id = 0; id < width; id++) {
        if (call_graph_metric(graph, id)->losses == 0)
            sums[id] =
                MAX(MIN(sums[id], MIN(most[id], summing->rows->result->wholes[NEW][id])), self[id]);
        bound |= sums[id] > MAX(certain[id], self[id]) ? UPPER_BOUND : EXACT;
    }
    summing->rows->lines.items[line].inclusive_bound = bound;
}

static int by_node(const void *context, Id a, Id b)
{
    const Summing *summing = context;
    const NodeId *node_of = summing->graph->grouping.group_of;
    return COMPARE(node_of[summing->items.items[a].function],
                   node_of[summing->items.items[b].function]);
}

static void gather_items(Summing *summing, const Places *places, const LineCalls *calls)
{
    Arena *arena = &summing->arena;
    const Profile *profile = summing->graph->profile;
    const Rows *rows = summing->rows;
    for (Id id = 0; id < rows->lines.count; id++) {
        const Line *line = &rows->lines.items[id];
        const LineKey key = line_key(names_find(&profile->names, text_of(line->file)), line->line,
                                     line->pair.node[NEW]);
        KEY_TABLE_ADD(arena, &summing->keys, &key);
    }
    for (Id i = 0; i < places->list.count; i++)
        add_item(summing, places->list.items[i].fragment, places->list.items[i].position,
                 &places->costs, i);
    for (Id i = 0; i < calls->list.count; i++)
        add_item(summing, calls->list.items[i].caller, calls->list.items[i].position, &calls->costs,
                 i);
    summing->items_by_line = BUCKETS_BY(arena, &summing->items, line, rows->lines.count);
    for (Id id = 0; id < rows->lines.count; id++)
        ids_sort(arena, buckets_at(&summing->items_by_line, id),
                 buckets_size(&summing->items_by_line, id), by_node, summing);
}

// Returns the lines that make calls.
static IdList index_calls(Summing *summing)
{
    Arena *arena = &summing->arena;
    const Profile *profile = summing->graph->profile;
    ArcList *calls = ARENA_NEW(arena, ArcList, 1);
    KEY_TABLE(Id) lines = {0};
    summing->line_of_call = arena_ids(arena, profile->calls.count);
    for (Id i = 0; i < profile->calls.count; i++) {
        const Call *call = &profile->calls.items[i];
        VECTOR_PUSH(arena, calls, call_arc(profile, call));
        summing->line_of_call[i] = find_line(summing, call->caller, call->position.line);
        if (summing->line_of_call[i] != ID_NONE)
            KEY_TABLE_ADD(arena, &lines, &summing->line_of_call[i]);
    }
    summing->calls = calls;
    summing->outgoing = BUCKETS_BY(arena, calls, from, profile->functions.count);
    summing->under = ARENA_NEW(arena, uint64_t, profile->functions.count);
    summing->beside = ARENA_NEW(arena, uint64_t, profile->functions.count);
    return (IdList){lines.items, lines.count};
}

void lines_add_inclusive(Arena *arena, Rows *rows)
{
    const Selection *selection = rows->result->functions[NEW];
    // Hiding only moves cost from a line's calls into its self cost.
    CallGraph graph = selection->graph;
    if (!graph.focus)
        graph.costs = graph.costs->unhidden;
    Summing summing = {.rows = rows, selection, &graph};
    const Places places = places_of(&summing.arena, &graph);
    const LineCalls calls = line_calls_of(&summing.arena, &graph);
    gather_items(&summing, &places, &calls);
    const IdList calling = index_calls(&summing);
    rows->line_inclusive = cost_table_new(arena, rows->lines.count, graph.self.width, 0);
    summing.slots = arena_ids(&summing.arena, rows->lines.count);
    bool *is_done = ARENA_NEW(&summing.arena, bool, rows->lines.count);
    for (Id first = 0; first < calling.count; first += BATCH) {
        const Id *lines = calling.items + first;
        const uint32_t count = MIN(calling.count - first, (uint32_t)BATCH);
        follow_calls(&summing, lines, count);
        for (uint32_t i = 0; i < count; i++) {
            sum_line(&summing, lines[i]);
            summing.slots[lines[i]] = ID_NONE;
            is_done[lines[i]] = true;
        }
    }
    for (Id id = 0; id < rows->lines.count; id++)
        if (!is_done[id])
            sum_line(&summing, id);
    arena_free(&summing.arena);
}
