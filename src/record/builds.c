#include "callsift/record/builds.h"

#include "callsift/base/child.h"
#include "callsift/base/path.h"
#include "callsift/record/interrupts.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TICK_MS = 5, KILL_AFTER = 3000 / TICK_MS, KEPT_OUTPUT_BYTES = 16 << 10 };

// In a session of its own, all of a build can be stopped at once, and none can wait for the
// terminal. A compiler records PWD if that leads to its folder, even by way of a link.
_Noreturn static void become_shell(const BuildJob *build)
{
    const int input = open("/dev/null", O_RDONLY | O_CLOEXEC);
    const int log = open(build->log, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0600);
    (void)signal(SIGPIPE, SIG_DFL);
    if (setsid() > 0 && dup2(input, STDIN_FILENO) >= 0 && dup2(log, STDOUT_FILENO) >= 0 &&
        dup2(log, STDERR_FILENO) >= 0 && chdir(build->folder) == 0 &&
        setenv("PWD", build->folder, 1) == 0)
        (void)execl("/bin/sh", "sh", "-c", build->command, (char *)NULL);
    _exit(CHILD_NOT_FOUND);
}

static void note_ending(Arena *arena, BuildJob *build, int status)
{
    if (WIFEXITED(status) && WEXITSTATUS(status) == 0)
        return;
    build->failure = WIFEXITED(status)
                         ? arena_printf(arena, "exited with status %d", WEXITSTATUS(status))
                         : arena_printf(arena, "was killed by signal %d", WTERMSIG(status));
    Buffer output = {.arena = arena};
    file_append(&output, build->log, SIZE_MAX, &(Error){""});
    build->output = buffer_text(&output);
    while (build->output.length > KEPT_OUTPUT_BYTES)
        text_take_until(&build->output, '\n');
}

// What is left of a build would go on writing in a folder that is about to be removed.
static void stop(pid_t pid)
{
    (void)kill(-pid, SIGTERM);
    for (unsigned tick = 0; tick < KILL_AFTER; tick++) {
        if (waitpid(pid, NULL, WNOHANG) != 0 && kill(-pid, 0) != 0)
            return;
        (void)poll(NULL, 0, TICK_MS);
    }
    (void)kill(-pid, SIGKILL);
    (void)kill(pid, SIGKILL);
    (void)waitpid(pid, NULL, 0);
}

void builds_run(Arena *arena, BuildJob *builds, uint32_t count, unsigned jobs)
{
    pid_t *pids = ARENA_NEW(arena, pid_t, count);
    uint32_t started = 0, ended = 0;
    bool has_failed = false;
    while (ended < count && !has_failed && interrupt_seen() == 0) {
        if (started < count && started - ended < jobs) {
            if ((pids[started] = fork()) == 0)
                become_shell(&builds[started]);
            has_failed = pids[started] < 0;
            if (has_failed)
                builds[started].failure =
                    arena_printf(arena, "could not be started: %s", error_reason(errno).text);
            started++;
            continue;
        }
        (void)poll(NULL, 0, TICK_MS);
        for (Id i = 0; i < started; i++) {
            int status = 0;
            if (pids[i] <= 0 || waitpid(pids[i], &status, WNOHANG) == 0)
                continue;
            pids[i] = 0;
            ended++;
            note_ending(arena, &builds[i], status);
            has_failed |= builds[i].failure && !builds[i].may_fail;
        }
    }
    for (Id i = 0; i < started; i++)
        if (pids[i] > 0)
            stop(pids[i]);
}
