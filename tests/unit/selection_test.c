// What holds for every selection, on programs that call their functions at random.
#include "callsift/read/load.h"
#include "callsift/view/rows.h"
#include "callsift/view/stacks.h"
#include "harness.h"

#include <inttypes.h>

enum { SEEDS = 3000, FUNCTIONS = 10, FILES = 3, LINES = 4, DEEPEST = 6 };

typedef enum {
    NO_CYCLES,
    MARKED_CYCLES, // nested activations are named f'2
    UNMARKED_CYCLES,
    WRONG_CALLS, // the costs of calls are made up, as some producers' nearly are
} Shape;

// The self cost of one activation. The function at each depth is on a line of its file.
typedef struct {
    uint32_t functions[DEEPEST + 1], lines[DEEPEST + 1];
    unsigned first, last; // what the root and the leaf leave of it
    unsigned depth;
    Cost cost;
} Sample;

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
    unsigned callers;    // how many names list
    uint32_t stack[DEEPEST + 1], lines[DEEPEST + 1];
    VECTOR(Sample) samples; // those in the focus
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
    Sample sample = {.first = first, last, depth, cost};
    memcpy(sample.functions, run->stack, sizeof run->stack);
    memcpy(sample.lines, run->lines, sizeof run->lines);
    VECTOR_PUSH(run->text.arena, &run->samples, sample);
    run->in_focus += cost;
    run->focused_self[run->stack[last]] += cost;
    bool is_on_stack[FUNCTIONS] = {false};
    for (unsigned i = first; i <= last; i++)
        is_on_stack[run->stack[i]] = true;
    for (uint32_t function = 0; function < FUNCTIONS; function++)
        run->focused_inclusive[function] += is_on_stack[function] ? cost : 0;
}

