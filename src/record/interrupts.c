#include "callsift/record/interrupts.h"

#include <unistd.h>

static const int SIGNALS[CAUGHT_SIGNALS] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};

static volatile sig_atomic_t seen, sent, from_stranger;

static void note_signal(int number, siginfo_t *details, void *context)
{
    (void)context;
    seen = number;
    if (details->si_code == SI_USER || details->si_code == SI_QUEUE) {
        sent = number;
        if (details->si_pid != getppid())
            from_stranger = 1;
    }
}

void interrupts_catch(Interrupts *interrupts)
{
    struct sigaction action = {.sa_flags = SA_SIGINFO | SA_RESTART};
    action.sa_sigaction = note_signal;
    (void)sigemptyset(&action.sa_mask);
    for (size_t i = 0; i < CAUGHT_SIGNALS; i++) {
        (void)sigaction(SIGNALS[i], NULL, &interrupts->before[i]);
        if (SIGNALS[i] != SIGHUP || interrupts->before[i].sa_handler != SIG_IGN)
            (void)sigaction(SIGNALS[i], &action, NULL);
    }
}

void interrupts_restore(const Interrupts *interrupts)
{
    for (size_t i = 0; i < CAUGHT_SIGNALS; i++)
        (void)sigaction(SIGNALS[i], &interrupts->before[i], NULL);
}

int interrupt_seen(void)
{
    return (int)seen;
}

int interrupt_take_sent(void)
{
    const int number = (int)sent;
    if (number != 0)
        sent = 0;
    return number;
}

bool interrupt_came_from_stranger(void)
{
    return from_stranger != 0;
}
