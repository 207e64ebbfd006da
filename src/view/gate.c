#include "callsift/view/gate.h"

#include "callsift/base/qualified.h"
#include "callsift/model/notes.h"
#include "exemptions.h"

// One limit while it is applied.
typedef struct {
    Arena *arena;
    const Gate *gate;
    const Result *result;
    const Comparison *comparison; // these two are the result's
    const Totals *totals;
    const Pairs *unfocused;
    const Limit *limit;
    Verdict *verdict;
    Error *error;
} LimitCheck;

static Failure failure_of(const LimitCheck *check, Change change)
{
    const Limit *limit = check->limit;
    return (Failure){.event = text_copy(check->arena, text_of(limit->event)),
                     limit->typed,
                     change,
                     limit->is_stale ? LIMIT_STALE : limit->kind,
                     comparison_bound(check->comparison)};
}

static Failure failure_of_pair(const LimitCheck *check, Pair pair, Change change)
{
    const CallGraph *graph = &check->comparison->functions.sides[pair_side(pair)].graph;
    const Function *function = call_graph_identity(graph, pair.node[pair_side(pair)]);
    Failure failure = failure_of(check, change);
    failure.function = text_copy(check->arena, names_text(graph->grouping.names, function->name));
    failure.file = text_copy(check->arena, names_text(graph->grouping.names, function->file));
    return failure;
}

static void note_objection(const LimitCheck *check, const char *objection)
{
    if (objection && !check->verdict->objection)
        check->verdict->objection = text_copy(check->arena, text_of(objection));
}

// ---- What is judged of a function

static bool share_is_known(const LimitCheck *check, Pair pair, Measure measure)
{
    for (int s = 0; s < SIDES; s++) {
        const CallGraph *graph = result_graph(check->result, s);
        if (!graph->focus || pair.node[s] == ID_NONE)
            continue;
        const Node *node = &graph->nodes[pair.node[s]];
        const bool is_known[] = {[MEASURE_SELF] = !node->share_is_estimate,
                                 [MEASURE_INCLUSIVE] = node->bound == EXACT,
                                 [MEASURE_CALLS] = !node->calls_are_unknown};
        const MetricId metric = check->limit->metric.id[s];
        // Memory on a stack that is cut short may lie under the root unseen.
        const bool is_cut =
            graph->profile->traits.is_heap && check->totals->inside[s].bounds[metric] & LOWER_BOUND;
        if (!is_known[measure] || is_cut || check->totals->root_starts_work ||
            !graph->focus->is_wanted[metric])
            return false;
    }
    return true;
}

// The stacks of a focus leave out what is to be hidden, so that has no inclusive cost there.
static bool is_hidden(const LimitCheck *check, Pair pair)
{
    for (int s = 0; s < SIDES; s++) {
        const Selection *side = check->result->sides[s];
        for (NodeId node = 0; node < side->graph.count && side->hide && side->graph.focus; node++)
            if (side->hide[node] && check->comparison->paired[s].of_whole[node] == pair.node[s])
                return true;
    }
    return false;
}

// `is_unfocused` says which figure to take. Towards a leaf, that alone has self cost: all it calls.
static Change measure_pair(const LimitCheck *check, Pair pair, Measure measure, bool is_unfocused)
{
    const MetricPair metric = check->limit->metric;
    if (!is_unfocused)
        return pair_change(&check->comparison->functions, pair, measure, metric);
    if (measure != MEASURE_SELF || !check->result->filter->leaf)
        return pair_change(check->unfocused, pair, measure, metric);
    const int side = pair_side(pair);
    return pair.node[side] == check->totals->leaf.node[side]
               ? pair_change(check->unfocused, pair, MEASURE_INCLUSIVE, metric)
               : (Change){0, 0};
}

// ---- Totals, and the inclusive cost of one function

// By how much the figure that the limit is about has risen.
static Cost excess_of(const Limit *limit, Change change)
{
    if (limit->kind == LIMIT_ABOVE)
        return change.new;
    return limit_is_on_fall(limit) ? -change_delta(change) : change_delta(change);
}