static void write_name(Simulation *run, const char *file_key, const char *key, unsigned depth,
                       bool nested)
{
    const uint32_t function = run->stack[depth];
    buffer_printf(&run->text, "%s=file%" PRIu32 "\n%s=f%" PRIu32 "%s", file_key, function % FILES,
                  key, function, nested && run->shape == MARKED_CYCLES ? "'2" : "");
    // Callgrind leaves direct recursion out.
    for (unsigned left = run->callers; left > 0 && depth-- > 0;) {
        if (run->stack[depth] != run->stack[depth + 1]) {
            buffer_printf(&run->text, "'f%" PRIu32, run->stack[depth]);
            left--;
        }
    }
    buffer_add_string(&run->text, "\n");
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
    run->lines[depth] = 1 + (uint32_t)cost % LINES;
    charge_focus(run, depth, cost);
    write_name(run, "fl", "fn", depth, nested);
    buffer_printf(&run->text, "%" PRIu32 " %" PRId64 "\n", run->lines[depth], cost);

    for (uint32_t left = depth < DEEPEST ? random_below(&run->random, 3) + (depth == 0) : 0;
         left > 0; left--) {
        const uint32_t lowest = run->shape == NO_CYCLES ? function + 1 : 1;
        if (lowest == FUNCTIONS)
            break;
        const uint32_t callee = lowest + random_below(&run->random, FUNCTIONS - lowest);
        run->lines[depth] = 1 + (callee + left) % LINES;
        const Cost spent = simulate(run, callee, heir, depth + 1);
        write_name(run, "fl", "fn", depth, nested);
        write_name(run, "cfi", "cfn", depth + 1, run->running[callee] > 0);
        buffer_printf(&run->text, "calls=1 1\n%" PRIu32 " %" PRId64 "\n", run->lines[depth],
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

// The frame in which a sample ends, if the tree has it. Adds the cost to the frames on the way.
static FrameId follow_sample(const Simulation *run, const Sample *sample, const CallGraph *graph,
                             const StackTree *tree, Cost *widths)
{
    FrameId frame = ID_NONE;
    for (unsigned i = sample->first, before = FUNCTIONS; i <= sample->last; i++) {
        const uint32_t function = sample->functions[i];
        if (run->hidden[function] || function == before)
            continue;
        before = function;
        NodeId node = 0;
        while (call_graph_name(graph, node)[1] - '0' != (int)function)
            node++;
        frame = KEY_TABLE_FIND(&tree->frames, (&(Frame){frame, node, 0}));
        if (frame == ID_NONE)
            break;
        widths[frame] += sample->cost;
    }
    return frame;
}

// A frame that is not marked as a guess is the truth.
static void check_frames(Arena *arena, const Simulation *run, const Result *result)
{
    const StackTree tree = view_stacks(arena, result, NEW).tree;
    const CostTable drawn = stack_tree_widths(arena, &tree);
    Cost *widths = ARENA_NEW(arena, Cost, tree.frames.count),
         *selves = ARENA_NEW(arena, Cost, tree.frames.count);
    for (Id i = 0; i < run->samples.count; i++) {
        const FrameId frame =
            follow_sample(run, &run->samples.items[i], result_graph(result, NEW), &tree, widths);
        if (frame != ID_NONE)
            selves[frame] += run->samples.items[i].cost;
    }
    for (FrameId id = 0; id < tree.frames.count; id++) {
        if (!(stack_tree_guesses(&tree, id) & GUESSED_WIDTH))
            CHECK_EQUAL(widths[id], *cost_row(&drawn, id));
        if (!(stack_tree_guesses(&tree, id) & GUESSED_SELF))
            CHECK_EQUAL(selves[id], *cost_row(&tree.self, id));
    }
}

static Cost true_line_cost(const Simulation *run, const Row *row, bool inclusive)
{
    Cost sum = 0;
    for (Id i = 0; i < run->samples.count; i++) {
        const Sample *sample = &run->samples.items[i];
        bool has_line = false;
        for (unsigned k = inclusive ? sample->first : sample->last; k <= sample->last; k++)
            has_line |= !run->hidden[sample->functions[k]] && sample->lines[k] == row->line &&
                        (int)(sample->functions[k] % FILES) == row->file[strlen("file")] - '0';
        sum += has_line ? sample->cost : 0;
    }
    return sum;
}

static void check_lines(Arena *arena, const Simulation *run, const Result *result)
{
    Rows rows;
    Error error;
    CHECK(view_rows(arena, result, BY_LINE, &rows, &error));
    lines_add_inclusive(arena, &rows);
    for (Id id = 0; id < rows.count; id++) {
        const Row row = rows_at(&rows, id);
        if (row.self.bounds[NEW] == EXACT)
            CHECK_EQUAL(true_line_cost(run, &row, false), row.self.costs[NEW][0]);
        if (row.inclusive.bounds[NEW] == EXACT)
            CHECK_EQUAL(true_line_cost(run, &row, true), row.inclusive.costs[NEW][0]);
        if (row.inclusive.bounds[NEW] == UPPER_BOUND)
            CHECK(true_line_cost(run, &row, true) <= row.inclusive.costs[NEW][0]);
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
    const bool has_truth =
        run->shape != WRONG_CALLS && !run->hidden[0] && !filter_drops(result->filter);
    // Names with callers tell a;h;a from direct recursion, even if h is hidden.
    if (has_truth && (run->callers == 0 || !filter_hides(result->filter)))
        check_frames(arena, run, result);
    if (has_truth)
        check_lines(arena, run, result);
    if (!filter_focuses(result->filter) && !filter_drops(result->filter))
        CHECK_EQUAL(run->total, view_stacks(arena, result, NEW).total);
}

static void check_seed(Shape shape, unsigned seed)
{
    Arena arena = {0};
    Simulation run = {{seed}, shape, .text.arena = &arena};
    run.callers = shape == MARKED_CYCLES ? seed % 7 / 2 : 0;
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
    profile_init(&profile, KEEP_SOURCE | KEEP_CALLERS);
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
