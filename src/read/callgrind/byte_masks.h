// All the vector instructions that callsift uses. Each kind of CPU answers one question: which of
// 64 bytes are of each class? Bit n of a mask stands for byte n.
#ifndef CALLSIFT_READ_CALLGRIND_BYTE_MASKS_H
#define CALLSIFT_READ_CALLGRIND_BYTE_MASKS_H

#include "callsift/base/basics.h"

typedef struct {
    uint64_t newline, space, digit, zero, sign, star;
} ByteMasks;

typedef ByteMasks Classifier(const char *bytes);

#if defined(__GNUC__) && defined(__x86_64__)
#define HAS_X86_VECTORS
#include <cpuid.h>
#include <immintrin.h>

static inline ByteMasks classify_by_sse2(const char *bytes)
{
    ByteMasks masks = {0};
    UNROLLED
    for (unsigned at = 0; at < 64; at += 16) {
        const __m128i all = _mm_loadu_si128((const void *)(bytes + at));
#define MASK(matches) ((uint64_t)(uint32_t)_mm_movemask_epi8(matches) << at)
#define EQUAL(c) _mm_cmpeq_epi8(all, _mm_set1_epi8(c))
        masks.newline |= MASK(EQUAL('\n'));
        masks.space |= MASK(EQUAL(' '));
        masks.digit |= MASK(_mm_and_si128(_mm_cmpgt_epi8(all, _mm_set1_epi8('0' - 1)),
                                          _mm_cmpgt_epi8(_mm_set1_epi8('9' + 1), all)));
        masks.zero |= MASK(EQUAL('0'));
        masks.sign |= MASK(_mm_or_si128(EQUAL('+'), EQUAL('-')));
        masks.star |= MASK(EQUAL('*'));
#undef EQUAL
#undef MASK
    }
    return masks;
}

// The instructions on bits came with AVX2, and speed up the work on the masks.
#define USES_AVX2 __attribute__((target("avx2,bmi,bmi2,lzcnt,popcnt")))

// The compilers' own way to ask needs a library that not every system links.
static inline bool cpu_has_avx2(void)
{
    enum {
        BASIC = bit_OSXSAVE | bit_POPCNT,
        EXTENDED = bit_AVX2 | bit_BMI | bit_BMI2,
        REGISTERS = 6
    };
    unsigned a, b, c, d;
    if (!__get_cpuid(1, &a, &b, &c, &d) || (c & BASIC) != BASIC)
        return false;
    __asm__ volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(0)); // the registers that the system saves
    return (a & REGISTERS) == REGISTERS && __get_cpuid_count(7, 0, &a, &b, &c, &d) &&
           (b & EXTENDED) == EXTENDED && __get_cpuid(0x80000001, &a, &b, &c, &d) && c & bit_LZCNT;
}

USES_AVX2 static inline ByteMasks classify_by_avx2(const char *bytes)
{
    ByteMasks masks = {0};
    UNROLLED
    for (unsigned at = 0; at < 64; at += 32) {
        const __m256i all = _mm256_loadu_si256((const void *)(bytes + at));
#define MASK(matches) ((uint64_t)(uint32_t)_mm256_movemask_epi8(matches) << at)
#define EQUAL(c) _mm256_cmpeq_epi8(all, _mm256_set1_epi8(c))
        masks.newline |= MASK(EQUAL('\n'));
        masks.space |= MASK(EQUAL(' '));
        masks.digit |= MASK(_mm256_and_si256(_mm256_cmpgt_epi8(all, _mm256_set1_epi8('0' - 1)),
                                             _mm256_cmpgt_epi8(_mm256_set1_epi8('9' + 1), all)));
        masks.zero |= MASK(EQUAL('0'));
        masks.sign |= MASK(_mm256_or_si256(EQUAL('+'), EQUAL('-')));
        masks.star |= MASK(EQUAL('*'));
#undef EQUAL
#undef MASK
    }
    return masks;
}

#elif defined(__GNUC__) && defined(__aarch64__) && defined(__AARCH64EL__)
#define HAS_NEON
#include <arm_neon.h>

// NEON cannot gather one bit from each byte. So each match keeps the bit of its place among eight,
// and neighbours are added until one byte is left of each eight.
static inline uint64_t mask_between(uint8x16x4_t all, uint8_t lowest, uint8_t highest)
{
    const uint8x16_t places = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201));
    for (unsigned i = 0; i < 4; i++)
        all.val[i] = vandq_u8(places, vcleq_u8(vsubq_u8(all.val[i], vdupq_n_u8(lowest)),
                                               vdupq_n_u8((uint8_t)(highest - lowest))));
    const uint8x16_t fours =
        vpaddq_u8(vpaddq_u8(all.val[0], all.val[1]), vpaddq_u8(all.val[2], all.val[3]));
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(fours, fours)), 0);
}

static inline ByteMasks classify_by_neon(const char *bytes)
{
    const uint8_t *at = (const uint8_t *)bytes;
    const uint8x16x4_t all = {
        {vld1q_u8(at), vld1q_u8(at + 16), vld1q_u8(at + 32), vld1q_u8(at + 48)}};
    return (ByteMasks){mask_between(all, '\n', '\n'),
                       mask_between(all, ' ', ' '),
                       mask_between(all, '0', '9'),
                       mask_between(all, '0', '0'),
                       mask_between(all, '+', '+') | mask_between(all, '-', '-'),
                       mask_between(all, '*', '*')};
}

#endif

#endif
