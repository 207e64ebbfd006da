// Calls step() a known number of times among threads and processes. Each argument is a thing to do.
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for syscall and usleep
#define _DEFAULT_SOURCE 1

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>
#include <valgrind/callgrind.h>

static volatile long sink;

__attribute__((noinline)) void step(void)
{
    for (long i = 0; i < 1000; i++)
        sink += i;
}

static void *run_thread(void *argument)
{
    step();
    return argument;
}

static void start_thread(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, run_thread, NULL);
    pthread_join(thread, NULL);
}

// The child goes on with the next arguments, and the parent ends after it.
static void hand_over(pid_t child)
{
    if (child != 0) {
        wait(NULL);
        exit(0);
    }
}

static void *linger(void *argument)
{
    step();
    sem_post(argument);
    pause();
    return NULL;
}

static void leave_thread(void)
{
    static sem_t done;
    pthread_t thread;
    sem_init(&done, 0, 0);
    pthread_create(&thread, NULL, linger, &done);
    sem_wait(&done);
}

static void ask_valgrind(const char *what)
{
    if (strcmp(what, "zero") == 0)
        CALLGRIND_ZERO_STATS;
    else if (strcmp(what, "print") == 0)
        VALGRIND_PRINTF("no end of line");
    else if (strcmp(what, "toggle") == 0)
        CALLGRIND_TOGGLE_COLLECT;
    else if (strcmp(what, "start") == 0)
        CALLGRIND_START_INSTRUMENTATION;
    else if (strcmp(what, "stop") == 0)
        CALLGRIND_STOP_INSTRUMENTATION;
    else
        CALLGRIND_DUMP_STATS_AT(what);
}

// The child becomes this program again, with these arguments.
static void run_by_vfork(char **arguments)
{
    const pid_t child = vfork(); // NOLINT(clang-analyzer-security.insecureAPI.vfork): the test
    if (child == 0) {
        execv(arguments[0], arguments);
        _exit(1);
    }
    hand_over(child);
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        const char *what = argv[i];
        pid_t child;
        argv[i] = argv[0];
        if (strcmp(what, "step") == 0) {
            step();
        } else if (strcmp(what, "thread") == 0) {
            start_thread();
        } else if (strcmp(what, "fork") == 0) {
            hand_over(fork());
        } else if (strcmp(what, "raw-fork") == 0) {
            hand_over((pid_t)syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0));
        } else if (strcmp(what, "spawn") == 0) {
            posix_spawn(&child, argv[0], NULL, NULL, argv + i, NULL);
            hand_over(child);
        } else if (strcmp(what, "exec") == 0) {
            execv(argv[0], argv + i);
        } else if (strcmp(what, "leave") == 0) {
            if (fork() != 0)
                exit(0);
            usleep(500000);
        } else if (strcmp(what, "kill-child") == 0) {
            if ((child = fork()) == 0)
                pause();
            sleep(1);
            kill(child, SIGKILL);
            wait(NULL);
        } else if (strcmp(what, "system") == 0) {
            sink += system("true"); // NOLINT(cert-env33-c): how it starts its child is the test
        } else if (strcmp(what, "linger") == 0) {
            leave_thread();
        } else if (strcmp(what, "vfork") == 0) {
            run_by_vfork(argv + i);
        } else if (strcmp(what, "setuid") == 0) {
            sink += setuid(65534);
        } else if (strcmp(what, "crash") == 0) {
            (void)raise(SIGSEGV);
        } else if (strcmp(what, "fail") == 0) {
            exit(3);
        } else {
            ask_valgrind(what);
        }
    }
    return 0;
}
