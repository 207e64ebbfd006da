// Compares the recordings of a check with their baselines, and under --accept replaces those.
#include "callsift/base/path.h"
#include "callsift/output/save.h"
#include "callsift/record/interrupts.h"
#include "check.h"

#include <errno.h>
#include <unistd.h>

static bool accepts(const Check *check)
{
    return check->options->accept && interrupt_seen() == 0;
}

// ---- Finding the baseline

static bool load_file(const Check *check, const Planned *benchmark, int side, const char *path)
{
    const Source source =
        source_of_paths(benchmark->options.sources[side], (StringList){&path, 1, 1});
    return pair_load_side(&check->run, side, source, KEEP_LABELS);
}

// Whether the baseline can be read in the way that the benchmark's line asks for.
static bool is_usable(const Check *check, const Planned *benchmark, const char *path)
{
    const BenchmarkOptions *own = &benchmark->options;
    const Profile *old = &check->run.profiles[OLD];
    bool ok = load_file(check, benchmark, OLD, path);
    // A whole run is its own first dump, as far as numbers go.
    if (ok && (own->sources[OLD].part || own->diff.by == BY_PART) &&
        old->label_files.items[0].label == NAME_EMPTY)
        ok = FAIL(check->error, "%s: it is of the whole run, with no dumps", old->origin.path);
    const Error cause = *check->error;
    return ok || FAIL(check->error, "%s; --accept replaces this baseline", cause.message);
}

// NULL if the recording cannot be read.
static const char *command_of(const Check *check, const Planned *benchmark, const char *recording)
{
    const char *command = load_file(check, benchmark, NEW, recording)
                              ? check->run.profiles[NEW].origin.command
                              : NULL;
    return command ? text_copy(check->arena, text_trim(text_of(command))) : NULL;
}

// Without this, to rename a benchmark would hide what the same commit does to it.
static const char *find_under_old_name(Check *check, const Planned *benchmark,
                                       const char *recording)
{
    const char *command =
        check->left_over.count > 0 ? command_of(check, benchmark, recording) : NULL;
    for (Id i = 0; i < check->left_over.count && command; i++) {
        LeftOver *left = &check->left_over.items[i];
        const char *path = baseline_of(check, left->name);
        if (left->is_taken || !left->command || !string_equal(left->command, command) ||
            !is_usable(check, benchmark, path))
            continue;
        left->is_taken = true;
        check_add_note(check, arena_printf(check->arena,
                                           "%s is compared with %s, which has the same command.",
                                           benchmark->name, path));
        return path;
    }
    return NULL;
}

typedef struct {
    const char *path;  // NULL if there is none
    bool is_usable;    // if not, the check's error says why
    bool has_conflict; // and the path is that of one side
} FoundBaseline;

static FoundBaseline find_baseline(Check *check, const Planned *benchmark, const char *recording)
{
    const char *path = baseline_of(check, benchmark->name);
    if (access(path, F_OK) != 0)
        return (FoundBaseline){find_under_old_name(check, benchmark, recording), true};
    const StringList sides = baseline_split_conflict(check->arena, path, check->scratch);
    for (Id i = 0; i < sides.count; i++)
        if (is_usable(check, benchmark, sides.items[i]))
            return (FoundBaseline){sides.items[i], true, true};
    if (sides.count == 0)
        return (FoundBaseline){path, is_usable(check, benchmark, path)};
    error_set(check->error,
              "%s has conflict markers, and neither side is whole; --accept replaces this baseline",
              path);
    return (FoundBaseline){path, false};
}

// ---- Comparing and accepting

static bool compare(Check *check, const Planned *benchmark, const char *recording)
{
    const FoundBaseline found = find_baseline(check, benchmark, recording);
    if (!found.is_usable)
        return false;
    const BenchmarkFiles files = check_files(check, benchmark->name, found.path, recording);
    pair_add(&check->run, &benchmark->options, &files);
    if (found.has_conflict)
        suite_demand_accept(check->run.suite, benchmark->name,
                            "its baseline has conflict markers, and only one side was compared");
    return true;
}

static bool holds_the_same(const char *path, Writer *writer)
{
    Buffer stored = {.arena = writer->buffer.arena};
    Error ignored;
    return file_append(&stored, path, SIZE_MAX, &ignored) &&
           text_equal(buffer_text(&stored), buffer_text(&writer->buffer));
}

