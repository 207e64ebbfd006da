// A program before and after (-DAFTER) a release that adds a cheap lambda before the costly ones,
// gives `widened` another signature, and makes one overload of `slower` do more work.
#define KEPT_APART __attribute__((noinline))

#ifdef AFTER
using Count = unsigned long;
enum { ROUNDS = 11000 };
#else
using Count = unsigned;
enum { ROUNDS = 10000 };
#endif

static volatile unsigned sink;

__attribute__((always_inline)) static inline void spin(unsigned rounds)
{
    for (unsigned i = 0; i < rounds; i++)
        sink = sink + i;
}

KEPT_APART void slower(int)
{
    spin(ROUNDS);
}

KEPT_APART void slower(double)
{
    spin(30000);
}

KEPT_APART void widened(Count)
{
    spin(25000);
}

template <typename Action> KEPT_APART void apply(Action action)
{
    action(0);
    spin(20);
}

int main()
{
#ifdef AFTER
    apply([](int) KEPT_APART { spin(10); });
#endif
    apply([](int) KEPT_APART { spin(90000); });
    apply([](int) KEPT_APART { spin(20000); });
    slower(1);
    slower(1.0);
    widened(1);
}
