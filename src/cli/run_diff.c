// From the operands of `diff` to pairs of profiles.
#include "benchmarks.h"
#include "callsift/base/path.h"
#include "callsift/query/gate.h"
#include "callsift/read/files.h"

#include <sys/stat.h>

static bool load_pair(Session *session, const StringList paths[SIDES])
{
    const DiffOptions *options = &session->settings.diff;
    const Style *style = &session->report.style;
    return session_load_sides(
        session,
        (const unsigned[]){diff_needs(options, style, OLD), diff_needs(options, style, NEW)},
        paths);
}

static const Profile *profile_if_any(const Session *session, const StringList paths[SIDES],
                                     int side)
{
    return paths[side].count > 0 ? &session->profiles[side] : NULL;
}

// One that a side lacks is only listed, but a damaged file must not go unnoticed.
static void add_benchmark(Session *session, Suite *suite, const BenchmarkFiles *files)
{
    if (load_pair(session, files->paths))
        suite_add(suite, files->name, NULL, profile_if_any(session, files->paths, OLD),
                  profile_if_any(session, files->paths, NEW));
    else
        suite_add_error(suite, files->name);
}

// ---- --by=part reads the runs once to learn their labels, and then the files of each label

static int earlier_first(const void *context, Id a, Id b)
{
    const LabelFile *files = context;
    return COMPARE(files[a].number, files[b].number);
}

static bool add_labels(Session *session, int side, Names *labels, BenchmarkList *parts)
{
    Arena *arena = &session->arena;
    const Profile *profile = &session->profiles[side];
    const Id *order =
        ids_sorted(arena, profile->label_files.count, earlier_first, profile->label_files.items);
    KEY_TABLE(LabelFile) seen = {0};
    for (Id i = 0; i < profile->label_files.count; i++) {
        const LabelFile *file = &profile->label_files.items[order[i]];
        const uint32_t known = seen.count;
        if (KEY_TABLE_ADD(arena, &seen, (&(LabelFile){0, file->label, file->path})) < known)
            continue;
        const char *path = text_copy(arena, names_text(&profile->names, file->path));
        struct stat status;
        if (file->label <= NAME_UNKNOWN)
            return FAIL(&session->error,
                        "%s has no labelled dumps, which --by=part compares; merge keeps none",
                        path);
        if (!path_is_regular(path, &status))
            return FAIL(&session->error,
                        "%s: --by=part reads its input more than once, so that must be a file",
                        path);
        const NameId label = names_add(labels, names_text(&profile->names, file->label));
        BenchmarkFiles *part = VECTOR_REACH(arena, parts, label - NAME_UNKNOWN - 1,
                                            (BenchmarkFiles){names_string(labels, label)});
        VECTOR_PUSH(arena, &part->paths[side], path);
    }
    return true;
}

static bool find_labels(Session *session, const StringList paths[SIDES], BenchmarkList *parts)
{
    DiffOptions options = session->settings.diff;
    options.chose_portion = session->settings.part || session->settings.load.thread.given;
    Names labels;
    names_init(&labels, &session->arena);
    return session_load_sides(session, (const unsigned[]){KEEP_LABELS, KEEP_LABELS}, paths) &&
           diff_admit(&session->report, &options, &session->profiles[OLD],
                      &session->profiles[NEW]) &&
           add_labels(session, OLD, &labels, parts) && add_labels(session, NEW, &labels, parts);
}

// `run` is its name in a suite, or NULL.
static bool add_parts(Session *session, Suite *suite, const char *run,
                      const StringList paths[SIDES])
{
    BenchmarkList parts = {0};
    if (!find_labels(session, paths, &parts))
        return false;
    LoadOptions *load = &session->settings.load;
    const LoadOptions whole = *load;
    for (Id i = 0; i < parts.count; i++) {
        const BenchmarkFiles *part = &parts.items[i];
        const char *name =
            run ? arena_printf(&session->arena, "%s: %s", run, part->name) : part->name;
        load->label = part->name;
        load->label_is_whole = load->has_whole_runs = true;
        const Profile *old = profile_if_any(session, part->paths, OLD),
                      *new = profile_if_any(session, part->paths, NEW);
        if (!load_pair(session, part->paths))
            suite_add_error(suite, name);
        // Under --toggle-collect, the dump at the program's end is empty.
        else if ((old && profile_has_cost(old)) || (new &&profile_has_cost(new)))
            suite_add(suite, name, part->name, old, new);
    }
    *load = whole;
    return true;
}

// ---- The operands

static bool diff_folders(Session *session, const char *const folders[SIDES])
{
    BenchmarkList list = {0};
    if (!benchmarks_find(session, folders, &list))
        return false;
    session->settings.load.has_whole_runs = true;
    Suite *suite = suite_begin(&session->report, &session->settings.diff);
    for (Id i = 0; i < list.count; i++) {
        const BenchmarkFiles *files = &list.items[i];
        if (session->settings.diff.by != BY_PART || files->paths[OLD].count == 0 ||
            files->paths[NEW].count == 0)
            add_benchmark(session, suite, files);
        else if (!add_parts(session, suite, files->name, files->paths))
            suite_add_error(suite, files->name);
    }
    return suite_finish(suite);
}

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
    if (settings->diff.inclusive || settings->common.filter.hide.count > 0)
        return FAIL(&session->error,
                    "%s needs rows that call each other: use --by=function, file or object",
                    settings->diff.inclusive ? "--inclusive=yes" : "--hide");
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
    if (!check_options(session, has_folders))
        return false;
    if (has_folders)
        return diff_folders(session, paths);
    const StringList sides[SIDES] = {{paths, split, 0},
                                     {paths + split, operands->count - split, 0}};
    if (!settings->versus.given && !check_lone_folder(session, paths))
        return false;
    if (settings->diff.by == BY_PART) {
        Suite *suite = suite_begin(&session->report, &settings->diff);
        return add_parts(session, suite, NULL, sides) && suite_finish(suite);
    }
    return load_pair(session, sides) &&
           diff_report(&session->report, &settings->diff, &session->profiles[OLD],
                       &session->profiles[NEW]);
}
