#include "callsift/model/cost.h"

#include "callsift/base/vector.h"

bool costs_are_zero(const Cost *costs, uint32_t width)
{
    for (uint32_t i = 0; i < width; i++)
        if (cost_or_zero(costs[i]) != 0)
            return false;
    return true;
}

typedef struct {
    uint64_t high, low;
} Product;

static Product multiply(uint64_t a, uint64_t b)
{
    const uint64_t a_low = (uint32_t)a, a_high = a >> 32, b_low = (uint32_t)b, b_high = b >> 32;
    const uint64_t first = a_high * b_low + (a_low * b_low >> 32);
    const uint64_t second = a_low * b_high + (uint32_t)first;
    return (Product){a_high * b_high + (first >> 32) + (second >> 32), a * b};
}

int cost_compare_products(uint64_t a, uint64_t b, uint64_t c, uint64_t d)
{
    const Product left = multiply(a, b), right = multiply(c, d);
    return left.high != right.high ? COMPARE(left.high, right.high) : COMPARE(left.low, right.low);
}

// The quotient must fit in 64 bits, and the divisor in 63.
static uint64_t divide(Product dividend, uint64_t divisor)
{
    if (dividend.high == 0)
        return dividend.low / divisor;
    uint64_t remainder = dividend.high, quotient = 0;
    for (int bit = 63; bit >= 0; bit--) {
        remainder = remainder << 1 | (dividend.low >> bit & 1);
        quotient = quotient << 1 | (remainder >= divisor);
        if (remainder >= divisor)
            remainder -= divisor;
    }
    return quotient;
}

Cost cost_share(Cost amount, Cost part, Cost whole)
{
    const Product product = multiply((uint64_t)cost_magnitude(amount), (uint64_t)part);
    const Cost share = (Cost)divide(product, (uint64_t)whole);
    return amount < 0 ? -share : share;
}

// Halves the weights until their sum fits.
static Cost sum_weights(Cost *weights, uint32_t count)
{
    for (;;) {
        Cost sum = 0;
        bool fits = true;
        for (uint32_t i = 0; i < count; i++) {
            weights[i] = MAX(weights[i], 0);
            fits &= cost_add(&sum, weights[i]);
        }
        if (fits)
            return sum;
        for (uint32_t i = 0; i < count; i++)
            weights[i] /= 2;
    }
}

void cost_apportion(Cost amount, Cost *weights, uint32_t count)
{
    const Cost whole = sum_weights(weights, count);
    Cost weighed = 0, given = 0;
    for (uint32_t i = 0; i < count; i++) {
        weighed += weights[i];
        const Cost due = whole > 0 ? cost_share(amount, weighed, whole) : amount;
        weights[i] = due - given;
        given = due;
    }
}

CostTable cost_table_new(Arena *arena, uint32_t rows, uint32_t width, Cost blank)
{
    CostTable table = {arena_resize(arena, NULL, rows, width * sizeof(Cost)), width, 0, rows,
                       blank};
    cost_table_extend(arena, &table, rows);
    return table;
}

void cost_table_extend(Arena *arena, CostTable *table, uint32_t rows)
{
    if (rows > table->capacity)
        table->cells =
            vector_grow(arena, table->cells, &table->capacity, rows, table->width * sizeof(Cost));
    const Cost blank = table->blank;
    for (Cost *cell = cost_row(table, table->rows), *end = cost_row(table, rows); cell < end;
         cell++)
        *cell = blank;
    table->rows = rows;
}

void cost_table_widen(Arena *arena, CostTable *table, uint32_t width)
{
    const CostTable wide = cost_table_new(arena, table->rows, width, table->blank);
    for (Id row = 0; row < table->rows; row++)
        for (uint32_t column = 0; column < table->width; column++)
            cost_row(&wide, row)[column] = cost_row(table, row)[column];
    arena_release(arena, table->cells);
    *table = wide;
}
