#include "supervise.h"

#include "callsift/base/child.h"
#include "callsift/base/clock.h"
#include "callsift/output/writer.h"
#include "callsift/record/interrupts.h"
#include "descendants.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

// In ticks: from the program's end, from a signal, and the last three from the decision to stop.
enum {
    TICK_MS = 10,
    SECOND = 1000 / TICK_MS,
    NOTICE_AFTER = 2 * SECOND,
    LEFT_OVER_AFTER = 10 * SECOND,
    RELAY_AFTER = 2 * SECOND,
    TERMINATE_AFTER = 1 * SECOND,
    KILL_AFTER = 5 * SECOND,
    GIVE_UP_AFTER = 8 * SECOND,
};

enum { LAST_SIGNAL = 64, LEAST_DESCRIPTORS = 1024, LOG_BYTES = 64 << 10 };

// ---- The start

// Valgrind keeps the highest descriptors that a process may have for itself, and uses the lowest of
// those. So the last two stay open in every program of the run, which can neither see nor close
// them.
typedef struct {
    int limit, log, inbox;
} Reserved;

static Reserved reserve_descriptors(void)
{
    enum { VALGRINDS_SHARE = 12, MOST = 1 << 20 };
    struct rlimit now = {LEAST_DESCRIPTORS, LEAST_DESCRIPTORS};
    (void)getrlimit(RLIMIT_NOFILE, &now);
    const int limit = (int)MIN(MIN(now.rlim_cur, MOST) + VALGRINDS_SHARE, now.rlim_max);
    return (Reserved){limit, limit - 1, limit - 2};
}

static bool take_reserved(const Run *run, Reserved reserved, int log)
{
    struct rlimit limits;
    if (getrlimit(RLIMIT_NOFILE, &limits) != 0)
        return false;
    const struct rlimit raised = {(rlim_t)reserved.limit, limits.rlim_max};
    // With no room to raise the limit, Valgrind keeps the same descriptors after each exec.
    if (!run->recording->options->single_process)
        limits = (struct rlimit){raised.rlim_cur, raised.rlim_cur};
    return setrlimit(RLIMIT_NOFILE, &raised) == 0 && dup2(log, reserved.log) >= 0 &&
           (!run->folder.is_shared ||
            dup2(open(run->folder.inbox, O_RDONLY | O_CLOEXEC), reserved.inbox) >= 0) &&
           setrlimit(RLIMIT_NOFILE, &limits) == 0;
}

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

_Noreturn static void become_valgrind(const Run *run, Reserved reserved, int log, int highest)
{
    const Recording *recording = run->recording;
    const Launch *launch = &run->launch;
    for (int number = 1; number <= LAST_SIGNAL; number++)
        // Under nohup, a check must outlive its terminal.
        if (signal(number, SIG_DFL) == SIG_IGN && number == SIGHUP && recording->is_unattended)
            (void)signal(number, SIG_IGN);
    sigset_t none;
    (void)sigemptyset(&none);
    (void)sigprocmask(SIG_SETMASK, &none, NULL);
    for (int descriptor = STDERR_FILENO + 1; descriptor <= highest; descriptor++)
        if (descriptor != log &&
            (recording->is_unattended || !names_descriptor(&recording->command, descriptor)))
            (void)close(descriptor);
    // execve does not change the strings; its prototype is older than const.
    char *const *arguments, *const *environment;
    memcpy(&arguments, &launch->arguments.items, sizeof arguments);
    memcpy(&environment, &launch->environment.items, sizeof environment);
    if (take_reserved(run, reserved, log) && (!launch->folder || chdir(launch->folder) == 0))
        (void)execve(arguments[0], arguments, environment);
    _exit(CHILD_NOT_FOUND);
}

static bool start_valgrind(Run *run, int log, Error *error)
{
    const Reserved reserved = reserve_descriptors();
    launch_set_arguments(run->arena, run->recording,
                         run->folder.is_shared
                             ? arena_printf(run->arena, OWN_DESCRIPTORS "/%d", reserved.inbox)
                             : run->folder.inbox,
                         reserved.log, &run->launch);
    const int highest = highest_descriptor(run->arena);
    descendants_adopt();
    // A signal that comes before the child has dropped our handlers must still end it.
    sigset_t all, before;
    (void)sigfillset(&all);
    (void)sigprocmask(SIG_BLOCK, &all, &before);
    const bool is_wanted = interrupt_seen() == 0;
    run->pid = is_wanted ? fork() : -1;
    if (run->pid == 0)
        become_valgrind(run, reserved, log, highest);
    const int problem = errno;
    (void)sigprocmask(SIG_SETMASK, &before, NULL);
    return run->pid > 0 || FAIL(error, "cannot start valgrind: %s",
                                is_wanted ? error_reason(problem).text : "interrupted");
}

// ---- The log

// False if nothing came in that time.
static bool take_log(Run *run, int *log, int wait_ms)
{
    if (poll(&(struct pollfd){*log, POLLIN, 0}, 1, wait_ms) <= 0)
        return false;
    char bytes[LOG_BYTES];
    const ssize_t got = read_some(*log, bytes, sizeof bytes);
    if (got <= 0) {
        descriptor_close(log);
        return false;
    }
    Arena arena = {0};
    Buffer shown = {.arena = &arena};
    const uint32_t programs = run->log.programs, known = run->log.processes.count;
    log_read(&run->log, (Text){bytes, (size_t)got}, &shown);
    for (Id i = known; i < run->log.processes.count; i++)
        run->log.processes.items[i].parent =
            descendants_find_parent(&arena, run->log.pids.items[i]);
    if (run->log.programs > programs)
        dumps_move_aside(&run->folder);
    write_all(STDERR_FILENO, &shown);
    arena_free(&arena);
    return true;
}

