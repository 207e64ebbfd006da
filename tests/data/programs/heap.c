// Blocks of known sizes, at a peak of 70,000 bytes. With -DLEAK, `forget` loses 48 more.
#include <stdlib.h>

#define KEPT_APART __attribute__((noinline))

static void *volatile blocks[4];
static void *volatile last;

KEPT_APART static void *grab(size_t size)
{
    last = malloc(size);
    return last;
}

// 10,000 bytes at each of three levels.
KEPT_APART static void nest(int level)
{
    blocks[level] = grab(10000);
    if (level > 1)
        nest(level - 1);
    last = NULL;
}

KEPT_APART static void table(void)
{
    blocks[0] = calloc(400, 100);
}

#ifdef LEAK
KEPT_APART static void forget(void)
{
    void *volatile *list = malloc(16);
    list[0] = malloc(32);
    last = (void *)list;
    last = NULL;
}
#endif

int main(void)
{
    nest(3);
    table();
    for (int i = 1; i < 4; i++)
        free(blocks[i]);
#ifdef LEAK
    forget();
#endif
    return 0;
}