static bool accept_one(Check *check, const Planned *benchmark, const char *recording,
                       Writer *baseline)
{
    const char *path = baseline_of(check, benchmark->name), *total;
    if (!baseline_render(&check->run, &check->baselines, benchmark, recording, baseline, &total))
        return false;
    BenchmarkOptions unlimited = benchmark->options;
    unlimited.diff.limits = (GivenLimits){0};
    const FoundBaseline found = find_baseline(check, benchmark, recording);
    const bool is_comparable =
        found.path && found.is_usable && benchmark_can_judge(&check->run, benchmark, found.path);
    const BenchmarkFiles files =
        check_files(check, benchmark->name, is_comparable ? found.path : NULL, recording);
    pair_add(&check->run, &unlimited, &files);
    if (holds_the_same(path, baseline))
        return true;
    if (!writer_save(baseline, path, check->error))
        return false;
    check->written++;
    check_add_note(check, arena_printf(check->arena, "Wrote %s: %s.", path, total));
    return true;
}

static bool judge(Check *check, const Job *job)
{
    const char *recording = job->takes[TAKE_NEW].path;
    if (!take_check(check, job, TAKE_NEW))
        return false;
    if (check->base)
        return base_compare(check, job);
    if (!accepts(check))
        return compare(check, &job->planned, recording);
    Arena arena = {0};
    Writer baseline = writer_new(&arena, WRITER_IN_MEMORY);
    const bool ok =
        takes_check_steady(check, job) && accept_one(check, &job->planned, recording, &baseline);
    arena_free(&arena);
    return ok;
}

// ---- Baselines whose benchmarks are gone

static void list_as_missing(Check *check, const char *name)
{
    const BenchmarkFiles files = check_files(check, name, baseline_of(check, name), NULL);
    BenchmarkOptions options = check->plan->defaults;
    options.sources[OLD].options = (LoadOptions){.partial = true};
    options.sources[OLD].part = NULL;
    pair_add(&check->run, &options, &files);
}

// `may_remove` is false after any failure, since the one that failed may be this one, renamed.
static void judge_left_over(Check *check, const LeftOver *left, bool may_remove)
{
    const CheckOptions *options = check->options;
    const char *path = baseline_of(check, left->name);
    if (!options->accept && !left->is_taken)
        list_as_missing(check, left->name);
    // A named folder may serve a suite of that name elsewhere.
    if (!may_remove || options->baseline) {
        check_add_note(
            check,
            arena_printf(check->arena, "%s is the baseline of no benchmark; %s.", path,
                         options->baseline ? "remove it" : "an --accept that succeeds removes it"));
    } else if (unlink(path) == 0 || errno == ENOENT) {
        check_add_note(check,
                       arena_printf(check->arena, "Removed %s, whose benchmark is gone.", path));
    } else {
        error_set(check->error, "cannot remove %s: %s", path, error_reason(errno).text);
        suite_add_error(check->run.suite, left->name);
    }
}

// ---- All of them

static void note_interrupt(Check *check)
{
    Buffer waiting = {.arena = check->arena};
    for (Id i = 0; i < check->jobs.count; i++)
        if (!check->jobs.items[i].takes[TAKE_NEW].result.has_ended)
            buffer_add_item(&waiting, ", ", check->jobs.items[i].planned.name);
    if (waiting.length > 0)
        check_add_note(check, arena_printf(check->arena, "These had not begun: %s.",
                                           buffer_text(&waiting).bytes));
    if (check->options->accept && check->written == 0)
        check_add_note(check, "Nothing was accepted.");
    check->ending.verdict = "ERROR: interrupted";
    check->ending.accept_command = NULL;
    VECTOR_PUSH(check->arena, &check->run.report->problems, "interrupted");
}

void check_judge(Check *check)
{
    const StringList *problems = &check->run.report->problems;
    for (const Job *job = check->jobs.items; job < check->jobs.items + check->jobs.count; job++)
        if (job->takes[TAKE_NEW].result.has_ended && !judge(check, job))
            suite_add_error(check->run.suite, job->planned.name);
    if (interrupt_seen() != 0) {
        note_interrupt(check);
        return;
    }
    if (check->base)
        base_add_notes(check);
    const uint32_t left = check->options->names.count == 0 ? check->left_over.count : 0;
    const bool may_remove = check->options->accept && problems->count == 0;
    for (Id i = 0; i < left; i++)
        judge_left_over(check, &check->left_over.items[i], may_remove);
    if (check->options->accept && problems->count == 0)
        check->ending.verdict =
            check->written + left > 0 ? "Accepted" : "The baseline is up to date";
}
