// `check --against`: the other side is the merge base, built and recorded in a temporary folder.
#include "callsift/base/path.h"
#include "callsift/read/files.h"
#include "check.h"

enum { SHORT_HASH = 10 };

// ---- Which benchmarks the base has

static bool have_one_command(const StringList *a, const StringList *b)
{
    for (Id i = 0; i < a->count && a->count == b->count; i++)
        if (!string_equal(a->items[i], b->items[i]))
            return false;
    return a->count == b->count;
}

// Otherwise, to rename a benchmark would hide what the same commit does to it.
static bool is_its_entry(const Check *check, const SuiteEntry *entry, const Planned *benchmark)
{
    return string_equal(entry->name, benchmark->line_name) ||
           (!plan_find(check->plan, entry->name) &&
            have_one_command(&entry->command, &benchmark->command));
}

static bool base_runs(const Check *check, const Planned *benchmark)
{
    const Base *base = check->base;
    for (Id i = 0; i < base->entries.count; i++)
        if (is_its_entry(check, &base->entries.items[i], benchmark))
            return true;
    return !base->knows_entries;
}

static void read_suite(const Check *check, const char *path)
{
    Base *base = check->base;
    Error ignored;
    Text text;
    base->has_suite = path_is_regular(path, &(struct stat){0});
    base->knows_entries = base->has_suite && file_read_text(check->arena, path, &text, &ignored) &&
                          suite_file_parse(check->arena, path, text, &base->entries, &ignored);
    if (!base->knows_entries)
        base->entries.count = 0;
}

static bool is_gone(const Check *check, const char *path)
{
    return !path_is_regular(path_join(check->arena, check->baselines.tree.project, path),
                            &(struct stat){0});
}

// git takes a small file that was moved and edited for one that is gone.
static const char *find_old_path(const Check *check, const char *now)
{
    const Base *base = check->base;
    const char *namesake = now;
    if (path_is_regular(path_join(check->arena, base->folder.path, now), &(struct stat){0}))
        return now;
    for (Id i = 0; i < base->patch.count; i++) {
        const char *const *paths = base->patch.items[i].paths;
        if (string_equal(paths[NEW], now) && !string_equal(paths[OLD], now))
            return paths[OLD];
        if (string_equal(path_base(paths[OLD]), path_base(now)) && is_gone(check, paths[OLD]))
            namesake = paths[OLD];
    }
    return namesake;
}

// Whether other files have left the folder of that one.
static bool has_moved_along(const Check *check, const char *path)
{
    const Text folder = text_between(path, path_base(path));
    const Patch *patch = &check->base->patch;
    for (Id i = 0; i < patch->count && folder.length > 0; i++) {
        const char *other = patch->items[i].paths[OLD];
        if (strncmp(other, folder.bytes, folder.length) == 0 && !string_equal(other, path) &&
            is_gone(check, other))
            return true;
    }
    return false;
}

// The suite file may have moved, alone or with its folder.
static bool find_suite(const Check *check)
{
    Arena *arena = check->arena;
    Base *base = check->base;
    const SourceTree *tree = &check->baselines.tree;
    const char *now = path_relative(arena, tree->project,
                                    path_join(arena, tree->suite_folder, check->baselines.suite));
    const char *before = find_old_path(check, now);
    const char *folder = path_parent(
        arena, path_join(arena, base->folder.path, has_moved_along(check, before) ? before : now));
    base->tree = (SourceTree){folder, base->folder.path, tree};
    read_suite(check, path_join(arena, base->folder.path, before));
    return path_make_folder(arena, folder, check->error);
}

// ---- Before the builds

// A cause can do without it, and a verdict does not need it.
static void read_edits(const Check *check)
{
    Base *base = check->base;
    Error error;
    base->has_patch = git_diff(check->arena, base->git, &base->patch, &error);
    if (!base->has_patch)
        warnings_add(check->run.report->warnings, "some edits are not known: %s", error.message);
}

// As the profiles have them.
static void relate_edits(const Check *check)
{
    const Base *base = check->base;
    const SourceTree *const trees[SIDES] = {&base->tree, &check->baselines.tree};
    for (Id i = 0; i < base->patch.count; i++)
        for (int s = 0; s < SIDES; s++)
            base->patch.items[i].paths[s] = path_relative(
                check->arena, trees[s]->suite_folder,
                path_join(check->arena, trees[s]->project, base->patch.items[i].paths[s]));
}

static void add_base_take(const Check *check, Job *job)
{
    Arena *arena = check->arena;
    const Base *base = check->base;
    BenchmarkOptions *options = &job->planned.options;
    Renaming *renaming = &options->sources[OLD].options.renaming;
    *renaming = tree_relative_paths(&base->tree);
    renaming->file = job->takes[TAKE_BASE].path =
        arena_printf(arena, "%s.base", job->takes[TAKE_NEW].path);
    renaming->file_alias = arena_printf(arena, "%s (base)", job->planned.name);
    options->diff.edits.patch = base->has_patch ? &base->patch : NULL;
    VECTOR_PUSH(arena, &options->diff.edits.folders, base->tree.suite_folder);
}

