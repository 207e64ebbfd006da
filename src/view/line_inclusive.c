// A line's inclusive cost is what it spends itself and in its calls, unless it runs again inside
// one of those. That happens under recursion, and where one line is in several functions:
//
//     9   std::sort(v.begin(), v.end(), [](P a, P b) { return a.key < b.key; });
//
// Here the lambda runs only inside the call that main makes on line 9, so that call has all of its
// cost already. A function that the line's calls lead to, and others too, may or may not be counted
// already, and the figure is then an upper bound. The lines are worked out 64 at a time, a bit
// each.
#include "callsift/analysis/focus.h"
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
    const Selection *selection;
    const CallGraph *graph;
    KEY_TABLE(LineKey) keys;
    VECTOR(Item) items;
    Buckets items_by_line;
    CostTable sums, certain; // by line; the second has only what is surely not counted twice
    Bound *bounds;

    bool *has_levels; // by node: they are marked, and none lies outside the focus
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
    return node != ID_NONE && summing->has_levels[node] ? node : ID_NONE;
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
        if (summing->graph->focus && summing->graph->focus->is_root[id])
            summing->beside[id] |= ~any_levelled;
    }
    spread(summing, summing->beside, true);
    arena_release(&summing->arena, levelled);
}

static bool is_only_inside(const Summing *summing, const Item *item)
{
    return summing->under[item->function] & ~summing->beside[item->function] &
           bit_of(summing, item->line);
}

static void sum_line(const Summing *summing, Id line)
{
    const CallGraph *graph = summing->graph;
    const uint32_t width = graph->self.width, count = buckets_size(&summing->items_by_line, line);
    Cost most[MAX_EVENTS], *sums = cost_row(&summing->sums, line);
    memset(most, 0, width * sizeof(Cost));
    // A profile that begins inside a recursion may have no way in.
    bool has_outside = false, most_is_estimate = false;
    for (uint32_t i = 0; i < count; i++)
        has_outside |= !is_only_inside(summing, item_at(summing, line, i));
    for (uint32_t i = 0, last = ID_NONE; i < count; i++) {
        const Item *item = item_at(summing, line, i);
        const NodeId node = graph->grouping.group_of[item->function];
        if (has_outside && is_only_inside(summing, item))
            continue;
        line_costs_sum(item->costs, sums, item->row);
        if (!(summing->under[item->function] & bit_of(summing, line)))
            line_costs_sum(item->costs, cost_row(&summing->certain, line), item->row);
        if (node != last)
            costs_add_saturating(most, cost_row(&graph->inclusive, node), width);
        last = node;
        most_is_estimate |= graph->nodes[node].bound == ESTIMATE;
        summing->bounds[line] |= line_cost_is_estimate(item->costs, item->row)
                                     ? ESTIMATE
                                     : call_graph_unfocused(graph)->nodes[node].bound & LOWER_BOUND;
    }
    for (MetricId id = 0; id < width; id++) {
        const Cost limit = MAX(most[id], cost_row(&summing->certain, line)[id]);
        if (call_graph_metric(graph, id)->losses == 0 && sums[id] > limit) {
            sums[id] = limit;
            summing->bounds[line] |= most_is_estimate ? ESTIMATE : EXACT;
        }
    }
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
    for (Id i = 0; i < places->list.count; i++)
        add_item(summing, places->list.items[i].fragment, places->list.items[i].position,
                 &places->costs, i);
    for (Id i = 0; i < calls->list.count; i++)
        add_item(summing, calls->list.items[i].caller, calls->list.items[i].position, &calls->costs,
                 i);
    summing->items_by_line = BUCKETS_BY(arena, &summing->items, line, summing->keys.count);
    for (Id id = 0; id < summing->keys.count; id++)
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
    const CallGraph *graph = summing->graph;
    summing->has_levels = ARENA_NEW(arena, bool, graph->count);
    for (NodeId node = 0; node < graph->count; node++)
        summing->has_levels[node] = graph->nodes[node].by_levels;
    for (FunctionId id = 0; graph->focus && id < profile->functions.count; id++)
        if (graph->grouping.group_of[id] != ID_NONE && graph->focus->shares[id] != SHARE_ALL)
            summing->has_levels[graph->grouping.group_of[id]] = false;
    summing->calls = calls;
    summing->outgoing = BUCKETS_BY(arena, calls, from, profile->functions.count);
    summing->under = ARENA_NEW(arena, uint64_t, profile->functions.count);
    summing->beside = ARENA_NEW(arena, uint64_t, profile->functions.count);
    return (IdList){lines.items, lines.count};
}

