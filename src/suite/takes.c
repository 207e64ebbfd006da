// Benchmarks with the same build command are built once, and then recorded. Those with another come
// after that, since two builds may write the same program.
#include "callsift/base/path.h"
#include "callsift/record/builds.h"
#include "callsift/record/interrupts.h"
#include "check.h"

#include <stdlib.h>

static const char USUAL_REASONS[] =
    "the usual reasons are a loop that runs by the clock (for Google Benchmark, fix the number of "
    "iterations), random numbers or hash seeds, threads that race, and files left by the last run";

static int side_of(const Check *check, TakeKind kind)
{
    return kind == TAKE_NEW || !check->base ? NEW : OLD;
}

static const SourceTree *tree_of(const Check *check, int side)
{
    return side == OLD ? &check->base->tree : &check->baselines.tree;
}

static StringList adopt_all(Arena *arena, const SourceTree *tree, const StringList *words)
{
    StringList adopted = {0};
    for (Id i = 0; i < words->count; i++)
        VECTOR_PUSH(arena, &adopted, tree_adopt_words(arena, tree, words->items[i]));
    return adopted;
}

Recording take_plan(const Check *check, const Job *job, TakeKind kind)
{
    Arena *arena = check->arena;
    const BenchmarkOptions *options = &job->planned.options;
    const SourceTree *tree = tree_of(check, side_of(check, kind));
    RecordOptions *record = ARENA_NEW(arena, RecordOptions, 1);
    *record = options->record;
    record->directory = tree_adopt_words(arena, tree, record->directory);
    record->environment = adopt_all(arena, tree, &record->environment);
    for (Id i = 0; i < record->environment.count; i++) {
        const char **entry = &record->environment.items[i];
        const char *value = strchr(*entry, '=') ? NULL : getenv(*entry);
        if (value)
            *entry = arena_printf(arena, "%s=%s", *entry, tree_adopt_words(arena, tree, value));
    }
    const char *keep = kind == TAKE_AGAIN ? NULL : check->options->keep;
    if (keep && kind == TAKE_BASE)
        keep = path_join(arena, keep, KEPT_BASE);
    // Even under --keep, another check must not be able to put its profile in this one's place.
    // Where threads are not told apart, a labelled dump has the cost of all of them.
    return (Recording){record,
                       adopt_all(arena, tree, &job->planned.command),
                       tree->suite_folder,
                       job->takes[kind].path,
                       keep ? benchmark_file(arena, keep, job->planned.name) : NULL,
                       .with_addresses = kind != TAKE_AGAIN || options->common->inlines,
                       .with_jumps = keep != NULL,
                       .with_threads = options->sources[NEW].options.choice.thread.given,
                       .is_unattended = true};
}

static Source source_of_take(const Check *check, const Job *job, TakeKind kind)
{
    Source source = job->planned.options.sources[side_of(check, kind)];
    source.options.renaming.file = job->takes[kind].path;
    return source;
}

// ---- Recording

typedef struct {
    Job *job;
    TakeKind kind;
} TakeKey;

typedef struct {
    const Check *check;
    VECTOR(Recording) recordings;
    VECTOR(TakeKey) takes;
    StringList names;
} Round;

static void show_progress(const void *context, const RecordResult *results)
{
    const Round *round = context;
    Arena arena = {0};
    Buffer running = {.arena = &arena};
    uint32_t ended = 0;
    for (Id i = 0; i < round->names.count; i++) {
        ended += results[i].has_ended;
        if (results[i].is_running)
            buffer_add_item(&running, ", ", round->names.items[i]);
    }
    round->check->options->show_status(arena_printf(&arena, "%u of %u recorded; running %s", ended,
                                                    round->names.count,
                                                    buffer_text(&running).bytes));
    arena_free(&arena);
}