static void judge_cost(const LimitCheck *check, Failure own)
{
    const Limit *limit = check->limit;
    const Cost excess = excess_of(limit, own.change);
    if (check->gate->is_on_label && limit->kind == LIMIT_NAMED_COST &&
        !allowance_exceeded(check->gate->noise, excess,
                            total_change(check->totals->inside, limit->metric).old))
        return;
    if (allowance_exceeded(limit->allowance, excess, own.change.old))
        VECTOR_PUSH(check->arena, &check->verdict->failures, own);
    else if ((limit->kind == LIMIT_TOTAL ||
              (limit->kind == LIMIT_NAMED_COST && !limit->is_stale)) &&
             allowance_exceeded(limit->allowance,
                                cost_saturated_sum(excess, comparison_saving_by_variants(
                                                               check->comparison, limit->metric)),
                                own.change.old))
        note_objection(check,
                       "the runs chose different CPU variants of libc's routines, and without what "
                       "that saves the new one is over the limit");
}

static bool can_judge(const LimitCheck *check, const Started *started)
{
    if (started->lacks_old)
        note_objection(check, "the old profile was stored without the cost of its child programs");
    return started_has_costs(started);
}

static void judge_started(const LimitCheck *check, const Started *started, StartedKind kind,
                          Failure own)
{
    const Limit *limit = check->limit;
    if (!can_judge(check, started))
        return;
    Failure failure = own;
    failure.change = total_change(started->totals, limit->metric);
    failure.of_started[kind] = true;
    // A percentage of everyone's threads could hide that the function's own few have tripled.
    failure.is_shared = started->is_shared && !limit_is_on_fall(limit) && limit->allowance.per != 0;
    const Cost excess = excess_of(limit, failure.change);
    const Cost base =
        failure.is_shared ? MIN(own.change.old, failure.change.old) : failure.change.old;
    // A thread that mostly waits does not cost the same twice.
    if (allowance_exceeded(limit->allowance, excess, base) &&
        (limit->allowance.per == 0 ||
         allowance_exceeded(check->gate->noise, excess,
                            cost_saturated_sum(own.change.old, failure.change.old))))
        VECTOR_PUSH(check->arena, &check->verdict->failures, failure);
}

// One ceiling is for the root and all that it starts. The sum is only a bound if those may overlap,
// as where a child program has threads, or if other functions start some.
static Failure add_started(const LimitCheck *check, Failure own)
{
    const Totals *totals = check->totals;
    const MetricPair metric = check->limit->metric;
    Cost sums[SIDES] = {own.change.old, own.change.new};
    for (StartedKind kind = 0; kind < STARTED_KINDS; kind++) {
        const Started *started = &totals->started[kind];
        for (int s = 0; s < SIDES && can_judge(check, started); s++) {
            const CallGraph *graph = &check->comparison->sides[s].graph;
            sums[s] = MIN(cost_saturated_sum(sums[s], started->totals[s].costs[metric.id[s]]),
                          call_graph_metric(graph, metric.id[s])->gains);
            if (started->is_shared || kind == IN_PROGRAMS)
                own.bound = UPPER_BOUND;
        }
    }
    own.change = (Change){sums[OLD], sums[NEW]};
    return own;
}

static void note_unmeasured(const LimitCheck *check, NodeId node)
{
    if (limit_is_on_fall(check->limit))
        return;
    Arena scratch = {0};
    for (StartedKind kind = 0; kind < STARTED_KINDS; kind++) {
        const Omission omission = comparison_find_omission(&scratch, check->comparison, node, kind);
        check->verdict->unmeasured[kind] |= omission != NOTHING_OMITTED;
        if (omission == OMITTED_UNASKED)
            note_objection(
                check, "the run started child processes that the profile lacks; callsift record "
                       "follows them, and its --single-process leaves them out");
    }
    arena_free(&scratch);
}

// A function's whole inclusive cost must be exact, for a share in it to be.
static bool require_exact(const LimitCheck *check, Pair end, const char *name)
{
    for (int s = 0; s < SIDES; s++) {
        if (end.node[s] == ID_NONE)
            continue;
        const CallGraph *graph = &check->unfocused->sides[s].graph;
        const MetricId metric = check->limit->metric.id[s];
        const Bound bound = total_of_node(check->arena, graph, end.node[s]).bounds[metric];
        // A profile that is all bounds got this far only because the user asked for it.
        if (bound != profile_bound(graph->profile))
            return FAIL(check->error, "the cost of %s cannot be held to a limit, since it is %s",
                        name,
                        bound_reason(graph->profile, call_graph_metric(graph, metric), bound));
    }
    return true;
}

