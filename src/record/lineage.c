// A forked child begins with a copy of its parent's counters and of Callgrind's clock. The dump
// before the fork empties the counters, but where threads are told apart, only those of the thread
// that forks:
//
//     parent   dump 1 (before fork)   thread 1   clock   0-500
//              dump 2 (at the end)    thread 1   clock 500-900
//              dump 2                 thread 2
//     child    dump 1 (at the end)    thread 1   clock 500-700
//              dump 1                 thread 2   <- a copy, since a child has only one thread
//
// The clock shows which dump a child was forked after. While instrumentation is off, a fork takes
// no dump, and only the log tells what the child inherited.
#include "lineage.h"

#include <signal.h>

// ---- The dumps against the log

static bool is_other_thread_of(const Dump *dump, const Dump *before)
{
    return dump->pid == before->pid && dump->number == before->number &&
           dump->thread > before->thread;
}

// The others are how a program tells its helpers, or the first command of a pipe, that it is done.
static bool is_crash(int signal)
{
    return signal != 0 && signal != SIGTERM && signal != SIGINT && signal != SIGHUP &&
           signal != SIGPIPE;
}

// For a process that made no last dump.
static void note_killed(LineageScope scope, uint64_t pid, Lineage *lineage)
{
    if (pid == scope.root && scope.root_exited && !scope.follows_every_exec) {
        lineage->problems.lost_at_exec = pid;
        return;
    }
    lineage->problems.was_killed = pid;
    lineage->problems.root_was_killed |= pid == scope.root;
}

// How far the dumps of one process have been found in the log.
typedef struct {
    uint32_t logged, remote;
    bool is_begun; // a remote dump has taken the start of the next span
} Progress;

static Span take_span(const LoggedProcess *process, bool is_remote, Progress *progress)
{
    Span span = progress->logged < process->spans.count ? process->spans.items[progress->logged]
                                                        : process->open_span;
    if (progress->is_begun)
        span.begins_program = span.was_zeroed = span.zeroed_late = false;
    progress->is_begun = is_remote;
    ++*(is_remote ? &progress->remote : &progress->logged);
    return span;
}

// A request that left no dump may have been to zero the counts.
static void note_requests(const LoggedProcess *process, uint64_t pid, Progress found,
                          RunProblems *problems)
{
    if (process->requests <= found.remote)
        return;
    problems->was_controlled = pid;
    if (process->has_late_request)
        problems->may_keep_zeroed = pid;
}

static void find_spans(Arena *arena, const RunLog *log, LineageScope scope, Lineage *lineage)
{
    const Dumps *dumps = lineage->dumps;
    Progress *found = ARENA_NEW(arena, Progress, log->processes.count);
    for (Id i = 0; i < dumps->count; i++) {
        const Dump *dump = &dumps->items[i];
        const Id id = KEY_TABLE_FIND(&log->pids, &dump->pid);
        lineage->problems.is_cut |= dump->is_cut;
        if (i > 0 && is_other_thread_of(dump, dump - 1))
            lineage->facts[i].span = lineage->facts[i - 1].span;
        else if (id != ID_NONE &&
                 (dump_is_remote(dump) || found[id].logged < log->processes.items[id].spans.count))
            lineage->facts[i].span =
                take_span(&log->processes.items[id], dump_is_remote(dump), &found[id]);
        else
            *(id == ID_NONE ? &lineage->problems.lost_at_exec : &lineage->problems.lacks_log) =
                dump->pid;
    }
    for (Id id = 0; id < log->processes.count; id++) {
        const LoggedProcess *process = &log->processes.items[id];
        const uint64_t pid = log->pids.items[id];
        if (scope.has_only_root && pid != scope.root)
            continue;
        lineage->problems.is_cut |= found[id].logged < process->spans.count;
        note_requests(process, pid, found[id], &lineage->problems);
        if (process->lost_at_exec)
            lineage->problems.lost_at_exec = pid;
        if (is_crash(process->signal) && pid != scope.root)
            lineage->problems.crashed = pid;
        if ((process->spans.count == 0 || process->open_span.begins_program) &&
            process->open_span.counts_from != NEVER && !process->is_in_its_banner)
            note_killed(scope, pid, lineage);
    }
}

