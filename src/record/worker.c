#include "worker.h"

#include "callsift/model/notes.h"
#include "callsift/output/save.h"
#include "callsift/record/scratch.h"
#include "gather.h"
#include "lineage.h"
#include "supervise.h"

#include <inttypes.h>
#include <sys/wait.h>

typedef struct {
    Arena *arena;
    const Recording *recording;
    RecordOutcome *outcome;
    const char *scratch;
    Launch launch;
    Ending ending;
    Dumps dumps;
} Worker;

// "exited with status 3", or NULL if the program ended as it should.
static const char *describe_ending(const Worker *worker)
{
    const int status = worker->ending.status;
    const uint64_t expected = worker->recording->options->expected_exit.number;
    if (WIFSIGNALED(status))
        return arena_printf(worker->arena, "was killed by signal %d (%s)", WTERMSIG(status),
                            strsignal(WTERMSIG(status)));
    if ((uint64_t)WEXITSTATUS(status) != expected)
        return arena_printf(
            worker->arena, "exited with status %d%s", WEXITSTATUS(status),
            expected > 0 ? arena_printf(worker->arena, " instead of %" PRIu64, expected) : "");
    return worker->ending.was_cut_short ? "left a process running, which had to be stopped" : NULL;
}

// What is worth a warning, but leaves the profile fit for a gate.
static void voice_suspicion(const Lineage *lineage, Error *doubt)
{
    enum { MANY_DUMPS = 1000 };
    if (lineage->missed_exit)
        error_set(doubt, "the child process %" PRIu64 " did not reach exit; it may have crashed",
                  lineage->missed_exit);
    else if (lineage->may_have_zeroed)
        error_set(doubt, "if the program zeroed its counts after a vfork, the cost before that is "
                         "still here; --single-process avoids that");
    else if (lineage->idle_dumps >= MANY_DUMPS)
        error_set(doubt,
                  "%u calls to functions named clone or fork each took a dump; if the program "
                  "has no child processes, --single-process records it faster",
                  lineage->idle_dumps);
}

// Sets the outcome's doubt, and returns what a reader of the profile must know.
static StringList write_notes(const Worker *worker, const Lineage *lineage, const char *ending)
{
    static const char TOGETHER[] = "--valgrind=--separate-threads=no";
    Error *doubt = &worker->outcome->doubt;
    if (lineage->was_killed)
        error_set(doubt, "process %" PRIu64 " was killed before Valgrind could write all its costs",
                  lineage->was_killed);
    else if (lineage->lost_child)
        error_set(doubt,
                  "a child of process %" PRIu64 " was killed before Valgrind could write its costs",
                  lineage->lost_child);
    else if (lineage->lacks_dump)
        error_set(doubt, "some costs of process %" PRIu64 " were lost when it ran another program",
                  lineage->lacks_dump);
    else if (lineage->lacks_threads)
        error_set(doubt,
                  "process %" PRIu64 " ran another program, and the costs of its other threads "
                  "were lost; record with %s",
                  lineage->lacks_threads, TOGETHER);
    const char *unsound = doubt->message[0] != '\0' ? "incomplete" : NULL;
    if (!unsound)
        voice_suspicion(lineage, doubt);
    if (ending)
        unsound = arena_printf(worker->arena, "from a program that %s", ending);
    StringList notes = {0};
    if (unsound)
        VECTOR_PUSH(worker->arena, &notes, arena_printf(worker->arena, NOTE_UNSOUND "%s", unsound));
    if (lineage->repeats_cost)
        VECTOR_PUSH(worker->arena, &notes, NOTE_FORK);
    if (worker->dumps.items[0].pid != VECTOR_LAST(&worker->dumps).pid)
        VECTOR_PUSH(worker->arena, &notes, NOTE_FORKS_DUMPED);
    return notes;
}

// A long recording must not be lost to a full disk, if any other has room.
static void rescue(const Worker *worker, Writer *profile)
{
    Error *failure = &worker->outcome->failure, ignored;
    const char *path = arena_printf(worker->arena, "%s.out", worker->scratch);
    if (!worker->recording->is_unattended && writer_save(profile, path, &ignored))
        error_set(failure, "%s; the profile is in %s instead",
                  text_copy(worker->arena, text_of(failure->message)), path);
}

static void conclude(Worker *worker)
{
    const Recording *recording = worker->recording;
    RecordOutcome *outcome = worker->outcome;
    const char *name = recording->command.items[0], *ending = describe_ending(worker);
    Dumps *dumps = &worker->dumps;
    // Valgrind follows a fork even so.
    while (recording->options->single_process && dumps->count > 0 &&
           VECTOR_LAST(dumps).pid != (uint64_t)worker->ending.pid)
        dumps->count--;
    if (dumps->count == 0) {
        const int status = worker->ending.status;
        error_set(&outcome->failure, "valgrind %s before it wrote a profile of %s%s",
                  ending ? ending : "ended", name,
                  WIFEXITED(status) && WEXITSTATUS(status) == 1 &&
                          recording->options->valgrind.count == 0
                      ? "; if it could not read the debug information, compile with -gdwarf-4"
                      : "");
        return;
    }
    Lineage lineage =
        lineage_trace(worker->arena, &worker->dumps, worker->launch.follows_every_exec);
    // If this process stalls for as long as Valgrind takes to start, an exec writes over a dump.
    const Dump *first = &dumps->items[0];
    const char *base = path_base(name);
    if (first->pid == (uint64_t)worker->ending.pid && !strpbrk(base, "\n\r") &&
        !strstr(first->command, base))
        lineage.lacks_dump = first->pid;
    const StringList notes = write_notes(worker, &lineage, ending);
    Writer profile = writer_new(worker->arena, WRITER_IN_MEMORY);
    if (!gather_dumps(&profile.buffer, &worker->dumps, lineage.is_void, &notes, &outcome->failure))
        return;
    outcome->is_saved =
        writer_save(&profile, recording->output, &outcome->failure) &&
        (!recording->copy || writer_save(&profile, recording->copy, &outcome->failure));
    if (!outcome->is_saved)
        rescue(worker, &profile);
    else if (ending)
        error_set(&outcome->failure, "%s %s", name, ending);
}

void worker_record(Arena *arena, const Recording *recording, const RecordWatcher *watcher,
                   RecordOutcome *outcome)
{
    Worker worker = {arena, recording, outcome};
    Error *error = &outcome->failure;
    const char *folder = worker.scratch = scratch_make(arena, error);
    if (!folder)
        return;
    if (launch_plan(arena, recording, folder, &worker.launch, error) &&
        supervise(arena, recording, &worker.launch, folder, watcher, &worker.ending, error) &&
        dumps_read(arena, folder, (uint64_t)worker.ending.pid, &worker.dumps, error))
        conclude(&worker);
    scratch_remove(arena, folder);
}
