// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): macOS hides mkdtemp
#define _DARWIN_C_SOURCE

#include "callsift/record/scratch.h"

#include "callsift/base/path.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

static const int SIGNALS[CAUGHT_SIGNALS] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};

static volatile sig_atomic_t seen, unshared;

static void note_signal(int number, siginfo_t *details, void *context)
{
    (void)context;
    seen = number;
    if (details->si_code == SI_USER || details->si_code == SI_QUEUE)
        unshared = number;
}

int interrupt_seen(void)
{
    return seen;
}

int interrupt_take_unshared(void)
{
    const int number = unshared;
    if (number != 0)
        unshared = 0;
    return number;
}

static void restore_signals(const Scratch *scratch)
{
    for (size_t i = 0; i < CAUGHT_SIGNALS; i++)
        (void)sigaction(SIGNALS[i], &scratch->before[i], NULL);
}

bool scratch_open(Arena *arena, Scratch *scratch, Error *error)
{
    const char *variable = getenv("TMPDIR");
    const char *parent = variable && variable[0] != '\0' ? variable : "/tmp";
    // The program may change its directory.
    const char *absolute = path_real(arena, parent);
    char *path = arena_printf(arena, "%s/callsift-XXXXXX", absolute ? absolute : parent);
    struct sigaction action = {.sa_flags = SA_SIGINFO | SA_RESTART};
    action.sa_sigaction = note_signal;
    (void)sigemptyset(&action.sa_mask);
    for (size_t i = 0; i < CAUGHT_SIGNALS; i++)
        (void)sigaction(SIGNALS[i], &action, &scratch->before[i]);
    scratch->path = mkdtemp(path);
    if (scratch->path)
        return true;
    error_set(error, "cannot make a temporary folder in %s: %s; set TMPDIR to another", parent,
              error_reason(errno).text);
    restore_signals(scratch);
    return false;
}

void scratch_close(Arena *arena, const Scratch *scratch)
{
    StringList names = {0};
    Error ignored;
    path_list_directory(arena, scratch->path, &names, &ignored);
    for (Id i = 0; i < names.count; i++)
        (void)unlink(path_join(arena, scratch->path, names.items[i]));
    (void)rmdir(scratch->path);
    restore_signals(scratch);
}
