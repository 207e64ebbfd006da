// `trend`: finds its runs, of which two at most are in memory.
#include "callsift/base/order.h"
#include "callsift/base/path.h"
#include "callsift/output/shorten.h"
#include "callsift/read/files.h"
#include "pairs.h"

// One benchmark in one run.
typedef struct {
    Id run;
    const char *benchmark;
    StringList paths;
} Entry;

typedef struct {
    SuiteRun run;
    const TrendOptions *options;
    Source source;
    StringList labels;
    VECTOR(Entry) entries;
} Timeline;

// The main file of a run stands for its dumps and threads too, whether or not they follow it.
static void add_files(Arena *arena, Timeline *timeline)
{
    const StringList *operands = &timeline->source.paths;
    StringList files = {0};
    for (Id i = 0; i < operands->count; i++)
        if (path_is_regular(operands->items[i], &(struct stat){0}))
            VECTOR_PUSH(arena, &files, operands->items[i]);
    const Runs runs = runs_containing(arena, &files);
    Names paths;
    IdList run_of = {0}; // by path
    names_init(&paths, arena);
    for (Id id = 0; id < runs.count; id++)
        for (Id i = 0; i < runs.items[id].paths.count && runs.items[id].has_base; i++)
            *id_list_slot(arena, &run_of,
                          names_add(&paths, text_of(runs.items[id].paths.items[i]))) = id;
    const Run *last = NULL; // the run that the last entry stands for
    for (Id i = 0; i < operands->count; i++) {
        const char **path = &operands->items[i];
        const Id id = *id_list_slot(arena, &run_of, names_add(&paths, text_of(*path)));
        const Run *run = id != ID_NONE ? &runs.items[id] : NULL;
        const bool is_main = run && string_equal(run->paths.items[0], *path);
        if (run && run == last && !is_main)
            continue;
        last = is_main ? run : NULL;
        VECTOR_PUSH(arena, &timeline->entries,
                    (Entry){timeline->labels.count, "total",
                            last ? last->paths : (StringList){path, 1, 1}});
        VECTOR_PUSH(arena, &timeline->labels, *path);
    }
}

static bool add_folder(Timeline *timeline, const char *folder)
{
    Report *report = timeline->run.report;
    BenchmarkList list = {0};
    if (!benchmarks_list(report->arena, folder, &list, report->warnings, report->error))
        return false;
    for (Id i = 0; i < list.count; i++)
        VECTOR_PUSH(report->arena, &timeline->entries,
                    (Entry){timeline->labels.count, list.items[i].name, list.items[i].paths[NEW]});
    const char *tidy = path_tidy(report->arena, folder);
    VECTOR_PUSH(report->arena, &timeline->labels, tidy[0] != '\0' ? tidy : ".");
    return true;
}

// v1/gc.out and v2/gc.out are the runs v1 and v2 of gc.out.
static void name_after_folders(Arena *arena, Timeline *timeline)
{
    const StringList *labels = &timeline->labels;
    for (Id i = 0; i < labels->count; i++)
        if (!string_equal(path_base(labels->items[i]), path_base(labels->items[0])) ||
            !strchr(labels->items[i], '/'))
            return;
    for (Id i = 0; i < labels->count; i++) {
        timeline->entries.items[i].benchmark = path_base(labels->items[i]);
        labels->items[i] = path_parent(arena, labels->items[i]);
    }
}

static bool find_runs(Timeline *timeline)
{
    Report *report = timeline->run.report;
    const StringList *operands = &timeline->source.paths;
    const bool has_folders = path_is_directory(operands->items[0]);
    for (Id i = 0; i < operands->count; i++) {
        const char *operand = operands->items[i];
        if (path_is_directory(operand) != has_folders)
            return FAIL(report->error,
                        "%s is no folder, and %s is one; name only profiles, or only suites",
                        has_folders ? operand : operands->items[0],
                        has_folders ? operands->items[0] : operand);
        if (has_folders && !add_folder(timeline, operand))
            return false;
    }
    if (!has_folders) {
        add_files(report->arena, timeline);
        name_after_folders(report->arena, timeline);
    }
    shorten_paths(report->arena, timeline->labels.items, timeline->labels.count);
    timeline->source.options.has_whole_runs = has_folders;
    for (Id i = 0; i < timeline->entries.count; i++)
        if (!source_check_output(&timeline->source, &timeline->entries.items[i].paths,
                                 report->error))
            return false;
    return true;
}

static int by_benchmark(const void *context, Id a, Id b)
{
    const Entry *entries = context;
    return strcmp(entries[a].benchmark, entries[b].benchmark);
}

