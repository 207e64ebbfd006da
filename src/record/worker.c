#include "worker.h"

#include "callsift/output/save.h"
#include "findings.h"
#include "gather.h"
#include "heap.h"
#include "zeroing.h"

#include <sys/wait.h>

// A long recording must not be lost to a full disk, if any other has room.
static void save_elsewhere(const Run *run, Writer *profile, Error *failure)
{
    Error ignored;
    const char *path = arena_printf(run->arena, "%s.out", run->folder.scratch);
    if (!run->recording->is_unattended && writer_save(profile, path, &ignored))
        error_set(failure, "%s; the profile is in %s instead",
                  text_copy(run->arena, text_of(failure->message)), path);
}

static void save(const Run *run, Writer *profile, RecordOutcome *outcome)
{
    const Recording *recording = run->recording;
    const char *failure = findings_describe_failure(run);
    outcome->is_saved =
        writer_save(profile, recording->output, &outcome->failure) &&
        (!recording->copy || writer_save(profile, recording->copy, &outcome->failure));
    if (!outcome->is_saved)
        save_elsewhere(run, profile, &outcome->failure);
    else if (failure)
        error_set(&outcome->failure, "%s %s", recording->command.items[0], failure);
}

// What Valgrind could not finish must not take the place of an earlier profile.
static void save_partial(const Run *run, bool is_cut, Writer *profile, Error *failure)
{
    Arena *arena = run->arena;
    const Recording *recording = run->recording;
    const char *ending = findings_describe_failure(run), *advice = run->log.advice;
    const char *output = recording->is_unattended ? recording->copy : recording->output;
    const char *path = output ? arena_printf(arena, "%s.partial", output) : NULL;
    if (!advice && is_cut)
        advice = "is the disk of the temporary folder full?";
    Error ignored;
    const bool is_kept = path && writer_save(profile, path, &ignored);
    if (!ending)
        ending = is_cut ? "ended" : "was killed";
    error_set(failure, "%s %s before Valgrind could write all its costs%s%s",
              recording->command.items[0], ending,
              is_kept ? arena_printf(arena, "; what is left is in %s", path) : "",
              advice ? arena_printf(arena, "; %s", advice) : "");
}

static Text make_annex(const Run *run, const Lineage *lineage, Error *remark)
{
    StringList paths = {0};
    for (Id i = 0; i < lineage->dumps->count; i++)
        if (!lineage->facts[i].is_dropped)
            VECTOR_PUSH(run->arena, &paths, lineage->dumps->items[i].path);
    return run->recording->with_addresses && paths.count > 0
               ? run->watcher->make_annex(run->arena, &paths, run->start, remark)
               : text_of("");
}

static void make_profile(const Run *run, Dumps *dumps, RecordOutcome *outcome)
{
    const LineageScope scope = {(uint64_t)run->pid, run->launch.follows_every_exec,
                                WIFEXITED(run->status), run->recording->options->single_process};
    // Valgrind follows a fork even so.
    while (scope.has_only_root && dumps->count > 0 && VECTOR_LAST(dumps).pid != scope.root)
        dumps->count--;
    if (dumps->count == 0) {
        findings_explain_no_dump(run, &outcome->failure);
        return;
    }
    Lineage lineage = lineage_trace(run->arena, dumps, &run->log, scope);
    zeroing_follow(run->arena, &lineage, !run->log.was_ever_off);
    const StringList notes = findings_write_notes(run, &lineage, &outcome->doubt);
    Writer profile = writer_new(run->arena, WRITER_IN_MEMORY);
    const Text annex = make_annex(run, &lineage, &outcome->remark);
    if (!gather_dumps(&profile.buffer, &lineage, &notes, annex, &outcome->failure))
        return;
    if (lineage.problems.is_cut || lineage.problems.root_was_killed)
        save_partial(run, lineage.problems.is_cut, &profile, &outcome->failure);
    else
        save(run, &profile, outcome);
}

static void make_heap_profile(const Run *run, RecordOutcome *outcome)
{
    Writer profile = writer_new(run->arena, WRITER_IN_MEMORY);
    Text text;
    if (!heap_gather(run, &text, outcome))
        return;
    write_text(&profile, text);
    save(run, &profile, outcome);
}

void worker_record(Arena *arena, const Recording *recording, const RecordWatcher *watcher,
                   RecordOutcome *outcome)
{
    Run run = {arena, recording, watcher, .start = time(NULL)};
    Dumps dumps = {0};
    Error *error = &outcome->failure;
    if (!dump_folder_make(arena, &run.folder, error))
        return;
    const bool has_run =
        launch_plan(arena, recording, &run.launch, error) && supervise(&run, error);
    if (has_run && recording->options->heap)
        make_heap_profile(&run, outcome);
    else if (has_run &&
             dumps_read(arena, &run.folder, &run.launch.triggers, (uint64_t)run.pid, &dumps, error))
        make_profile(&run, &dumps, outcome);
    dump_folder_remove(arena, &run.folder);
}
