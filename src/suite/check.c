// `check`: records the benchmarks of a suite file, and compares them with their baselines or
// with a commit.
#include "check.h"
#include "callsift/base/path.h"
#include "callsift/base/suggest.h"
#include "callsift/record/interrupts.h"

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
            is_chosen |= string_equal(names->items[i], plan->benchmarks.items[id].name) ||
                         string_equal(names->items[i], plan->benchmarks.items[id].line_name);
        if (is_chosen)
            VECTOR_PUSH(check->arena, &check->jobs, (Job){plan->benchmarks.items[id]});
    }
    check->ending.is_excerpt = check->jobs.count < plan->benchmarks.count;
    return check->jobs.count > 0 ||
           FAIL(check->error, "%s lists no benchmark; a line is NAME [OPTIONS] -- COMMAND",
                plan->path);
}

static void settle_options(const Check *check, BenchmarkOptions *options)
{
    enum { CALLERS_UNDER_EACH = 6 };
    const SourceTree *tree = &check->baselines.tree;
    RecordOptions *record = &options->record;
    record->stable = true;
    options->diff.is_against_commit = check->options->against != NULL;
    options->diff.has_baseline = !check->options->against;
    options->diff.edits.project = tree->project;
    options->diff.edits.start = tree->suite_folder;
    VECTOR_PUSH(check->arena, &options->diff.edits.folders, tree->suite_folder);
    // Periodic dumps would cut the labelled ones into pieces.
    if (!options->sources[NEW].part && !record->heap)
        VECTOR_PUSH(check->arena, &record->valgrind, "--dump-every-bb=0");
    // Callers tell each function's share of a helper, but would swell a baseline.
    if (options->diff.each.count > 0 && check->options->against && !record->callers.given)
        record->callers = (Optional){true, CALLERS_UNDER_EACH};
}

// The program of a benchmark with a build need not be there yet, nor that of any other then.
static bool plan_recordings(Check *check)
{
    bool has_build = false;
    for (Id i = 0; i < check->jobs.count; i++)
        has_build |= check->jobs.items[i].planned.options.build != NULL;
    for (Id i = 0; i < check->jobs.count; i++) {
        Planned *benchmark = &check->jobs.items[i].planned;
        settle_options(check, &benchmark->options);
        if (benchmark->command.count == 0)
            return FAIL(check->error, "%s: %s has no command; write it after --", benchmark->place,
                        benchmark->name);
        const Recording recording = take_plan(check, &check->jobs.items[i], TAKE_NEW);
        if (!(has_build
                  ? recording_check_options(recording.options, check->error)
                  : recording_check(check->arena, &recording, &(const char *){NULL}, check->error)))
            return fail_at(check->error, benchmark->place);
    }
    return true;
}

static bool make_folder(const Check *check, const char *path)
{
    return path_make_folder(check->arena, path, check->error);
}

static bool make_kept_folder(const Check *check, const char *path)
{
    struct stat kept, stored;
    return make_folder(check, path) &&
           (stat(path, &kept) != 0 || stat(check->baselines.path, &stored) != 0 ||
            !same_file(&kept, &stored) ||
            FAIL(check->error, "--keep would overwrite the baseline; name another folder"));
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
    if (options->against)
        return !options->keep ||
               (make_kept_folder(check, options->keep) &&
                make_kept_folder(check, path_join(check->arena, options->keep, KEPT_BASE)));
    bool has_baseline = check->left_over.count > 0;
    for (Id i = 0; i < check->plan->benchmarks.count; i++)
        has_baseline |=
            access(baseline_of(check, check->plan->benchmarks.items[i].name), F_OK) == 0;
    for (Id i = 0; i < check->jobs.count; i++) {
        const char *path = baseline_of(check, check->jobs.items[i].planned.name);
        if (!check_owner(check, path) ||
            !source_check_output(&check->plan->defaults.sources[NEW], &(StringList){&path, 1, 1},
                                 check->error))
            return false;
    }
    if (!has_baseline && !options->accept)
        return FAIL(check->error,
                    "there is no baseline in %s to compare with; record one with the same command "
                    "and --accept, or compare with a commit, as in --against=origin/main",
                    folder);
    return (!options->accept || make_folder(check, folder)) &&
           (!options->keep || make_kept_folder(check, options->keep));
}

// ---- Recording

static void name_takes(Check *check)
{
    for (Id i = 0; i < check->jobs.count; i++) {
        Job *job = &check->jobs.items[i];
        Renaming renaming = tree_relative_paths(&check->baselines.tree);
        renaming.file = job->takes[TAKE_NEW].path =
            benchmark_file(check->arena, check->scratch, job->planned.name);
        renaming.file_alias = job->planned.name;
        for (int s = 0; s < SIDES; s++)
            job->planned.options.sources[s].options.renaming = renaming;
    }
}

static bool record_and_judge(Check *check)
{
    Interrupts interrupts;
    interrupts_catch(&interrupts);
    check->scratch = scratch_make(check->arena, check->error);
    bool ok = check->scratch != NULL;
    if (ok) {
        (void)stat(check->scratch, &check->started);
        name_takes(check);
        ok = (!check->options->against || base_prepare(check)) && takes_make(check);
        if (ok)
            check_judge(check);
        base_remove(check);
        scratch_remove(check->arena, check->scratch);
    }
    interrupts_restore(&interrupts);
    return ok;
}

bool check_suite(Report *report, Profile profiles[SIDES], const CheckOptions *options,
                 const Plan *plan)
{
    Check check = {
        report->arena, report->error, {report, profiles, suite_begin(report)},
        options,       plan,          .ending = {options->accept_command, .is_expected = true}};
    if (!baselines_locate(report, plan->path, options->baseline, &check.baselines))
        return false;
    if (options->against && (options->accept || options->baseline))
        return FAIL(report->error, "--against stores no baseline and reads none; leave out --%s",
                    options->accept ? "accept" : "baseline");
    if (options->against)
        check.ending = (SuiteEnding){.is_expected = true, .may_all_be_new = true};
    else
        check.left_over = baselines_left_over(report->arena, &check.baselines, plan);
    return choose(&check) && plan_recordings(&check) && prepare_folders(&check) &&
           record_and_judge(&check) && suite_finish(check.run.suite, check.ending);
}
