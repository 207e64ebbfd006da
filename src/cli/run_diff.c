// From the operands of `diff` to pairs of profiles.
#include "callsift/base/path.h"
#include "callsift/model/notes.h"
#include "callsift/read/files.h"
#include "pairs.h"
#include "plan.h"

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

static bool diff_folders(Session *session, const char *const folders[SIDES])
{
    BenchmarkList list = {0};
    if (!benchmarks_find(session, folders, &list))
        return false;
    session->settings.load.has_whole_runs = true;
    session->settings.diff.has_baseline = session->settings.judges_labels =
        diff_has_limits(&session->settings.diff) && holds_baselines(&list);
    const Settings settings = session->settings;
    Suite *suite = suite_begin(&session->report, &session->settings.diff);
    for (Id i = 0; i < list.count; i++)
        pair_add(session, suite, &settings, &list.items[i]);
    return suite_finish(suite, (SuiteEnding){0});
}

// ---- --suite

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
static bool assign_files(Session *session, const Plan *plan, BenchmarkList *list,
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
                return FAIL(&session->error, "%s: both %s and %s are named after %s",
                            plan->benchmarks.items[id].place, planned[id].paths[s].items[0],
                            files.paths[s].items[0], plan->benchmarks.items[id].name);
            if (files.paths[s].count > 0)
                planned[id].paths[s] = files.paths[s];
        }
    }
    list->count = others;
    return true;
}

static bool diff_by_plan(Session *session, const Plan *plan, BenchmarkList others)
{
    BenchmarkFiles *planned = ARENA_NEW(&session->arena, BenchmarkFiles, plan->benchmarks.count);
    if (!assign_files(session, plan, &others, planned))
        return false;
    Suite *suite = suite_begin(&session->report, &session->settings.diff);
    for (Id i = 0; i < plan->benchmarks.count; i++) {
        const Planned *benchmark = &plan->benchmarks.items[i];
        planned[i].name = benchmark->name;
        if (planned[i].paths[OLD].count + planned[i].paths[NEW].count > 0) {
            pair_add(session, suite, &benchmark->settings, &planned[i]);
        } else {
            error_set(&session->error, "%s: neither folder has a profile such as %s.out",
                      benchmark->place, benchmark->name);
            suite_add_error(suite, benchmark->name);
        }
    }
    for (Id i = 0; i < others.count; i++)
        pair_add(session, suite, &plan->defaults, &others.items[i]);
    return suite_finish(suite, (SuiteEnding){0});
}

static bool diff_suite(Session *session, const char *const folders[SIDES])
{
    Plan plan;
    BenchmarkList list = {0};
    if (!benchmarks_find(session, folders, &list))
        return false;
    session->settings.diff.has_baseline = holds_baselines(&list);
    const bool ok =
        plan_read(session, session->settings.suite, &plan) && diff_by_plan(session, &plan, list);
    plan_free(&plan);
    return ok;
}

// ---- The operands

// A suite's sum against one of its benchmarks would pass any limit.
static bool check_lone_folder(Session *session, const char *const paths[SIDES])
{
    StringList files = {0};
    Warnings repeated = {0};
    const bool is_sum =
        diff_has_limits(&session->settings.diff) && path_is_directory(paths[OLD]) &&
        folder_list_profiles(&session->arena, paths[OLD], &files, &repeated, &session->error) &&
        runs_group(&session->arena, &files).count > 1;
    arena_free(&repeated.arena);
    return !is_sum ||
           FAIL(&session->error,
                "%s holds several runs and %s is one file; name two folders, or put --vs "
                "between the two to compare the sum",
                paths[OLD], paths[NEW]);
}

static bool check_options(Session *session, bool has_folders)
{
    const Settings *settings = &session->settings;
    if (settings->diff.by != BY_LINE)
        return true;
    if (settings->diff.inclusive)
        return FAIL(
            &session->error,
            "--inclusive=yes needs rows that call each other: use --by=function, file or object");
    return !has_folders ||
           FAIL(&session->error,
                "--by=line compares two profiles, not two suites; name one benchmark");
}

bool run_diff(Session *session)
{
    const Settings *settings = &session->settings;
    const StringList *operands = &settings->operands;
    const uint32_t split = settings->versus.given ? (uint32_t)settings->versus.number : 1;
    if (split == 0 || split >= operands->count || (!settings->versus.given && operands->count > 2))
        return FAIL(&session->error,
                    "diff takes OLD NEW, or OLD... --vs NEW... for several files on a side");
    const char **paths = operands->items;
    const bool has_folders =
        operands->count == 2 && path_is_directory(paths[OLD]) && path_is_directory(paths[NEW]);
    if (!check_options(session, has_folders) ||
        !settings_split_sides(&session->settings, &session->error))
        return false;
    if (settings->suite && settings->new_side)
        return FAIL(&session->error, "with --suite, --part and --thread go before --vs");
    if (has_folders)
        return (settings->suite ? diff_suite : diff_folders)(session, paths);
    if (settings->suite)
        return FAIL(&session->error, "--suite compares two folders: OLD_DIR NEW_DIR");
    const StringList sides[SIDES] = {{paths, split, 0},
                                     {paths + split, operands->count - split, 0}};
    if (!settings->versus.given && !check_lone_folder(session, paths))
        return false;
    if (settings->diff.by == BY_PART) {
        Suite *suite = suite_begin(&session->report, &settings->diff);
        return pair_add_parts(session, suite, NULL, sides) && suite_finish(suite, (SuiteEnding){0});
    }
    return pair_load(session, sides) &&
           diff_report(&session->report, &settings->diff, &session->profiles[OLD],
                       &session->profiles[NEW]);
}
