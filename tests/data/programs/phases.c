// Works in labelled phases. Arguments: the size of the phase "small", and then "fork" or "thread"
// to do some more work in a child or a second thread, or "stop" to switch instrumentation off.
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <valgrind/callgrind.h>

static volatile long sink;

#define WORK(name)                                                                                 \
    __attribute__((noinline)) void name(long count)                                                \
    {                                                                                              \
        for (long i = 0; i < count; i++)                                                           \
            sink += i ^ __LINE__;                                                                  \
    }

WORK(big)
WORK(small)
WORK(aside)

static void *run_aside(void *argument)
{
    aside(20000);
    return argument;
}

int main(int argc, char **argv)
{
    const char *mode = argc > 2 ? argv[2] : "";
    big(1000000);
    CALLGRIND_DUMP_STATS_AT("big");
    small(argc > 1 ? atol(argv[1]) : 5000);
    CALLGRIND_DUMP_STATS_AT("small: 2");
    if (strcmp(mode, "thread") == 0) {
        pthread_t thread;
        pthread_create(&thread, NULL, run_aside, NULL);
        pthread_join(thread, NULL);
    } else if (strcmp(mode, "fork") == 0) {
        small(100);
        if (fork() == 0)
            run_aside(NULL);
        wait(NULL);
    } else if (strcmp(mode, "stop") == 0) {
        CALLGRIND_STOP_INSTRUMENTATION;
        CALLGRIND_START_INSTRUMENTATION;
        small(100);
    }
    return 0;
}
