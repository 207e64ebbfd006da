// Times commands against each other.
//
//     timer ROUNDS COMMAND... [';' COMMAND...]...
//
// They take turns, so that a change in the machine's load falls on all alike. Prints a line for
// each: the median wall time in seconds, and the peak resident memory in KiB.

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): wait4 is not in POSIX
#undef _XOPEN_SOURCE
#define _DEFAULT_SOURCE
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { MAX_COMMANDS = 16, MAX_ROUNDS = 20, MAX_RUNS_IN_A_TURN = 25, CANNOT_RUN = 127 };

// A quick command runs again until its turn has lasted this long.
static const double TURN_SECONDS = 0.25;

typedef struct {
    char **arguments;
    double seconds[MAX_ROUNDS * MAX_RUNS_IN_A_TURN];
    size_t runs;
    long peak_kib;
} Command;

static _Noreturn void die(const char *problem, const char *subject)
{
    (void)fprintf(stderr, "timer: %s %s\n", problem, subject);
    exit(2);
}

static double now(void)
{
    struct timespec time;
    if (clock_gettime(CLOCK_MONOTONIC, &time) != 0)
        die("cannot read", "the clock");
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static _Noreturn void become(char **arguments)
{
    const int sink = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (arguments[0] && sink >= 0 && dup2(sink, STDOUT_FILENO) >= 0 &&
        dup2(sink, STDERR_FILENO) >= 0)
        (void)execvp(arguments[0], arguments);
    _exit(CANNOT_RUN);
}

static void run_once(Command *command)
{
    const double start = now();
    const pid_t child = fork();
    if (child == 0)
        become(command->arguments);
    int status = 0;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) != child || status != 0)
        die("a run failed:", command->arguments[0]);
    command->seconds[command->runs++] = now() - start;
#ifdef __APPLE__
    usage.ru_maxrss /= 1024; // in bytes there
#endif
    if (usage.ru_maxrss > command->peak_kib)
        command->peak_kib = usage.ru_maxrss;
}

static void take_turn(Command *command)
{
    const double end = now() + TURN_SECONDS;
    for (int run = 0; run < MAX_RUNS_IN_A_TURN && (run == 0 || now() < end); run++)
        run_once(command);
}

static int compare_seconds(const void *a, const void *b)
{
    const double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

static double median_seconds(Command *command)
{
    qsort(command->seconds, command->runs, sizeof command->seconds[0], compare_seconds);
    return (command->seconds[(command->runs - 1) / 2] + command->seconds[command->runs / 2]) / 2;
}

// Ends each command's arguments where its ';' stood. Returns how many there are.
static size_t split_commands(char **words, Command *commands)
{
    size_t count = 0;
    while (*words) {
        if (count == MAX_COMMANDS || strcmp(*words, ";") == 0)
            die("too many commands,", "or an empty one");
        commands[count++].arguments = words;
        while (*words && strcmp(*words, ";") != 0)
            words++;
        if (*words)
            *words++ = NULL;
    }
    return count;
}

int main(int argc, char **argv)
{
    static Command commands[MAX_COMMANDS];
    const long rounds = argc > 2 ? strtol(argv[1], NULL, 10) : 0;
    if (rounds < 1 || rounds > MAX_ROUNDS)
        die("usage:", "timer ROUNDS COMMAND... [';' COMMAND...]...");
    const size_t count = split_commands(argv + 2, commands);
    for (long round = 0; round < rounds; round++)
        for (size_t i = 0; i < count; i++)
            take_turn(&commands[i]);
    for (size_t i = 0; i < count; i++)
        (void)printf("%.6f %ld\n", median_seconds(&commands[i]), commands[i].peak_kib);
    return fflush(stdout) == 0 ? 0 : 2;
}
