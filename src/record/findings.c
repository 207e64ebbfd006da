#include "findings.h"

#include "callsift/model/notes.h"

#include <inttypes.h>
#include <sys/wait.h>

#define TOGETHER "record with --valgrind=--separate-threads=no"

// ---- How the program ended

static const char *describe_signal(Arena *arena, int number)
{
    return arena_printf(arena, "was killed by signal %d (%s)", number, strsignal(number));
}

static const char *describe_status(const Run *run)
{
    const uint64_t expected = run->recording->options->expected_exit.number;
    if (WIFSIGNALED(run->status))
        return describe_signal(run->arena, WTERMSIG(run->status));
    if ((uint64_t)WEXITSTATUS(run->status) == expected)
        return NULL;
    return arena_printf(run->arena, "exited with status %d%s", WEXITSTATUS(run->status),
                        expected > 0 ? arena_printf(run->arena, " instead of %" PRIu64, expected)
                                     : "");
}

// A program that the user stops, as one does a server, has not failed if it then ends well.
static const char *describe_ending(const Run *run)
{
    if (run->stop == STOPPED_BY_TIMEOUT)
        return arena_printf(run->arena, "ran past its --timeout of %" PRIu64 " s",
                            recording_timeout(run->recording));
    if (run->stop == STOPPED_BY_SIGNAL && run->recording->is_unattended)
        return "was interrupted";
    const char *status = describe_status(run);
    return !status && run->stop == STOPPED_AS_LEFT_OVER
               ? "left a process running, which had to be stopped"
               : status;
}

static const char *with_processes(const Run *run, const char *words)
{
    return run->stop != NOT_STOPPED && run->still_running[0] != '\0'
               ? arena_printf(run->arena, "%s (still running: %s)", words, run->still_running)
               : words;
}

const char *findings_describe_failure(const Run *run)
{
    const char *ending = describe_ending(run);
    return ending ? with_processes(run, ending) : NULL;
}

static const char *advise_on_no_dump(const Run *run)
{
    const Launch *launch = &run->launch;
    const LoggedProcess *root = log_find(&run->log, (uint64_t)run->pid);
    if (run->log.advice || run->stop != NOT_STOPPED)
        return run->log.advice;
    if (root && root->spans.count > 0)
        return "its dump is cut off in its header, as on a full disk";
    if (root && !launch->follows_every_exec && !WIFSIGNALED(run->status))
        return "the program ran another, and the options say not to follow it";
    Buffer implied = {.arena = run->arena};
    for (Id i = 0; i < launch->implied.count && !root; i++)
        buffer_add_item(&implied, " ", launch->implied.items[i]);
    return implied.length == 0
               ? NULL
               : arena_printf(run->arena,
                              "it took these options from .valgrindrc or VALGRIND_OPTS: %s; write "
                              "those of another tool as in --memcheck:leak-check=full",
                              buffer_text(&implied).bytes);
}

void findings_explain_no_dump(const Run *run, Error *failure)
{
    const char *ending = findings_describe_failure(run), *advice = advise_on_no_dump(run);
    error_set(failure, "valgrind %s before it wrote a profile of %s%s%s", ending ? ending : "ended",
              run->recording->command.items[0], advice ? "; " : "", advice ? advice : "");
}

// ---- What the profile is worth

static bool find_loss(const RunProblems *problems, Error *doubt)
{
    if (problems->was_killed)
        error_set(doubt, "process %" PRIu64 " was killed before Valgrind could write all its costs",
                  problems->was_killed);
    else if (problems->lost_child)
        error_set(doubt,
                  "a child of process %" PRIu64 " was killed before Valgrind could write its costs",
                  problems->lost_child);
    else if (problems->lost_at_exec)
        error_set(doubt,
                  "some costs of process %" PRIu64 " were lost when it ran another program; "
                  "CALLGRIND_DUMP_STATS before the exec keeps them",
                  problems->lost_at_exec);
    else if (problems->lacks_log)
        error_set(doubt,
                  "Valgrind's log lacks what process %" PRIu64 " did; take -q out of the "
                  ".valgrindrc or VALGRIND_OPTS that the program gives it",
                  problems->lacks_log);
    else if (problems->lacks_threads)
        error_set(doubt,
                  "process %" PRIu64 " ran another program, and the costs of its other threads "
                  "were lost; " TOGETHER,
                  problems->lacks_threads);
    return doubt->message[0] != '\0';
}

