// What holds for every selection, on programs that call their functions at random.
#include "callsift/read/load.h"
#include "callsift/view/stacks.h"
#include "callsift/view/top.h"
#include "harness.h"

#include <inttypes.h>

enum { SEEDS = 2000, FUNCTIONS = 10, FILES = 3, DEEPEST = 6 };

typedef enum {
    NO_CYCLES,
    MARKED_CYCLES, // nested activations are named f'2
    UNMARKED_CYCLES,
    WRONG_CALLS, // the costs of calls are made up, as some producers' nearly are
} Shape;

// A run that is being simulated, and the truth about it. Function n is "fn", in "fileN%FILES".
typedef struct {
    Random random;
    Shape shape;
    Buffer text;
    bool hidden[FUNCTIONS];
    uint32_t running[FUNCTIONS];
    Cost total, inclusive[FUNCTIONS];
    Cost charged[FUNCTIONS]; // the self cost once the hidden ones have passed theirs up
} Simulation;

static void write_name(Simulation *run, const char *file_key, const char *key, uint32_t function,
                       bool nested)
{
    buffer_printf(&run->text, "%s=file%" PRIu32 "\n%s=f%" PRIu32 "%s\n", file_key, function % FILES,
                  key, function, nested && run->shape == MARKED_CYCLES ? "'2" : "");
}

// Runs a function, whose hidden cost falls on `heir`. Returns all that it cost.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than DEEPEST
static Cost simulate(Simulation *run, uint32_t function, uint32_t heir, unsigned depth)
{
    const bool nested = run->running[function]++ > 0;
    Cost cost = 1 + random_below(&run->random, random_below(&run->random, 4) == 0 ? 100000 : 20);
    heir = run->hidden[function] ? heir : function;
    run->charged[heir] += cost;
    run->total += cost;
    write_name(run, "fl", "fn", function, nested);
    buffer_printf(&run->text, "1 %" PRId64 "\n", cost);

    for (uint32_t left = depth < DEEPEST ? random_below(&run->random, 3) + (depth == 0) : 0;
         left > 0; left--) {
        const uint32_t lowest = run->shape == NO_CYCLES ? function + 1 : 1;
        if (lowest == FUNCTIONS)
            break;
        const uint32_t callee = lowest + random_below(&run->random, FUNCTIONS - lowest);
        const Cost spent = simulate(run, callee, heir, depth + 1);
        write_name(run, "fl", "fn", function, nested);
        write_name(run, "cfi", "cfn", callee, run->running[callee] > 0);
        buffer_printf(&run->text, "calls=1 1\n1 %" PRId64 "\n",
                      run->shape == WRONG_CALLS ? (Cost)random_below(&run->random, 100000) : spent);
        cost += spent;
    }
    if (--run->running[function] == 0)
        run->inclusive[function] += cost;
    return cost;
}

// A pattern for some of the functions, which are marked if `chosen` is not NULL.
static void choose_functions(Arena *arena, Random *random, Patterns *patterns, bool *chosen)
{
    Buffer digits = {.arena = arena};
    for (uint32_t function = 0; function < FUNCTIONS; function++) {
        if (random_below(random, 2) == 0) {
            buffer_printf(&digits, "%" PRIu32, function);
            if (chosen)
                chosen[function] = true;
        }
    }
    Error error;
    CHECK(patterns_add(arena, patterns, arena_printf(arena, "^f[x%s]$", buffer_text(&digits).bytes),
                       "test", &error));
}

// Returns the sum of the self costs.
static Cost check_groups(Arena *arena, const Selection *selection, GroupBy by, Cost total)
{
    Groups groups;
    Error error;
    CHECK(selection_group(arena, selection, by, &groups, &error));
    const TopRows rows = query_functions(arena, &groups, (Order){0, UINT32_MAX}, false, NULL);
    Cost sum = 0;
    for (Id i = 0; i < rows.ids.count; i++) {
        const Cost self = *cost_row(&groups.graph.self, rows.ids.items[i]);
        const Cost inclusive = *cost_row(&groups.graph.inclusive, rows.ids.items[i]);
        CHECK(0 <= self && self <= inclusive && inclusive <= total);
        sum += self;
    }
    return sum;
}

