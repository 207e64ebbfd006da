// Two threads beside the main one, each with a function of its own.
#include <pthread.h>
#include <stddef.h>

static volatile unsigned sinks[2];

__attribute__((noinline)) static void *first_worker(void *unused)
{
    for (unsigned i = 0; i < 10000; i++)
        sinks[0] += i;
    return unused;
}

__attribute__((noinline)) static void *second_worker(void *unused)
{
    for (unsigned i = 0; i < 30000; i++)
        sinks[1] ^= i;
    return unused;
}

// Valgrind gives a new thread the number of one that has ended, so both must live at once.
static pthread_barrier_t all_started;

static void *start_first(void *unused)
{
    pthread_barrier_wait(&all_started);
    return first_worker(unused);
}

int main(void)
{
    pthread_t first, second;
    pthread_barrier_init(&all_started, NULL, 2);
    if (pthread_create(&first, NULL, start_first, NULL) != 0 ||
        pthread_create(&second, NULL, second_worker, NULL) != 0)
        return 1;
    pthread_barrier_wait(&all_started);
    return pthread_join(first, NULL) != 0 || pthread_join(second, NULL) != 0;
}
