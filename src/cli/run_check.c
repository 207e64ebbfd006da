// `check`: records the benchmarks of a suite file, and compares them with their baselines.
#include "baselines.h"
#include "callsift/base/path.h"
#include "callsift/base/suggest.h"
#include "callsift/output/save.h"
#include "callsift/record/interrupts.h"
#include "callsift/record/scratch.h"
#include "pairs.h"
#include "terminal.h"

#include <errno.h>
#include <unistd.h>

typedef struct {
    Session *session;
    const char *path; // of the suite file
    Plan plan;
    Baselines baselines;
    IdList chosen; // among the plan's benchmarks; the arrays below run beside it
    Recording *recordings;
    RecordResult *results;
    Suite *suite;
    SuiteEnding ending;
    uint32_t written;
} Check;

static Planned *chosen_at(const Check *check, Id index)
{
    return &check->plan.benchmarks.items[check->chosen.items[index]];
}

static const char *baseline_of(const Check *check, const char *name)
{
    return benchmark_file(&check->session->arena, check->baselines.folder, name);
}

// ---- Before anything runs

static bool choose(Check *check)
{
    Session *session = check->session;
    const StringList *operands = &session->settings.operands;
    const Plan *plan = &check->plan;
    for (Id i = 1; i < operands->count; i++) {
        Suggester suggester = {.typed = text_of(operands->items[i])};
        for (Id k = 0; k < plan->benchmarks.count; k++)
            suggester_offer(&suggester, text_of(plan->benchmarks.items[k].name));
        if (!plan_find(plan, operands->items[i]))
            return FAIL(&session->error, "%s has no benchmark named '%s'%s", check->path,
                        operands->items[i], suggester_advice(&suggester, &session->arena, "", ""));
    }
    for (Id id = 0; id < plan->benchmarks.count; id++) {
        bool is_chosen = operands->count == 1;
        for (Id i = 1; i < operands->count; i++)
            is_chosen |= string_equal(operands->items[i], plan->benchmarks.items[id].name);
        if (is_chosen)
            VECTOR_PUSH(&session->arena, &check->chosen, id);
    }
    check->ending.is_excerpt = check->chosen.count < plan->benchmarks.count;
    return check->chosen.count > 0 ||
           FAIL(&session->error, "%s lists no benchmark; a line is NAME [OPTIONS] -- COMMAND",
                check->path);
}

static bool plan_recordings(Check *check)
{
    Session *session = check->session;
    check->recordings = ARENA_NEW(&session->arena, Recording, check->chosen.count);
    check->results = ARENA_NEW(&session->arena, RecordResult, check->chosen.count);
    for (Id i = 0; i < check->chosen.count; i++) {
        Planned *benchmark = chosen_at(check, i);
        Settings *settings = &benchmark->settings;
        settings->record.stable = true;
        baselines_relate(&check->baselines, &settings->load);
        // Where threads are not told apart, a labelled dump has the cost of all of them.
        check->recordings[i] = (Recording){&settings->record,
                                           benchmark->command,
                                           check->baselines.home,
                                           .with_addresses = settings->check.keep != NULL,
                                           .with_threads = settings->load.thread.given,
                                           .is_unattended = true};
        const char *program;
        if (benchmark->command.count == 0)
            return FAIL(&session->error, "%s: %s has no command; write it after --",
                        benchmark->place, benchmark->name);
        if (!recording_check(&session->arena, &check->recordings[i], &program, &session->error))
            return plan_fail(session, benchmark->place);
    }
    return true;
}

static bool make_folder(Session *session, const char *path)
{
    for (const char *end = path; *end != '\0';) {
        end += 1 + strcspn(end + 1, "/");
        (void)mkdir(text_copy(&session->arena, text_between(path, end)), 0777);
    }
    return access(path_join(&session->arena, path, "."), W_OK) == 0 ||
           FAIL(&session->error, "cannot make a folder to write in at %s: %s", path,
                error_reason(errno).text);
}

// Two suite files in one folder have the same baseline folder, unless they are told otherwise.
static bool check_owner(const Check *check, const char *path)
{
    Session *session = check->session;
    const char *owner = baseline_owner(session, path);
    return !owner || baselines_inherit(session, &check->baselines, owner) ||
           FAIL(&session->error,
                "%s is a baseline of %s; rename the benchmark, give each suite a --baseline, or "
                "remove the suite that you no longer use",
                path, owner);
}

