// The lines of calls: "<" and ">" in trees, "=>" under source. They show what the file recorded.
#include "classic.h"

typedef struct {
    const Classic *classic;
    const CallSums *sums;
    const Cost **ranks; // by pair
} Order;

static int by_rank_then_name(const void *context, Id a, Id b)
{
    const Order *order = context;
    const RowPair left = order->sums->pairs.items[a], right = order->sums->pairs.items[b];
    int result = classic_compare_costs(order->classic, order->ranks[a], order->ranks[b]);
    if (result == 0)
        result = fragment_rows_compare(&order->classic->rows, left.callee, right.callee);
    return result != 0 ? result
                       : fragment_rows_compare(&order->classic->rows, left.caller, right.caller);
}

static void write_call(const Classic *classic, RowPair pair, Cost count, CallList list)
{
    static const char *const MARKS[] = {
        [LIST_CALLERS] = " < ", [LIST_CALLEES] = " >   ", [LIST_UNDER_SOURCE] = " => "};
    const RowId row = list == LIST_CALLERS ? pair.caller : pair.callee;
    write_string(classic->out, MARKS[list]);
    classic_write_row_name(classic, row);
    write_string(classic->out, " (");
    write_number(classic->out, number_grouped(count));
    write_string(classic->out, "x)");
    if (list == LIST_UNDER_SOURCE)
        write_char(classic->out, '\n');
    else
        classic_write_row_end(classic, row);
}

// Most lines of source make one call, which needs no sums and no order.
static void write_lone_call(const Classic *classic, const Columns *columns, Id call, CallList list)
{
    const Cost *recorded = cost_row(&classic->profile->call_costs, call);
    Cost costs[MAX_EVENTS];
    for (MetricId id = 0; id < classic->metrics.count; id++)
        costs[id] = metric_value(&classic->metrics.items[id], recorded);
    classic_write_costs(classic, columns, costs);
    write_call(classic, fragment_rows_of_call(&classic->rows, call),
               classic->profile->call_counts.items[call], list);
}

void classic_write_calls(const Classic *classic, const Columns *columns, const Id *calls,
                         uint32_t count, CallList list, const CallSums *ranks)
{
    if (count == 1)
        write_lone_call(classic, columns, calls[0], list);
    if (count <= 1)
        return;
    Arena arena = {0};
    const CallSums sums = fragment_rows_sum_calls(&arena, &classic->rows, calls, count);
    const Order by = {classic, &sums, ARENA_NEW(&arena, const Cost *, sums.pairs.count)};
    for (Id id = 0; id < sums.pairs.count; id++)
        by.ranks[id] =
            ranks ? cost_row(&ranks->costs, KEY_TABLE_FIND(&ranks->pairs, &sums.pairs.items[id]))
                  : cost_row(&sums.costs, id);
    const Id *order = ids_sorted(&arena, sums.pairs.count, by_rank_then_name, &by);
    for (uint32_t i = 0; i < sums.pairs.count; i++) {
        classic_write_costs(classic, columns, cost_row(&sums.costs, order[i]));
        write_call(classic, sums.pairs.items[order[i]], sums.counts.items[order[i]], list);
    }
    arena_free(&arena);
}