// The end of a sentence that begins "the profile is"; or NULL.
static const char *why_incomplete(const Run *run, const RunProblems *problems, Error *doubt)
{
    Arena *arena = run->arena;
    const char *ending = describe_ending(run);
    const bool has_lost = !problems->is_cut && find_loss(problems, doubt);
    if (ending)
        return arena_printf(arena, "from a program that %s", ending);
    if (run->stop != NOT_STOPPED) {
        error_set(doubt, "%s; a gate takes this profile only with --partial",
                  with_processes(run, "the run was interrupted"));
        return "from a program that was interrupted";
    }
    if (has_lost || problems->is_cut)
        return "incomplete";
    if (!problems->crashed)
        return NULL;
    const char *crash = describe_signal(arena, log_find(&run->log, problems->crashed)->signal);
    error_set(doubt, "the child process %" PRIu64 " %s", problems->crashed, crash);
    return arena_printf(arena, "from a program whose child %s", crash);
}

// The end of a sentence that begins "these costs are only upper bounds:"; or NULL.
static const char *why_overcounted(const Run *run, const RunProblems *problems)
{
    if (problems->keeps_zeroed)
        return "the program zeroed its counts, but not those of the threads that were "
               "running; " TOGETHER;
    if (problems->may_keep_zeroed)
        return "callgrind_control --zero, if that was sent, cannot reach the cost from before a "
               "thread or a process was started; begin a phase with --dump=LABEL instead";
    if (problems->repeats_thread)
        return "a forked child with threads counts those of its parent twice; " TOGETHER;
    if (!problems->repeats_cost)
        return NULL;
    return run->log.was_ever_off
               ? "a child that was forked while instrumentation was off may count its parent's "
                 "cost twice; let it call CALLGRIND_ZERO_STATS first"
               : "a child that was forked without a named function of the C library counts its "
                 "parent's cost twice; let it call CALLGRIND_ZERO_STATS first";
}

static bool has_cost(const Lineage *lineage)
{
    for (Id i = 0; i < lineage->dumps->count; i++)
        if (lineage->dumps->items[i].has_cost && !lineage->facts[i].is_dropped)
            return true;
    return false;
}

static const char *explain_emptiness(const Run *run)
{
    const char *toggled = launch_option(&run->launch, "--toggle-collect");
    if (!run->log.was_ever_on)
        return "--instr-atstart=no is given, and the program never ran "
               "CALLGRIND_START_INSTRUMENTATION";
    if (toggled)
        return arena_printf(run->arena,
                            "no function ran that --toggle-collect=%s matches; it may be inlined, "
                            "and a name in C++ needs its parameters or a * after it",
                            toggled);
    return launch_has(&run->launch, "--collect-atstart", "no")
               ? "--collect-atstart=no is given, and the program never ran CALLGRIND_TOGGLE_COLLECT"
               : "the program zeroed its counts after all that it measured";
}

// What is worth a warning, but makes no figure wrong.
static void find_harmless_warning(const Run *run, const Lineage *lineage, Error *doubt)
{
    enum { MANY_DUMPS = 1000 };
    if (!has_cost(lineage))
        error_set(doubt, "nothing was counted: %s", explain_emptiness(run));
    else if (lineage->problems.childless_dumps >= MANY_DUMPS)
        error_set(doubt,
                  "%u calls to functions named clone or fork each took a dump; if the program "
                  "has no child processes, --single-process records it faster",
                  lineage->problems.childless_dumps);
}

StringList findings_write_notes(const Run *run, const Lineage *lineage, Error *doubt)
{
    Arena *arena = run->arena;
    const char *incomplete = why_incomplete(run, &lineage->problems, doubt);
    const char *overcount = why_overcounted(run, &lineage->problems);
    StringList notes = {0};
    if (incomplete)
        VECTOR_PUSH(arena, &notes, arena_printf(arena, NOTE_INCOMPLETE "%s", incomplete));
    else
        find_harmless_warning(run, lineage, doubt);
    if (overcount)
        VECTOR_PUSH(arena, &notes, arena_printf(arena, NOTE_OVERCOUNT "%s", overcount));
    if (lineage->dumps->items[0].pid != VECTOR_LAST(lineage->dumps).pid)
        VECTOR_PUSH(arena, &notes, NOTE_FORKS_DUMPED);
    if (!run->log.was_ever_off && !run->log.was_ever_zeroed && !lineage->problems.was_controlled)
        VECTOR_PUSH(arena, &notes, NOTE_UNBROKEN);
    if (run->launch.hides_callers)
        VECTOR_PUSH(arena, &notes, arena_printf(arena, NOTE_CALLERS "%u", run->launch.callers));
    VECTOR_PUSH(arena, &notes, run->launch.follows_every_exec ? NOTE_FOLLOWED : NOTE_LEFT_OUT);
    return notes;
}
