// What every file needs: fixed-width types, ids and a few macros.
#ifndef CALLSIFT_BASE_BASICS_H
#define CALLSIFT_BASE_BASICS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// An index into a table. Typedefs of it (NameId, FunctionId) say which table.
typedef uint32_t Id;
#define ID_NONE UINT32_MAX

// A number that the user may leave out.
typedef struct {
    bool given;
    uint64_t number;
} Optional;

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#ifdef __GNUC__
#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))
#define RETURNS_NONNULL __attribute__((returns_nonnull))
#define NEVER_INLINE __attribute__((noinline))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define ASSUME(condition) ((condition) ? (void)0 : __builtin_unreachable())
#define UNROLLED _Pragma("GCC unroll 8")
#else
#define PRINTF_LIKE(string, first)
#define RETURNS_NONNULL
#define NEVER_INLINE
#define UNLIKELY(condition) (condition)
#define ASSUME(condition) ((void)0)
#define UNROLLED
#endif

#ifdef __OPTIMIZE__
#define ALWAYS_INLINE inline __attribute__((always_inline))
#else
#define ALWAYS_INLINE inline
#endif

#endif
