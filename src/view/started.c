// A function's inclusive cost has what its forked children do, since they go on inside it. But no
// call leads to a new thread or to another program, and a profile does not say who started which.
// So a function that starts any answers for all of them.
#include "callsift/base/path.h"
#include "callsift/model/symbol.h"
#include "callsift/view/totals.h"

#define MAKES_THREAD "pthread_create thrd_create"
#define RUNS_PROGRAM                                                                               \
    "execl execle execlp execv execve execvp execvpe execveat fexecve posix_spawn posix_spawnp "   \
    "system popen"
#define FORKS "fork vfork _Fork"

// These hand work to a thread that is there already, or wait for it. C++ and Rust use syscall.
#define WAKES_THREAD                                                                               \
    "pthread_cond_signal pthread_cond_broadcast sem_post GOMP_parallel __kmpc_fork_call"
#define AWAITS_THREAD                                                                              \
    "pthread_cond_wait pthread_cond_timedwait pthread_cond_clockwait pthread_barrier_wait "        \
    "pthread_join thrd_join sem_wait syscall"

// So does one of each of these, through a pipe or a socket.
#define SENDS "write writev send sendto sendmsg eventfd_write"
#define RECEIVES "read readv recv recvfrom recvmsg poll select epoll_wait"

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
    bool *below;          // the function, and all that it and its threads can call
    bool *beside;         // what its callers can call without it
    NodeId main;          // among its callers or itself, or ID_NONE
    bool *beside_in_main; // what that can call without it
    bool is_in_thread;
} Reach;

static Reach find_reach(Arena *arena, const CallGraph *graph, NodeId node)
{
    const uint32_t count = graph->count;
    Reach reach = {ARENA_NEW(arena, bool, count), ARENA_NEW(arena, bool, count), ID_NONE,
                   ARENA_NEW(arena, bool, count)};
    ArcList calls = list_calls(arena, graph);
    // In a profile, the clone that makes a thread seems to call it.
    for (Id i = 0; i < calls.count; i++)
        if (starts_thread(graph, calls.items[i].to))
            calls.items[i].from = ID_NONE;
    reach.below[node] = reach.beside[node] = true;
    arcs_spread(arena, count, &calls, ALONG_ARCS, reach.below);
    arcs_spread(arena, count, &calls, AGAINST_ARCS, reach.beside);
    const bool makes_threads = has_one_of(graph, reach.below, MAKES_THREAD);
    for (NodeId id = 0; id < count; id++) {
        reach.is_in_thread |= reach.beside[id] && starts_thread(graph, id);
        reach.below[id] |= makes_threads && starts_thread(graph, id);
        reach.beside_in_main[id] = reach.beside[id] && call_graph_is_main(graph, id);
        reach.main = reach.beside_in_main[id] ? id : reach.main;
    }
    arcs_spread(arena, count, &calls, ALONG_ARCS, reach.below);
    for (Id i = 0; i < calls.count; i++)
        if (calls.items[i].from == node)
            calls.items[i].from = ID_NONE;
    arcs_spread(arena, count, &calls, ALONG_ARCS, reach.beside);
    arcs_spread(arena, count, &calls, ALONG_ARCS, reach.beside_in_main);
    return reach;
}

static bool is_main_of_first_program(const CallGraph *graph, NodeId main)
{
    const Profile *profile = graph->profile;
    if (main == ID_NONE || !profile->origin.command)
        return false;
    const NameId object = call_graph_identity(graph, main)->object;
    return text_is(path_program_name(profile->origin.command),
                   path_base(profile_string(profile, object)));
}

// One side's part in it.
typedef struct {
    bool starts, is_shared;
    // A function whose inclusive cost is in the sum, and was not started; or ID_NONE.
    NodeId overlap;
} Starter;

static Starter find_thread_starter(Arena *arena, const CallGraph *graph, NodeId node)
{
    // Samples seldom catch the start of a thread.
    if (call_graph_is_main(graph, node) || !has_one_of(graph, NULL, MAKES_THREAD))
        return (Starter){call_graph_is_main(graph, node), false, ID_NONE};
    const Reach reach = find_reach(arena, graph, node);
    return (Starter){
        has_one_of(graph, reach.below, MAKES_THREAD " " WAKES_THREAD " " AWAITS_THREAD) ||
            (has_one_of(graph, reach.below, SENDS) && has_one_of(graph, reach.below, RECEIVES)),
        reach.is_in_thread || has_one_of(graph, reach.beside, MAKES_THREAD) ||
            !has_one_of(graph, reach.below, MAKES_THREAD),
        reach.is_in_thread && reach.main == ID_NONE ? node : ID_NONE};
}

