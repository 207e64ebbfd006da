// From the operands of `trend` to its runs, of which two at most are in memory.
#include "benchmarks.h"
#include "callsift/base/order.h"
#include "callsift/base/path.h"
#include "callsift/output/shorten.h"
#include "callsift/read/files.h"

// One benchmark in one run.
typedef struct {
    Id run;
    const char *benchmark;
    StringList paths;
} Entry;

typedef struct {
    StringList labels;
    VECTOR(Entry) entries;
} Timeline;

static bool lists(const StringList *paths, const char *path)
{
    for (Id i = 1; i < paths->count; i++)
        if (string_equal(path_base(paths->items[i]), path_base(path)))
            return true;
    return false;
}

// The main file of a run stands for its dumps and threads too, whether or not they follow it.
static void add_file(Arena *arena, Timeline *timeline, const char **path)
{
    if (timeline->entries.count > 0 && lists(&VECTOR_LAST(&timeline->entries).paths, *path) &&
        string_equal(path_parent(arena, *path), path_parent(arena, VECTOR_LAST(&timeline->labels))))
        return;
    Entry entry = {timeline->labels.count, "total", {path, 1, 1}};
    Arena scratch = {0};
    struct stat status;
    const Runs runs =
        path_is_regular(*path, &status) ? runs_containing(&scratch, &entry.paths) : (Runs){0};
    const Run *run = runs.count == 1 ? runs.items : NULL;
    if (run && run->has_base && string_equal(path_base(run->paths.items[0]), path_base(*path))) {
        entry.paths = (StringList){0};
        for (Id i = 0; i < run->paths.count; i++)
            VECTOR_PUSH(arena, &entry.paths, text_copy(arena, text_of(run->paths.items[i])));
    }
    arena_free(&scratch);
    VECTOR_PUSH(arena, &timeline->entries, entry);
    VECTOR_PUSH(arena, &timeline->labels, *path);
}

static bool add_folder(Session *session, Timeline *timeline, const char *folder)
{
    BenchmarkList list = {0};
    if (!benchmarks_list(session, folder, &list))
        return false;
    for (Id i = 0; i < list.count; i++)
        VECTOR_PUSH(&session->arena, &timeline->entries,
                    (Entry){timeline->labels.count, list.items[i].name, list.items[i].paths[NEW]});
    const char *tidy = path_tidy(&session->arena, folder);
    VECTOR_PUSH(&session->arena, &timeline->labels, tidy[0] != '\0' ? tidy : ".");
    return true;
}

// v1/gc.out and v2/gc.out are the runs v1 and v2 of gc.out.
static void name_after_folders(Arena *arena, Timeline *timeline)
{
    const StringList *labels = &timeline->labels;
    const char *name = path_base(labels->items[0]);
    for (Id i = 0; i < labels->count; i++)
        if (!string_equal(path_base(labels->items[i]), name) || !strchr(labels->items[i], '/'))
            return;
    for (Id i = 0; i < labels->count; i++) {
        timeline->entries.items[i].benchmark = name;
        labels->items[i] = path_parent(arena, labels->items[i]);
    }
}

static bool find_runs(Session *session, Timeline *timeline)
{
    const StringList *operands = &session->settings.operands;
    const bool has_folders = path_is_directory(operands->items[0]);
    for (Id i = 0; i < operands->count; i++) {
        const char *operand = operands->items[i];
        if (path_is_directory(operand) != has_folders)
            return FAIL(&session->error,
                        "%s is no folder, and %s is one; name only profiles, or only suites",
                        has_folders ? operand : operands->items[0],
                        has_folders ? operands->items[0] : operand);
        if (!has_folders)
            add_file(&session->arena, timeline, &operands->items[i]);
        else if (!add_folder(session, timeline, operand))
            return false;
    }
    if (!has_folders)
        name_after_folders(&session->arena, timeline);
    shorten_paths(&session->arena, timeline->labels.items, timeline->labels.count);
    session->settings.load.has_whole_runs = has_folders;
    for (Id i = 0; i < timeline->entries.count; i++)
        if (!session_check_output(session, &timeline->entries.items[i].paths))
            return false;
    return true;
}

static int by_benchmark(const void *context, Id a, Id b)
{
    const Entry *entries = context;
    return strcmp(entries[a].benchmark, entries[b].benchmark);
}

