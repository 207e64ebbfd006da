// Compares the recordings of a check with their baselines, and under --accept replaces those.
#include "callsift/base/path.h"
#include "callsift/output/save.h"
#include "callsift/record/interrupts.h"
#include "check.h"
#include "pairs.h"
#include "terminal.h"

#include <errno.h>
#include <unistd.h>

static void add_note(Check *check, const char *note)
{
    VECTOR_PUSH(&check->session->arena, &check->ending.notes, note);
}

static bool accepts(const Check *check)
{
    return check->session->settings.check.accept && interrupt_seen() == 0;
}

// Says what went wrong, if anything did.
static bool check_outcome(const Check *check, Id index)
{
    Session *session = check->session;
    const char *name = chosen_at(check, index)->name;
    const RecordResult *result = &check->results[index];
    if (result->outcome.doubt.message[0] != '\0')
        warnings_add(&session->warnings, "%s: %s", name, result->outcome.doubt.message);
    if (result->outcome.failure.message[0] == '\0')
        return true;
    if (result->output.length > 0) {
        diagnostic_print("",
                         arena_printf(&session->arena, "%s failed, and its output ends:", name));
        diagnostic_quote(result->output);
    }
    return FAIL(&session->error, "%s: %s", name, result->outcome.failure.message);
}

static BenchmarkFiles files_of(const Check *check, const char *name, const char *old,
                               const char *new)
{
    BenchmarkFiles files = {name};
    if (old)
        VECTOR_PUSH(&check->session->arena, &files.paths[OLD], old);
    if (new)
        VECTOR_PUSH(&check->session->arena, &files.paths[NEW], new);
    return files;
}

// ---- Finding the baseline

// Whether the baseline can be read in the way that the benchmark's line asks for.
static bool is_usable(const Check *check, const Planned *benchmark, const char *path)
{
    Session *session = check->session;
    const Settings before = session->settings, *own = &benchmark->settings;
    const Profile *old = &session->profiles[OLD];
    session->settings = *own;
    bool ok = session_load_side(session, OLD, KEEP_LABELS, &(StringList){&path, 1, 1});
    session->settings = before;
    // A whole run is its own first dump, as far as numbers go.
    if (ok && (own->part || own->diff.by == BY_PART) &&
        old->label_files.items[0].label == NAME_EMPTY)
        ok = FAIL(&session->error, "%s: it is of the whole run, with no dumps", old->origin.path);
    const Error cause = session->error;
    return ok || FAIL(&session->error, "%s; --accept replaces this baseline", cause.message);
}

// NULL if the recording cannot be read.
static const char *command_of(const Check *check, const Planned *benchmark, const char *recording)
{
    Session *session = check->session;
    const Settings before = session->settings;
    session->settings = benchmark->settings;
    const bool ok = session_load_side(session, NEW, 0, &(StringList){&recording, 1, 1});
    session->settings = before;
    const char *command = ok ? session->profiles[NEW].origin.command : NULL;
    return command ? text_copy(&session->arena, text_trim(text_of(command))) : NULL;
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
        add_note(check, arena_printf(&check->session->arena,
                                     "%s is compared with %s, which has the same command.",
                                     benchmark->name, path));
        return path;
    }
    return NULL;
}

typedef struct {
    const char *path;  // NULL if there is none
    bool is_usable;    // if not, the session's error says why
    bool has_conflict; // and the path is that of one side
} FoundBaseline;

