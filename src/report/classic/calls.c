// The lines of calls: "<" and ">" in trees, "=>" under source. They show what the file recorded.
#include "classic.h"

typedef struct {
    RowId caller, callee;
    Cost count;
} CallSum;

typedef struct {
    const Classic *classic;
    VECTOR(CallSum) sums;
    CostTable costs;
    CallList list;
} CallSums;

static CallSum rows_of(const Classic *classic, Id id)
{
    const Call *call = &classic->profile->calls.items[id];
    return (CallSum){classic->rows.of_fragment[call->caller],
                     classic->rows.of_function[call->callee], 0};
}

static int by_rows(const void *context, Id a, Id b)
{
    const CallSum left = rows_of(context, a), right = rows_of(context, b);
    return left.caller != right.caller ? COMPARE(left.caller, right.caller)
                                       : COMPARE(left.callee, right.callee);
}

static int by_cost_then_name(const void *context, Id a, Id b)
{
    const CallSums *sums = context;
    const CallSum *left = &sums->sums.items[a], *right = &sums->sums.items[b];
    int order =
        classic_compare_costs(sums->classic, cost_row(&sums->costs, a), cost_row(&sums->costs, b));
    if (order == 0)
        order = fragment_rows_compare(&sums->classic->rows, left->callee, right->callee);
    return order != 0 ? order
                      : fragment_rows_compare(&sums->classic->rows, left->caller, right->caller);
}

static void write_call(const CallSums *sums, const Columns *columns, Id id)
{
    static const char *const MARKS[] = {
        [LIST_CALLERS] = " < ", [LIST_CALLEES] = " >   ", [LIST_UNDER_SOURCE] = " => "};
    const Classic *classic = sums->classic;
    const CallSum *sum = &sums->sums.items[id];
    const RowId row = sums->list == LIST_CALLERS ? sum->caller : sum->callee;
    classic_write_costs(classic, columns, cost_row(&sums->costs, id));
    write_string(classic->out, MARKS[sums->list]);
    classic_write_row_name(classic, row);
    write_string(classic->out, " (");
    write_number(classic->out, number_grouped(sum->count));
    write_string(classic->out, "x)");
    if (sums->list == LIST_UNDER_SOURCE)
        write_char(classic->out, '\n');
    else
        classic_write_row_end(classic, row);
}

void classic_write_calls(const Classic *classic, const Columns *columns, Id *calls, uint32_t count,
                         CallList list)
{
    if (count == 0)
        return;
    const Profile *profile = classic->profile;
    Arena arena = {0};
    CallSums sums = {classic,
                     .costs = cost_table_new(&arena, count, profile->events.count, COST_ABSENT),
                     .list = list};
    ids_sort(&arena, calls, count, by_rows, classic);
    for (uint32_t i = 0; i < count; i++) {
        if (i == 0 || by_rows(classic, calls[i - 1], calls[i]) != 0)
            VECTOR_PUSH(&arena, &sums.sums, rows_of(classic, calls[i]));
        VECTOR_LAST(&sums.sums).count += profile->call_counts.items[calls[i]];
        costs_add_saturating(cost_row(&sums.costs, sums.sums.count - 1),
                             cost_row(&profile->call_costs, calls[i]), sums.costs.width);
    }
    const Id *order = ids_sorted(&arena, sums.sums.count, by_cost_then_name, &sums);
    for (uint32_t i = 0; i < sums.sums.count; i++)
        write_call(&sums, columns, order[i]);
    arena_free(&arena);
}
