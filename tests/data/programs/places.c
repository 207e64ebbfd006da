// Does the same work in each place where work can be. The file "tripled" may name one of them.
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <valgrind/callgrind.h>

static volatile long sink;
static char tripled[32];

__attribute__((noinline)) void work(const char *place)
{
    const long rounds = strcmp(place, tripled) == 0 ? 60000 : 20000;
    for (long i = 0; i < rounds; i++)
        sink += i;
}

__attribute__((noinline)) void bystander(void)
{
    sink++;
}

static void *run_thread(void *place)
{
    work(place);
    return NULL;
}

__attribute__((noinline)) void in_thread(void)
{
    static char place[] = "thread";
    pthread_t thread;
    pthread_create(&thread, NULL, run_thread, place);
    pthread_join(thread, NULL);
}

__attribute__((noinline)) void in_fork(void)
{
    if (fork() == 0) {
        work("fork");
        _exit(0);
    }
    wait(NULL);
}

__attribute__((noinline)) void in_program(const char *self)
{
    if (fork() == 0) {
        execl(self, self, "program", (char *)NULL);
        _exit(1);
    }
    wait(NULL);
}

__attribute__((noinline)) void in_region(void)
{
    CALLGRIND_STOP_INSTRUMENTATION;
    CALLGRIND_START_INSTRUMENTATION;
    work("region");
}

int main(int argc, char **argv)
{
    FILE *file = fopen("tripled", "r");
    if (!file || !fgets(tripled, sizeof tripled, file) || fclose(file) != 0)
        return 1;
    if (argc > 1) {
        work(argv[1]);
        if (strcmp(argv[1], "last") == 0)
            in_region();
        return 0;
    }
    bystander();
    work("main");
    in_thread();
    in_fork();
    in_program(argv[0]);
    CALLGRIND_DUMP_STATS_AT("large");
    work("label");
    CALLGRIND_DUMP_STATS_AT("small");
    work("exec");
    execl(argv[0], argv[0], "last", (char *)NULL);
    return 1;
}
