// Numbers as text, the same in every locale.
#ifndef CALLSIFT_BASE_NUMBER_H
#define CALLSIFT_BASE_NUMBER_H

#include "callsift/base/text.h"

typedef struct {
    char text[31]; // ends in a NUL
    uint8_t length;
} Number;

static inline Text number_text(const Number *number)
{
    return (Text){number->text, number->length};
}

// What a figure is of the true value. Both flags together make it only an estimate.
typedef enum { EXACT, UPPER_BOUND, LOWER_BOUND, ESTIMATE } Bound;

static inline Bound bound_join(Bound a, Bound b)
{
    return (Bound)(a | b);
}

// What stands before such a figure in a sentence: "", "at most ", "at least " or "about ".
const char *bound_words(Bound bound);

Number number_plain(int64_t value);       // -1234567
Number number_unsigned(uint64_t value);   // 1234567
Number number_grouped(int64_t value);     // -1,234,567
Number number_abbreviated(int64_t value); // -1.23M; exact below 100,000
Number number_hex(uint64_t value);        // 0x12d687

// As printf's "%.*f", for up to two decimals.
Number number_fixed(double value, unsigned decimals);

// With about that many digits that matter, and no exponent: 0.00123, 12.3, 12346.
Number number_significant(double value, unsigned digits);

// "99", "99.5" or ".5%", from 0 to 100.
bool percent_parse(Text text, double *percent);

// 0 where the whole is 0.
static inline double percent_of(int64_t part, int64_t whole)
{
    return whole == 0 ? 0 : (double)part * 100 / (double)whole;
}

#endif
