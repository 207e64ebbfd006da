// A signal handler that enters the function which it interrupted, and one that nothing else calls.
#include <signal.h>

#define KEPT_APART __attribute__((noinline))

static volatile unsigned sink;

KEPT_APART void interrupted(int should_raise)
{
    for (unsigned i = 0; i < 1000; i++)
        sink += i;
    if (should_raise)
        raise(SIGUSR1);
    sink++;
}

KEPT_APART void only_in_handler(void)
{
    for (unsigned i = 0; i < 300; i++)
        sink += i;
}

KEPT_APART void handler(int number)
{
    interrupted(0);
    only_in_handler();
    sink += (unsigned)number;
}

int main(void)
{
    signal(SIGUSR1, handler);
    interrupted(1);
    return 0;
}