static void pass_tick(Run *run, int *log)
{
    for (uint64_t now = clock_milliseconds(), end = now + TICK_MS; now < end;
         now = clock_milliseconds())
        take_log(run, log, (int)(end - now));
    dumps_move_aside(&run->folder);
}

// ---- The wait

static void signal_children(const Run *run, bool root_runs, int number)
{
    Arena arena = {0};
    Pids children = {0};
    descendants_add_children(&arena, getpid(), &children);
    if (root_runs)
        (void)kill(run->pid, number);
    for (Id i = 0; i < children.count; i++)
        if (!root_runs || children.items[i] != run->pid)
            (void)kill(children.items[i], number);
    arena_free(&arena);
}

// False once no child is left.
static bool reap(Run *run, bool *root_runs)
{
    for (;;) {
        int status;
        const pid_t pid = waitpid(-1, &status, WNOHANG);
        if (pid <= 0)
            return pid == 0 || errno == EINTR;
        if (pid == run->pid && *root_runs) {
            run->status = status;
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

static void note_stop(Run *run, bool applies, Stop stop)
{
    if (applies && run->stop == NOT_STOPPED) {
        run->stop = stop;
        run->still_running = descendants_describe(run->arena);
    }
}

// A program that the user records by hand may catch Ctrl-C and go on.
static void wait_for_all(Run *run, int *log)
{
    const Recording *recording = run->recording;
    const uint64_t timeout = recording_timeout(recording), start = clock_milliseconds();
    const pid_t parent = getppid();
    uint64_t since_end = 0, stopping = 0;
    bool root_runs = true;
    Relay relay = {0};
    for (; reap(run, &root_runs) && stopping < GIVE_UP_AFTER; pass_tick(run, log)) {
        since_end += !root_runs;
        const bool is_orphan = getppid() != parent;
        const bool is_late = (clock_milliseconds() - start) / 1000 >= timeout;
        const bool is_left_over = recording->is_unattended && since_end > LEFT_OVER_AFTER;
        note_stop(run, is_orphan || interrupt_seen() != 0, STOPPED_BY_SIGNAL);
        note_stop(run, is_late, STOPPED_BY_TIMEOUT);
        note_stop(run, is_left_over, STOPPED_AS_LEFT_OVER);
        relay_signal(&relay, root_runs ? run->pid : 0);
        stopping += is_orphan || is_late || is_left_over ||
                    (interrupt_seen() != 0 && (recording->is_unattended || !root_runs));
        // The moment of grace is for a program that has had a signal, and may be ending by itself.
        if (is_late)
            stopping = MAX(stopping, TERMINATE_AFTER);
        if (since_end == NOTICE_AFTER && stopping == 0 && !recording->is_unattended)
            run->watcher->notice("waiting for the processes that the program left running; Ctrl-C "
                                 "ends them");
        if (stopping >= TERMINATE_AFTER && stopping % (SECOND / 4) == 0)
            signal_children(run, root_runs, stopping < KILL_AFTER ? SIGTERM : SIGKILL);
    }
    note_stop(run, interrupt_seen() != 0, STOPPED_BY_SIGNAL);
    while (stopping < GIVE_UP_AFTER && take_log(run, log, 0))
        continue;
    dumps_move_aside(&run->folder);
}

// Valgrind makes three files through which callgrind_control reaches a process, such as
// vgdb-pipe-to-vgdb-from-PID-by-USER-on-HOST. One that is killed, or changes its user, leaves them.
static void remove_control_pipes(const Run *run)
{
    const char *folder = run->launch.control_folder;
    StringList names = {0};
    path_list_directory(run->arena, folder, &names, &(Error){""});
    for (Id i = 0; i < names.count; i++) {
        Text name = text_of(names.items[i]);
        uint64_t pid;
        if (text_take_prefix(&name, "vgdb-pipe-") &&
            (text_take_prefix(&name, "from-vgdb-to-") || text_take_prefix(&name, "to-vgdb-from-") ||
             text_take_prefix(&name, "shared-mem-vgdb-")) &&
            text_take_decimal(&name, &pid) && log_find(&run->log, pid) &&
            kill((pid_t)pid, 0) != 0 && errno == ESRCH)
            (void)unlink(path_join(run->arena, folder, names.items[i]));
    }
}

bool supervise(Run *run, Error *error)
{
    const Launch *launch = &run->launch;
    int log[2];
    if (!pipe_open(log))
        return FAIL(error, "cannot start valgrind: %s", error_reason(errno).text);
    run->log = (RunLog){run->arena, &launch->triggers, !launch_has(launch, "--instr-atstart", "no"),
                        launch_option(launch, "-v --verbose") != NULL, .unread.arena = run->arena};
    const bool ok = start_valgrind(run, log[1], error);
    descriptor_close(&log[1]);
    if (ok)
        wait_for_all(run, &log[0]);
    descriptor_close(&log[0]);
    if (launch->control_folder)
        remove_control_pipes(run);
    return ok;
}
