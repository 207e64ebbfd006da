// Each way in which a function can come to run inside itself, or be left without returning.
#include <pthread.h>
#include <setjmp.h>
#include <stddef.h>
#include <ucontext.h>

#define KEPT_APART __attribute__((noinline))

static volatile unsigned sink;

KEPT_APART void work(unsigned rounds)
{
    for (unsigned i = 0; i < rounds; i++)
        sink += i;
}

KEPT_APART unsigned direct(unsigned n)
{
    const unsigned result = n < 2 ? n : direct(n - 1) + direct(n - 2);
    work(3);
    return result;
}

// main enters this cycle at both of its members.
void pong(unsigned n);

KEPT_APART void ping(unsigned n)
{
    work(10);
    if (n > 0)
        pong(n - 1);
    work(20);
}

KEPT_APART void pong(unsigned n)
{
    work(50);
    if (n > 0)
        ping(n - 1);
    work(70);
}

// With -foptimize-sibling-calls these two jump to each other.
unsigned is_odd(unsigned n);

KEPT_APART unsigned is_even(unsigned n)
{
    work(5);
    return n == 0 ? 1 : is_odd(n - 1);
}

KEPT_APART unsigned is_odd(unsigned n)
{
    work(7);
    return n == 0 ? 0 : is_even(n - 1);
}

static jmp_buf surface;

KEPT_APART void dive(unsigned n)
{
    work(11);
    if (n == 0)
        longjmp(surface, 1);
    if (sink != 1)
        dive(n - 1);
    work(1000);
}

KEPT_APART void leap(void)
{
    if (setjmp(surface) == 0)
        dive(6);
    work(13);
}

KEPT_APART void in_threads(unsigned n)
{
    work(17);
    if (n > 0)
        in_threads(n - 1);
    work(19);
}

static void *start_thread_work(void *unused)
{
    in_threads(8);
    return unused;
}

static ucontext_t scheduler, coroutine;

KEPT_APART void yielding(unsigned n)
{
    work(23);
    if (n > 0)
        yielding(n - 1);
    swapcontext(&coroutine, &scheduler);
}

static void start_coroutine(void)
{
    yielding(3);
}

KEPT_APART void schedule(void)
{
    static char stack[1 << 16];
    getcontext(&coroutine);
    coroutine.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    coroutine.uc_link = &scheduler;
    makecontext(&coroutine, start_coroutine, 0);
    for (int turn = 0; turn < 5; turn++) {
        swapcontext(&scheduler, &coroutine);
        work(29);
    }
}

int main(void)
{
    pthread_t threads[2];
    sink = direct(9);
    ping(6);
    pong(3);
    sink = is_even(9) + is_odd(4);
    leap();
    leap();
    for (int i = 0; i < 2; i++)
        pthread_create(&threads[i], NULL, start_thread_work, NULL);
    in_threads(2);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    schedule();
    return 0;
}
