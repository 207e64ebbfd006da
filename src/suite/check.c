// `check`: records the benchmarks of a suite file, and compares them with their baselines.
#include "check.h"
#include "callsift/base/path.h"
#include "callsift/base/suggest.h"
#include "callsift/record/interrupts.h"
#include "callsift/record/scratch.h"

#include <errno.h>
#include <unistd.h>

// ---- Before anything runs

static bool choose(Check *check)
{
    const StringList *names = &check->options->names;
    const Plan *plan = check->plan;
    for (Id i = 0; i < names->count; i++) {
        if (plan_find(plan, names->items[i]))
            continue;
        Suggester suggester = {.typed = text_of(names->items[i])};
        for (Id k = 0; k < plan->benchmarks.count; k++)
            suggester_offer(&suggester, text_of(plan->benchmarks.items[k].name));
        return FAIL(check->error, "%s has no benchmark named '%s'%s", plan->path, names->items[i],
                    suggester_advice(&suggester, check->arena, "", ""));
    }
    for (Id id = 0; id < plan->benchmarks.count; id++) {
        bool is_chosen = names->count == 0;
        for (Id i = 0; i < names->count; i++)
            is_chosen |= string_equal(names->items[i], plan->benchmarks.items[id].name);
        if (is_chosen)
            VECTOR_PUSH(check->arena, &check->chosen, plan->benchmarks.items[id]);
    }
    check->ending.is_excerpt = check->chosen.count < plan->benchmarks.count;
    return check->chosen.count > 0 ||
           FAIL(check->error, "%s lists no benchmark; a line is NAME [OPTIONS] -- COMMAND",
                plan->path);
}

static bool plan_recordings(Check *check)
{
    check->recordings = ARENA_NEW(check->arena, Recording, check->chosen.count);
    check->results = ARENA_NEW(check->arena, RecordResult, check->chosen.count);
    for (Id i = 0; i < check->chosen.count; i++) {
        Planned *benchmark = &check->chosen.items[i];
        BenchmarkOptions *options = &benchmark->options;
        const Source *source = &options->sources[NEW];
        options->record.stable = options->diff.has_baseline = true;
        // Periodic dumps would cut the labelled ones into pieces.
        if (!source->part)
            VECTOR_PUSH(check->arena, &options->record.valgrind, "--dump-every-bb=0");
        // Where threads are not told apart, a labelled dump has the cost of all of them.
        check->recordings[i] =
            (Recording){&options->record,
                        benchmark->command,
                        check->baselines.suite_folder,
                        .with_addresses = check->options->keep || options->common->inlines,
                        .with_threads = source->options.choice.thread.given,
                        .is_unattended = true};
        const char *program;
        if (benchmark->command.count == 0)
            return FAIL(check->error, "%s: %s has no command; write it after --", benchmark->place,
                        benchmark->name);
        if (!recording_check(check->arena, &check->recordings[i], &program, check->error))
            return fail_at(check->error, benchmark->place);
    }
    return true;
}

static bool make_folder(const Check *check, const char *path)
{
    for (const char *end = path; *end != '\0';) {
        end += 1 + strcspn(end + 1, "/");
        (void)mkdir(text_copy(check->arena, text_between(path, end)), 0777);
    }
    return access(path_join(check->arena, path, "."), W_OK) == 0 ||
           FAIL(check->error, "cannot make a folder to write in at %s: %s", path,
                error_reason(errno).text);
}

// Two suite files in one folder have the same baseline folder, unless they are told otherwise.
static bool check_owner(const Check *check, const char *path)
{
    const char *owner = baseline_describe(check->arena, path).owner;
    return !owner || baselines_belong_to_suite(check->arena, &check->baselines, owner) ||
           FAIL(check->error,
                "%s is a baseline of %s; rename the benchmark, give each suite a --baseline, or "
                "remove the suite that you no longer use",
                path, owner);
}

static bool prepare_folders(const Check *check)
{
    const CheckOptions *options = check->options;
    const char *folder = check->baselines.path;
    bool has_baseline = check->left_over.count > 0;
    for (Id i = 0; i < check->plan->benchmarks.count; i++)
        has_baseline |=
            access(baseline_of(check, check->plan->benchmarks.items[i].name), F_OK) == 0;
    for (Id i = 0; i < check->chosen.count; i++) {
        const char *path = baseline_of(check, check->chosen.items[i].name);
        if (!check_owner(check, path) ||
            !source_check_output(&check->plan->defaults.sources[NEW], &(StringList){&path, 1, 1},
                                 check->error))
            return false;
    }
    if (!has_baseline && !options->accept)
        return FAIL(check->error,
                    "there is no baseline in %s to compare with; record one with the same command "
                    "and --accept",
                    folder);
    struct stat kept, stored;
    if ((options->accept && !make_folder(check, folder)) ||
        (options->keep && !make_folder(check, options->keep)))
        return false;
    return !options->keep || stat(options->keep, &kept) != 0 || stat(folder, &stored) != 0 ||
           !same_file(&kept, &stored) ||
           FAIL(check->error, "--keep would overwrite the baseline; name another folder");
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
            buffer_add_item(&running, ", ", check->chosen.items[i].name);
    }
    check->options->show_status(arena_printf(&arena, "%u of %u recorded; running %s", ended,
                                             check->chosen.count, buffer_text(&running).bytes));
    arena_free(&arena);
}

static void record_all(Check *check)
{
    const CheckOptions *options = check->options;
    for (Id i = 0; i < check->chosen.count; i++) {
        Planned *benchmark = &check->chosen.items[i];
        Renaming renaming = baselines_relative_paths(&check->baselines);
        // Even under --keep, another check must not be able to put its profile in this one's place.
        renaming.file = check->recordings[i].output =
            benchmark_file(check->arena, check->scratch, benchmark->name);
        renaming.file_alias = benchmark->name;
        for (int s = 0; s < SIDES; s++)
            benchmark->options.sources[s].options.renaming = renaming;
        check->recordings[i].copy =
            options->keep ? benchmark_file(check->arena, options->keep, benchmark->name) : NULL;
    }
    const RecordWatcher watcher = {NULL, annex_make, options->show_status ? show_progress : NULL,
                                   check};
    recordings_run(check->arena, check->recordings, check->chosen.count,
                   MIN(options->jobs, check->chosen.count), &watcher, check->results);
    if (options->show_status)
        options->show_status(NULL);
}

static bool record_and_judge(Check *check)
{
    Interrupts interrupts;
    interrupts_catch(&interrupts);
    check->scratch = scratch_make(check->arena, check->error);
    if (check->scratch) {
        record_all(check);
        check_judge(check);
        scratch_remove(check->arena, check->scratch);
    }
    interrupts_restore(&interrupts);
    return check->scratch != NULL;
}

bool check_suite(Report *report, Profile profiles[SIDES], const CheckOptions *options,
                 const Plan *plan)
{
    Check check = {
        report->arena, report->error, {report, profiles, suite_begin(report)},
        options,       plan,          .ending = {options->accept_command, .is_expected = true}};
    if (!baselines_locate(report, plan->path, options->baseline, &check.baselines))
        return false;
    check.left_over = baselines_left_over(report->arena, &check.baselines, plan);
    return choose(&check) && plan_recordings(&check) && prepare_folders(&check) &&
           record_and_judge(&check) && suite_finish(check.run.suite, check.ending);
}
