#include "heap.h"

#include "findings.h"

// 0 if the file does not say.
static uint64_t read_pid(Arena *arena, const char *path)
{
    static const char KEY[] = "\n,\"pid\":";
    enum { HEADER_BYTES = 4 << 20 }; // the command comes first
    Buffer head = {.arena = arena};
    uint64_t pid = 0;
    const char *found = file_append(&head, path, HEADER_BYTES, &(Error){""})
                            ? text_find(buffer_text(&head), KEY)
                            : NULL;
    if (found)
        text_take_decimal(&(Text){found + strlen(KEY), strlen(found + strlen(KEY))}, &pid);
    arena_release(arena, head.bytes);
    return pid;
}

typedef struct {
    StringList paths;
    KEY_TABLE(uint64_t) pids;
} HeapFiles;

static HeapFiles find_files(const Run *run)
{
    StringList names = {0};
    HeapFiles files = {.paths = {0}};
    path_list_directory(run->arena, run->folder.scratch, &names, &(Error){""});
    for (Id i = 0; i < names.count; i++) {
        const char *path = path_join(run->arena, run->folder.scratch, names.items[i]);
        const uint64_t pid =
            dump_is_plain_file(path, &(struct stat){0}) ? read_pid(run->arena, path) : 0;
        // Valgrind follows a fork even so.
        if (pid == 0 || (run->recording->options->single_process && pid != (uint64_t)run->pid))
            continue;
        KEY_TABLE_ADD(run->arena, &files.pids, &pid);
        VECTOR_PUSH(run->arena, &files.paths, path);
        // The sum takes the command of the first.
        if (pid == (uint64_t)run->pid) {
            VECTOR_LAST(&files.paths) = files.paths.items[0];
            files.paths.items[0] = path;
        }
    }
    return files;
}

// A process without a file of its own may be a fork that ran a program which is not followed.
static void judge_child(const Run *run, uint64_t pid, bool has_file, RunFlaws *flaws)
{
    const LoggedProcess *process = log_find(&run->log, pid);
    const bool runs_own_program = process->open_span.begins_program;
    if (has_file && !runs_own_program)
        flaws->overcount = "a forked child counts the allocations of its parent again; "
                           "--single-process leaves it out";
    if (!flaws->incomplete && runs_own_program && (!has_file || process->evades_dhat))
        flaws->incomplete = arena_printf(run->arena, "without the heap of a child that %s",
                                         has_file ? "is linked statically" : "was killed");
}

bool heap_gather(const Run *run, Text *profile, RecordOutcome *outcome)
{
    const HeapFiles files = find_files(run);
    const LoggedProcess *root = log_find(&run->log, (uint64_t)run->pid);
    if (!root || KEY_TABLE_FIND(&files.pids, &(uint64_t){(uint64_t)run->pid}) == ID_NONE) {
        findings_explain_no_dump(run, &outcome->failure);
        return false;
    }
    if (root->evades_dhat)
        return FAIL(&outcome->failure,
                    "%s is linked statically, so DHAT cannot see its allocations; link it "
                    "dynamically",
                    run->recording->command.items[0]);
    const char *ending = findings_describe_failure(run);
    if (!ending && run->stop != NOT_STOPPED)
        ending = "was interrupted";
    RunFlaws flaws = {ending ? arena_printf(run->arena, "from a program that %s", ending) : NULL};
    for (Id i = 0; i < run->log.pids.count && !run->recording->options->single_process; i++)
        judge_child(run, run->log.pids.items[i],
                    KEY_TABLE_FIND(&files.pids, &run->log.pids.items[i]) != ID_NONE, &flaws);
    if (flaws.incomplete && !findings_describe_failure(run))
        error_set(&outcome->doubt, "the profile is %s", flaws.incomplete);
    if (files.paths.count > 1 || flaws.incomplete)
        return run->watcher->merge_heaps(run->arena, &files.paths, flaws, profile,
                                         &outcome->failure);
    Buffer bytes = {.arena = run->arena};
    const bool ok = file_append(&bytes, files.paths.items[0], SIZE_MAX, &outcome->failure);
    *profile = buffer_text(&bytes);
    return ok && (text_ends_with(*profile, "\n}\n") ||
                  FAIL(&outcome->failure, "DHAT could not write all of its file; is the disk of "
                                          "the temporary folder full?"));
}
