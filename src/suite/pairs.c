#include "pairs.h"

#include "callsift/base/path.h"
#include "callsift/view/gate.h"
#include "closeup.h"

static const char LAST_LABEL[] = "Program termination";
static const char OTHER_COMMAND[] = "its baseline is of another command";

bool pair_load(const SuiteRun *run, const BenchmarkOptions *options, const StringList paths[SIDES],
               unsigned keep)
{
    const Report *report = run->report;
    Source sources[SIDES];
    unsigned keeps[SIDES];
    for (int s = 0; s < SIDES; s++) {
        sources[s] = source_of_paths(options->sources[s], paths[s]);
        keeps[s] = keep | diff_needs(&options->diff, &report->style, s);
    }
    return sources_load(report->arena, sources, keeps, run->profiles, report->warnings,
                        report->error);
}

bool pair_load_side(const SuiteRun *run, int side, Source source, unsigned keep)
{
    const Report *report = run->report;
    return source_load(report->arena, &source, keep, &run->profiles[side], NULL, report->warnings,
                       report->error);
}

// Of the files that were loaded last.
static SuiteItem item_of(const SuiteRun *run, const BenchmarkOptions *options,
                         const BenchmarkFiles *files, SecondReading *again)
{
    *again = (SecondReading){options, files->paths, run->profiles};
    return (SuiteItem){files->name,
                       NULL,
                       options->common,
                       &options->diff,
                       files->paths[OLD].count > 0 ? &run->profiles[OLD] : NULL,
                       files->paths[NEW].count > 0 ? &run->profiles[NEW] : NULL,
                       closeup_of(again)};
}

// One that a side lacks is only listed, but a damaged file must not go unnoticed.
static void add_benchmark(const SuiteRun *run, const BenchmarkOptions *options,
                          const BenchmarkFiles *files)
{
    SecondReading again;
    const SuiteItem item = item_of(run, options, files, &again);
    if (pair_load(run, options, files->paths, KEEP_LABELS))
        suite_add(run->suite, &item);
    else
        suite_add_error(run->suite, files->name);
    closeup_free(&again);
}

// What is left of a run to judge, where its new labels and functions pass.
typedef struct {
    BenchmarkOptions options;
    const char *lacks; // "labels"; or NULL if nothing is new
    bool lacks_limits;
} Rest;

static GivenLimits choose_limits(Arena *arena, const GivenLimits *limits, const char *options,
                                 bool are_kept)
{
    GivenLimits chosen = {0};
    for (Id i = 0; i < limits->count; i++)
        if (text_is_one_of(text_of(limits->items[i].option), options) == are_kept)
            VECTOR_PUSH(arena, &chosen, limits->items[i]);
    return chosen;
}

// If the rest has fallen, what seems new may be old work, as under a program's first label. A fall
// that no speed-up would be allowed makes the whole run count.
static void add_rest(const SuiteRun *run, const BenchmarkOptions *options,
                     const BenchmarkFiles *files, Rest rest)
{
    static const double SLIGHT_FALL = 0.02, MOST_FALL = 0.5;
    Arena *arena = run->report->arena;
    rest.options.diff.limits = choose_limits(arena, &rest.options.diff.limits, "fail-drop", false);
    suite_withdraw(run->suite, files->name);
    add_benchmark(run, &rest.options, files);
    const double fall = suite_last_fall(run->suite);
    const char *note = arena_printf(
        arena, "The total of %s is without its new %s.%s%s", files->name, rest.lacks,
        rest.lacks_limits ? " Outside the functions of --each, no other limit was judged." : "",
        fall > SLIGHT_FALL ? " It has fallen; if they hold old work, that was not judged." : "");
    if (fall > MOST_FALL) {
        suite_withdraw(run->suite, files->name);
        add_benchmark(run, options, files);
        note = arena_printf(arena,
                            "The total of %s includes its new %s, since the rest is under half of "
                            "what it was, and they may hold old work.",
                            files->name, rest.lacks);
    }
    suite_add_note(run->suite, note);
}

