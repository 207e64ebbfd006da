// Each recording is made by a forked worker. All that the program starts descends from that worker,
// and nothing else does, so it knows when the run is over.
#include "callsift/base/child.h"
#include "callsift/base/path.h"
#include "callsift/output/writer.h"
#include "callsift/record/interrupts.h"
#include "worker.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

enum { KEPT_OUTPUT_BYTES = 8 << 10, READ_BYTES = 64 << 10, SIGNAL_DELAY_MS = 100 };

enum { OUTPUT, ERRORS, REPORT, PIPES };

static const int STREAMS[] = {[OUTPUT] = STDOUT_FILENO, [ERRORS] = STDERR_FILENO};

typedef struct {
    pid_t pid; // 0 if the slot is free
    RecordResult *result;
    int pipes[PIPES];  // -1 once one has ended, or if it is not used
    bool keeps_output; // and does not pass it on
    Buffer tail;
    int problem; // the errno of a failure to pass it on, or 0
} Slot;

static bool streams_are_one(void)
{
    struct stat output, errors;
    return fstat(STDOUT_FILENO, &output) == 0 && fstat(STDERR_FILENO, &errors) == 0 &&
           same_file(&output, &errors);
}

// A program buffers its output in another way for a terminal, so a stable one always gets a pipe.
// What goes to one place shares one, and so stays in its order.
static bool open_pipes(const Recording *recording, int ends[PIPES][2])
{
    const bool is_stable = recording->options->stable;
    return pipe_open(ends[REPORT]) &&
           (!(is_stable || recording->is_unattended) || pipe_open(ends[OUTPUT])) &&
           (!is_stable || recording->is_unattended || streams_are_one() || pipe_open(ends[ERRORS]));
}

_Noreturn static void work(Arena *arena, const Recording *recording, const RecordWatcher *watcher,
                           int ends[PIPES][2])
{
    const int output = ends[OUTPUT][1], errors = ends[ERRORS][1];
    if (recording->is_unattended)
        (void)dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    if (output >= 0) {
        (void)dup2(output, STDOUT_FILENO);
        (void)dup2(errors >= 0 ? errors : output, STDERR_FILENO);
    }
    RecordOutcome outcome = {0};
    worker_record(arena, recording, watcher, &outcome);
    write_all(ends[REPORT][1], &(Buffer){.bytes = (char *)&outcome, .length = sizeof outcome});
    _exit(0);
}

static void start(Arena *arena, Slot *slot, const Recording *recording,
                  const RecordWatcher *watcher, RecordResult *result)
{
    int ends[PIPES][2] = {{-1, -1}, {-1, -1}, {-1, -1}};
    const pid_t pid = open_pipes(recording, ends) ? fork() : -1;
    if (pid < 0)
        error_set(&result->outcome.failure, "cannot start a process: %s", error_reason(errno).text);
    *slot = (Slot){MAX(pid, 0), result, .keeps_output = recording->is_unattended, slot->tail};
    for (int i = 0; i < PIPES; i++) {
        if (pid <= 0)
            descriptor_close(&ends[i][0]);
        if (pid != 0)
            descriptor_close(&ends[i][1]);
        slot->pipes[i] = ends[i][0];
    }
    if (pid == 0)
        work(arena, recording, watcher, ends);
    result->is_running = pid > 0;
    result->has_ended = pid < 0;
    slot->tail.length = 0;
}

static void take_output(Slot *slot, int stream)
{
    Buffer *tail = &slot->tail;
    const ssize_t got =
        read_some(slot->pipes[stream], buffer_reserve(tail, READ_BYTES), READ_BYTES);
    tail->length += (size_t)MAX(got, 0);
    const int problem = slot->keeps_output ? 0 : write_all(STREAMS[stream], tail);
    if (problem != 0 && problem != EPIPE)
        slot->problem = problem;
    // If our reader has gone, the program learns of it as it would have by itself.
    if (got <= 0 || problem != 0)
        descriptor_close(&slot->pipes[stream]);
    if (!slot->keeps_output)
        tail->length = 0;
    if (tail->length > KEPT_OUTPUT_BYTES) {
        memmove(tail->bytes, tail->bytes + tail->length - KEPT_OUTPUT_BYTES, KEPT_OUTPUT_BYTES);
        tail->length = KEPT_OUTPUT_BYTES;
    }
}

