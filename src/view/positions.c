#include "callsift/view/positions.h"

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

PositionIndex *view_position_indexes(Arena *arena, const Result *result)
{
    PositionIndex *indexes = ARENA_NEW(arena, PositionIndex, SIDES);
    for (int s = result->has_old ? OLD : NEW; s < SIDES; s++) {
        const CallGraph *graph = result_graph(result, s);
        const Places self = places_of(arena, graph);
        const LineCalls calls = line_calls_of(arena, graph);
        indexes[s] = (PositionIndex){graph,
                                     self,
                                     calls,
                                     BY_NODE(self.list, fragment),
                                     BY_NODE(calls.list, caller),
                                     BY_NODE(graph->profile->jumps, fragment)};
    }
    if (result->has_old)
        indexes[NEW].edits = edits_open(arena, result->search, result->profiles);
    return indexes;
}

typedef struct {
    Arena *arena;
    const CallGraph *graph;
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
    const bool is_known = sum->executed != COST_ABSENT && counts.executed != COST_ABSENT;
    *sum = (JumpCounts){is_known ? cost_saturated_sum(sum->executed, counts.executed) : COST_ABSENT,
                        cost_saturated_sum(sum->taken, counts.taken)};
}

// A compiler may inline a function into itself. Only the outermost copy counts, as it holds the
// others.
static bool is_nested(const InlineChain *chain, const InlineFrame *frame)
{
    for (const InlineFrame *outer = chain->frames; outer < frame; outer++)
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
    InlineChain chain;
    chain.count = 0;
    if (gathering->inlined)
        inline_map_find(gathering->inlined, object, row.position, &chain);
    if (chain.count > 0) {
        const InlineFrame *at = chain.frames;
        if (at->file > NAME_UNKNOWN && (at->is_own || gathering->result.rows.count == 0))
            gathering->result.own_file = at->file;
        for (const InlineFrame *frame = at + 1; frame < chain.frames + chain.count; frame++) {
            if (frame->is_own && row.kind != AT_RECURSIVE_CALL && !is_nested(&chain, frame))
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

static void add_call(Gathering *gathering, const LineCalls *calls, Id id)
{
    const CallGraph *graph = gathering->graph;
    const Call *call = &calls->list.items[id];
    const Arc arc = call_arc(graph->profile, call);
    bool recursive = graph->grouping.nested[arc.to] || graph->grouping.nested[arc.from];
    if (!graph->costs->hidden || !graph->costs->hidden[call->callee]) {
        const Id edge_id = call_graph_edge_of(graph, arc);
        if (edge_id == ID_NONE) // it leads into a clone that counts as part of the function
            return;
        const Edge edge = graph->edges.items[edge_id];
        // Stacks show which occurrence of a call is recursive, but the sums by line do not.
        const Edge twin = {edge.caller, edge.callee, true};
        recursive = profile_has_stacks(graph->profile)
                        ? call_graph_find_edge(graph, twin) != ID_NONE
                        : edge.recursive;
    }
    line_costs_sum(&calls->costs, gathering->costs, id);
    gathering->is_estimate = line_cost_is_estimate(&calls->costs, id);
    add_row(gathering, call->caller,
            (PositionRow){0, recursive ? AT_RECURSIVE_CALL : AT_CALL, call->position,
                          graph->grouping.group_of[call->callee]},
            (JumpCounts){calls->counts.items[id], 0});
}

// How often a jump was made under the root is known only where all of the function runs there.
static void add_jump(Gathering *gathering, Id id)
{
    const Profile *profile = gathering->graph->profile;
    const Focus *focus = gathering->graph->focus;
    const Jump *jump = &profile->jumps.items[id];
    if (!focus || focus->shares[profile_owner(profile, jump->fragment)] == SHARE_ALL)
        add_row(
            gathering, jump->fragment,
            (PositionRow){0, jump->conditional ? AT_BRANCH : AT_JUMP, jump->from, jump->to.address},
            profile->jump_counts.items[id]);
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
    const NameId own = gathering->result.own_file;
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

PositionRows positions_of(Arena *arena, const PositionIndex *index, NodeId node, Grain grain,
                          MetricId metric)
{
    const CallGraph *graph = index->graph;
    const InlineMap *inlined = grain == GRAIN_LINE ? index->inlined : NULL;
    Gathering gathering = {arena,
                           graph,
                           grain,
                           metric,
                           {.costs = cost_table_new(arena, 0, graph->self.width, 0),
                            .names = inlined ? inlined->names : graph->grouping.names,
                            .own_file = call_graph_identity(graph, node)->file},
                           inlined,
                           ARENA_NEW(arena, Cost, graph->self.width)};
    for (uint32_t i = 0; i < buckets_size(&index->places, node); i++) {
        const Id id = buckets_at(&index->places, node)[i];
        const Place *place = &index->self.list.items[id];
        line_costs_sum(&index->self.costs, gathering.costs, id);
        gathering.is_estimate = line_cost_is_estimate(&index->self.costs, id);
        add_row(&gathering, place->fragment, (PositionRow){0, AT_SELF, place->position, 0},
                (JumpCounts){0, 0});
    }
    for (uint32_t i = 0; i < buckets_size(&index->calls, node); i++)
        add_call(&gathering, &index->line_calls, buckets_at(&index->calls, node)[i]);
    for (uint32_t i = 0; i < buckets_size(&index->jumps, node) && grain == GRAIN_INSTRUCTION; i++)
        add_jump(&gathering, buckets_at(&index->jumps, node)[i]);
    count_executions(&gathering);
    gathering.result.order =
        ids_sorted(arena, gathering.result.rows.count, by_position, &gathering);
    return gathering.result;
}