// A run that cannot be read leaves a gap, and the exit status says so.
static bool follow_runs(const Timeline *timeline)
{
    Report *report = timeline->run.report;
    Trend *trend = trend_begin(report, timeline->options, &timeline->labels);
    const Entry *entries = timeline->entries.items;
    const Id *order = ids_sorted(report->arena, timeline->entries.count, by_benchmark, entries);
    const char *benchmark = "";
    const Profile *last = NULL;
    bool has_series = false;
    Detail first = {false}, detail = {false};
    for (Id i = 0; i < timeline->entries.count; i++) {
        const Entry *entry = &entries[order[i]];
        if (!string_equal(entry->benchmark, benchmark)) {
            benchmark = entry->benchmark;
            last = NULL;
        }
        has_series |= i > 0 && string_equal(benchmark, entries[order[i - 1]].benchmark);
        Profile *profile =
            &timeline->run.profiles[last == &timeline->run.profiles[OLD] ? NEW : OLD];
        // A filter must treat all runs alike. So if the first is a compact baseline, which does not
        // show the files that its functions belong to, the others do without them too.
        Source source = source_of_paths(timeline->source, entry->paths);
        source.refinement.finds_defining_files &= !last || first.shows_files;
        source.refinement.does_without_chains = last && !first.has_chains;
        source.refinement.most_callers = (Optional){.given = last != NULL, .number = first.callers};
        source.refinement.guide = last;
        const TrendStep step = source_load(report->arena, &source, TREND_NEEDS, profile, &detail,
                                           report->warnings, report->error)
                                   ? trend_add_run(trend, benchmark, entry->run, last, profile)
                                   : RUN_FAILED;
        if (step == RUN_ADDED && !last)
            first = detail;
        if (step == RUN_ADDED && first.has_chains && !detail.has_chains && source.refinement.mine)
            warnings_add(report->warnings,
                         "%s lacks the inlined calls that the first run has, so some of its cost "
                         "may be under other functions",
                         profile->origin.path);
        if (step == RUN_ADDED)
            last = profile;
        else if (step == RUN_FAILED)
            VECTOR_PUSH(report->arena, &report->problems,
                        text_copy(report->arena, text_of(report->error->message)));
    }
    if (!has_series && timeline->labels.count > 1 && report->problems.count == 0)
        warnings_add(report->warnings, "no two of the folders have a profile of the same name");
    return trend_finish(trend);
}

// The files that hold a moment. The whole run is on the old side.
static bool files_of(const Timeline *timeline, const Moment *moment, StringList *paths)
{
    const Report *report = timeline->run.report;
    const Profile *whole = &timeline->run.profiles[OLD];
    struct stat status;
    paths->count = 0;
    for (Id i = 0; i < whole->label_files.count && whole->snapshots.count == 0; i++) {
        const LabelFile *file = &whole->label_files.items[i];
        if (file->number == moment->number &&
            string_equal(profile_string(whole, file->label), moment->label ? moment->label : ""))
            VECTOR_PUSH(report->arena, paths, profile_string(whole, file->path));
    }
    if (paths->count == 0)
        VECTOR_PUSH(report->arena, paths, timeline->entries.items[0].paths.items[0]);
    return path_is_regular(paths->items[0], &status) ||
           FAIL(report->error,
                "%s: this trend reads its input more than once, so that must be a file",
                paths->items[0]);
}

static Excerpts excerpts_of(const Timeline *timeline, const Moment *moment)
{
    const Profile *whole = &timeline->run.profiles[OLD];
    Excerpts excerpts = {0};
    for (Id i = 0; i < whole->dump_bytes.count; i++)
        if (whole->dump_bytes.items[i].number == moment->number)
            excerpts_add(timeline->run.report->arena, &excerpts, whole,
                         &whole->dump_bytes.items[i]);
    return excerpts;
}

static bool follow_moments(const Timeline *timeline)
{
    const SuiteRun *run = &timeline->run;
    const Source whole = source_of_paths(timeline->source, timeline->entries.items[0].paths);
    Moments moments = {0};
    if (!pair_load_side(run, OLD, whole, KEEP_PARTS | KEEP_LABELS))
        return false;
    Trend *trend =
        trend_begin_moments(run->report, timeline->options, &run->profiles[OLD], &moments);
    if (!trend)
        return false;
    if (moments.count == 1)
        warnings_add(run->report->warnings,
                     "%s has only one dump; for a trend, name several runs, the oldest first",
                     whole.paths.items[0]);
    StringList paths = {0};
    for (Id i = 0; i < moments.count; i++) {
        const Moment *moment = &moments.items[i];
        if (!moment->is_wanted)
            continue;
        Source source = source_of_label(whole, moment->label, excerpts_of(timeline, moment));
        source.options.choice.part = (Optional){true, moment->number};
        if (!files_of(timeline, moment, &paths) ||
            !pair_load_side(run, NEW, source_of_paths(source, paths), TREND_NEEDS) ||
            !trend_add_moment(trend, i, &run->profiles[NEW]))
            return false;
    }
    return trend_finish(trend);
}

bool trend_runs(Report *report, Profile profiles[SIDES], const TrendOptions *options,
                const Source *source)
{
    Timeline timeline = {{report, profiles}, options, *source};
    if (!find_runs(&timeline))
        return false;
    return trend_check_options(report, options) &&
           (timeline.entries.count == 1 ? follow_moments : follow_runs)(&timeline);
}