static bool prepare_folders(const Check *check)
{
    Session *session = check->session;
    const CheckOptions *options = &session->settings.check;
    const char *folder = check->baselines.folder;
    bool has_baseline = false;
    for (Id i = 0; i < check->chosen.count; i++) {
        const char *path = baseline_of(check, chosen_at(check, i)->name);
        has_baseline |= access(path, F_OK) == 0;
        if (!check_owner(check, path) || !session_check_output(session, &(StringList){&path, 1, 1}))
            return false;
    }
    if (!has_baseline && !options->accept)
        return FAIL(&session->error,
                    "there is no baseline in %s to compare with; record one with the same command "
                    "and --accept",
                    folder);
    struct stat kept, stored;
    if ((options->accept && !make_folder(session, folder)) ||
        (options->keep && !make_folder(session, options->keep)))
        return false;
    return !options->keep || stat(options->keep, &kept) != 0 || stat(folder, &stored) != 0 ||
           !same_file(&kept, &stored) ||
           FAIL(&session->error, "--keep would overwrite the baseline; name another folder");
}

// ---- Recording

static void show_progress(const void *context, const RecordResult *results)
{
    const Check *check = context;
    Arena arena = {0};
    Buffer running = {.arena = &arena};
    uint32_t ended = 0;
    for (Id i = 0; i < check->chosen.count; i++) {
        ended += results[i].has_ended;
        if (results[i].is_running)
            buffer_add_item(&running, ", ", chosen_at(check, i)->name);
    }
    status_show(arena_printf(&arena, "%u of %u recorded; running %s", ended, check->chosen.count,
                             buffer_text(&running).bytes));
    arena_free(&arena);
}

