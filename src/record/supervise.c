#include "supervise.h"

#include "callsift/record/interrupts.h"
#include "dumps.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

// In ticks: from the program's end, from a signal, and the last three from the decision to stop.
enum {
    TICK_MS = 10,
    SECOND = 1000 / TICK_MS,
    NOTICE_AFTER = 2 * SECOND,
    UNATTENDED_PATIENCE = 10 * SECOND,
    RELAY_AFTER = 2 * SECOND,
    TERMINATE_AFTER = 1 * SECOND,
    KILL_AFTER = 5 * SECOND,
    GIVE_UP_AFTER = 8 * SECOND,
};

enum { LAST_SIGNAL = 64, LEAST_DESCRIPTORS = 1024, NOT_EXECUTED = 127 };

// ---- The start

static int highest_descriptor(Arena *arena)
{
    StringList names = {0};
    Error ignored;
    uint64_t highest = LEAST_DESCRIPTORS, number;
    path_list_directory(arena, "/dev/fd", &names, &ignored);
    for (Id i = 0; i < names.count; i++)
        if (text_to_decimal(text_of(names.items[i]), &number) && number < INT_MAX)
            highest = MAX(highest, number);
    return (int)highest;
}

// A shell's <(...) is an open descriptor and a path such as /dev/fd/63.
static bool names_descriptor(const StringList *command, int descriptor)
{
    for (Id i = 0; i < command->count; i++) {
        const char *place = strstr(command->items[i], "/fd/");
        uint64_t number;
        if (place && text_to_decimal(text_of(place + strlen("/fd/")), &number) &&
            number == (uint64_t)descriptor)
            return true;
    }
    return false;
}

_Noreturn static void become_valgrind(const Recording *recording, const Launch *launch, int highest)
{
    for (int number = 1; number <= LAST_SIGNAL; number++)
        // Under nohup, a check must outlive its terminal.
        if (signal(number, SIG_DFL) == SIG_IGN && number == SIGHUP && recording->is_unattended)
            (void)signal(number, SIG_IGN);
    sigset_t none;
    (void)sigemptyset(&none);
    (void)sigprocmask(SIG_SETMASK, &none, NULL);
    for (int descriptor = STDERR_FILENO + 1; descriptor <= highest; descriptor++)
        if (recording->is_unattended || !names_descriptor(&recording->command, descriptor))
            (void)close(descriptor);
    // execve does not change the strings; its prototype is older than const.
    char *const *arguments, *const *environment;
    memcpy(&arguments, &launch->arguments.items, sizeof arguments);
    memcpy(&environment, &launch->environment.items, sizeof environment);
    if (!launch->folder || chdir(launch->folder) == 0)
        (void)execve(arguments[0], arguments, environment);
    _exit(NOT_EXECUTED);
}

// ---- The wait

// Only Linux hands us the orphans among our descendants, and lists them.
static void signal_children(const Ending *ending, bool root_runs, int number)
{
    if (root_runs)
        (void)kill(ending->pid, number);
    Arena arena = {0};
    Buffer children = {.arena = &arena};
    Error ignored;
    file_append(&children, arena_printf(&arena, "/proc/self/task/%ld/children", (long)getpid()),
                SIZE_MAX, &ignored);
    uint64_t pid;
    for (Text rest = buffer_text(&children); text_to_decimal(text_take_word(&rest), &pid);)
        if (!root_runs || (pid_t)pid != ending->pid)
            (void)kill((pid_t)pid, number);
    arena_free(&arena);
}

// False once no child is left.
static bool reap(Ending *ending, bool *root_runs)
{
    for (;;) {
        int status;
        const pid_t pid = waitpid(-1, &status, WNOHANG);
        if (pid <= 0)
            return pid == 0 || errno == EINTR;
        if (pid == ending->pid && *root_runs) {
            ending->status = status;
            *root_runs = false;
        }
    }
}

typedef struct {
    int number;
    unsigned ticks;
} Relay;

// A signal that came here directly may have gone to the whole group, and so to the program too.
// Many programs take a second one as an order to stop at once, so that is held back for a while.
static void relay_signal(Relay *relay, pid_t root)
{
    const int number = interrupt_take_sent();
    if (number != 0 && relay->number == 0)
        *relay = (Relay){number, interrupt_came_from_stranger() ? RELAY_AFTER : 0};
    if (relay->number == 0 || relay->ticks-- > 0)
        return;
    if (root > 0)
        (void)kill(root, relay->number);
    relay->number = 0;
}

// A program that someone attends to may take Ctrl-C as it likes, and go on.
static void wait_for_all(const Recording *recording, const char *scratch,
                         const RecordWatcher *watcher, Ending *ending)
{
    const pid_t parent = getppid();
    uint64_t secured = 0, since_end = 0, stopping = 0;
    bool root_runs = true;
    Relay relay = {0};
    while (reap(ending, &root_runs) && stopping < GIVE_UP_AFTER) {
        dumps_secure(scratch, &secured);
        relay_signal(&relay, root_runs ? ending->pid : 0);
        since_end += !root_runs;
        stopping += getppid() != parent ||
                    (interrupt_seen() != 0 && (recording->is_unattended || !root_runs)) ||
                    (recording->is_unattended && since_end > UNATTENDED_PATIENCE);
        if (since_end == NOTICE_AFTER && stopping == 0 && !recording->is_unattended)
            watcher->notice("waiting for the processes that the program left running; Ctrl-C "
                            "ends them");
        if (stopping >= TERMINATE_AFTER && stopping % (SECOND / 4) == 0) {
            signal_children(ending, root_runs, stopping < KILL_AFTER ? SIGTERM : SIGKILL);
            ending->was_cut_short = true;
        }
        (void)poll(NULL, 0, TICK_MS);
    }
    dumps_secure(scratch, &secured);
}

bool supervise(Arena *arena, const Recording *recording, const Launch *launch, const char *scratch,
               const RecordWatcher *watcher, Ending *ending, Error *error)
{
#ifdef __linux__
    (void)prctl(PR_SET_CHILD_SUBREAPER, 1UL, 0UL, 0UL, 0UL);
#endif
    const int highest = highest_descriptor(arena);
    // A signal that comes before the child has dropped our handlers must still end it.
    sigset_t all, before;
    (void)sigfillset(&all);
    (void)sigprocmask(SIG_BLOCK, &all, &before);
    const bool is_wanted = interrupt_seen() == 0;
    *ending = (Ending){is_wanted ? fork() : -1};
    if (ending->pid == 0)
        become_valgrind(recording, launch, highest);
    const int problem = errno;
    (void)sigprocmask(SIG_SETMASK, &before, NULL);
    if (ending->pid < 0)
        return FAIL(error, "cannot start valgrind: %s",
                    is_wanted ? error_reason(problem).text : "interrupted");
    wait_for_all(recording, scratch, watcher, ending);
    return true;
}
