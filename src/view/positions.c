#include "callsift/view/positions.h"

#include "callsift/base/path.h"

// `fragments` points to the fragment in the first of the records.
static Buckets bucket_by_node(Arena *arena, const CallGraph *graph, const FragmentId *fragments,
                              size_t stride, uint32_t count)
{
    NodeId *nodes = arena_ids(arena, count);
    for (Id i = 0; i < count; i++)
        nodes[i] =
            graph->grouping
                .group_of[profile_owner(graph->profile, fragments[i * (stride / sizeof(Id))])];
    const Buckets buckets = buckets_build(arena, nodes, sizeof(Id), count, graph->count);
    arena_release(arena, nodes);
    return buckets;
}

#define BY_NODE(vector, field)                                                                     \
    bucket_by_node(arena, graph, (vector).count > 0 ? &(vector).items[0].field : NULL,             \
                   sizeof(*(vector).items), (vector).count)

PositionIndex position_index_build(Arena *arena, const CallGraph *graph)
{
    const Profile *profile = graph->profile;
    const Places self = places_of(arena, graph->costs);
    return (PositionIndex){graph, self, BY_NODE(self, fragment), BY_NODE(profile->calls, caller),
                           BY_NODE(profile->jumps, fragment)};
}

IdList position_index_find(Arena *arena, const PositionIndex *index, Text file, uint64_t line)
{
    const CallGraph *graph = index->graph;
    IdList found = {0};
    NodeId closest = ID_NONE;
    uint64_t least = UINT64_MAX;
    for (NodeId node = 0; node < graph->count; node++) {
        uint64_t before = 0, after = UINT64_MAX;
        for (uint32_t i = 0; i < buckets_size(&index->places, node); i++) {
            const Place *place = &index->self.items[buckets_at(&index->places, node)[i]];
            const uint64_t own = place->position.line;
            if (own == 0 || !path_has_tail(names_text(&graph->profile->names, place->file), file))
                continue;
            before = own <= line ? MAX(before, own) : before;
            after = own >= line ? MIN(after, own) : after;
        }
        if (before == line)
            VECTOR_PUSH(arena, &found, node);
        if (before > 0 && after != UINT64_MAX &&
            (after - before < least ||
             (after - before == least && grouping_compare(&graph->grouping, node, closest) < 0))) {
            closest = node;
            least = after - before;
        }
    }
    if (found.count == 0 && closest != ID_NONE)
        VECTOR_PUSH(arena, &found, closest);
    return found;
}

typedef struct {
    Arena *arena;
    const CallGraph *graph;
    NodeId node;
    Grain grain;
    MetricId metric;
    PositionRows result;
    const InlineMap *inlined; // or NULL
    Cost *costs;              // of the record at hand
    bool is_estimate;         // and whether those are one
} Gathering;

static void sum_row(Gathering *gathering, PositionRow row, JumpCounts counts)
{
    Arena *arena = gathering->arena;
    PositionRows *result = &gathering->result;
    if (gathering->grain == GRAIN_LINE)
        row.position.address = 0;
    const Id id = KEY_TABLE_ADD(arena, &result->rows, &row);
    costs_add_saturating(cost_table_reach(arena, &result->costs, id), gathering->costs,
                         result->costs.width);
    *VECTOR_REACH(arena, &result->estimates, id, false) |= gathering->is_estimate;
    JumpCounts *sum = VECTOR_REACH(arena, &result->counts, id, (JumpCounts){0, 0});
    *sum = (JumpCounts){cost_saturated_sum(sum->executed, counts.executed),
                        cost_saturated_sum(sum->taken, counts.taken)};
}

// A compiler may inline a function into itself. Only the outermost copy counts, as it holds the
// others.
static bool is_nested(InlineChain chain, const InlineFrame *frame)
{
    for (const InlineFrame *outer = chain.frames; outer < frame; outer++)
        if (outer->function == frame->function && outer->file == frame->file)
            return true;
    return false;
}

// Takes gathering->costs, and leaves them zero.
static void add_row(Gathering *gathering, FragmentId fragment, PositionRow row, JumpCounts counts)
{
    const Profile *profile = gathering->graph->profile;
    row.file = profile->fragments.items[fragment].file;
    const NameId object = profile->functions.items[profile_owner(profile, fragment)].object;
    const InlineChain chain =
        gathering->inlined ? inline_map_find(gathering->inlined, object, row.position.address)
                           : (InlineChain){0};
    if (chain.count > 0) {
        const InlineFrame *at = chain.frames;
        if (at->file > NAME_UNKNOWN && (at->is_own || gathering->result.rows.count == 0))
            gathering->result.home = at->file;
        for (const InlineFrame *frame = at + 1; frame < chain.frames + chain.count; frame++) {
            if (frame->is_own && row.kind != AT_RECURSIVE_CALL && !is_nested(chain, frame))
                sum_row(gathering, (PositionRow){at->file, AT_INLINED, {at->line}, frame->function},
                        (JumpCounts){0, 0});
            at = frame->is_own ? frame : at;
        }
        row.file = at->file;
        row.position.line = at->line;
    }
    sum_row(gathering, row, counts);
    gathering->is_estimate = false;
    memset(gathering->costs, 0, gathering->result.costs.width * sizeof(Cost));
}