// Makes the takes from `first` to `last` of some jobs.
static void record_round(const Check *check, const IdList *jobs, TakeKind first, TakeKind last)
{
    Arena *arena = check->arena;
    const CheckOptions *options = check->options;
    Round round = {check};
    for (Id i = 0; i < jobs->count; i++) {
        Job *job = &check->jobs.items[jobs->items[i]];
        for (TakeKind kind = first; kind <= last; kind++) {
            if (!job->takes[kind].path || job->takes[kind].result.has_ended)
                continue;
            VECTOR_PUSH(arena, &round.recordings, take_plan(check, job, kind));
            VECTOR_PUSH(arena, &round.takes, (TakeKey){job, kind});
            VECTOR_PUSH(arena, &round.names,
                        source_of_take(check, job, kind).options.renaming.file_alias);
        }
    }
    RecordResult *results = ARENA_NEW(arena, RecordResult, round.takes.count);
    const RecordWatcher watcher = {NULL, annex_make, heaps_merge,
                                   options->show_status ? show_progress : NULL, &round};
    recordings_run(arena, round.recordings.items, round.takes.count,
                   MIN(options->jobs, round.takes.count), &watcher, results);
    for (Id i = 0; i < round.takes.count; i++)
        round.takes.items[i].job->takes[round.takes.items[i].kind].result = results[i];
}

// ---- Repeating

bool take_load_plainly(const Check *check, const Job *job, TakeKind kind)
{
    const char *path = job->takes[kind].path;
    Source source = source_of_paths(source_of_take(check, job, kind), (StringList){&path, 1, 1});
    source.refinement = (Refinement){source.refinement.context};
    return pair_load_side(&check->run, (int)kind, source, 0);
}

static bool totals_differ(const Check *check, const Job *job)
{
    const Profile *old = &check->run.profiles[OLD], *new = &check->run.profiles[NEW];
    if (!take_load_plainly(check, job, TAKE_BASE) || !take_load_plainly(check, job, TAKE_NEW))
        return false;
    for (EventId event = 0; event < MIN(old->events.count, new->events.count); event++)
        if (event_total(old, event) != event_total(new, event))
            return true;
    return false;
}

static bool wants_repeat(const Check *check, const Job *job)
{
    if (!take_has_profile(&job->takes[TAKE_NEW]) || !diff_has_limits(&job->planned.options.diff))
        return false;
    return check->base ? take_has_profile(&job->takes[TAKE_BASE]) && totals_differ(check, job)
                       : check->options->accept;
}

bool takes_check_steady(const Check *check, const Job *job)
{
    if (!job->takes[TAKE_AGAIN].path)
        return true;
    if (!take_check(check, job, TAKE_AGAIN))
        return false;
    const TakeKind first = check->base ? TAKE_BASE : TAKE_NEW;
    Warnings repeated = {0};
    Report quiet = {check->arena, check->run.report->common, .style = {FORMAT_CSV}, &repeated,
                    &(Error){""}};
    BenchmarkOptions options = job->planned.options;
    options.sources[OLD] = source_of_take(check, job, first);
    options.sources[NEW] = source_of_take(check, job, TAKE_AGAIN);
    options.diff.is_repeat = true;
    options.diff.has_baseline = options.diff.is_against_commit = false;
    const SuiteRun run = {&quiet, check->run.profiles, suite_begin(&quiet)};
    const BenchmarkFiles files =
        check_files(check, job->planned.name, job->takes[first].path, job->takes[TAKE_AGAIN].path);
    pair_add(&run, &options, &files);
    arena_free(&repeated.arena);
    const char *unsteady = suite_describe_unsteady(run.suite);
    return !unsteady ||
           FAIL(check->error, "the counts%s%s do not repeat: %s; %s", check->base ? " of " : "",
                check->base ? check->base->name : "", unsteady, USUAL_REASONS);
}

bool take_check(const Check *check, const Job *job, TakeKind kind)
{
    const char *name = job->planned.name;
    const RecordResult *result = &job->takes[kind].result;
    const bool is_of_base = side_of(check, kind) == OLD;
    if (check->base)
        name = arena_printf(check->arena, "%s, on %s", name,
                            is_of_base ? check->base->name : "the working tree");
    if (result->outcome.doubt.message[0] != '\0')
        warnings_add(check->run.report->warnings, "%s: %s", name, result->outcome.doubt.message);
    if (result->outcome.remark.message[0] != '\0' && !is_of_base)
        warnings_add(check->run.report->warnings, "%s: %s", name, result->outcome.remark.message);
    if (take_has_profile(&job->takes[kind]))
        return true;
    if (result->output.length > 0)
        check->options->show_failure(name, result->output);
    const bool lacks_build = is_of_base && !job->planned.options.build &&
                             strstr(result->outcome.failure.message, "no such program");
    return FAIL(check->error, "%s: %s%s", name,
                result->has_ended ? result->outcome.failure.message : "interrupted",
                lacks_build ? "; say how to build it, as in '--build=make bench'" : "");
}