// All programs share the dynamic linker's start, so one seems to call the others. Behind a wrapper
// such as env, the function's own program is among the other programs too.
static Starter find_program_starter(Arena *arena, const CallGraph *graph, NodeId node)
{
    if (!has_one_of(graph, NULL, RUNS_PROGRAM))
        return (Starter){false, false, ID_NONE};
    const Reach reach = find_reach(arena, graph, node);
    const bool is_first = is_main_of_first_program(graph, reach.main);
    const Metric *metric = call_graph_metric(graph, 0);
    // If the children ran the same main, to take that away would take them away too.
    const bool ran_once = reach.main != ID_NONE && graph->profile->coverage.is_unbroken &&
                          !graph->profile->coverage.subset.what &&
                          graph->nodes[reach.main].calls == 1 &&
                          cost_row(&graph->self, reach.main)[0] > 0;
    const bool is_wrapped =
        !is_first && ran_once &&
        cost_row(&graph->inclusive, reach.main)[0] > metric_total(metric) - metric->in_programs;
    return (Starter){
        has_one_of(graph, reach.below, RUNS_PROGRAM),
        has_one_of(graph, is_first ? reach.beside_in_main : reach.beside, RUNS_PROGRAM),
        is_wrapped ? reach.main : ID_NONE};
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
        is_first[node] = call_graph_is_main(graph, node);
    if (!memchr(is_first, true, graph->count) && inside != ID_NONE)
        is_first[inside] = true;
    if (has_threads(graph))
        (profile_has_stacks(graph->profile) ? sum_other_stacks : sum_uncalled)(arena, graph,
                                                                               is_first, sums);
}

static Total sum_started(Arena *arena, const CallGraph *graph, NodeId node, StartedKind kind,
                         NodeId overlap)
{
    Cost *sums = ARENA_NEW(arena, Cost, graph->self.width);
    Bound *bounds = ARENA_NEW(arena, Bound, graph->self.width);
    if (kind == IN_THREADS)
        sum_other_threads(arena, graph, node, sums);
    for (MetricId id = 0; id < graph->self.width; id++) {
        const Metric *metric = call_graph_metric(graph, id);
        if (kind == IN_PROGRAMS)
            sums[id] = metric->in_programs;
        if (overlap != ID_NONE)
            sums[id] =
                MAX(cost_saturated_sum(sums[id], -cost_row(&graph->inclusive, overlap)[id]), 0);
        bounds[id] = kind == IN_THREADS && metric->self_only ? UPPER_BOUND : metric->bound;
    }
    return (Total){sums, bounds};
}

Started comparison_started(Arena *arena, const Comparison *comparison, Pair pair, StartedKind kind)
{
    const Pairs whole = pairs_unfocused(&comparison->functions);
    const Selection *sides = whole.sides;
    Starter starters[SIDES] = {{.overlap = ID_NONE}, {.overlap = ID_NONE}};
    for (int s = 0; s < SIDES; s++)
        if (pair.node[s] != ID_NONE)
            starters[s] = (kind == IN_THREADS ? find_thread_starter : find_program_starter)(
                arena, &sides[s].graph, pair.node[s]);
    if (!starters[OLD].starts && !starters[NEW].starts)
        return (Started){0};
    Started started = {.is_shared = starters[OLD].is_shared || starters[NEW].is_shared};
    bool is_empty[SIDES];
    // The sides must be summed alike.
    const bool overlaps = starters[OLD].overlap != ID_NONE && starters[NEW].overlap != ID_NONE;
    for (int s = 0; s < SIDES; s++) {
        started.totals[s] = sum_started(arena, &sides[s].graph, pair.node[s], kind,
                                        overlaps ? starters[s].overlap : ID_NONE);
        is_empty[s] = costs_are_zero(started.totals[s].costs, sides[s].graph.self.width);
    }
    if (is_empty[OLD] && is_empty[NEW])
        return (Started){0};
    if (kind == IN_PROGRAMS && is_empty[OLD] && sides[OLD].graph.profile->origin.merged_parts > 0 &&
        has_one_of(&sides[OLD].graph, NULL, RUNS_PROGRAM))
        return (Started){.lacks_old = true};
    return started;
}

// ---- What was not measured

// If not, the user has told Valgrind or the program where to measure.
static bool measures_from_start(const CallGraph *graph)
{
    for (NodeId node = 0; node < graph->count; node++)
        if (string_equal(call_graph_name(graph, node), "(below main)") &&
            graph->nodes[node].calls > 0 && cost_row(&graph->self, node)[0] > 0)
            return true;
    return false;
}

Omission comparison_find_omission(Arena *arena, const Comparison *comparison, NodeId node,
                                  StartedKind kind)
{
    const CallGraph *graph = call_graph_unfocused(&comparison->functions.sides[NEW].graph);
    const Origin *origin = &graph->profile->origin;
    // A part of a run is not meant to have it all, and a thread need not allocate or be sampled.
    if (graph->profile->coverage.subset.what || !profile_counts_calls(graph->profile) ||
        !origin->recorder || !text_starts_with(text_of(origin->recorder), "callgrind-"))
        return NOTHING_OMITTED;
    const bool *below = node != ID_NONE ? find_reach(arena, graph, node).below : NULL;
    const bool is_whole = measures_from_start(graph);
    if (kind == IN_THREADS)
        return !is_whole && has_one_of(graph, below, MAKES_THREAD " " WAKES_THREAD) &&
                       sum_started(arena, graph, node, kind, ID_NONE).costs[0] == 0
                   ? OMITTED_BY_CHOICE
                   : NOTHING_OMITTED;
    const bool lacks_children =
        (origin->pid && has_one_of(graph, below, FORKS)) ||
        (call_graph_metric(graph, 0)->in_programs == 0 && origin->merged_parts == 0 &&
         has_one_of(graph, below, RUNS_PROGRAM));
    if (!lacks_children || (is_whole && graph->profile->coverage.children == CHILDREN_FOLLOWED))
        return NOTHING_OMITTED;
    return is_whole && graph->profile->coverage.children == CHILDREN_UNKNOWN ? OMITTED_UNASKED
                                                                             : OMITTED_BY_CHOICE;
}
