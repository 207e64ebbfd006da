// A program without libc, whose profiles are small enough to cut at every byte. x86-64 Linux only:
//     cc -O1 -gdwarf-4 -static -nostdlib -fdebug-prefix-map="$PWD"=. bare.c -o bare
#define KEPT_APART __attribute__((noinline))

// Valgrind reads no symbols from a program that has no initialised data.
static volatile unsigned numbers[64] = {1};

KEPT_APART static unsigned scramble(unsigned value)
{
    for (int round = 0; round < 8; round++)
        value = value * 1103515245U + 12345U;
    return value >> 8;
}

KEPT_APART static unsigned fib(unsigned n)
{
    return n < 2 ? n : fib(n - 1) + fib(n - 2);
}

KEPT_APART static void fill(void)
{
    for (unsigned i = 0; i < 64; i++)
        numbers[i] = i % 3 == 0 ? fib(i % 7) : scramble(i);
}

void _start(void)
{
    fill();
    numbers[0] = scramble(numbers[1]);
    __asm__ volatile("syscall" : : "a"(60), "D"(0));
}