static bool is_estimate(const LimitCheck *check, Pair pair, Measure measure)
{
    for (int s = 0; s < SIDES; s++) {
        const Node *nodes = result_graph(check->result, s)->nodes;
        if (pair.node[s] != ID_NONE &&
            (measure == MEASURE_SELF ? nodes[pair.node[s]].share_is_estimate
                                     : nodes[pair.node[s]].bound == ESTIMATE))
            return true;
    }
    return false;
}

static bool fail_on_estimate(const LimitCheck *check, const char *what)
{
    return FAIL(check->error,
                "%s: these filters leave only an estimate of %s, which cannot be held to %s; "
                "callsift record --stacks makes it exact",
                check->result->profiles[NEW]->origin.path, what, check->limit->typed);
}

static bool is_over(const Limit *limit, Change change)
{
    return allowance_exceeded(limit->allowance, excess_of(limit, change), change.old);
}

// Where a focus meets another step of the filter, the total is a sum of shares. One that is only
// an estimate lies between nothing and the function's whole cost, and must not decide the verdict.
static bool sum_shares(const LimitCheck *check, Failure *sum)
{
    const Pairs *functions = &check->comparison->functions;
    Change most = {0, 0}, least = {0, 0};
    for (Id i = 0; i < functions->pairs.count; i++) {
        const Pair pair = functions->pairs.items[i];
        const bool is_unfocused = !share_is_known(check, pair, MEASURE_SELF);
        const Change own = measure_pair(check, pair, MEASURE_SELF, is_unfocused);
        most = (Change){most.old + own.old, most.new + own.new};
        if (!is_estimate(check, pair, MEASURE_SELF))
            least = (Change){least.old + own.old, least.new + own.new};
        sum->is_unfocused |= is_unfocused;
    }
    sum->change = most;
    check->verdict->total_is_unfocused |= sum->is_unfocused;
    return is_over(check->limit, (Change){least.old, most.new}) ==
               is_over(check->limit, (Change){most.old, least.new}) ||
           fail_on_estimate(check, "the total");
}

static bool judge_totals(const LimitCheck *check)
{
    const Limit *limit = check->limit;
    const Totals *totals = check->totals;
    const Filter *filter = check->result->filter;
    if (!require_exact(check, totals->root, filter->root) ||
        !require_exact(check, totals->leaf, filter->leaf))
        return false;
    Failure own = failure_of(check, total_change(totals->inside, limit->metric));
    if (filter_focuses(filter) && !filter_leaves_one_end(filter) && !sum_shares(check, &own))
        return false;
    if (!own.is_unfocused)
        own.bound |= total_bound(totals->inside, limit->metric);
    judge_cost(check, limit->kind == LIMIT_ABOVE ? add_started(check, own) : own);
    for (StartedKind kind = 0; kind < STARTED_KINDS && limit->kind != LIMIT_ABOVE; kind++)
        judge_started(check, &totals->started[kind], kind, own);
    note_unmeasured(check, totals->root.node[NEW]);
    return true;
}

static bool judge_inclusive(const LimitCheck *check, Pair pair)
{
    const Comparison *comparison = check->comparison;
    const Limit *limit = check->limit;
    if (!require_exact(check, pair, limit->function))
        return false;
    // Its whole cost is no stand-in for the part that reaches a leaf.
    if (check->result->filter->leaf && !is_hidden(check, pair) &&
        is_estimate(check, pair, MEASURE_INCLUSIVE))
        return fail_on_estimate(check, limit->function);
    if (pair.node[NEW] == ID_NONE) {
        note_objection(check, arena_printf(check->arena,
                                           "%s is gone or was inlined, so its limit guards nothing",
                                           limit->function));
        return true;
    }
    // A limit on a function that is nowhere in the focus can only mean its whole cost.
    const bool is_unfocused = result_is_outside(check->result, pair) || is_hidden(check, pair) ||
                              !share_is_known(check, pair, MEASURE_INCLUSIVE);
    Failure own =
        failure_of_pair(check, pair, measure_pair(check, pair, MEASURE_INCLUSIVE, is_unfocused));
    own.is_unfocused = is_unfocused;
    judge_cost(check, own);
    Arena scratch = {0};
    for (StartedKind kind = 0; kind < STARTED_KINDS; kind++) {
        const Started started = comparison_started(&scratch, comparison, pair, kind);
        judge_started(check, &started, kind, own);
    }
    arena_free(&scratch);
    note_unmeasured(check, pair.node[NEW]);
    return true;
}