static void find_killed(LineageScope scope, Lineage *lineage)
{
    const Dumps *dumps = lineage->dumps;
    for (Id i = 0; i < dumps->count; i++) {
        const Dump *dump = &dumps->items[i];
        const bool is_last = i + 1 == dumps->count || dump[1].pid != dump->pid;
        if (is_last && dump->cause != DUMP_AT_END &&
            (dump->cause != DUMP_AT_EXEC || scope.follows_every_exec))
            note_killed(scope, dump->pid, lineage);
    }
}

static void find_images(Arena *arena, LineageScope scope, Lineage *lineage)
{
    const Dumps *dumps = lineage->dumps;
    for (Id i = 0; i < dumps->count; i++) {
        const Dump *dump = &dumps->items[i];
        const bool is_first = i == 0 || dump[-1].pid != dump->pid;
        const bool begins_program = lineage->facts[i].span.begins_program;
        if (is_first || (begins_program && !is_other_thread_of(dump, dump - 1)))
            VECTOR_PUSH(arena, &lineage->images,
                        (Image){i, i, ID_NONE, !begins_program && dump->pid != scope.root});
        ASSUME(lineage->images.items);
        Image *image = &VECTOR_LAST(&lineage->images);
        image->end++;
        image->was_off |= lineage->facts[i].span.was_off;
        // A thread that starts while instrumentation is off takes no dump, and one before an exec
        // would not show it.
        image->makes_threads |=
            dump->cause == DUMP_AT_NEW_THREAD ||
            (image->was_off &&
             (dump->cause == DUMP_AT_EXEC || dump->thread != dumps->items[image->first].thread));
        image->is_after_exec = image->first > 0 && !image->is_copy;
    }
}

// ---- Forks

// Marks the dumps that a process may have been forked after. In glibc a new thread takes a clone
// too.
static bool *find_fork_dumps(Arena *arena, const Lineage *lineage)
{
    bool *may_fork = ARENA_NEW(arena, bool, lineage->dumps->count);
    for (Id id = 0; id < lineage->images.count; id++) {
        uint32_t threads_to_come = 0;
        for (Id i = lineage->images.items[id].first; i < lineage->images.items[id].end; i++) {
            const DumpCause cause = lineage->dumps->items[i].cause;
            threads_to_come += cause == DUMP_AT_NEW_THREAD;
            if (cause == DUMP_AT_CLONE && threads_to_come > 0)
                threads_to_come--;
            else
                may_fork[i] = dump_may_precede_child(cause);
        }
    }
    return may_fork;
}

// Processes that do the same have the same times, so a child takes the first dump that fits and is
// still marked, and clears its mark.
static void find_parent(const RunLog *log, bool *may_fork, const Lineage *lineage, Image *child)
{
    const Dump *dumps = lineage->dumps->items, *first = &dumps[child->first];
    const LoggedProcess *process = log_find(log, first->pid);
    if (!child->is_copy || !process || process->was_forked_off)
        return;
    for (Id id = 0; id < lineage->images.count; id++) {
        const Image *parent = &lineage->images.items[id];
        for (Id i = parent->first; i < parent->end; i++) {
            if (may_fork[i] && dumps[i].end == first->start &&
                lineage->facts[i].span.end <= process->first_moment) {
                may_fork[i] = false;
                child->fork = i;
                child->parent = parent;
                return;
            }
        }
    }
}

static void find_forks(Arena *arena, const RunLog *log, Lineage *lineage)
{
    bool *is_childless = find_fork_dumps(arena, lineage);
    for (Id id = 0; id < lineage->images.count; id++)
        find_parent(log, is_childless, lineage, &lineage->images.items[id]);
    for (Id id = 0; id < lineage->images.count; id++) {
        Image *image = &lineage->images.items[id];
        for (Id i = image->first; i < image->end; i++) {
            const Dump *dump = &lineage->dumps->items[i];
            lineage->problems.childless_dumps += is_childless[i] || dump->cause == DUMP_BY_CHANCE;
            image->makes_threads |= is_childless[i] && dump->cause == DUMP_AT_CLONE;
            if (is_childless[i] && dump->cause == DUMP_AT_SURE_FORK)
                lineage->problems.lost_child = dump->pid;
        }
    }
}

