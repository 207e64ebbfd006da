// `diff`: two runs, their labelled dumps, or the benchmarks in two folders.
#include "callsift/base/path.h"
#include "callsift/model/notes.h"
#include "closeup.h"
#include "pairs.h"

// Whether `check` wrote any of the old side's files.
static bool holds_baselines(const BenchmarkList *list)
{
    enum { HEADER_BYTES = 64 << 10 };
    Arena arena = {0};
    Buffer head = {.arena = &arena};
    Error ignored; // it will come up again when the file is loaded
    bool is_found = false;
    for (Id i = 0; i < list->count && !is_found; i++) {
        const StringList *paths = &list->items[i].paths[OLD];
        head.length = 0;
        is_found = paths->count > 0 &&
                   file_append(&head, paths->items[0], HEADER_BYTES, &ignored) &&
                   text_find(buffer_text(&head), "\ndesc: " NOTE_SUITE);
    }
    arena_free(&arena);
    return is_found;
}

// ---- The files of a suite file's benchmarks

// Whether `name` is the file's name, or what dots set apart in it: parse.out, callgrind.out.parse.
static bool is_named_in(const char *file, const char *name)
{
    const char *base = path_base(file);
    for (const char *at = strstr(base, name); at; at = strstr(at + 1, name))
        if ((at == base || at[-1] == '.') && strchr(".", at[strlen(name)]))
            return true;
    return false;
}

// Of parse and parse.big, the longer has parse.big.out.
static Id find_planned(const Plan *plan, const char *file)
{
    Id best = ID_NONE;
    for (Id i = 0; i < plan->benchmarks.count; i++) {
        const char *name = plan->benchmarks.items[i].name;
        if (is_named_in(file, name) &&
            (best == ID_NONE || strlen(name) > strlen(plan->benchmarks.items[best].name)))
            best = i;
    }
    return best;
}

// Gives each benchmark of the plan its files, which the sides may name differently. The other files
// stay in `list`.
static bool assign_files(const Report *report, const Plan *plan, BenchmarkList *list,
                         BenchmarkFiles *planned)
{
    uint32_t others = 0;
    for (Id i = 0; i < list->count; i++) {
        const BenchmarkFiles files = list->items[i];
        const Id id = find_planned(plan, files.name);
        if (id == ID_NONE)
            list->items[others++] = files;
        for (int s = 0; s < SIDES && id != ID_NONE; s++) {
            if (files.paths[s].count > 0 && planned[id].paths[s].count > 0)
                return FAIL(report->error, "%s: both %s and %s are named after %s",
                            plan->benchmarks.items[id].place, planned[id].paths[s].items[0],
                            files.paths[s].items[0], plan->benchmarks.items[id].name);
            if (files.paths[s].count > 0)
                planned[id].paths[s] = files.paths[s];
        }
    }
    list->count = others;
    return true;
}

static void add_files(const SuiteRun *run, BenchmarkOptions options, bool has_baseline,
                      const BenchmarkFiles *files)
{
    options.diff.has_baseline = has_baseline;
    options.judges_labels |= has_baseline;
    for (int s = 0; s < SIDES; s++)
        options.sources[s].options.has_whole_runs = true;
    pair_add(run, &options, files);
}

// Leaves the files that the plan does not name in `list`.
static bool add_planned(const SuiteRun *run, const Plan *plan, bool has_baseline,
                        BenchmarkList *list)
{
    const Report *report = run->report;
    BenchmarkFiles *planned = ARENA_NEW(report->arena, BenchmarkFiles, plan->benchmarks.count);
    if (!assign_files(report, plan, list, planned))
        return false;
    for (Id i = 0; i < plan->benchmarks.count; i++) {
        const Planned *benchmark = &plan->benchmarks.items[i];
        planned[i].name = benchmark->name;
        if (planned[i].paths[OLD].count + planned[i].paths[NEW].count > 0) {
            add_files(run, benchmark->options, has_baseline, &planned[i]);
        } else {
            error_set(report->error, "%s: neither folder has a profile such as %s.out",
                      benchmark->place, benchmark->name);
            suite_add_error(run->suite, benchmark->name);
        }
    }
    return true;
}

bool diff_folders(Report *report, Profile profiles[SIDES], const BenchmarkOptions *options,
                  const Plan *plan, const char *const folders[SIDES])
{
    const SuiteRun run = {report, profiles, suite_begin(report)};
    BenchmarkList list = {0};
    if (!benchmarks_find(report->arena, folders, &list, report->warnings, report->error))
        return false;
    const bool has_baseline = (plan || diff_has_limits(&options->diff)) && holds_baselines(&list);
    if (plan && !add_planned(&run, plan, has_baseline, &list))
        return false;
    for (Id i = 0; i < list.count; i++)
        add_files(&run, plan ? plan->defaults : *options, has_baseline, &list.items[i]);
    return suite_finish(run.suite, (SuiteEnding){0});
}

bool diff_runs(Report *report, Profile profiles[SIDES], const BenchmarkOptions *options,
               const StringList paths[SIDES])
{
    const SuiteRun run = {report, profiles, suite_begin(report)};
    if (options->diff.by == BY_PART)
        return pair_add_parts(&run, options, &(BenchmarkFiles){NULL, {paths[OLD], paths[NEW]}}) &&
               suite_finish(run.suite, (SuiteEnding){0});
    if (options->diff.each.count > 0) {
        pair_add(&run, options, &(BenchmarkFiles){"run", {paths[OLD], paths[NEW]}});
        return suite_finish(run.suite, (SuiteEnding){0});
    }
    SecondReading again = {options, paths, profiles};
    const bool ok =
        pair_load(&run, options, paths, closeup_can_read(paths) ? 0U : KEEP_SOURCE) &&
        diff_report(report, &options->diff, &profiles[OLD], &profiles[NEW], closeup_of(&again));
    closeup_free(&again);
    return ok;
}