static void sum_lines(Summing *summing)
{
    Arena *arena = &summing->arena;
    const CallGraph *graph = summing->graph;
    const uint32_t lines = summing->keys.count, width = graph->self.width;
    const Places places = places_of(arena, graph);
    const LineCalls calls = line_calls_of(arena, graph);
    gather_items(summing, &places, &calls);
    const IdList calling = index_calls(summing);
    summing->sums = cost_table_new(arena, lines, width, 0);
    summing->certain = cost_table_new(arena, lines, width, 0);
    summing->bounds = ARENA_NEW(arena, Bound, lines);
    summing->slots = arena_ids(arena, lines);
    bool *is_done = ARENA_NEW(arena, bool, lines);
    for (Id first = 0; first < calling.count; first += BATCH) {
        const Id *batch = calling.items + first;
        const uint32_t count = MIN(calling.count - first, (uint32_t)BATCH);
        follow_calls(summing, batch, count);
        for (uint32_t i = 0; i < count; i++) {
            sum_line(summing, batch[i]);
            summing->slots[batch[i]] = ID_NONE;
            is_done[batch[i]] = true;
        }
    }
    // Nothing says which lines reach a leaf by way of hidden code.
    const bool are_guesses = graph->focus && graph->focus->ends.leaf.nodes &&
                             graph->costs->hidden && !profile_has_stacks(graph->profile);
    for (Id id = 0; id < lines; id++) {
        if (!is_done[id])
            sum_line(summing, id);
        summing->bounds[id] |= are_guesses ? ESTIMATE : EXACT;
    }
}

// Of the several lines of one row, any may run inside another.
static void fill_rows(Summing *summing, Rows *rows, int side)
{
    const uint32_t width = summing->graph->self.width;
    const CostTable least = cost_table_new(&summing->arena, rows->lines.count, width, 0);
    for (Id i = 0; i < rows->members.count; i++) {
        const LineMember *member = &rows->members.items[i];
        if (member->side != (uint32_t)side)
            continue;
        const Id line = KEY_TABLE_FIND(&summing->keys, &member->key);
        costs_add_saturating(cost_row(&rows->line_inclusive[side], member->row),
                             cost_row(&summing->sums, line), width);
        for (MetricId id = 0; id < width; id++)
            cost_row(&least, member->row)[id] =
                MAX(cost_row(&least, member->row)[id], cost_row(&summing->certain, line)[id]);
        rows->lines.items[member->row].inclusive_bounds[side] |= summing->bounds[line];
    }
    for (Id row = 0; row < rows->lines.count; row++) {
        Line *line = &rows->lines.items[row];
        for (MetricId id = 0; id < width; id++) {
            Cost *sum = &cost_row(&rows->line_inclusive[side], row)[id];
            const Cost self = cost_row(&rows->line_costs[side], row)[id];
            if (call_graph_metric(summing->graph, id)->losses != 0)
                continue;
            const Cost known = MAX(cost_row(&least, row)[id], line->is_estimate[side] ? 0 : self);
            if (self > *sum && line->is_estimate[side])
                line->inclusive_bounds[side] = ESTIMATE;
            *sum = MAX(MIN(*sum, rows->result->wholes[side][id]), self);
            // What limits it may be an estimate itself.
            if (*sum > known)
                line->inclusive_bounds[side] |=
                    rows->result->totals.inside[side].bounds[id] == EXACT ? UPPER_BOUND : ESTIMATE;
        }
        if (line->is_matched_by_guess)
            line->inclusive_bounds[OLD] = ESTIMATE;
    }
}

void lines_add_inclusive(Arena *arena, Rows *rows)
{
    for (int s = rows->result->has_old ? OLD : NEW; s < SIDES; s++) {
        const Selection *selection = rows->result->functions[s];
        // Hiding only moves cost from a line's calls into its self cost.
        CallGraph graph = selection->graph;
        if (!graph.focus)
            graph.costs = graph.costs->unhidden;
        Summing summing = {.selection = selection, &graph};
        for (Id i = 0; i < rows->members.count; i++)
            if (rows->members.items[i].side == (uint32_t)s)
                KEY_TABLE_ADD(&summing.arena, &summing.keys, &rows->members.items[i].key);
        sum_lines(&summing);
        rows->line_inclusive[s] = cost_table_new(arena, rows->lines.count, graph.self.width, 0);
        fill_rows(&summing, rows, s);
        arena_free(&summing.arena);
    }
}