bool base_prepare(Check *check)
{
    Arena *arena = check->arena;
    SourceTree *tree = &check->baselines.tree;
    Base *base = check->base = ARENA_NEW(arena, Base, 1);
    if (!git_find_base(arena, tree->suite_folder, check->options->against, &base->git,
                       check->error))
        return false;
    tree->project = base->git.top;
    base->name = arena_printf(arena, "the base (%.*s)", SHORT_HASH, base->git.commit);
    // A path ends up in programs, as __FILE__ or as where to find a library, and its length counts.
    if (!scratch_make_twin(arena, tree->project, &base->folder, check->error) ||
        !git_check_out(arena, base->git, base->folder.path, check->error))
        return false;
    read_edits(check);
    if (!find_suite(check))
        return false;
    relate_edits(check);
    for (Id i = 0; i < check->jobs.count; i++)
        if (base_runs(check, &check->jobs.items[i].planned))
            add_base_take(check, &check->jobs.items[i]);
    return true;
}

void base_remove(const Check *check)
{
    if (check->base && check->base->folder.top)
        scratch_remove_tree(check->base->folder.top);
}

// ---- Comparing

static bool new_side_has(const Check *check, const Job *job, const char *object)
{
    return take_load_plainly(check, job, TAKE_NEW) &&
           names_find(&check->run.profiles[NEW].names, text_of(object)) != ID_NONE;
}

// With one program on both sides, any change would pass. The paths of the base's own files have
// become relative ones.
static bool check_objects(const Check *check, const Job *job)
{
    const Profile *old = &check->run.profiles[OLD];
    if (!take_load_plainly(check, job, TAKE_BASE))
        return false;
    for (FunctionId id = 0, last = ID_NONE; id < old->functions.count; id++) {
        const NameId name = old->functions.items[id].object;
        const char *object = profile_string(old, name),
                   *file = profile_string(old, old->functions.items[id].file);
        struct stat status;
        if (object[0] == '/' && path_is_within(file, check->baselines.tree.project) &&
            !path_is_within(object, check->baselines.tree.project))
            return FAIL(check->error,
                        "%s: %s ran %s, which was built from the working tree; let --build write "
                        "it inside the repository",
                        job->planned.name, check->base->name, object);
        if (name == last || object[0] != '/' || stat(object, &status) != 0)
            continue;
        last = name;
        if (path_is_within(object, check->baselines.tree.project))
            return FAIL(check->error,
                        "%s: %s ran %s, which is the working tree's; name the program and its "
                        "libraries by paths from the suite's folder",
                        job->planned.name, check->base->name, object);
        if (job->planned.options.build && !file_is_newer(&check->started, &status) &&
            new_side_has(check, job, object))
            return FAIL(check->error,
                        "%s: both sides ran %s, which a build has just written; let the build "
                        "write only inside the repository",
                        job->planned.name, object);
    }
    return true;
}

bool base_compare(Check *check, const Job *job)
{
    const Take *take = &job->takes[TAKE_BASE];
    const bool is_excused =
        take->result.has_ended && !take_has_profile(take) && !check->base->has_suite;
    if (is_excused)
        check_add_note(check,
                       arena_printf(check->arena,
                                    "%s is new, since the base has no suite file and cannot "
                                    "run it: %s.",
                                    job->planned.name, take->result.outcome.failure.message));
    const char *old = is_excused ? NULL : take->path;
    if (old && !(take_check(check, job, TAKE_BASE) && check_objects(check, job) &&
                 takes_check_steady(check, job)))
        return false;
    const BenchmarkFiles files =
        check_files(check, job->planned.name, old, job->takes[TAKE_NEW].path);
    pair_add(&check->run, &job->planned.options, &files);
    return true;
}

// The last --build that the base's suite file gives a benchmark; or NULL.
static const char *find_old_build(const Check *check, const Planned *benchmark)
{
    const SuiteEntries *entries = &check->base->entries;
    const char *builds[2] = {NULL, NULL}; // the default, and its own
    for (Id i = 0; i < entries->count; i++) {
        const SuiteEntry *entry = &entries->items[i];
        const bool is_own = is_its_entry(check, entry, benchmark);
        for (Id k = 0; k < entry->options.count; k++) {
            Text option = text_of(entry->options.items[k]);
            if ((is_own || string_equal(entry->name, SUITE_DEFAULTS)) &&
                text_take_prefix(&option, "--build="))
                builds[is_own] = option.bytes;
        }
    }
    return builds[1] ? builds[1] : builds[0];
}

void base_add_notes(Check *check)
{
    const Base *base = check->base;
    Arena *arena = check->arena;
    for (Id i = 0; i < check->jobs.count; i++) {
        const Job *job = &check->jobs.items[i];
        const char *old = find_old_build(check, &job->planned), *new = job->planned.options.build;
        if (old && new && job->takes[TAKE_BASE].path && !string_equal(old, new))
            warnings_add(check->run.report->warnings,
                         "the base's suite file has another --build, but both sides were built "
                         "with this one, so its effect is not measured: %s",
                         new);
    }
    for (Id i = 0; i < base->entries.count && check->options->names.count == 0; i++) {
        const SuiteEntry *entry = &base->entries.items[i];
        bool is_kept = string_equal(entry->name, SUITE_DEFAULTS);
        for (Id k = 0; k < check->jobs.count; k++)
            is_kept |= is_its_entry(check, entry, &check->jobs.items[k].planned);
        if (!is_kept)
            check_add_note(check, arena_printf(arena, "%s has left the suite.", entry->name));
    }
    check_add_note(check, arena_printf(arena, "The base is %.*s, where this branch meets %s.%s",
                                       SHORT_HASH, base->git.commit, check->options->against,
                                       base->has_patch && base->patch.count == 0
                                           ? " No file that git tracks differs from it."
                                           : ""));
}
