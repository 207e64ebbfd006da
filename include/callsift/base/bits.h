// Sets of up to 64 things, as the bits of a word.
#ifndef CALLSIFT_BASE_BITS_H
#define CALLSIFT_BASE_BITS_H

#include "callsift/base/basics.h"

// The bits up to and including the lowest that is set. All of them, if none is.
static ALWAYS_INLINE uint64_t bits_through_lowest(uint64_t bits)
{
    return bits ^ (bits - 1);
}

static ALWAYS_INLINE unsigned bits_count(uint64_t bits)
{
#ifdef __GNUC__
    return (unsigned)__builtin_popcountll(bits);
#else
    unsigned count = 0;
    for (; bits != 0; bits &= bits - 1)
        count++;
    return count;
#endif
}

// The place of the lowest bit that is set. There must be one.
static ALWAYS_INLINE unsigned bits_lowest(uint64_t bits)
{
#ifdef __GNUC__
    return (unsigned)__builtin_ctzll(bits);
#else
    return bits_count(bits_through_lowest(bits)) - 1;
#endif
}

#endif
