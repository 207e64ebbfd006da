// Plain calls, a loop, calls into libc and a callback from it. Nothing here is recursive.
#include <stdio.h>
#include <stdlib.h>

#define KEPT_APART __attribute__((noinline))

enum { COUNT = 500 };

static unsigned numbers[COUNT];

KEPT_APART static unsigned scramble(unsigned value)
{
    for (int round = 0; round < 8; round++)
        value = value * 1103515245U + 12345U;
    return value >> 8;
}

KEPT_APART static void fill(void)
{
    for (unsigned i = 0; i < COUNT; i++)
        numbers[i] = scramble(i);
}

KEPT_APART static int compare(const void *a, const void *b)
{
    const unsigned left = *(const unsigned *)a, right = *(const unsigned *)b;
    return (left > right) - (left < right);
}

KEPT_APART static unsigned checksum(void)
{
    unsigned sum = 0;
    for (unsigned i = 0; i < COUNT; i++)
        sum += numbers[i] % 3 == 0 ? scramble(numbers[i]) : numbers[i];
    return sum;
}

int main(void)
{
    fill();
    qsort(numbers, COUNT, sizeof numbers[0], compare);
    printf("%u\n", checksum());
    return 0;
}
