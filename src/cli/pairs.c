#include "pairs.h"

#include "callsift/base/path.h"
#include "callsift/view/gate.h"

static const char LAST_LABEL[] = "Program termination";
static const char OTHER_COMMAND[] = "its baseline is of another command";

static bool load_with(Session *session, unsigned keep, const StringList paths[SIDES])
{
    const DiffOptions *options = &session->settings.diff;
    const Style *style = &session->report.style;
    return session_load_sides(session,
                              (const unsigned[]){keep | diff_needs(options, style, OLD),
                                                 keep | diff_needs(options, style, NEW)},
                              paths);
}

bool pair_load(Session *session, const StringList paths[SIDES])
{
    return load_with(session, 0, paths);
}

static const Profile *profile_if_any(const Session *session, const StringList paths[SIDES],
                                     int side)
{
    return paths[side].count > 0 ? &session->profiles[side] : NULL;
}

// One that a side lacks is only listed, but a damaged file must not go unnoticed.
static void add_benchmark(Session *session, Suite *suite, const BenchmarkFiles *files)
{
    if (load_with(session, KEEP_LABELS, files->paths))
        suite_add(suite, files->name, NULL, profile_if_any(session, files->paths, OLD),
                  profile_if_any(session, files->paths, NEW));
    else
        suite_add_error(suite, files->name);
}

// ---- The runs are read once to learn their labels, and then the files of each label

// Periodic dumps cut a run at places that move with every edit.
bool profile_has_labels(const Profile *profile)
{
    bool has_label = false;
    for (Id i = 0; i < profile->label_files.count; i++) {
        const NameId label = profile->label_files.items[i].label;
        const Text text = names_text(&profile->names, label);
        if (label <= NAME_UNKNOWN || text_starts_with(text, "--dump-every-bb"))
            return false;
        has_label |= !text_is(text, LAST_LABEL);
    }
    return has_label;
}

static int earlier_first(const void *context, Id a, Id b)
{
    // A child's last dump may have a lower number than a label of its parent.
    const Profile *profile = context;
    const LabelFile *left = &profile->label_files.items[a], *right = &profile->label_files.items[b];
    const int order = COMPARE(string_equal(profile_string(profile, left->label), LAST_LABEL),
                              string_equal(profile_string(profile, right->label), LAST_LABEL));
    return order != 0 ? order : COMPARE(left->number, right->number);
}