// ---- Each function

static int larger_growth_first(const void *context, Id a, Id b)
{
    const Failure *failures = context;
    const int order = COMPARE(change_delta(failures[b].change), change_delta(failures[a].change));
    return order != 0 ? order : strcmp(failures[a].function, failures[b].function);
}

static bool has_share_of_hidden_code(const Pairs *functions, Pair pair)
{
    for (int s = 0; s < SIDES; s++)
        if (pair.node[s] != ID_NONE &&
            functions->sides[s].graph.nodes[pair.node[s]].self_is_estimate)
            return true;
    return false;
}

static bool judge_functions(const LimitCheck *check)
{
    const Limit *limit = check->limit;
    const Pairs *functions = &check->comparison->functions;
    const bool on_calls = limit_is_on_calls(limit);
    if (!on_calls && !require_exact(check, check->totals->leaf, check->result->filter->leaf))
        return false;
    const Cost old_total = total_change(check->totals->inside, limit->metric).old;
    Arena scratch = {0};
    const DiffGraph graph = comparison_graph(&scratch, check->comparison, limit->metric,
                                             result_trusts_focus(check->result));
    // Towards a leaf, no other function has self cost that could have moved.
    const Cost *exemptions = check->result->filter->leaf
                                 ? ARENA_NEW(&scratch, Cost, graph.vertices.count)
                                 : exemptions_find(&scratch, &graph, check->totals, on_calls);
    const Measure measure = on_calls ? MEASURE_CALLS : MEASURE_SELF;
    Failures found = {0};
    for (Id i = 0; i < functions->pairs.count; i++) {
        const Pair pair = functions->pairs.items[i];
        const bool is_unfocused = !share_is_known(check, pair, measure);
        const Change change = measure_pair(check, pair, measure, is_unfocused);
        const Cost exemption =
            exemptions[graph.vertex_of[pair_side(pair)][pair.node[pair_side(pair)]]];
        // The exemption may be of the whole run, and so take off more than a share has.
        const Change fair = {MAX(cost_saturated_sum(change.old, exemption), MIN(change.old, 0)),
                             change.new};
        if (allowance_exceeded(limit->allowance, change_delta(fair), fair.old) &&
            (on_calls || allowance_exceeded(check->gate->noise, change_delta(fair), old_total))) {
            VECTOR_PUSH(&scratch, &found, failure_of_pair(check, pair, change));
            VECTOR_LAST(&found).excused = MAX(exemption, 0);
            VECTOR_LAST(&found).is_unfocused = is_unfocused;
            if (!on_calls && has_share_of_hidden_code(functions, pair))
                VECTOR_LAST(&found).bound = ESTIMATE;
        }
    }
    const Id *order = ids_sorted(&scratch, found.count, larger_growth_first, found.items);
    for (Id i = 0; i < found.count; i++)
        VECTOR_PUSH(check->arena, &check->verdict->failures, found.items[order[i]]);
    arena_free(&scratch);
    note_unmeasured(check, ID_NONE);
    return true;
}

// ---- One function

static bool is_partly_inlined(const LimitCheck *check, Pair pair)
{
    const CallGraph *graph = &check->comparison->functions.sides[NEW].graph;
    for (FunctionId id = 0; id < graph->profile->functions.count; id++)
        if (profile_marks(graph->profile, id) & MARK_INLINED && pair.node[NEW] != ID_NONE &&
            graph->grouping.group_of[id] == pair.node[NEW])
            return true;
    return false;
}

// The calls of all functions of the name count, as of the several overloads of operator new.
static void judge_calls(const LimitCheck *check, const PairList *found)
{
    const Limit *limit = check->limit;
    bool is_unfocused = false, all_outside = true;
    for (Id i = 0; i < found->count; i++) {
        is_unfocused |= !share_is_known(check, found->items[i], MEASURE_CALLS);
        all_outside &= result_is_outside(check->result, found->items[i]);
        if (is_partly_inlined(check, found->items[i]))
            note_objection(check, arena_printf(check->arena,
                                               "%s was inlined, and such calls are not counted; "
                                               "limit its inclusive cost instead",
                                               limit->function));
    }
    is_unfocused |= all_outside;
    Change change = {0, 0};
    for (Id i = 0; i < found->count; i++) {
        const Change calls = measure_pair(check, found->items[i], MEASURE_CALLS, is_unfocused);
        change = (Change){change.old + calls.old, change.new + calls.new};
    }
    Failure failure = failure_of_pair(check, found->items[0], change);
    failure.is_unfocused = is_unfocused;
    if (found->count > 1)
        failure.function = text_copy(check->arena, text_of(limit->function));
    judge_cost(check, failure);
}