// Of the dumps that began when the child's first did: whether any had cost before the child showed.
// Where its parent is not known, a sibling that was still running may be taken for that.
static bool may_inherit_cost(const Lineage *lineage, const Dump *first, const LoggedProcess *child)
{
    const Image *const images = lineage->images.items, *const end = images + lineage->images.count;
    const Dump *dumps = lineage->dumps->items;
    bool knows_parent = false;
    for (const Image *image = images; image < end; image++)
        knows_parent |= dumps[image->first].pid == child->parent && !image->is_copy;
    for (const Image *image = images; image < end; image++) {
        if (knows_parent
                ? dumps[image->first].pid != child->parent
                : image->is_copy && lineage->facts[image->end - 1].span.end < child->first_moment)
            continue;
        for (Id i = image->first; i < image->end; i++)
            if (dumps[i].start == first->start && dumps[i].has_cost &&
                lineage->facts[i].span.counts_from < child->first_moment &&
                string_equal(dumps[i].command, first->command))
                return true;
    }
    return false;
}

// Whether its clock stands where that of a process stopped, which switched instrumentation off.
static bool is_pure_copy(const Lineage *lineage, const Dump *first)
{
    for (Id i = 0; i < lineage->dumps->count && first->start != first->end; i++) {
        const Dump *dump = &lineage->dumps->items[i];
        const Span *span = &lineage->facts[i].span;
        if (dump->start == first->start && dump->end == first->end && span->was_off &&
            span->counts_from != NEVER && string_equal(dump->command, first->command))
            return true;
    }
    return first->start == first->end;
}

// For a child that no dump came before.
static void check_inherited_cost(const RunLog *log, const Image *image, Lineage *lineage)
{
    const Dump *first = &lineage->dumps->items[image->first];
    const LoggedProcess *process = log_find(log, first->pid);
    const Span *span = &lineage->facts[image->first].span;
    if (!process || span->was_zeroed)
        return;
    if (span->counts_from == NEVER && (process->was_forked_off || is_pure_copy(lineage, first))) {
        for (Id i = image->first; i < image->end && lineage->facts[i].span.end == span->end; i++)
            lineage->facts[i].is_dropped = true;
    } else if (!process->was_forked_off || may_inherit_cost(lineage, first, process)) {
        lineage->problems.repeats_cost = first->pid;
    }
}

// ---- What a child takes over

// The count of images ends the walk even if parents were matched in a circle.
static void inherit(Image *image, uint32_t count)
{
    for (const Image *parent = image->parent; parent && count-- > 0; parent = parent->parent) {
        image->has_copied_threads |= parent->makes_threads;
        image->is_after_exec |= parent->is_after_exec;
    }
}

static void drop_copied_threads(const Image *image, Lineage *lineage)
{
    const Dump *dumps = lineage->dumps->items, *last = &dumps[image->end - 1];
    if (image->makes_threads && last->cause == DUMP_AT_EXEC)
        lineage->problems.lacks_threads = last->pid;
    // A new thread takes over the number of one that is gone, and its counters.
    if (image->has_copied_threads && image->makes_threads)
        lineage->problems.repeats_thread = last->pid;
    for (Id i = image->first; i < image->end && image->fork != ID_NONE; i++)
        lineage->facts[i].is_dropped =
            !image->makes_threads && dumps[i].thread != dumps[image->fork].thread;
}

Lineage lineage_trace(Arena *arena, const Dumps *dumps, const RunLog *log, LineageScope scope)
{
    Lineage lineage = {dumps, ARENA_NEW(arena, DumpFacts, dumps->count)};
    find_spans(arena, log, scope, &lineage);
    find_killed(scope, &lineage);
    find_images(arena, scope, &lineage);
    find_forks(arena, log, &lineage);
    for (Id id = 0; id < lineage.images.count; id++) {
        Image *image = &lineage.images.items[id];
        inherit(image, lineage.images.count);
        for (Id i = image->first; i < image->end; i++) {
            const bool goes_on = i > 0 && dumps->items[i - 1].pid == dumps->items[i].pid;
            lineage.facts[i].fork = goes_on ? lineage.facts[i - 1].fork : image->fork;
            lineage.facts[i].is_after_exec = image->is_after_exec;
        }
        if (image->is_copy && image->fork == ID_NONE)
            check_inherited_cost(log, image, &lineage);
        if (dumps->items[image->first].thread != 0)
            drop_copied_threads(image, &lineage);
    }
    return lineage;
}
