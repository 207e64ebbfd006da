// An exception that unwinds several levels of recursion, and is caught and thrown again on its way.
#define KEPT_APART __attribute__((noinline))

static volatile unsigned sink;

extern "C" {
KEPT_APART void work(unsigned rounds)
{
    for (unsigned i = 0; i < rounds; i++)
        sink = sink + i;
}

struct Guard {
    ~Guard()
    {
        work(7);
    }
};

KEPT_APART void descend(unsigned n)
{
    Guard guard;
    if (n == 0)
        throw 1;
    try {
        descend(n - 1);
    } catch (int) {
        work(n);
        throw;
    }
}

KEPT_APART void attempt()
{
    try {
        descend(3);
    } catch (int) {
        work(100);
    }
}
}

int main()
{
    attempt();
    attempt();
}