static void check_against_truth(const Simulation *run, const Selection *selection)
{
    const CallGraph *graph = &selection->graph;
    for (NodeId node = 0; node < graph->count && run->shape != WRONG_CALLS; node++) {
        const int function = call_graph_name(graph, node)[1] - '0';
        const Cost inclusive = *cost_row(&graph->inclusive, node);
        CHECK(graph->nodes[node].bound == EXACT
                  ? inclusive == run->inclusive[function]
                  : run->shape != NO_CYCLES && !graph->profile->contents.levels_marked &&
                        inclusive >= run->inclusive[function]);
        if (!graph->costs->estimated)
            CHECK_EQUAL(run->charged[function], *cost_row(&graph->self, node));
    }
}

// An inclusive cost that is called exact is the one without hiding, also a file's.
static void check_files(Arena *arena, const Selection *selection)
{
    const CallGraph *graph = &selection->graph;
    const Selection unhidden = {selection->filter,
                                {graph->profile, graph->costs->unhidden, graph->grouping,
                                 graph->count, .self = graph->self},
                                selection->kept};
    Groups files, plain;
    Error error;
    CHECK(selection_group(arena, selection, BY_FILE, &files, &error));
    CHECK(selection_group(arena, &unhidden, BY_FILE, &plain, &error));
    for (NodeId node = 0; node < files.graph.count; node++)
        if (files.graph.nodes[node].bound == EXACT)
            CHECK_EQUAL(*cost_row(&plain.graph.inclusive, node),
                        *cost_row(&files.graph.inclusive, node));
}

static void check_root(Arena *arena, const Simulation *run, const Selection *selection)
{
    Total total;
    Stacks stacks;
    Error error;
    CHECK(query_total(arena, &selection->graph, selection->kept, selection->filter->root, &total,
                      &error));
    CHECK(query_stacks(arena, selection, 0, &stacks, &error));
    CHECK(total.costs[0] <= run->total && stacks.total <= run->total);
    if (!selection->filter->root)
        CHECK_EQUAL(run->total, stacks.total);
}

static void check_seed(Shape shape, unsigned seed)
{
    Arena arena = {0};
    Simulation run = {{seed}, shape, .text.arena = &arena};
    Filter filter = {0};
    check_context("seed %u", seed);
    if (seed % 4 != 0)
        choose_functions(&arena, &run.random, &filter.hide, run.hidden);
    if (seed % 3 == 1)
        choose_functions(&arena, &run.random, &filter.match, NULL);
    const uint32_t root = random_below(&run.random, FUNCTIONS);
    run.hidden[root] &= seed % 3 != 2;
    buffer_printf(&run.text, "%sevents: Ir\n",
                  shape == MARKED_CYCLES ? "creator: callgrind-3.19.0\n" : "");
    simulate(&run, 0, 0, 0);
    if (seed % 3 == 2 && run.inclusive[root] > 0)
        filter.root = arena_printf(&arena, "f%" PRIu32, root);
    const char *path = "p.out";
    file_write(path, buffer_text(&run.text));

    Profile profile;
    Warnings warnings = {0};
    Error error;
    Selection selection;
    profile_init(&profile, KEEP_CALLS);
    CHECK(profile_load(&profile, &path, 1, &(LoadOptions){.method.jobs = 1}, &warnings, &error));
    const Metrics metrics = metrics_start(&arena, &profile);
    const Grouping functions = grouping_by_function(&arena, &profile);
    CHECK(selection_build(&arena, &functions, &metrics, &filter, GRAPH_WHOLE, &selection, &error));
    for (GroupBy by = BY_FUNCTION; by <= BY_OBJECT; by++) {
        const Cost sum = check_groups(&arena, &selection, by, run.total);
        CHECK(filter.match.count > 0 ? sum <= run.total : sum == run.total);
    }
    check_against_truth(&run, &selection);
    if (shape != WRONG_CALLS)
        check_files(&arena, &selection);
    check_root(&arena, &run, &selection);
    patterns_free(&filter.hide);
    patterns_free(&filter.match);
    profile_free(&profile);
    arena_free(&arena);
}

static void check_shape(Shape shape)
{
    for (unsigned seed = 0; seed < SEEDS; seed++)
        check_seed(shape, seed);
}

static void without_cycles(void)
{
    check_shape(NO_CYCLES);
}

static void with_marked_cycles(void)
{
    check_shape(MARKED_CYCLES);
}

static void with_unmarked_cycles(void)
{
    check_shape(UNMARKED_CYCLES);
}

static void with_calls_that_do_not_add_up(void)
{
    check_shape(WRONG_CALLS);
}

TESTS(TEST(without_cycles), TEST(with_marked_cycles), TEST(with_unmarked_cycles),
      TEST(with_calls_that_do_not_add_up));
