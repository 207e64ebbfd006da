// `check`: records the benchmarks of a suite file, and compares them with their baselines.
#include "callsift/base/path.h"
#include "callsift/base/suggest.h"
#include "callsift/record/interrupts.h"
#include "callsift/record/scratch.h"
#include "check.h"
#include "terminal.h"

#include <errno.h>
#include <unistd.h>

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
        // Periodic dumps would cut the labelled ones into pieces.
        if (!settings->part)
            VECTOR_PUSH(&session->arena, &settings->record.valgrind, "--dump-every-bb=0");
        baselines_relate(&check->baselines, &settings->load);
        // Where threads are not told apart, a labelled dump has the cost of all of them.
        check->recordings[i] = (Recording){&settings->record,
                                           benchmark->command,
                                           check->baselines.home,
                                           .with_addresses = settings->check.keep != NULL,
                                           .with_threads = settings->load.choice.thread.given,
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
    const char *owner = baseline_describe(session, path).owner;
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
    bool has_baseline = check->left_over.count > 0;
    for (Id i = 0; i < check->plan.benchmarks.count; i++)
        has_baseline |= access(baseline_of(check, check->plan.benchmarks.items[i].name), F_OK) == 0;
    for (Id i = 0; i < check->chosen.count; i++) {
        const char *path = baseline_of(check, chosen_at(check, i)->name);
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

static void record_all(Check *check)
{
    Session *session = check->session;
    const char *keep = session->settings.check.keep;
    for (Id i = 0; i < check->chosen.count; i++) {
        Planned *benchmark = chosen_at(check, i);
        LoadOptions *load = &benchmark->settings.load;
        // Even under --keep, another check must not be able to put its profile in this one's place.
        load->renaming.file = check->recordings[i].output =
            benchmark_file(&session->arena, check->scratch, benchmark->name);
        load->renaming.file_alias = benchmark->name;
        check->recordings[i].copy =
            keep ? benchmark_file(&session->arena, keep, benchmark->name) : NULL;
    }
    const bool shows_progress = isatty(STDERR_FILENO);
    const RecordWatcher watcher = {NULL, shows_progress ? show_progress : NULL, check};
    recordings_run(&session->arena, check->recordings, check->chosen.count,
                   MIN(session->settings.load.method.jobs, check->chosen.count), &watcher,
                   check->results);
    if (shows_progress)
        status_erase();
}

static bool record_and_judge(Check *check)
{
    Session *session = check->session;
    Interrupts interrupts;
    interrupts_catch(&interrupts);
    check->scratch = scratch_make(&session->arena, &session->error);
    if (check->scratch) {
        record_all(check);
        check_judge(check);
        scratch_remove(&session->arena, check->scratch);
    }
    interrupts_restore(&interrupts);
    return check->scratch != NULL;
}

// With the options that change what is recorded, and where it is stored.
static const char *spell_accept_command(const Check *check)
{
    Arena *arena = &check->session->arena;
    const Settings *settings = &check->session->settings;
    Buffer command = {.arena = arena};
    buffer_add_string(&command, "callsift check --accept");
    for (Id i = 0; i < settings->given.count; i++) {
        const GivenOption given = settings->given.items[i];
        const char *name = given.option->name;
        if (!(given.option->commands & FOR_RECORD && !(given.option->commands & FOR_DIFF)) &&
            !text_is_one_of(text_of(name), "baseline by part thread partial timeout"))
            continue;
        const char *word = arena_printf(arena, "--%s%s", name, given.value ? "=" : "");
        buffer_add_item(&command, " ", word);
        if (given.value)
            buffer_add_string(&command, text_quote_for_shell(arena, text_of(given.value)));
    }
    buffer_add_item(&command, " ", text_quote_for_shell(arena, text_of(check->path)));
    return buffer_text(&command).bytes;
}

static bool check_plan(Check *check)
{
    if (!baselines_locate(check->session, check->path, &check->baselines))
        return false;
    check->left_over = baselines_left_over(check->session, &check->baselines, &check->plan);
    check->ending.accept_command = spell_accept_command(check);
    return choose(check) && plan_recordings(check) && prepare_folders(check) &&
           record_and_judge(check) && suite_finish(check->suite, check->ending);
}

bool run_check(Session *session)
{
    const Settings *settings = &session->settings;
    if (settings->operands.count == 0)
        return FAIL(&session->error, "name a suite file: callsift check %s",
                    session->command->operands);
    Check check = {session, settings->operands.items[0], .ending.is_expected = true};
    session->settings.diff.has_baseline = true;
    const bool ok = plan_read(session, check.path, &check.plan) && check_plan(&check);
    plan_free(&check.plan);
    return ok;
}
