// The lines of calls: "<" and ">" in trees, "=>" under source. They show what the file recorded.
#include "classic.h"

typedef struct {
    const Classic *classic;
    const CallSums *sums, *ranks;
} Order;

static const Cost *rank_of(const Order *order, Id id)
{
    const CallSums *ranks = order->ranks;
    return ranks ? cost_row(&ranks->costs,
                            KEY_TABLE_FIND(&ranks->pairs, &order->sums->pairs.items[id]))
                 : cost_row(&order->sums->costs, id);
}

static int by_rank_then_name(const void *context, Id a, Id b)
{
    const Order *order = context;
    const RowPair left = order->sums->pairs.items[a], right = order->sums->pairs.items[b];
    int result = classic_compare_costs(order->classic, rank_of(order, a), rank_of(order, b));
    if (result == 0)
        result = fragment_rows_compare(&order->classic->rows, left.callee, right.callee);
    return result != 0 ? result
                       : fragment_rows_compare(&order->classic->rows, left.caller, right.caller);
}

static void write_call(const Classic *classic, const CallSums *sums, Id id, CallList list)
{
    static const char *const MARKS[] = {
        [LIST_CALLERS] = " < ", [LIST_CALLEES] = " >   ", [LIST_UNDER_SOURCE] = " => "};
    const RowId row =
        list == LIST_CALLERS ? sums->pairs.items[id].caller : sums->pairs.items[id].callee;
    write_string(classic->out, MARKS[list]);
    classic_write_row_name(classic, row);
    write_string(classic->out, " (");
    write_number(classic->out, number_grouped(sums->counts.items[id]));
    write_string(classic->out, "x)");
    if (list == LIST_UNDER_SOURCE)
        write_char(classic->out, '\n');
    else
        classic_write_row_end(classic, row);
}

void classic_write_calls(const Classic *classic, const Columns *columns, const Id *calls,
                         uint32_t count, CallList list, const CallSums *ranks)
{
    if (count == 0)
        return;
    Arena arena = {0};
    const CallSums sums = fragment_rows_sum_calls(&arena, &classic->rows, calls, count);
    const Id *order =
        ids_sorted(&arena, sums.pairs.count, by_rank_then_name, &(Order){classic, &sums, ranks});
    for (uint32_t i = 0; i < sums.pairs.count; i++) {
        classic_write_costs(classic, columns, cost_row(&sums.costs, order[i]));
        write_call(classic, &sums, order[i], list);
    }
    arena_free(&arena);
}
