// What holds for every selection, on programs that call their functions at random.
#include "callsift/read/load.h"
#include "callsift/view/rows.h"
#include "callsift/view/stacks.h"
#include "harness.h"

#include <inttypes.h>

enum { SEEDS = 3000, FUNCTIONS = 10, FILES = 3, DEEPEST = 6 };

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

    uint32_t root, leaf; // FUNCTIONS for none
    uint32_t stack[DEEPEST + 1];
    Cost in_focus, focused_self[FUNCTIONS], focused_inclusive[FUNCTIONS], focused_calls[FUNCTIONS];
} Simulation;

// Cuts the stack at the root and the leaf, and gives the cost to what is left of it.
static void charge_focus(Simulation *run, unsigned depth, Cost cost)
{
    unsigned first = 0;
    while (first <= depth && run->root != FUNCTIONS && run->stack[first] != run->root)
        first++;
    if (first > depth)
        return;
    run->focused_calls[run->stack[depth]] += depth > 0;
    unsigned last = first;
    while (last < depth && run->stack[last] != run->leaf)
        last++;
    if (run->leaf != FUNCTIONS && run->stack[last] != run->leaf)
        return;
    while (last > first && run->hidden[run->stack[last]])
        last--;
    run->in_focus += cost;
    run->focused_self[run->stack[last]] += cost;
    bool is_on_stack[FUNCTIONS] = {false};
    for (unsigned i = first; i <= last; i++)
        is_on_stack[run->stack[i]] = true;
    for (uint32_t function = 0; function < FUNCTIONS; function++)
        run->focused_inclusive[function] += is_on_stack[function] ? cost : 0;
}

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
    run->stack[depth] = function;
    charge_focus(run, depth, cost);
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
static Cost check_groups(Arena *arena, const Result *result, GroupBy by, Cost total)
{
    Rows rows;
    Error error;
    CHECK(view_rows(arena, result, by, &rows, &error));
    const IdList order = rows_sort(arena, &rows, (RowOrder){.limit = UINT32_MAX}).ids;
    Cost sum = 0;
    for (Id i = 0; i < order.count; i++) {
        const Row row = rows_at(&rows, order.items[i]);
        const Cost self = row.self.costs[NEW][0], inclusive = row.inclusive.costs[NEW][0];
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
    const Selection unhidden = {{graph->profile, graph->costs->unhidden, graph->grouping,
                                 graph->count, .self = graph->self},
                                selection->kept};
    Selection files, plain;
    Error error;
    CHECK(selection_group(arena, selection, BY_FILE, &files, &error));
    CHECK(selection_group(arena, &unhidden, BY_FILE, &plain, &error));
    for (NodeId node = 0; node < files.graph.count; node++)
        if (files.graph.nodes[node].bound == EXACT)
            CHECK_EQUAL(*cost_row(&plain.graph.inclusive, node),
                        *cost_row(&files.graph.inclusive, node));
}

// Rows and stacks hold the same cost, and a figure that is called exact is the truth.
static void check_focus(Arena *arena, const Simulation *run, const Result *result)
{
    const Stacks stacks = view_stacks(arena, result, NEW);
    const Total *total = &result->totals.inside[NEW];
    const CallGraph *graph = result_graph(result, NEW);
    CHECK(total->costs[0] <= run->total && stacks.total <= run->total);
    for (GroupBy by = BY_FUNCTION; by <= BY_OBJECT; by++)
        CHECK_EQUAL(stacks.total, check_groups(arena, result, by, run->total));
    if (run->shape == WRONG_CALLS || graph->costs->estimated || filter_drops(result->filter))
        return;
    if (total->bounds[0] == EXACT)
        CHECK_EQUAL(run->in_focus, total->costs[0]);
    for (NodeId node = 0; node < graph->count; node++) {
        const int function = call_graph_name(graph, node)[1] - '0';
        if (graph->nodes[node].hidden || run->hidden[function])
            continue;
        if (call_graph_self_bound(graph, node) == EXACT)
            CHECK_EQUAL(run->focused_self[function], *cost_row(&graph->self, node));
        if (graph->nodes[node].bound == EXACT)
            CHECK_EQUAL(run->focused_inclusive[function], *cost_row(&graph->inclusive, node));
        if (!graph->nodes[node].calls_are_unknown && !result->filter->leaf &&
            !graph->nodes[node].is_root)
            CHECK_EQUAL(run->focused_calls[function], graph->nodes[node].calls);
    }
}

static void check_result(Arena *arena, const Simulation *run, const Result *result)
{
    Selection whole = *result->sides[NEW];
    whole.graph = *call_graph_unfocused(&whole.graph);
    check_against_truth(run, &whole);
    if (run->shape != WRONG_CALLS)
        check_files(arena, &whole);
    check_focus(arena, run, result);
    if (!filter_focuses(result->filter) && !filter_drops(result->filter))
        CHECK_EQUAL(run->total, view_stacks(arena, result, NEW).total);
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
    run.root = seed % 5 < 2 ? random_below(&run.random, FUNCTIONS) : FUNCTIONS;
    run.leaf = seed % 5 == 1 || seed % 5 == 2 ? random_below(&run.random, FUNCTIONS) : FUNCTIONS;
    if (run.root != FUNCTIONS) {
        run.hidden[run.root] = false;
        filter.root = arena_printf(&arena, "f%" PRIu32, run.root);
    }
    if (run.leaf != FUNCTIONS) {
        run.hidden[run.leaf] = false;
        filter.leaf = arena_printf(&arena, "f%" PRIu32, run.leaf);
    }
    buffer_printf(&run.text, "%sevents: Ir\n",
                  shape == MARKED_CYCLES ? "creator: callgrind-3.19.0\n" : "");
    simulate(&run, 0, 0, 0);
    const char *path = "p.out";
    file_write(path, buffer_text(&run.text));

    Profile profile;
    Warnings warnings = {0};
    Error error;
    profile_init(&profile, KEEP_CALLS);
    CHECK(profile_load(&profile, &path, 1, &(LoadOptions){.method.jobs = 1}, &warnings, &error));
    const Request request = {.filter = &filter, .needs.stacks = true};
    const Result *result = result_open(&arena, NULL, &profile, &request, &warnings, &error);
    CHECK(result || (error.is_absence && run.in_focus == 0));
    if (result)
        check_result(&arena, &run, result);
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
    check_seed(WRONG_CALLS, 6720); // the calls from the root cost more than the root
}

TESTS(TEST(without_cycles), TEST(with_marked_cycles), TEST(with_unmarked_cycles),
      TEST(with_calls_that_do_not_add_up));