// For a benchmark that has just been added whole, and so is still loaded. Against a baseline, a
// function that came or went fails by itself, and is no change of the others.
static bool add_its_functions(const SuiteRun *run, const BenchmarkFiles *files, Rest *rest)
{
    DiffOptions *diff = &rest->options.diff;
    const Filter *filter = &rest->options.common->filter;
    SecondReading again;
    const SuiteItem item = item_of(run, &rest->options, files, &again);
    PartChanges changes = {false, false};
    const bool ok = suite_add_each(run->suite, &item, &changes);
    closeup_free(&again);
    if (diff->has_baseline && (changes.has_new || changes.has_missing))
        suite_withdraw(run->suite, files->name);
    if (!changes.has_new || !diff->is_against_commit)
        return ok;
    Arena *arena = run->report->arena;
    const bool is_filtered = filter->leaf || filter_drops(filter);
    if (is_filtered || changes.new_work.count == 0) {
        suite_add_note(run->suite,
                       arena_printf(arena, "The total of %s includes its new functions, since %s.",
                                    files->name,
                                    is_filtered ? "their share under its filter is not known"
                                                : "they may hold old work"));
        return ok;
    }
    const uint32_t limits = diff->limits.count;
    diff->set_aside = changes.new_work;
    diff->limits = choose_limits(arena, &diff->limits, "fail-total fail-above fail-drop", true);
    rest->lacks = "functions";
    rest->lacks_limits = diff->limits.count < limits;
    return ok;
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

bool pair_list_labels(const SuiteRun *run, int side, Names *labels, BenchmarkList *parts)
{
    Arena *arena = run->report->arena;
    const Profile *profile = &run->profiles[side];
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
            return FAIL(run->report->error,
                        "%s has no labelled dumps, which --by=part compares; merge keeps none",
                        path);
        if (!path_is_regular(path, &status))
            return FAIL(run->report->error,
                        "%s: --by=part reads its input more than once, so that must be a file",
                        path);
        const NameId label = names_add(labels, names_text(&profile->names, file->label));
        BenchmarkFiles *part = VECTOR_REACH(arena, parts, label - NAME_UNKNOWN - 1,
                                            (BenchmarkFiles){names_string(labels, label)});
        VECTOR_PUSH(arena, &part->paths[side], path);
    }
    for (Id i = 0; i < profile->dump_bytes.count; i++) {
        const DumpBytes *dump = &profile->dump_bytes.items[i];
        const NameId label = names_find(labels, names_text(&profile->names, dump->label));
        if (label != ID_NONE && label > NAME_UNKNOWN)
            excerpts_add(arena, &parts->items[label - NAME_UNKNOWN - 1].excerpts[side], profile,
                         dump);
    }
    return true;
}

static bool needs_new_baseline(const SuiteRun *run, const DiffOptions *options)
{
    return options->has_baseline && diff_has_limits(options) &&
           commands_differ(&run->profiles[OLD], &run->profiles[NEW]);
}

// `check` records all threads together, and `record` tells them apart.
static bool check_threads(const SuiteRun *run, const Source *source)
{
    const Profile *new = &run->profiles[NEW];
    return !new->coverage.labels_lack_threads || !run->profiles[OLD].origin.suite ||
           source->options.choice.thread.given ||
           FAIL(run->report->error,
                "%s: its labels lack the threads that were running, which the baseline has; record "
                "with --valgrind=--separate-threads=no",
                new->origin.path);
}

static bool find_labels(const SuiteRun *run, const BenchmarkOptions *options,
                        const StringList paths[SIDES], BenchmarkList *parts)
{
    const Source *source = &options->sources[OLD];
    DiffOptions whole = options->diff;
    whole.chose_subset = source->part || source->options.choice.thread.given;
    Names labels;
    names_init(&labels, run->report->arena);
    return pair_load(run, options, paths, KEEP_LABELS) &&
           diff_admit(run->report, &whole, &run->profiles[OLD], &run->profiles[NEW]) &&
           check_threads(run, source) && pair_list_labels(run, OLD, &labels, parts) &&
           pair_list_labels(run, NEW, &labels, parts);
}

// `whole` is the name of the run, or NULL.
static PartChanges add_labels(const SuiteRun *run, BenchmarkOptions options, const char *whole,
                              const BenchmarkList *parts)
{
    PartChanges changes = {false, false};
    for (Id i = 0; i < parts->count; i++) {
        const BenchmarkFiles *part = &parts->items[i];
        SecondReading again;
        SuiteItem item = item_of(run, &options, part, &again);
        item.part = part->name;
        if (whole)
            item.name = arena_printf(run->report->arena, "%s: %s", whole, part->name);
        for (int s = 0; s < SIDES; s++)
            options.sources[s] = source_of_label(options.sources[s], part->name, part->excerpts[s]);
        if (!pair_load(run, &options, part->paths, 0)) {
            suite_add_error(run->suite, item.name);
            continue;
        }
        // Under --toggle-collect, the dump at the program's end is empty.
        const bool has_cost =
            profile_has_cost(&run->profiles[OLD]) || profile_has_cost(&run->profiles[NEW]);
        if (has_cost && suite_add(run->suite, &item)) {
            changes.has_new |= !item.old;
            changes.has_missing |= !item.new;
        }
        closeup_free(&again);
    }
    return changes;
}

