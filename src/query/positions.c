#include "callsift/query/positions.h"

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
    return (PositionIndex){graph, BY_NODE(profile->places, fragment),
                           BY_NODE(profile->calls, caller), BY_NODE(profile->jumps, fragment)};
}

typedef struct {
    Arena *arena;
    const CallGraph *graph;
    NodeId node;
    Grain grain;
    MetricId metric;
    PositionRows result;
} Gathering;

// `costs` may be NULL.
static void add_row(Gathering *gathering, FragmentId fragment, PositionRow row, const Cost *costs,
                    JumpCounts counts)
{
    Arena *arena = gathering->arena;
    PositionRows *result = &gathering->result;
    row.file = gathering->graph->profile->fragments.items[fragment].file;
    if (gathering->grain == GRAIN_LINE)
        row.position.address = 0;
    const Id id = KEY_TABLE_ADD(arena, &result->rows, &row);
    Cost *sums = cost_table_reach(arena, &result->costs, id);
    if (costs)
        metrics_sum(gathering->graph->costs->metrics, sums, costs);
    JumpCounts *sum = VECTOR_REACH(arena, &result->counts, id, (JumpCounts){0, 0});
    *sum = (JumpCounts){cost_saturated_sum(sum->executed, counts.executed),
                        cost_saturated_sum(sum->taken, counts.taken)};
}

static void add_call(Gathering *gathering, Id id)
{
    const CallGraph *graph = gathering->graph;
    const Profile *profile = graph->profile;
    const Call *call = &profile->calls.items[id];
    const Id edge_id = call_graph_edge_of(graph, call);
    if (edge_id == ID_NONE) // it leads into a clone that counts as part of the function
        return;
    const Edge edge = graph->edges.items[edge_id];
    // Stacks show which occurrence of a call is recursive, but the sums by line do not.
    const Edge twin = {edge.caller, edge.callee, true};
    const bool recursive = profile_has_stacks(profile)
                               ? KEY_TABLE_FIND(&graph->edges, &twin) != ID_NONE
                               : edge.recursive;
    add_row(gathering, call->caller,
            (PositionRow){0, recursive ? AT_RECURSIVE_CALL : AT_CALL, call->position, edge.callee},
            cost_row(&profile->call_costs, id), (JumpCounts){profile->call_counts.items[id], 0});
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
    const NameId own = call_graph_identity(gathering->graph, gathering->node)->file;
    return a->file == own || b->file == own
               ? COMPARE(b->file == own, a->file == own)
               : names_compare(&gathering->graph->profile->names, a->file, b->file);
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
    Gathering gathering = {
        arena, index->graph, node,
        grain, metric,       {.costs = cost_table_new(arena, 0, index->graph->self.width, 0)}};
    for (uint32_t i = 0; i < buckets_size(&index->places, node); i++) {
        const Id id = buckets_at(&index->places, node)[i];
        const Place *place = &profile->places.items[id];
        add_row(&gathering, place->fragment, (PositionRow){0, AT_SELF, place->position, 0},
                cost_row(&profile->place_costs, id), (JumpCounts){0, 0});
    }
    for (uint32_t i = 0; i < buckets_size(&index->calls, node); i++)
        add_call(&gathering, buckets_at(&index->calls, node)[i]);
    for (uint32_t i = 0; i < buckets_size(&index->jumps, node) && grain == GRAIN_INSTRUCTION; i++) {
        const Id id = buckets_at(&index->jumps, node)[i];
        const Jump *jump = &profile->jumps.items[id];
        add_row(
            &gathering, jump->fragment,
            (PositionRow){0, jump->conditional ? AT_BRANCH : AT_JUMP, jump->from, jump->to.address},
            NULL, profile->jump_counts.items[id]);
    }
    count_executions(&gathering);
    gathering.result.order =
        ids_sorted(arena, gathering.result.rows.count, by_position, &gathering);
    return gathering.result;
}
