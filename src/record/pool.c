// Each recording is made by a forked worker. All that the program starts descends from that worker,
// and nothing else does, so it knows when the run is over.
#include "callsift/base/child.h"
#include "callsift/output/writer.h"
#include "callsift/record/interrupts.h"
#include "worker.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

enum { KEPT_OUTPUT_BYTES = 8 << 10, READ_BYTES = 64 << 10, SIGNAL_DELAY_MS = 100 };

typedef struct {
    pid_t pid; // 0 if the slot is free
    RecordResult *result;
    int output, report; // the first is -1 once it has ended, or if the program is attended
    Buffer tail;
} Slot;

// A pipe, and not a file, also keeps the size of the program's output buffer the same everywhere.
static void redirect(int output)
{
    const int nothing = open("/dev/null", O_RDONLY);
    if (nothing >= 0)
        (void)dup2(nothing, STDIN_FILENO);
    (void)dup2(output, STDOUT_FILENO);
    (void)dup2(output, STDERR_FILENO);
}

_Noreturn static void work(Arena *arena, const Recording *recording, const RecordWatcher *watcher,
                           int output, int report)
{
    RecordOutcome outcome = {0};
    if (output >= 0)
        redirect(output);
    worker_record(arena, recording, watcher, &outcome);
    write_all(report, &(Buffer){.bytes = (char *)&outcome, .length = sizeof outcome});
    _exit(0);
}

static void start(Arena *arena, Slot *slot, const Recording *recording,
                  const RecordWatcher *watcher, RecordResult *result)
{
    int output[2] = {-1, -1}, report[2] = {-1, -1};
    const bool has_pipes = pipe_open(report) && (!recording->is_unattended || pipe_open(output));
    const pid_t pid = has_pipes ? fork() : -1;
    if (pid == 0) {
        descriptor_close(&output[0]);
        descriptor_close(&report[0]);
        work(arena, recording, watcher, output[1], report[1]);
    }
    if (pid < 0) {
        error_set(&result->outcome.failure, "cannot start a process: %s", error_reason(errno).text);
        descriptor_close(&output[0]);
        descriptor_close(&report[0]);
    }
    descriptor_close(&output[1]);
    descriptor_close(&report[1]);
    result->is_running = pid > 0;
    result->has_ended = pid < 0;
    *slot = (Slot){MAX(pid, 0), result, output[0], report[0], slot->tail};
    slot->tail.length = 0;
}

static void take_output(Slot *slot)
{
    Buffer *tail = &slot->tail;
    const ssize_t got = read_some(slot->output, buffer_reserve(tail, READ_BYTES), READ_BYTES);
    if (got <= 0)
        descriptor_close(&slot->output);
    tail->length += (size_t)MAX(got, 0);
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
        got = read_some(slot->report, (char *)&result->outcome + length,
                        sizeof(RecordOutcome) - length);
    if (length < sizeof(RecordOutcome)) {
        result->outcome = (RecordOutcome){0};
        error_set(&result->outcome.failure, "the process that was recording it was killed");
    }
    while (waitpid(slot->pid, NULL, 0) < 0 && errno == EINTR)
        continue;
    Text tail = buffer_text(&slot->tail);
    if (tail.length == KEPT_OUTPUT_BYTES && memchr(tail.bytes, '\n', tail.length - 1))
        text_take_until(&tail, '\n');
    result->output = (Text){text_copy(arena, tail), tail.length};
    result->is_running = false;
    result->has_ended = true;
    descriptor_close(&slot->output);
    descriptor_close(&slot->report);
    slot->pid = 0;
}

// Waits for something to happen, and returns how many workers have ended.
static unsigned attend(Arena *arena, Slot *slots, struct pollfd *waits, unsigned jobs)
{
    const int sent = interrupt_take_sent();
    for (size_t i = 0; i < jobs; i++) {
        if (sent != 0 && slots[i].pid > 0)
            (void)kill(slots[i].pid, sent);
        waits[2 * i] = (struct pollfd){slots[i].output, POLLIN, 0};
        waits[2 * i + 1] = (struct pollfd){slots[i].report, POLLIN, 0};
    }
    unsigned ended = 0;
    if (poll(waits, 2 * (nfds_t)jobs, SIGNAL_DELAY_MS) <= 0)
        return ended;
    for (size_t i = 0; i < jobs; i++) {
        if (waits[2 * i].revents != 0) {
            take_output(&slots[i]);
        } else if (waits[2 * i + 1].revents != 0) {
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
    struct pollfd *waits = ARENA_NEW(arena, struct pollfd, 2 * (size_t)jobs);
    for (unsigned i = 0; i < jobs; i++)
        slots[i] = (Slot){.output = -1, .report = -1, .tail.arena = arena};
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
            ended = attend(arena, slots, waits, jobs);
        running -= ended;
    }
}
