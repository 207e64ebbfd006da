// One function that is called cheaply from one path and dearly from another, through a shared
// middle; and a mutual recursion that is entered at both ends.
#define KEPT_APART __attribute__((noinline))

static volatile unsigned sink;

KEPT_APART static void work(unsigned rounds)
{
    for (unsigned i = 0; i < rounds; i++)
        sink = i;
}

KEPT_APART static void chore(unsigned rounds)
{
    for (unsigned i = 0; i < rounds; i++)
        sink += i;
}

KEPT_APART static void middle(unsigned work_rounds, unsigned chore_rounds)
{
    work(work_rounds);
    chore(chore_rounds);
    sink = 0;
}

KEPT_APART static void cheap(void)
{
    middle(1000, 50000);
    sink = 1;
}

KEPT_APART static void dear(void)
{
    middle(100000, 1000);
    sink = 2;
}

static void odd(unsigned depth);

KEPT_APART static void even(unsigned depth)
{
    for (unsigned i = 0; i < 3000; i++)
        sink ^= i;
    if (depth > 0)
        odd(depth - 1);
    sink = 3;
}

KEPT_APART static void odd(unsigned depth)
{
    for (unsigned i = 0; i < 2000; i++)
        sink |= i;
    if (depth > 0)
        even(depth - 1);
    sink = 4;
}

KEPT_APART static void deep(void)
{
    even(20);
    sink = 5;
}

KEPT_APART static void shallow(void)
{
    odd(3);
    sink = 6;
}

int main(void)
{
    cheap();
    dear();
    deep();
    shallow();
    return 0;
}
