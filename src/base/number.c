#include "callsift/base/number.h"

#include <stdio.h>
#include <stdlib.h>

static uint64_t magnitude(int64_t value)
{
    return value < 0 ? -(uint64_t)value : (uint64_t)value;
}

static ALWAYS_INLINE unsigned count_digits(uint64_t value)
{
    unsigned digits = 1;
    for (; value >= 10000; value /= 10000)
        digits += 4;
    return digits + (value >= 10) + (value >= 100) + (value >= 1000);
}

// Writes the lowest `count` digits so that they end at `end`, and returns what is left.
static ALWAYS_INLINE uint64_t put_digits(char *end, uint64_t value, unsigned count)
{
    for (; count > 0; count--, value /= 10)
        *--end = (char)('0' + value % 10);
    return value;
}

// `scaled` is the number times ten to the power of `decimals`; `unit` is a letter or NUL.
static ALWAYS_INLINE Number compose(uint64_t scaled, bool negative, unsigned decimals, bool grouped,
                                    char unit)
{
    unsigned whole = MAX(count_digits(scaled), decimals + 1) - decimals;
    Number number = {"-", (uint8_t)(negative + whole + (grouped ? (whole - 1) / 3 : 0) +
                                    (decimals > 0) + decimals + (unit != '\0'))};
    char *at = number.text + number.length;
    if (unit != '\0')
        *--at = unit;
    if (decimals > 0) {
        scaled = put_digits(at, scaled, decimals);
        *(at -= decimals + 1) = '.';
    }
    for (; grouped && whole > 3; whole -= 3, scaled /= 1000) {
        const unsigned three = (unsigned)(scaled % 1000);
        *--at = (char)('0' + three % 10);
        *--at = (char)('0' + three / 10 % 10);
        *--at = (char)('0' + three / 100);
        *--at = ',';
    }
    put_digits(at, scaled, whole);
    return number;
}

Number number_unsigned(uint64_t value)
{
    return compose(value, false, 0, false, '\0');
}

Number number_plain(int64_t value)
{
    return compose(magnitude(value), value < 0, 0, false, '\0');
}

Number number_grouped(int64_t value)
{
    return compose(magnitude(value), value < 0, 0, true, '\0');
}

Number number_abbreviated(int64_t value)
{
    if (magnitude(value) < 100000)
        return number_grouped(value);
    // Round to three digits; `dropped` counts the others.
    uint64_t divisor = 1;
    unsigned dropped = 0;
    for (; (magnitude(value) + divisor / 2) / divisor >= 1000; divisor *= 10)
        dropped++;
    const uint64_t rounded = (magnitude(value) + divisor / 2) / divisor;
    const unsigned thousands = (dropped + 2) / 3;
    return compose(rounded, value < 0, 3 * thousands - dropped, false, " kMGTPE"[thousands]);
}

bool percent_parse(Text text, double *percent)
{
    char digits[32] = {0}, *end;
    text.length -= text_ends_with(text, "%");
    if (text.length >= sizeof digits)
        return false;
    memcpy(digits, text.bytes, text.length);
    *percent = strtod(digits, &end); // the program never leaves the C locale
    return end > digits && *end == '\0' && strspn(digits, "0123456789.") == text.length &&
           *percent <= 100;
}

static Number printed(int length, Number number)
{
    number.length = (uint8_t)MIN((size_t)MAX(length, 0), sizeof number.text - 1);
    return number;
}

Number number_hex(uint64_t value)
{
    Number number;
    const int length =
        snprintf(number.text, sizeof number.text, "0x%llx", (unsigned long long)value);
    return printed(length, number);
}

Number number_fixed(double value, unsigned decimals)
{
    static const double SCALES[] = {1, 10, 100};
    const double scaled = (value < 0 ? -value : value) * SCALES[decimals] + 0.5;
    // Only printf, which is slow, can round a value that lies next to a tie.
    if (scaled < 1e9) {
        const uint64_t rounded = (uint64_t)scaled;
        const double fraction = scaled - (double)rounded;
        if (fraction > 1e-6 && fraction < 1 - 1e-6)
            return compose(rounded, value < 0, decimals, false, '\0');
    }
    Number number;
    const int length = snprintf(number.text, sizeof number.text, "%.*f", (int)decimals, value);
    return printed(length, number);
}

const char *bound_words(Bound bound)
{
    static const char *const WORDS[] = {"", "at most ", "at least ", "about "};
    return WORDS[bound];
}

Number number_significant(double value, unsigned digits)
{
    enum { MOST_DECIMALS = 9 };
    double scaled = value < 0 ? -value : value, least = 1;
    for (unsigned i = 1; i < digits; i++)
        least *= 10;
    unsigned decimals = 0;
    for (; scaled > 0 && scaled < least && decimals < MOST_DECIMALS; decimals++)
        scaled *= 10;
    return compose((uint64_t)(scaled + 0.5), value < 0, decimals, false, '\0');
}