// ---- Building

// A base without a suite file may well be unable to build the benchmarks.
static void excuse_base(const Check *check, const IdList *jobs, const char *failure)
{
    for (Id i = 0; i < jobs->count; i++) {
        RecordResult *result = &check->jobs.items[jobs->items[i]].takes[TAKE_BASE].result;
        result->has_ended = true;
        error_set(&result->outcome.failure, "the build %s", failure);
    }
}

static bool build(const Check *check, const IdList *jobs, const char *command)
{
    Arena *arena = check->arena;
    const CheckOptions *options = check->options;
    int first = NEW;
    for (Id i = 0; i < jobs->count; i++)
        first = check->jobs.items[jobs->items[i]].takes[TAKE_BASE].path ? OLD : first;
    BuildJob builds[SIDES];
    for (int s = first; s < SIDES; s++)
        builds[s] = (BuildJob){tree_adopt_words(arena, tree_of(check, s), command),
                               tree_of(check, s)->suite_folder,
                               arena_printf(arena, "%s/build.%d", check->scratch, s),
                               .may_fail = s == OLD && !check->base->has_suite};
    if (options->show_status)
        options->show_status(arena_printf(arena, "building: %s", command));
    builds_run(arena, &builds[first], (uint32_t)(SIDES - first), options->jobs);
    if (options->show_status)
        options->show_status(NULL);
    for (int s = SIDES; s-- > first;) {
        if (builds[s].failure && builds[s].may_fail)
            excuse_base(check, jobs, builds[s].failure);
        if (!builds[s].failure || builds[s].may_fail)
            continue;
        const char *name = arena_printf(arena, "the build of %s",
                                        s == OLD ? check->base->name : "the working tree");
        if (builds[s].output.length > 0)
            options->show_failure(name, builds[s].output);
        return FAIL(check->error, "%s %s: %s", name, builds[s].failure, command);
    }
    return true;
}

static bool have_one_build(const Job *a, const Job *b)
{
    const char *left = a->planned.options.build, *right = b->planned.options.build;
    return left && right ? string_equal(left, right) : left == right;
}

// Those without a build come last, since they may run what the others have built.
static IdList next_group(const Check *check, bool *is_done)
{
    const Job *jobs = check->jobs.items, *leader = NULL;
    for (Id id = 0; id < check->jobs.count; id++)
        if (!is_done[id] &&
            (!leader || (!leader->planned.options.build && jobs[id].planned.options.build)))
            leader = &jobs[id];
    IdList group = {0};
    for (Id id = 0; leader && id < check->jobs.count; id++) {
        if (have_one_build(leader, &jobs[id])) {
            is_done[id] = true;
            VECTOR_PUSH(check->arena, &group, id);
        }
    }
    return group;
}

bool takes_make(Check *check)
{
    bool *is_done = ARENA_NEW(check->arena, bool, check->jobs.count);
    for (IdList group; interrupt_seen() == 0 && (group = next_group(check, is_done)).count > 0;) {
        const char *command = check->jobs.items[group.items[0]].planned.options.build;
        if (command && !build(check, &group, command))
            return false;
        record_round(check, &group, TAKE_BASE, TAKE_NEW);
        for (Id i = 0; i < group.count && interrupt_seen() == 0; i++) {
            Job *job = &check->jobs.items[group.items[i]];
            if (wants_repeat(check, job))
                job->takes[TAKE_AGAIN].path =
                    arena_printf(check->arena, "%s.again", job->takes[TAKE_NEW].path);
        }
        record_round(check, &group, TAKE_AGAIN, TAKE_AGAIN);
        if (check->options->show_status)
            check->options->show_status(NULL);
    }
    return true;
}