static void record_all(Check *check, const char *scratch)
{
    Session *session = check->session;
    const char *keep = session->settings.check.keep;
    for (Id i = 0; i < check->chosen.count; i++) {
        Planned *benchmark = chosen_at(check, i);
        LoadOptions *load = &benchmark->settings.load;
        // Even under --keep, another check must not be able to put its profile in this one's place.
        load->alias.path = check->recordings[i].output =
            benchmark_file(&session->arena, scratch, benchmark->name);
        load->alias.name = benchmark->name;
        check->recordings[i].copy =
            keep ? benchmark_file(&session->arena, keep, benchmark->name) : NULL;
    }
    const bool shows_progress = isatty(STDERR_FILENO);
    const RecordWatcher watcher = {NULL, shows_progress ? show_progress : NULL, check};
    recordings_run(&session->arena, check->recordings, check->chosen.count,
                   MIN(session->settings.load.jobs, check->chosen.count), &watcher, check->results);
    if (shows_progress)
        status_erase();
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

// ---- Comparing and accepting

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

// Whether the baseline can be read in the way that the benchmark's line asks for.
static bool is_usable(const Check *check, const Planned *benchmark, const BenchmarkFiles *files)
{
    Session *session = check->session;
    const Settings before = session->settings, *own = &benchmark->settings;
    const Profile *old = &session->profiles[OLD];
    session->settings = *own;
    bool ok = session_load_side(session, OLD, KEEP_LABELS, &files->paths[OLD]);
    session->settings = before;
    // A whole run is its own first dump, as far as numbers go.
    if (ok && (own->part || own->diff.by == BY_PART) &&
        old->label_files.items[0].label == NAME_EMPTY)
        ok = FAIL(&session->error, "%s: it is of the whole run, with no dumps", old->origin.path);
    const Error cause = session->error;
    return ok || FAIL(&session->error, "%s; --accept replaces this baseline", cause.message);
}

static bool compare(const Check *check, const Planned *benchmark, const BenchmarkFiles *files)
{
    if (files->paths[OLD].count == 0)
        warnings_add(
            &check->session->warnings,
            "%s has no baseline, so no limit on growth applies to it; --accept records one",
            benchmark->name);
    else if (!is_usable(check, benchmark, files))
        return false;
    const DiffOptions *limits = &benchmark->settings.diff;
    if (limits->fail_total.count + limits->fail_above.count + limits->fail_inclusive.count +
            limits->fail_function.count ==
        0)
        warnings_add(&check->session->warnings,
                     "%s may grow by any amount: the default limits are only for a benchmark that "
                     "has none, so add a --fail-total",
                     benchmark->name);
    pair_add(check->session, check->suite, &benchmark->settings, files);
    return true;
}

static bool holds_the_same(const char *path, Writer *writer)
{
    Buffer stored = {.arena = writer->buffer.arena};
    Error ignored;
    return file_append(&stored, path, SIZE_MAX, &ignored) &&
           text_equal(buffer_text(&stored), buffer_text(&writer->buffer));
}

static bool accept_one(Check *check, const Planned *benchmark, BenchmarkFiles files,
                       Writer *baseline)
{
    Session *session = check->session;
    const char *path = baseline_of(check, benchmark->name), *total;
    if (!baseline_render(session, &check->baselines, benchmark, files.paths[NEW].items[0], baseline,
                         &total))
        return false;
    if (files.paths[OLD].count > 0 &&
        !(is_usable(check, benchmark, &files) && baseline_suits(session, benchmark, path)))
        files.paths[OLD].count = 0;
    Settings unlimited = benchmark->settings;
    unlimited.diff = (DiffOptions){unlimited.diff.by, unlimited.diff.inclusive,
                                   .chose_portion = unlimited.diff.chose_portion};
    pair_add(session, check->suite, &unlimited, &files);
    if (holds_the_same(path, baseline))
        return true;
    if (!writer_save(baseline, path, &session->error))
        return false;
    check->written++;
    VECTOR_PUSH(&session->arena, &check->ending.notes,
                arena_printf(&session->arena, "Wrote %s: %s.", path, total));
    return true;
}

static void judge(Check *check, Id index)
{
    const Planned *benchmark = chosen_at(check, index);
    const char *path = baseline_of(check, benchmark->name);
    const BenchmarkFiles files =
        files_of(check, benchmark->name, access(path, F_OK) == 0 ? path : NULL,
                 check->recordings[index].output);
    Arena arena = {0};
    Writer baseline = writer_new(&arena, WRITER_IN_MEMORY);
    if (!check_outcome(check, index) ||
        !(check->session->settings.check.accept ? accept_one(check, benchmark, files, &baseline)
                                                : compare(check, benchmark, &files)))
        suite_add_error(check->suite, benchmark->name);
    arena_free(&arena);
}

// Without this, to rename a benchmark would take it out of the gate.
static void judge_left_over(Check *check, const char *name)
{
    Session *session = check->session;
    const CheckOptions *options = &session->settings.check;
    const char *path = baseline_of(check, name);
    const char *advice = options->baseline ? "remove it" : "--accept removes it";
    const char *note =
        arena_printf(&session->arena, "%s is the baseline of no benchmark; %s.", path, advice);
    if (!options->accept) {
        const BenchmarkFiles files = files_of(check, name, path, NULL);
        Settings settings = check->plan.defaults;
        settings.load = (LoadOptions){.partial = true};
        settings.part = NULL;
        pair_add(session, check->suite, &settings, &files);
    } else if (!options->baseline) { // a named folder may serve a suite of that name elsewhere
        if (unlink(path) != 0 && errno != ENOENT) {
            error_set(&session->error, "cannot remove %s: %s", path, error_reason(errno).text);
            suite_add_error(check->suite, name);
            return;
        }
        note = arena_printf(&session->arena, "Removed %s, whose benchmark is gone.", path);
    }
    VECTOR_PUSH(&session->arena, &check->ending.notes, note);
}

static bool judge_all(Check *check)
{
    Session *session = check->session;
    check->suite = suite_begin(&session->report, &session->settings.diff);
    for (Id i = 0; i < check->chosen.count && interrupt_seen() == 0; i++)
        judge(check, i);
    if (interrupt_seen() != 0)
        return FAIL(&session->error, "interrupted%s",
                    check->written > 0 ? " after some baselines were written" : "");
    const StringList left_over = session->settings.operands.count == 1
                                     ? baselines_left_over(session, &check->baselines, &check->plan)
                                     : (StringList){0};
    for (Id i = 0; i < left_over.count; i++)
        judge_left_over(check, left_over.items[i]);
    if (session->settings.check.accept && session->report.problems.count == 0)
        check->ending.verdict =
            check->written + left_over.count > 0 ? "Accepted" : "The baseline is up to date";
    return true;
}

static bool record_and_judge(Check *check)
{
    Session *session = check->session;
    Interrupts interrupts;
    interrupts_catch(&interrupts);
    const char *scratch = scratch_make(&session->arena, &session->error);
    if (scratch)
        record_all(check, scratch);
    const bool ok = scratch && judge_all(check);
    if (scratch)
        scratch_remove(&session->arena, scratch);
    interrupts_restore(&interrupts);
    return ok;
}

static bool check_plan(Check *check)
{
    return baselines_locate(check->session, check->path, &check->baselines) && choose(check) &&
           plan_recordings(check) && prepare_folders(check) && record_and_judge(check) &&
           suite_finish(check->suite, check->ending);
}

bool run_check(Session *session)
{
    const Settings *settings = &session->settings;
    if (settings->operands.count == 0)
        return FAIL(&session->error, "name a suite file: callsift check %s",
                    session->command->operands);
    Check check = {session, settings->operands.items[0], .ending.is_expected = true};
    const bool ok = plan_read(session, check.path, &check.plan) && check_plan(&check);
    plan_free(&check.plan);
    return ok;
}
