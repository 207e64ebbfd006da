// The second file of release.c.
#define KEPT_APART __attribute__((noinline))

extern volatile unsigned sink;

#ifdef AFTER
enum { ROUNDS = 7200 };
#else
enum { ROUNDS = 7000 };
#endif

KEPT_APART static void helper(void)
{
    for (unsigned i = 0; i < ROUNDS; i++)
        sink += i;
}

KEPT_APART void other(void)
{
    helper();
    sink++;
}

#ifdef AFTER
KEPT_APART void moved(void)
{
    for (unsigned i = 0; i < 15000; i++)
        sink += i;
}
#endif