static void finish(Arena *arena, Slot *slot)
{
    RecordResult *result = slot->result;
    size_t length = 0;
    for (ssize_t got = 1; got > 0 && length < sizeof(RecordOutcome); length += (size_t)MAX(got, 0))
        got = read_some(slot->pipes[REPORT], (char *)&result->outcome + length,
                        sizeof(RecordOutcome) - length);
    if (length < sizeof(RecordOutcome)) {
        result->outcome = (RecordOutcome){0};
        error_set(&result->outcome.failure, "the process that was recording it was killed");
    }
    if (slot->problem != 0 && result->outcome.is_saved)
        error_set(&result->outcome.failure, "cannot write the program's output: %s",
                  error_reason(slot->problem).text);
    while (waitpid(slot->pid, NULL, 0) < 0 && errno == EINTR)
        continue;
    Text tail = buffer_text(&slot->tail);
    if (tail.length == KEPT_OUTPUT_BYTES && memchr(tail.bytes, '\n', tail.length - 1))
        text_take_until(&tail, '\n');
    result->output = (Text){text_copy(arena, tail), tail.length};
    result->is_running = false;
    result->has_ended = true;
    for (int i = 0; i < PIPES; i++)
        descriptor_close(&slot->pipes[i]);
    slot->pid = 0;
}

// Waits for something to happen, and returns how many workers have ended.
static unsigned wait_for_workers(Arena *arena, Slot *slots, struct pollfd *waits, unsigned jobs)
{
    const int sent = interrupt_take_sent();
    for (size_t i = 0; i < jobs; i++) {
        if (sent != 0 && slots[i].pid > 0)
            (void)kill(slots[i].pid, sent);
        for (size_t k = 0; k < PIPES; k++)
            waits[PIPES * i + k] = (struct pollfd){slots[i].pipes[k], POLLIN, 0};
    }
    unsigned ended = 0;
    if (poll(waits, PIPES * (nfds_t)jobs, SIGNAL_DELAY_MS) <= 0)
        return ended;
    for (size_t i = 0; i < jobs; i++) {
        const struct pollfd *own = &waits[PIPES * i];
        for (int stream = OUTPUT; stream <= ERRORS; stream++)
            if (own[stream].revents != 0)
                take_output(&slots[i], stream);
        if (own[OUTPUT].revents == 0 && own[ERRORS].revents == 0 && own[REPORT].revents != 0) {
            finish(arena, &slots[i]);
            ended++;
        }
    }
    return ended;
}

void recordings_run(Arena *arena, const Recording *recordings, uint32_t count, unsigned jobs,
                    const RecordWatcher *watcher, RecordResult *results)
{
    Slot *slots = ARENA_NEW(arena, Slot, jobs);
    struct pollfd *waits = ARENA_NEW(arena, struct pollfd, PIPES * (size_t)jobs);
    for (unsigned i = 0; i < jobs; i++)
        slots[i] = (Slot){.pipes = {-1, -1, -1}, .tail.arena = arena};
    unsigned running = 0;
    for (Id next = 0; running > 0 || (next < count && interrupt_seen() == 0);) {
        for (unsigned i = 0; i < jobs && next < count && interrupt_seen() == 0; i++) {
            if (slots[i].pid > 0)
                continue;
            start(arena, &slots[i], &recordings[next], watcher, &results[next]);
            running += slots[i].pid > 0;
            next++;
        }
        if (watcher->progress)
            watcher->progress(watcher->context, results);
        unsigned ended = 0;
        while (running > 0 && ended == 0)
            ended = wait_for_workers(arena, slots, waits, jobs);
        running -= ended;
    }
}
