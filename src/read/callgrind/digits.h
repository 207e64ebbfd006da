// Up to eight decimal digits at once, in a register. No branch depends on how many there are, which
// in a profile cannot be predicted.
#ifndef CALLSIFT_READ_CALLGRIND_DIGITS_H
#define CALLSIFT_READ_CALLGRIND_DIGITS_H

#include "callsift/base/basics.h"

#include <string.h>

enum { WORD_DIGITS = 8 };

#define EACH_BYTE(byte) ((byte)*UINT64_C(0x0101010101010101))

// Eight bytes with the first lowest, and each digit replaced by its value.
static ALWAYS_INLINE uint64_t digits_load(const char *at)
{
    uint64_t word = 0;
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    memcpy(&word, at, sizeof word);
#else
    for (unsigned i = 0; i < WORD_DIGITS; i++)
        word |= (uint64_t)(unsigned char)at[i] << 8 * i;
#endif
    return word ^ EACH_BYTE('0');
}

// The top bit of the first byte that is no digit is the lowest bit set. 0 if all are digits.
static ALWAYS_INLINE uint64_t digits_end(uint64_t word)
{
    return ((word + EACH_BYTE(0x80 - 10)) | word) & EACH_BYTE(0x80);
}

// The number in the first `count` bytes, from 1 to 8. Neighbours are joined into twos, fours and
// eights.
static ALWAYS_INLINE uint64_t digits_value(uint64_t word, unsigned count)
{
    word <<= 8 * (WORD_DIGITS - count);
    word = (word * (10 << 8 | 1)) >> 8 & 0x00ff00ff00ff00ff;
    word = (word * (100 << 16 | 1)) >> 16 & 0x0000ffff0000ffff;
    return (word * (UINT64_C(10000) << 32 | 1)) >> 32;
}

#endif