// A run that cannot be read leaves a gap, and the exit status says so.
static bool follow_runs(Session *session, const Timeline *timeline)
{
    Trend *trend = trend_begin(&session->report, &session->settings.trend, &timeline->labels);
    const Entry *entries = timeline->entries.items;
    const Id *order = ids_sorted(&session->arena, timeline->entries.count, by_benchmark, entries);
    const char *benchmark = "";
    const Profile *last = NULL;
    bool has_series = false;
    for (Id i = 0; i < timeline->entries.count; i++) {
        const Entry *entry = &entries[order[i]];
        if (!string_equal(entry->benchmark, benchmark)) {
            benchmark = entry->benchmark;
            last = NULL;
        }
        has_series |= i > 0 && string_equal(benchmark, entries[order[i - 1]].benchmark);
        const int side = last == &session->profiles[OLD] ? NEW : OLD;
        const TrendStep step =
            session_load_side(session, side, TREND_NEEDS, &entry->paths)
                ? trend_add_run(trend, benchmark, entry->run, last, &session->profiles[side])
                : RUN_FAILED;
        if (step == RUN_ADDED)
            last = &session->profiles[side];
        else if (step == RUN_FAILED)
            VECTOR_PUSH(&session->arena, &session->report.problems,
                        text_copy(&session->arena, text_of(session->error.message)));
    }
    if (!has_series && timeline->labels.count > 1 && session->report.problems.count == 0)
        warnings_add(&session->warnings, "no two of the folders have a profile of the same name");
    return trend_finish(trend);
}

// The files that hold a moment. The whole run is on the old side.
static bool files_of(Session *session, const Moment *moment, const StringList *run,
                     StringList *paths)
{
    const Profile *whole = &session->profiles[OLD];
    struct stat status;
    paths->count = 0;
    for (Id i = 0; i < whole->label_files.count && whole->snapshots.count == 0; i++) {
        const LabelFile *file = &whole->label_files.items[i];
        if (file->number == moment->number &&
            string_equal(profile_string(whole, file->label), moment->label ? moment->label : ""))
            VECTOR_PUSH(&session->arena, paths, profile_string(whole, file->path));
    }
    if (paths->count == 0)
        VECTOR_PUSH(&session->arena, paths, run->items[0]);
    return path_is_regular(paths->items[0], &status) ||
           FAIL(&session->error,
                "%s: this trend reads its input more than once, so that must be a file",
                paths->items[0]);
}

static bool follow_moments(Session *session, const StringList *run)
{
    Moments moments = {0};
    if (!session_load_side(session, OLD, KEEP_PARTS | KEEP_LABELS, run))
        return false;
    Trend *trend = trend_begin_moments(&session->report, &session->settings.trend,
                                       &session->profiles[OLD], &moments);
    if (!trend)
        return false;
    if (moments.count == 1)
        warnings_add(&session->warnings,
                     "%s has only one dump; for a trend, name several runs, the oldest first",
                     run->items[0]);
    LoadOptions *load = &session->settings.load;
    load->choice.label_is_whole = load->has_whole_runs = true;
    StringList paths = {0};
    for (Id i = 0; i < moments.count; i++) {
        const Moment *moment = &moments.items[i];
        load->choice.part = (Optional){true, moment->number};
        load->choice.label = moment->label;
        if (moment->is_wanted && !(files_of(session, moment, run, &paths) &&
                                   session_load_side(session, NEW, TREND_NEEDS, &paths) &&
                                   trend_add_moment(trend, i, &session->profiles[NEW])))
            return false;
    }
    return trend_finish(trend);
}

bool run_trend(Session *session)
{
    Settings *settings = &session->settings;
    Timeline timeline = {.labels = {0}};
    settings->trend.as_chart = settings->format == FORMAT_CHART;
    if (settings->operands.count == 0)
        return FAIL(&session->error, "name the runs, the oldest first: callsift trend %s",
                    session->command->operands);
    if (!find_runs(session, &timeline))
        return false;
    const bool is_one_run = timeline.entries.count == 1;
    return trend_check_options(&session->report, &settings->trend, is_one_run) &&
           (is_one_run ? follow_moments(session, &timeline.entries.items[0].paths)
                       : follow_runs(session, &timeline));
}
