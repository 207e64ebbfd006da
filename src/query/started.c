// A function's inclusive cost has what its forked children do, since they go on inside it. But no
// call leads to a new thread or to another program, and a profile does not say who started which.
// So a function that starts any answers for all of them.
#include "callsift/model/symbol.h"
#include "callsift/query/comparison.h"

#define MAKES_THREAD "pthread_create thrd_create"
#define RUNS_PROGRAM                                                                               \
    "execl execle execlp execv execve execvp execvpe execveat fexecve posix_spawn posix_spawnp "   \
    "system popen"
#define FORKS "fork vfork _Fork"

// These hand work to a pool of threads that is there already.
#define WAKES_THREAD                                                                               \
    "pthread_cond_signal pthread_cond_broadcast sem_post GOMP_parallel __kmpc_fork_call"

static bool starts_thread(const CallGraph *graph, NodeId node)
{
    return symbol_starts_thread(text_of(call_graph_name(graph, node)));
}

// ---- Who starts what

// One side's calls between whole functions, before any hiding.
static ArcList list_calls(Arena *arena, const CallGraph *graph)
{
    const FunctionCosts *costs = graph->costs->unhidden;
    const NodeId *node_of = graph->grouping.group_of;
    const Frame *frames = costs->stacks.frames.items;
    ArcList calls = {0};
    for (Id i = 0; i < costs->calls.count; i++)
        VECTOR_PUSH(arena, &calls,
                    (Arc){node_of[costs->calls.items[i].from], node_of[costs->calls.items[i].to]});
    for (FrameId id = 0; id < costs->stacks.frames.count; id++)
        if (frames[id].parent != ID_NONE)
            VECTOR_PUSH(arena, &calls,
                        (Arc){node_of[frames[frames[id].parent].item], node_of[frames[id].item]});
    return calls;
}

// NULL stands for all nodes.
static bool has_one_of(const CallGraph *graph, const bool *nodes, const char *names)
{
    for (NodeId node = 0; node < graph->count; node++)
        if ((!nodes || nodes[node]) &&
            text_is_one_of(symbol_unversioned(text_of(call_graph_name(graph, node))), names))
            return true;
    return false;
}

typedef struct {
    bool *below;  // the function and all that it can call
    bool *beside; // what its callers can call without it
    bool is_in_thread;
} Reach;

static Reach find_reach(Arena *arena, const CallGraph *graph, NodeId node)
{
    Reach reach = {ARENA_NEW(arena, bool, graph->count), ARENA_NEW(arena, bool, graph->count)};
    ArcList calls = list_calls(arena, graph);
    // In a profile, the clone that makes a thread seems to call it.
    for (Id i = 0; i < calls.count; i++)
        if (starts_thread(graph, calls.items[i].to))
            calls.items[i].from = ID_NONE;
    reach.below[node] = reach.beside[node] = true;
    arcs_spread(arena, graph->count, &calls, ALONG_ARCS, reach.below);
    arcs_spread(arena, graph->count, &calls, AGAINST_ARCS, reach.beside);
    for (NodeId id = 0; id < graph->count; id++)
        reach.is_in_thread |= reach.beside[id] && starts_thread(graph, id);
    for (Id i = 0; i < calls.count; i++)
        if (calls.items[i].from == node)
            calls.items[i].from = ID_NONE;
    arcs_spread(arena, graph->count, &calls, ALONG_ARCS, reach.beside);
    return reach;
}

static bool is_main(const CallGraph *graph, NodeId node)
{
    return symbol_is_main(text_of(call_graph_name(graph, node)));
}

// Notes in `is_shared` whether some other function starts such work too.
static bool starts_work(Arena *arena, const CallGraph *graph, NodeId node, StartedKind kind,
                        bool *is_shared)
{
    const char *names = kind == IN_THREADS ? MAKES_THREAD : RUNS_PROGRAM " " FORKS;
    // Samples seldom catch the start of a thread.
    if (kind == IN_THREADS && is_main(graph, node))
        return true;
    if (!has_one_of(graph, NULL, names))
        return false;
    const Reach reach = find_reach(arena, graph, node);
    *is_shared |=
        has_one_of(graph, reach.beside, names) || (kind == IN_THREADS && reach.is_in_thread);
    return has_one_of(graph, reach.below, names) || (kind == IN_THREADS && !reach.is_in_thread &&
                                                     has_one_of(graph, reach.below, WAKES_THREAD));
}

// ---- What it costs

// A C library without symbols names only the function that asks for a thread.
static bool has_threads(const CallGraph *graph)
{
    for (NodeId node = 0; node < graph->count; node++)
        if (starts_thread(graph, node))
            return true;
    return has_one_of(graph, NULL, MAKES_THREAD);
}

static void sum_other_stacks(Arena *arena, const CallGraph *graph, const bool *is_first, Cost *sums)
{
    enum { UNDECIDED, IN_MAIN, IN_THREAD };
    const StackTree *tree = &graph->stacks;
    uint8_t *places = ARENA_NEW(arena, uint8_t, tree->frames.count);
    for (FrameId id = 0; id < tree->frames.count; id++) {
        const Frame *frame = &tree->frames.items[id];
        places[id] = frame->parent == ID_NONE ? UNDECIDED : places[frame->parent];
        if (is_first[frame->item])
            places[id] = IN_MAIN;
        else if (places[id] == UNDECIDED && starts_thread(graph, frame->item))
            places[id] = IN_THREAD;
        if (places[id] == IN_THREAD)
            costs_add(sums, cost_row(&tree->self, id), tree->self.width);
    }
}