bool pair_add_parts(const SuiteRun *run, const BenchmarkOptions *options,
                    const BenchmarkFiles *files)
{
    BenchmarkList parts = {0};
    if (options->diff.each.count > 0)
        return FAIL(run->report->error,
                    "--by=part judges only labels, and --each only functions; leave one out");
    if (!find_labels(run, options, files->paths, &parts))
        return false;
    const bool is_outdated = needs_new_baseline(run, &options->diff);
    const PartChanges changes = add_labels(run, *options, files->name, &parts);
    if (is_outdated)
        suite_demand_accept(run->suite, files->name, OTHER_COMMAND);
    // Where nobody can accept a new label, the limits on the whole run must hold for it.
    BenchmarkFiles whole = *files;
    whole.name = files->name ? files->name : "(whole run)";
    if (changes.has_new && !changes.has_missing && !options->diff.has_baseline &&
        !options->diff.is_against_commit && diff_has_limits(&options->diff))
        add_benchmark(run, options, &whole);
    return true;
}

static bool is_merged_whole(const Profile *profile)
{
    return profile->label_files.items[0].label <= NAME_UNKNOWN;
}

static void leave_out_new_labels(Arena *arena, const BenchmarkList *parts, Rest *rest)
{
    DumpChoice *choice = &rest->options.sources[NEW].options.choice;
    choice->label_is_whole = rest->options.diff.chose_subset = true;
    for (Id i = 0; i < parts->count; i++)
        if (parts->items[i].paths[OLD].count == 0 && parts->items[i].paths[NEW].count > 0)
            VECTOR_PUSH(arena, &choice->left_out, parts->items[i].name);
    rest->lacks = rest->lacks ? "functions and labels" : "labels";
}

// For a benchmark that has just been added whole, and so is still loaded.
static bool add_its_labels(const SuiteRun *run, BenchmarkOptions options,
                           const BenchmarkFiles *files, Rest *rest)
{
    const char *name = files->name;
    const Profile *old = &run->profiles[OLD], *new = &run->profiles[NEW];
    const bool knows_old = !is_merged_whole(old), has_baseline = options.diff.has_baseline;
    if ((!profile_has_labels(old) && !profile_has_labels(new)) || is_merged_whole(new) ||
        (!knows_old && !has_baseline))
        return true;
    Names labels;
    BenchmarkList parts = {0};
    names_init(&labels, run->report->arena);
    if (!check_threads(run, &options.sources[OLD]) ||
        (knows_old && !pair_list_labels(run, OLD, &labels, &parts)) ||
        !pair_list_labels(run, NEW, &labels, &parts))
        return false;
    // What follows the last label is no benchmark, and the whole run has it. But the work of other
    // processes and threads may land there too, and could hide beside a large label.
    for (Id i = 0; i < parts.count && new->origin.pid && !new->coverage.labels_lack_threads; i++)
        if (string_equal(parts.items[i].name, LAST_LABEL))
            parts.items[i] = (BenchmarkFiles){LAST_LABEL};
    options.diff.is_beside_whole = options.diff.chose_subset = true;
    const PartChanges changes = add_labels(run, options, name, &parts);
    // A label that came or went fails by itself, and is no change of the others.
    if (knows_old && has_baseline && (changes.has_new || changes.has_missing))
        suite_withdraw(run->suite, name);
    if (options.diff.is_against_commit && changes.has_new)
        leave_out_new_labels(run->report->arena, &parts, rest);
    return true;
}

static bool add_pair(const SuiteRun *run, const BenchmarkOptions *options,
                     const BenchmarkFiles *files)
{
    const bool has_both = files->paths[OLD].count > 0 && files->paths[NEW].count > 0;
    if (has_both && options->diff.by == BY_PART)
        return pair_add_parts(run, options, files);
    const uint32_t problems = run->report->problems.count;
    add_benchmark(run, options, files);
    if (files->paths[NEW].count == 0 || run->report->problems.count > problems)
        return true;
    Rest rest = {*options};
    if (options->diff.each.count > 0 && !add_its_functions(run, files, &rest))
        return false;
    if (!has_both)
        return true;
    if (needs_new_baseline(run, &options->diff))
        suite_demand_accept(run->suite, files->name, OTHER_COMMAND);
    if (options->judges_labels && !options->sources[OLD].part &&
        !add_its_labels(run, *options, files, &rest))
        return false;
    if (rest.lacks)
        add_rest(run, options, files, rest);
    return true;
}

void pair_add(const SuiteRun *run, const BenchmarkOptions *options, const BenchmarkFiles *files)
{
    if (!add_pair(run, options, files))
        suite_add_error(run->suite, files->name);
}
