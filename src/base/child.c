#include "callsift/base/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

enum { READ_BYTES = 64 << 10 };

// Where standard input or output is closed, a pipe must not take its place.
bool pipe_open(int ends[2])
{
    if (pipe(ends) != 0)
        return false;
    for (int i = 0; i < 2; i++) {
        const int moved = fcntl(ends[i], F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        (void)close(ends[i]);
        ends[i] = moved;
    }
    return ends[0] >= 0 && ends[1] >= 0;
}

static bool stop_blocking(int descriptor)
{
    return fcntl(descriptor, F_SETFL, O_NONBLOCK) == 0;
}

void descriptor_close(int *descriptor)
{
    if (*descriptor >= 0)
        (void)close(*descriptor);
    *descriptor = -1;
}

static int spawn(pid_t *pid, const char *const *arguments, int input, int output, int errors)
{
    posix_spawn_file_actions_t actions;
    int problem = posix_spawn_file_actions_init(&actions);
    if (problem != 0)
        return problem;
    // posix_spawnp does not change the arguments; its prototype is older than const.
    char *const *vector;
    memcpy(&vector, &arguments, sizeof vector);
    problem = posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    if (problem == 0)
        problem = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    if (problem == 0)
        problem = posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO);
    if (problem == 0)
        problem = posix_spawnp(pid, arguments[0], &actions, NULL, vector, environ);
    (void)posix_spawn_file_actions_destroy(&actions);
    return problem;
}

int child_start(Child *child, const char *const *arguments)
{
    int to[2] = {-1, -1}, from[2] = {-1, -1}, errors[2] = {-1, -1};
    pid_t pid = 0;
    // Stderr is read only at the end, so a child that fills that pipe must lose the rest, not wait.
    const bool piped = pipe_open(to) && pipe_open(from) && pipe_open(errors) &&
                       stop_blocking(to[1]) && stop_blocking(errors[0]) && stop_blocking(errors[1]);
    const int problem = piped ? spawn(&pid, arguments, to[0], from[1], errors[1]) : errno;
    descriptor_close(&to[0]);
    descriptor_close(&from[1]);
    descriptor_close(&errors[1]);
    if (problem != 0) {
        descriptor_close(&to[1]);
        descriptor_close(&from[0]);
        descriptor_close(&errors[0]);
        pid = 0;
    }
    *child = (Child){pid, to[1], from[0], errors[0]};
    return problem;
}

int child_run_attached(const char *const *arguments, int input)
{
    pid_t pid = 0;
    int status = 0;
    const int problem = spawn(&pid, arguments, input, STDOUT_FILENO, STDOUT_FILENO);
    while (problem == 0 && waitpid(pid, &status, 0) < 0 && errno == EINTR)
        continue;
    return WIFEXITED(status) && WEXITSTATUS(status) == CHILD_NOT_FOUND ? ENOENT : problem;
}

void child_close_input(Child *child)
{
    descriptor_close(&child->input);
}

static void read_complaint(Child *child)
{
    char said[sizeof child->complaint - 1];
    const ssize_t got = read(child->errors, said, sizeof said);
    size_t length = 0;
    for (ssize_t i = 0; i < got; i++) {
        if ((unsigned char)said[i] > ' ') {
            if (length > 0 && (unsigned char)said[i - 1] <= ' ')
                child->complaint[length++] = ' ';
            child->complaint[length++] = said[i];
        } else if (length > 0 && said[i] == '\n' && said[i - 1] == '\n') {
            break;
        }
    }
    child->complaint[length] = '\0';
}

int child_finish(Child *child)
{
    descriptor_close(&child->input);
    descriptor_close(&child->output);
    int status = 0;
    pid_t ended;
    do
        ended = waitpid(child->pid, &status, 0);
    while (ended < 0 && errno == EINTR);
    child->pid = 0;
    read_complaint(child);
    descriptor_close(&child->errors);
    return ended > 0 && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

ssize_t read_some(int descriptor, void *bytes, size_t size)
{
    for (;;) {
        const ssize_t got = read(descriptor, bytes, size);
        if (got >= 0 || (errno != EINTR && errno != EAGAIN))
            return got;
        (void)poll(&(struct pollfd){.fd = descriptor, .events = POLLIN}, 1, -1);
    }
}

static void feed(Child *child, Text *input)
{
    const ssize_t written = write(child->input, input->bytes, input->length);
    *input = text_from(*input, (size_t)MAX(written, 0));
    if (input->length == 0 || (written < 0 && errno != EAGAIN && errno != EINTR))
        child_close_input(child);
}

int child_ask(const char *const *arguments, Text input, LineHandler *handle, void *context)
{
    Child child;
    if (child_start(&child, arguments) != 0)
        return CHILD_NOT_FOUND;
    Arena arena = {0};
    Buffer unread = {.arena = &arena};
    ssize_t got = 1;
    while (got > 0) {
        struct pollfd waits[] = {{child.input, POLLOUT, 0}, {child.output, POLLIN, 0}};
        if (poll(waits, COUNT_OF(waits), -1) > 0 && waits[0].revents != 0)
            feed(&child, &input);
        if (waits[1].revents == 0)
            continue;
        got = read_some(child.output, buffer_reserve(&unread, READ_BYTES), READ_BYTES);
        unread.length += (size_t)MAX(got, 0);
        Text rest = {unread.bytes, unread.length};
        while (memchr(rest.bytes, '\n', rest.length))
            handle(context, text_take_until(&rest, '\n'));
        memmove(unread.bytes, rest.bytes, unread.length = rest.length);
    }
    arena_free(&arena);
    const int status = child_finish(&child);
    return got < 0 ? -1 : status;
}

int child_read(const char *const *arguments, Buffer *output, Error *complaint)
{
    Child child;
    if (child_start(&child, arguments) != 0)
        return CHILD_NOT_FOUND;
    child_close_input(&child);
    ssize_t got;
    while ((got = read_some(child.output, buffer_reserve(output, READ_BYTES), READ_BYTES)) > 0)
        output->length += (size_t)got;
    const int status = child_finish(&child);
    if (complaint)
        error_set(complaint, "%s", child.complaint);
    return got < 0 ? -1 : status;
}