// No call leads to the cost of a thread or a signal handler. So the first thread costs what main
// and the functions that lead to it spend beyond the calls to them, and the others the rest.
static void sum_uncalled(Arena *arena, const CallGraph *graph, const bool *is_first, Cost *sums)
{
    const FunctionCosts *costs = graph->costs->unhidden;
    const NodeId *node_of = graph->grouping.group_of;
    const uint32_t width = costs->self.width;
    bool *in_first = ARENA_NEW(arena, bool, costs->self.rows);
    for (FunctionId id = 0; id < costs->self.rows; id++)
        in_first[id] = node_of[id] != ID_NONE && is_first[node_of[id]];
    arcs_spread(arena, costs->self.rows, &costs->calls, AGAINST_ARCS, in_first);
    for (FunctionId id = 0; id < costs->self.rows; id++) {
        in_first[id] = in_first[id] && !starts_thread(graph, node_of[id]);
        if (!in_first[id])
            costs_add(sums, cost_row(&costs->self, id), width);
    }
    for (Id i = 0; i < costs->calls.count; i++) {
        const Arc call = costs->calls.items[i];
        const int sign = in_first[call.to] - in_first[call.from];
        for (MetricId metric = 0; metric < width && sign != 0; metric++)
            sums[metric] =
                cost_saturated_sum(sums[metric], sign * cost_row(&costs->call_costs, i)[metric]);
    }
    for (MetricId metric = 0; metric < width; metric++)
        sums[metric] = MAX(sums[metric], 0);
}

// `inside` stands for main where that has no name or no cost. It may be ID_NONE.
static void sum_other_threads(Arena *arena, const CallGraph *graph, NodeId inside, Cost *sums)
{
    bool *is_first = ARENA_NEW(arena, bool, graph->count);
    for (NodeId node = 0; node < graph->count; node++)
        is_first[node] = is_main(graph, node);
    if (!memchr(is_first, true, graph->count) && inside != ID_NONE)
        is_first[inside] = true;
    if (has_threads(graph))
        (profile_has_stacks(graph->profile) ? sum_other_stacks : sum_uncalled)(arena, graph,
                                                                               is_first, sums);
}

static Total sum_started(Arena *arena, const CallGraph *graph, NodeId node, StartedKind kind)
{
    Cost *sums = ARENA_NEW(arena, Cost, graph->self.width);
    Bound *bounds = ARENA_NEW(arena, Bound, graph->self.width);
    if (kind == IN_THREADS)
        sum_other_threads(arena, graph, node, sums);
    for (MetricId id = 0; id < graph->self.width; id++) {
        const Metric *metric = call_graph_metric(graph, id);
        if (kind == IN_PROGRAMS)
            sums[id] = metric->in_programs;
        bounds[id] = kind == IN_THREADS && metric->self_only ? UPPER_BOUND : metric->bound;
    }
    return (Total){sums, bounds};
}

Started comparison_started(Arena *arena, const Comparison *comparison, Pair pair, StartedKind kind)
{
    const Groups *sides = comparison->functions.sides;
    Started started = {0};
    bool starts[SIDES], is_empty[SIDES];
    for (int s = 0; s < SIDES; s++)
        starts[s] = pair.node[s] != ID_NONE &&
                    starts_work(arena, &sides[s].graph, pair.node[s], kind, &started.is_shared);
    if (!starts[OLD] && !starts[NEW])
        return (Started){0};
    for (int s = 0; s < SIDES; s++) {
        started.totals[s] = sum_started(arena, &sides[s].graph, pair.node[s], kind);
        is_empty[s] = costs_are_zero(started.totals[s].costs, sides[s].graph.self.width);
    }
    if (is_empty[OLD] && is_empty[NEW])
        return (Started){0};
    if (kind == IN_PROGRAMS && is_empty[OLD] && sides[OLD].graph.profile->origin.merged_parts > 0 &&
        has_one_of(&sides[OLD].graph, NULL, RUNS_PROGRAM))
        return (Started){.lacks_old = true};
    return started;
}

bool comparison_lacks_started(Arena *arena, const Comparison *comparison, NodeId node,
                              StartedKind kind)
{
    const CallGraph *graph = &comparison->functions.sides[NEW].graph;
    const Origin *origin = &graph->profile->origin;
    // A part of a run is not meant to have it all, and a thread need not allocate or be sampled.
    if (origin->portion.what || !profile_counts_calls(graph->profile) || !origin->recorder ||
        !text_starts_with(text_of(origin->recorder), "callgrind-"))
        return false;
    const bool *below = node != ID_NONE ? find_reach(arena, graph, node).below : NULL;
    if (kind == IN_PROGRAMS)
        return (origin->pid && has_one_of(graph, below, FORKS)) ||
               (call_graph_metric(graph, 0)->in_programs == 0 && origin->merged_parts == 0 &&
                has_one_of(graph, below, RUNS_PROGRAM));
    return has_one_of(graph, below, MAKES_THREAD) &&
           sum_started(arena, graph, node, kind).costs[0] == 0;
}