// The line has taken over the hidden cost. What is left of the call leads back to visible
// functions.
static void add_hidden_call(Gathering *gathering, Id id)
{
    const FunctionCosts *costs = gathering->graph->costs;
    const Call *call = &costs->profile->calls.items[id];
    if (id >= costs->charges.rows)
        return;
    for (MetricId metric = 0; metric < costs->charges.width; metric++)
        gathering->costs[metric] =
            cost_saturated_sum(cost_row(&costs->unhidden->call_costs, id)[metric],
                               -cost_row(&costs->charges, id)[metric]);
    const bool recurs = gathering->graph->grouping.nested[call->callee] ||
                        gathering->graph->grouping.nested[profile_caller(costs->profile, call)];
    if (costs_are_zero(gathering->costs, costs->charges.width))
        return;
    gathering->is_estimate = costs->estimated_charges[id];
    add_row(gathering, call->caller,
            (PositionRow){0, recurs ? AT_RECURSIVE_CALL : AT_CALL, call->position,
                          gathering->graph->grouping.group_of[call->callee]},
            (JumpCounts){costs->profile->call_counts.items[id], 0});
}

static void add_call(Gathering *gathering, Id id)
{
    const CallGraph *graph = gathering->graph;
    const Profile *profile = graph->profile;
    const Call *call = &profile->calls.items[id];
    if (graph->costs->hidden && graph->costs->hidden[call->callee]) {
        add_hidden_call(gathering, id);
        return;
    }
    const Id edge_id = call_graph_edge_of(graph, call);
    if (edge_id == ID_NONE) // it leads into a clone that counts as part of the function
        return;
    const Edge edge = graph->edges.items[edge_id];
    // Stacks show which occurrence of a call is recursive, but the sums by line do not.
    const Edge twin = {edge.caller, edge.callee, true};
    const bool recursive =
        profile_has_stacks(profile) ? call_graph_find_edge(graph, twin) != ID_NONE : edge.recursive;
    metrics_sum(graph->costs->metrics, gathering->costs, cost_row(&profile->call_costs, id));
    add_row(gathering, call->caller,
            (PositionRow){0, recursive ? AT_RECURSIVE_CALL : AT_CALL, call->position, edge.callee},
            (JumpCounts){profile->call_counts.items[id], 0});
}

// Callgrind leaves out a branch in each context where it was never taken, so the instruction's own
// count is the better figure for how often it ran.
static void count_executions(const Gathering *gathering)
{
    const PositionRows *result = &gathering->result;
    if (!string_equal(call_graph_metric(gathering->graph, 0)->name, "Ir"))
        return;
    for (Id id = 0; id < result->counts.count; id++) {
        const PositionRow *row = &result->rows.items[id];
        const PositionRow instruction = {row->file, AT_SELF, row->position, 0};
        const Id self =
            row->kind == AT_BRANCH ? KEY_TABLE_FIND(&result->rows, &instruction) : ID_NONE;
        Cost *executed = &result->counts.items[id].executed;
        if (self != ID_NONE)
            *executed = MAX(*executed, *cost_row(&result->costs, self));
    }
}

static int compare_places(const Gathering *gathering, const PositionRow *a, const PositionRow *b)
{
    if (gathering->grain == GRAIN_INSTRUCTION)
        return COMPARE(a->position.address, b->position.address);
    if (a->file == b->file)
        return COMPARE(a->position.line, b->position.line);
    const NameId own = gathering->result.home;
    return a->file == own || b->file == own
               ? COMPARE(b->file == own, a->file == own)
               : names_compare(gathering->result.names, a->file, b->file);
}

static int by_position(const void *context, Id a, Id b)
{
    const Gathering *gathering = context;
    const PositionRows *result = &gathering->result;
    int order = compare_places(gathering, &result->rows.items[a], &result->rows.items[b]);
    if (order == 0)
        order = COMPARE(result->rows.items[a].kind, result->rows.items[b].kind);
    return order != 0 ? order
                      : COMPARE(cost_row(&result->costs, b)[gathering->metric],
                                cost_row(&result->costs, a)[gathering->metric]);
}

PositionRows query_positions(Arena *arena, const PositionIndex *index, NodeId node, Grain grain,
                             MetricId metric)
{
    const Profile *profile = index->graph->profile;
    const CallGraph *graph = index->graph;
    const InlineMap *inlined = grain == GRAIN_LINE ? index->inlined : NULL;
    Gathering gathering = {arena,
                           graph,
                           node,
                           grain,
                           metric,
                           {.costs = cost_table_new(arena, 0, graph->self.width, 0),
                            .names = inlined ? inlined->names : graph->grouping.names,
                            .home = call_graph_identity(graph, node)->file},
                           inlined,
                           ARENA_NEW(arena, Cost, graph->self.width)};
    for (uint32_t i = 0; i < buckets_size(&index->places, node); i++) {
        const Id id = buckets_at(&index->places, node)[i];
        const Place *place = &index->self.items[id];
        places_sum(&index->self, gathering.costs, id);
        gathering.is_estimate = places_is_estimate(&index->self, id);
        add_row(&gathering, place->fragment, (PositionRow){0, AT_SELF, place->position, 0},
                (JumpCounts){0, 0});
    }
    for (uint32_t i = 0; i < buckets_size(&index->calls, node); i++)
        add_call(&gathering, buckets_at(&index->calls, node)[i]);
    for (uint32_t i = 0; i < buckets_size(&index->jumps, node) && grain == GRAIN_INSTRUCTION; i++) {
        const Id id = buckets_at(&index->jumps, node)[i];
        const Jump *jump = &profile->jumps.items[id];
        add_row(
            &gathering, jump->fragment,
            (PositionRow){0, jump->conditional ? AT_BRANCH : AT_JUMP, jump->from, jump->to.address},
            profile->jump_counts.items[id]);
    }
    count_executions(&gathering);
    gathering.result.order =
        ids_sorted(arena, gathering.result.rows.count, by_position, &gathering);
    return gathering.result;
}
