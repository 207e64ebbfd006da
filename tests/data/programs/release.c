// With release_other.c, a program before and after (-DAFTER) a release. Only `slower` and the other
// file's `helper` do more work afterwards; the rest is moved about.
#include <stdlib.h>

#define KEPT_APART __attribute__((noinline))
#define SPIN(rounds)                                                                               \
    for (unsigned i = 0; i < (rounds); i++)                                                        \
    sink += i

#ifdef AFTER
#define STATIC_AFTERWARDS static
#define COLD_AFTERWARDS __attribute__((cold))
#define INLINED_AFTERWARDS __attribute__((always_inline)) inline
#else
#define STATIC_AFTERWARDS
#define COLD_AFTERWARDS
#define INLINED_AFTERWARDS KEPT_APART
#endif

volatile unsigned sink;

void other(void);
void moved(void);

KEPT_APART static void helper(void)
{
    SPIN(3000);
}

KEPT_APART void slower(void)
{
#ifdef AFTER
    SPIN(11000);
#else
    SPIN(10000);
#endif
}

KEPT_APART void untouched(void)
{
    SPIN(20000);
}

#ifndef AFTER
KEPT_APART void moved(void)
{
    SPIN(15000);
}
#endif

// Afterwards gcc makes this specialised.constprop.0.
KEPT_APART STATIC_AFTERWARDS void specialised(unsigned rounds)
{
    SPIN(rounds);
}

KEPT_APART COLD_AFTERWARDS void complain(void)
{
    sink++;
}

// Afterwards gcc moves the loop to split.cold.
KEPT_APART void split(int unusual)
{
    if (unusual) {
        complain();
        SPIN(18000);
    }
    sink++;
}

INLINED_AFTERWARDS static void absorbed(void)
{
    SPIN(100);
}

KEPT_APART void absorber(void)
{
    absorbed();
    sink++;
}

int main(int count, char **arguments)
{
    helper();
    other();
    slower();
    untouched();
    moved();
    specialised(17000);
    split(count > 0 && arguments[0]);
    absorber();
    return EXIT_SUCCESS;
}