static FoundBaseline find_baseline(Check *check, const Planned *benchmark, const char *recording)
{
    const char *path = baseline_of(check, benchmark->name);
    if (access(path, F_OK) != 0)
        return (FoundBaseline){find_under_old_name(check, benchmark, recording), true};
    const StringList sides = baseline_split_conflict(check->session, path, check->scratch);
    for (Id i = 0; i < sides.count; i++)
        if (is_usable(check, benchmark, sides.items[i]))
            return (FoundBaseline){sides.items[i], true, true};
    if (sides.count == 0)
        return (FoundBaseline){path, is_usable(check, benchmark, path)};
    error_set(&check->session->error,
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
    const BenchmarkFiles files = files_of(check, benchmark->name, found.path, recording);
    pair_add(check->session, check->suite, &benchmark->settings, &files);
    if (found.has_conflict)
        suite_demand_accept(check->suite, benchmark->name,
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
    Session *session = check->session;
    const char *path = baseline_of(check, benchmark->name), *total;
    if (!baseline_render(session, &check->baselines, benchmark, recording, baseline, &total))
        return false;
    Settings unlimited = benchmark->settings;
    unlimited.diff.limits = (GivenLimits){0};
    const FoundBaseline found = find_baseline(check, benchmark, recording);
    const bool is_comparable =
        found.path && found.is_usable && baseline_suits(session, benchmark, found.path);
    const BenchmarkFiles files =
        files_of(check, benchmark->name, is_comparable ? found.path : NULL, recording);
    pair_add(session, check->suite, &unlimited, &files);
    if (holds_the_same(path, baseline))
        return true;
    if (!writer_save(baseline, path, &session->error))
        return false;
    check->written++;
    add_note(check, arena_printf(&session->arena, "Wrote %s: %s.", path, total));
    return true;
}

static void judge(Check *check, Id index)
{
    const Planned *benchmark = chosen_at(check, index);
    const char *recording = check->recordings[index].output;
    Arena arena = {0};
    Writer baseline = writer_new(&arena, WRITER_IN_MEMORY);
    if (!check_outcome(check, index) ||
        !(accepts(check) ? accept_one(check, benchmark, recording, &baseline)
                         : compare(check, benchmark, recording)))
        suite_add_error(check->suite, benchmark->name);
    arena_free(&arena);
}

// ---- Baselines whose benchmarks are gone

static void list_as_missing(Check *check, const char *name)
{
    const BenchmarkFiles files = files_of(check, name, baseline_of(check, name), NULL);
    Settings settings = check->plan.defaults;
    settings.load = (LoadOptions){.partial = true};
    settings.part = NULL;
    pair_add(check->session, check->suite, &settings, &files);
}

// `may_remove` is false after any failure, since the one that failed may be this one, renamed.
static void judge_left_over(Check *check, const LeftOver *left, bool may_remove)
{
    Session *session = check->session;
    const CheckOptions *options = &session->settings.check;
    const char *path = baseline_of(check, left->name);
    if (!options->accept && !left->is_taken)
        list_as_missing(check, left->name);
    // A named folder may serve a suite of that name elsewhere.
    if (!may_remove || options->baseline) {
        add_note(
            check,
            arena_printf(&session->arena, "%s is the baseline of no benchmark; %s.", path,
                         options->baseline ? "remove it" : "an --accept that succeeds removes it"));
    } else if (unlink(path) == 0 || errno == ENOENT) {
        add_note(check,
                 arena_printf(&session->arena, "Removed %s, whose benchmark is gone.", path));
    } else {
        error_set(&session->error, "cannot remove %s: %s", path, error_reason(errno).text);
        suite_add_error(check->suite, left->name);
    }
}

// ---- All of them

static void note_interrupt(Check *check)
{
    Session *session = check->session;
    Buffer waiting = {.arena = &session->arena};
    for (Id i = 0; i < check->chosen.count; i++)
        if (!check->results[i].has_ended)
            buffer_add_item(&waiting, ", ", chosen_at(check, i)->name);
    if (waiting.length > 0)
        add_note(check, arena_printf(&session->arena, "These had not begun: %s.",
                                     buffer_text(&waiting).bytes));
    if (session->settings.check.accept && check->written == 0)
        add_note(check, "Nothing was accepted.");
    check->ending.verdict = "ERROR: interrupted";
    check->ending.accept_command = NULL;
    VECTOR_PUSH(&session->arena, &session->report.problems, "interrupted");
}

void check_judge(Check *check)
{
    Session *session = check->session;
    const StringList *problems = &session->report.problems;
    check->suite = suite_begin(&session->report, &session->settings.diff);
    for (Id i = 0; i < check->chosen.count; i++)
        if (check->results[i].has_ended)
            judge(check, i);
    if (interrupt_seen() != 0) {
        note_interrupt(check);
        return;
    }
    const uint32_t left = session->settings.operands.count == 1 ? check->left_over.count : 0;
    const bool may_remove = accepts(check) && problems->count == 0;
    for (Id i = 0; i < left; i++)
        judge_left_over(check, &check->left_over.items[i], may_remove);
    if (session->settings.check.accept && problems->count == 0)
        check->ending.verdict =
            check->written + left > 0 ? "Accepted" : "The baseline is up to date";
}