bool pair_list_labels(Session *session, int side, Names *labels, BenchmarkList *parts)
{
    Arena *arena = &session->arena;
    const Profile *profile = &session->profiles[side];
    const Id *order = ids_sorted(arena, profile->label_files.count, earlier_first, profile);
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

static bool needs_new_baseline(const Session *session)
{
    const DiffOptions *options = &session->settings.diff;
    return options->has_baseline && diff_has_limits(options) &&
           commands_differ(&session->profiles[OLD], &session->profiles[NEW]);
}

// `check` records all threads together, and `record` tells them apart.
static bool check_threads(Session *session)
{
    const Profile *new = &session->profiles[NEW];
    return !new->coverage.labels_lack_threads || !session->profiles[OLD].origin.suite ||
           session->settings.load.choice.thread.given ||
           FAIL(&session->error,
                "%s: its labels lack the threads that were running, which the baseline has; record "
                "with --valgrind=--separate-threads=no",
                new->origin.path);
}

static bool find_labels(Session *session, const StringList paths[SIDES], BenchmarkList *parts)
{
    DiffOptions options = session->settings.diff;
    options.chose_subset = session->settings.part || session->settings.load.choice.thread.given;
    Names labels;
    names_init(&labels, &session->arena);
    return session_load_sides(session, (const unsigned[]){KEEP_LABELS, KEEP_LABELS}, paths) &&
           diff_admit(&session->report, &options, &session->profiles[OLD],
                      &session->profiles[NEW]) &&
           check_threads(session) && pair_list_labels(session, OLD, &labels, parts) &&
           pair_list_labels(session, NEW, &labels, parts);
}

typedef struct {
    bool has_new, has_missing;
} LabelChanges;

static LabelChanges add_labels(Session *session, Suite *suite, const char *run,
                               const BenchmarkList *parts)
{
    LoadOptions *load = &session->settings.load;
    const LoadOptions whole = *load;
    LabelChanges changes = {false, false};
    for (Id i = 0; i < parts->count; i++) {
        const BenchmarkFiles *part = &parts->items[i];
        const char *name =
            run ? arena_printf(&session->arena, "%s: %s", run, part->name) : part->name;
        load->choice.label = part->name;
        load->choice.label_is_whole = load->has_whole_runs = true;
        const Profile *old = profile_if_any(session, part->paths, OLD),
                      *new = profile_if_any(session, part->paths, NEW);
        if (!pair_load(session, part->paths)) {
            suite_add_error(suite, name);
            // Under --toggle-collect, the dump at the program's end is empty.
        } else if (((old && profile_has_cost(old)) || (new &&profile_has_cost(new))) &&
                   suite_add(suite, name, part->name, old, new)) {
            changes.has_new |= !old;
            changes.has_missing |= !new;
        }
    }
    *load = whole;
    return changes;
}

bool pair_add_parts(Session *session, Suite *suite, const char *run, const StringList paths[SIDES])
{
    BenchmarkList parts = {0};
    const DiffOptions *options = &session->settings.diff;
    if (!find_labels(session, paths, &parts))
        return false;
    const bool is_outdated = needs_new_baseline(session);
    const LabelChanges changes = add_labels(session, suite, run, &parts);
    if (is_outdated)
        suite_demand_accept(suite, run, OTHER_COMMAND);
    // Where nobody can accept a new label, the limits on the whole run must hold for it.
    if (changes.has_new && !changes.has_missing && !options->has_baseline &&
        diff_has_limits(options))
        add_benchmark(session, suite,
                      &(BenchmarkFiles){run ? run : "(whole run)", {paths[OLD], paths[NEW]}});
    return true;
}

static bool is_merged_whole(const Profile *profile)
{
    return profile->label_files.items[0].label <= NAME_UNKNOWN;
}

// For a benchmark that has just been added whole, and so is still loaded.
static bool add_its_labels(Session *session, Suite *suite, const char *run)
{
    DiffOptions *options = &session->settings.diff;
    const Profile *old = &session->profiles[OLD], *new = &session->profiles[NEW];
    const bool knows_old = !is_merged_whole(old);
    if ((!profile_has_labels(old) && !profile_has_labels(new)) || is_merged_whole(new) ||
        (!knows_old && !options->has_baseline))
        return true;
    Names labels;
    BenchmarkList parts = {0};
    names_init(&labels, &session->arena);
    if (!check_threads(session) ||
        (knows_old && !pair_list_labels(session, OLD, &labels, &parts)) ||
        !pair_list_labels(session, NEW, &labels, &parts))
        return false;
    // What follows the last label is no benchmark, and the whole run has it. But the work of other
    // processes and threads may land there too, and could hide beside a large label.
    for (Id i = 0; i < parts.count && new->origin.pid && !new->coverage.labels_lack_threads; i++)
        if (string_equal(parts.items[i].name, LAST_LABEL))
            parts.items[i] = (BenchmarkFiles){LAST_LABEL};
    options->is_beside_whole = options->chose_subset = true;
    const LabelChanges changes = add_labels(session, suite, run, &parts);
    // A label that came or went fails by itself, and is no change of the others.
    if (knows_old && options->has_baseline && (changes.has_new || changes.has_missing))
        suite_withdraw(suite, run);
    return true;
}

static bool add_pair(Session *session, Suite *suite, const BenchmarkFiles *files)
{
    const Settings *settings = &session->settings;
    const bool has_both = files->paths[OLD].count > 0 && files->paths[NEW].count > 0;
    if (has_both && settings->diff.by == BY_PART)
        return pair_add_parts(session, suite, files->name, files->paths);
    const uint32_t problems = session->report.problems.count;
    add_benchmark(session, suite, files);
    if (!has_both || session->report.problems.count > problems)
        return true;
    if (needs_new_baseline(session))
        suite_demand_accept(suite, files->name, OTHER_COMMAND);
    return !settings->judges_labels || settings->part ||
           add_its_labels(session, suite, files->name);
}

void pair_add(Session *session, Suite *suite, const Settings *settings, const BenchmarkFiles *files)
{
    const Settings before = session->settings;
    session->settings = *settings;
    if (!add_pair(session, suite, files))
        suite_add_error(suite, files->name);
    session->settings = before;
}
