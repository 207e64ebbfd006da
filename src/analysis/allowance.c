#include "callsift/analysis/allowance.h"

static bool append_digit(uint64_t *number, unsigned digit)
{
    if (*number > (UINT64_MAX - digit) / 10)
        return false;
    *number = *number * 10 + digit;
    return true;
}

bool allowance_parse(Text text, Allowance *allowance)
{
    const bool is_percent = text_ends_with(text, "%");
    *allowance = (Allowance){0, is_percent ? 100 : 0};
    bool after_point = false, has_digit = false;
    for (size_t i = 0; i < text.length - is_percent; i++) {
        const char c = text.bytes[i];
        if (c == '.' && is_percent && !after_point) {
            after_point = true;
            continue;
        }
        if (!is_digit(c) || !append_digit(&allowance->amount, (unsigned)(c - '0')) ||
            (after_point && !append_digit(&allowance->per, 0)))
            return false;
        has_digit = true;
    }
    return has_digit;
}

bool allowance_exceeded(Allowance allowance, Cost growth, Cost base)
{
    if (growth <= 0)
        return false;
    if (allowance.per == 0)
        return (uint64_t)growth > allowance.amount;
    return cost_compare_products((uint64_t)growth, allowance.per, (uint64_t)cost_magnitude(base),
                                 allowance.amount) > 0;
}