// The inlined copies of a static function of C++ go by one word, and may not have been joined with
// it. A limit holds for those of its file as well.
static void add_inlined_namesakes(const LimitCheck *check, PairList *found)
{
    const Pairs *functions = &check->comparison->functions;
    const CallGraph *graph = &functions->sides[NEW].graph;
    const Names *names = graph->grouping.names;
    for (Id i = found->count; graph->profile->has_inlined && i-- > 0;) {
        if (found->items[i].node[NEW] == ID_NONE)
            continue;
        const Function *real = call_graph_identity(graph, found->items[i].node[NEW]);
        const Text word = name_last_word(names_text(names, real->name));
        const char *name =
            arena_printf(check->arena, "%.*s" INLINED_SUFFIX, (int)word.length, word.bytes);
        const Function copy = {names_find(names, text_of(name)), real->file, real->object};
        const NodeId node = KEY_TABLE_FIND(&graph->grouping.groups, &copy);
        if (node != ID_NONE && copy.name != real->name && !text_starts_with(word, "operator"))
            VECTOR_PUSH(check->arena, found,
                        ((Pair){{check->comparison->paired[NEW].partner[node], node}}));
    }
}

static bool judge_named(const LimitCheck *check)
{
    const Limit *limit = check->limit;
    PairList found = comparison_find(check->arena, check->comparison, limit->function);
    if (found.count == 0) {
        VECTOR_PUSH(check->arena, &check->verdict->idle, (Id)(limit - check->gate->limits.items));
        return true;
    }
    if (limit->kind == LIMIT_NAMED_CALLS) {
        add_inlined_namesakes(check, &found);
        judge_calls(check, &found);
        return true;
    }
    found.count = 1;
    if (!comparison_find_one(check->arena, check->comparison, limit->function, found.items,
                             check->error))
        return false;
    add_inlined_namesakes(check, &found);
    for (Id i = 0; i < found.count; i++)
        if (!judge_inclusive(check, found.items[i]))
            return false;
    return true;
}

// Memory without a stack may be any function's, so a limit on some functions would miss it.
static bool check_attributed(const LimitCheck *check)
{
    const Selection *side = &check->comparison->sides[NEW];
    const CallGraph *graph = call_graph_unfocused(&side->graph);
    const NameId name = names_find(graph->grouping.names, text_of(NO_STACK_FUNCTION));
    for (NodeId node = 0; node < graph->count && name != ID_NONE; node++) {
        const Cost cost = cost_row(&graph->self, node)[check->limit->metric.id[NEW]];
        if (call_graph_identity(graph, node)->name == name && cost != 0 &&
            check->result->filter->match.count > 0 && !side->kept[node])
            return FAIL(
                check->error,
                "%s: %s %s have no stack and may be any function's, so only the whole can "
                "be held to a limit; record all stacks, as Memcheck does with --leak-check=full",
                graph->profile->origin.path, number_grouped(cost).text, check->limit->event);
    }
    return true;
}

static bool judge(const LimitCheck *check)
{
    const Limit *limit = check->limit;
    if (!check_attributed(check))
        return false;
    note_objection(check, comparison_find_mismatch(check->arena, check->comparison, limit->event));
    if (limit->kind == LIMIT_FUNCTION_COST || limit->kind == LIMIT_FUNCTION_CALLS)
        return judge_functions(check);
    return limit->function ? judge_named(check) : judge_totals(check);
}

bool gate_judge(Arena *arena, const Gate *gate, const Result *result, Verdict *verdict,
                Error *error)
{
    const Comparison *comparison = result->comparison;
    const Pairs unfocused = pairs_unfocused(&comparison->functions);
    for (Id i = 0; i < gate->limits.count; i++) {
        const LimitCheck check = {
            arena,   gate, result, comparison, &result->totals, &unfocused, &gate->limits.items[i],
            verdict, error};
        if (!judge(&check))
            return false;
    }
    return true;
}
