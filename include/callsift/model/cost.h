// Costs: signed 64-bit counts, one for each event, in flat tables of rows.
#ifndef CALLSIFT_MODEL_COST_H
#define CALLSIFT_MODEL_COST_H

#include "callsift/base/arena.h"

typedef int64_t Cost;

#define COST_MAX INT64_MAX

// Stands for a count that no line gave. Adding it changes nothing.
#define COST_ABSENT INT64_MIN

enum { MAX_EVENTS = 256 };

static inline Cost cost_or_zero(Cost cost)
{
    return cost == COST_ABSENT ? 0 : cost;
}

static inline Cost cost_magnitude(Cost cost)
{
    return cost < 0 ? -cost : cost;
}

// Adds to *sum, or returns false and leaves it if the result would lie beyond +-COST_MAX.
static inline bool cost_add(Cost *sum, Cost amount)
{
    if (UNLIKELY(amount == COST_ABSENT))
        return true;
    Cost after;
#ifdef __GNUC__
    const bool wrapped = __builtin_add_overflow(cost_or_zero(*sum), amount, &after);
#else
    const Cost before = cost_or_zero(*sum);
    const bool wrapped = amount > 0 ? before > COST_MAX - amount : before < -COST_MAX - amount;
    after = wrapped ? 0 : before + amount;
#endif
    if (UNLIKELY(wrapped || after == COST_ABSENT))
        return false;
    *sum = after;
    return true;
}

// For bounds, which are capped afterwards.
static inline Cost cost_saturated_sum(Cost a, Cost b)
{
    if (cost_add(&a, b))
        return a;
    return b > 0 ? COST_MAX : -COST_MAX;
}

// Adds a row; false on overflow. Sums of self costs cannot overflow: see Event.
static inline bool costs_add(Cost *sums, const Cost *amounts, uint32_t width)
{
    bool fits = true;
    for (uint32_t i = 0; i < width; i++)
        fits &= cost_add(&sums[i], amounts[i]);
    return fits;
}

static inline void costs_add_saturating(Cost *sums, const Cost *amounts, uint32_t width)
{
    for (uint32_t i = 0; i < width; i++)
        sums[i] = cost_saturated_sum(sums[i], amounts[i]);
}
bool costs_are_zero(const Cost *costs, uint32_t width);

// amount * part / whole, rounded towards zero and exact. Needs 0 <= part <= whole, and whole > 0.
Cost cost_share(Cost amount, Cost part, Cost whole);

// Splits an amount in proportion to the weights, so that the shares sum to it exactly. Negative
// weights count as 0; if all are 0, the first gets everything. Overwrites the weights.
void cost_apportion(Cost amount, Cost *weights, uint32_t count);

// The sign of a * b - c * d, exactly.
int cost_compare_products(uint64_t a, uint64_t b, uint64_t c, uint64_t d);

typedef struct {
    Cost *cells;
    uint32_t width, rows, capacity;
    Cost blank; // what a new row holds: 0 or COST_ABSENT
} CostTable;

CostTable cost_table_new(Arena *arena, uint32_t rows, uint32_t width, Cost blank);
void cost_table_extend(Arena *arena, CostTable *table, uint32_t rows);

// Adds blank columns on the right.
void cost_table_widen(Arena *arena, CostTable *table, uint32_t width);

static inline Cost *cost_row(const CostTable *table, Id row)
{
    return table->cells + (size_t)row * table->width;
}

// The row, which is added if the table does not reach it yet. That may move the other rows.
static inline Cost *cost_table_reach(Arena *arena, CostTable *table, Id row)
{
    if (row == table->rows && row < table->capacity && table->width == 1)
        table->cells[table->rows++] = table->blank;
    else if (UNLIKELY(row >= table->rows))
        cost_table_extend(arena, table, row + 1);
    return cost_row(table, row);
}

#endif
