// From paths to the session's profiles.
#include "callsift/base/path.h"
#include "callsift/base/threads.h"
#include "callsift/read/files.h"
#include "callsift/symbols/refine.h"
#include "commands.h"
#include "terminal.h"

#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

// In place of Keep flags, for a side that is not to be touched.
static const unsigned KEEP_AS_IT_IS = UINT_MAX;

// The reading of one side, which may run on a thread of its own.
typedef struct {
    Profile *profile;
    const StringList *paths;
    LoadOptions options;
    const char *part; // as the user typed it, or NULL
    Warnings warnings;
    Error error;
    bool follows_old; // it does not run beside the old side
    bool ok;
} SideLoad;

static bool paths_are_files(const StringList *paths, uint64_t *size)
{
    for (Id i = 0; i < paths->count; i++) {
        struct stat status;
        if (!path_is_regular(paths->items[i], &status))
            return false;
        *size += (uint64_t)status.st_size;
    }
    return true;
}

// A label may look like a number. Only regular files can be read a second time.
static bool retry_as_label(SideLoad *side)
{
    if (!side->options.choice.part.given || !side->part ||
        !paths_are_files(side->paths, &(uint64_t){0}))
        return false;
    const unsigned keep = side->profile->keep;
    profile_free(side->profile);
    profile_init(side->profile, keep);
    side->options.choice.part.given = false;
    side->options.choice.label = side->part;
    side->warnings.left_out = 0; // or they would be counted again
    return profile_load(side->profile, side->paths->items, side->paths->count, &side->options,
                        &side->warnings, &(Error){""});
}

static void load_side(void *context, unsigned index)
{
    SideLoad *sides = context, *side = &sides[index];
    if (index == NEW && side->follows_old && !sides[OLD].ok)
        return;
    Progress progress;
    const bool shows_progress = index == OLD || side->follows_old;
    if (shows_progress && progress_start(&progress)) {
        side->options.method.progress = progress_update;
        side->options.method.progress_context = &progress;
    }
    side->ok = side->paths->count == 0 ||
               profile_load(side->profile, side->paths->items, side->paths->count, &side->options,
                            &side->warnings, &side->error) ||
               retry_as_label(side);
    side->options.method.progress_context = NULL;
    if (shows_progress)
        progress_end(&progress);
}

// Small inputs start no thread, and two readers must not share a pipe.
static bool paths_are_large(const StringList *paths)
{
    uint64_t size = 0;
    return paths_are_files(paths, &size) && size >= THREADED_BYTES / 2;
}

static bool is_output(const Session *session, const char *name)
{
    const char *path = session->settings.output;
    struct stat output, input;
    return path && path_is_regular(path, &output) &&
           (string_equal(name, "-") ? fstat(STDIN_FILENO, &input) : stat(name, &input)) == 0 &&
           same_file(&input, &output);
}

bool session_check_output(Session *session, const StringList *inputs)
{
    // Adding a run to a stored sum is what merge is for.
    for (Id i = 0; i < inputs->count && session->command->bit != FOR_MERGE; i++)
        if (is_output(session, inputs->items[i]))
            return FAIL(&session->error, "-o %s would overwrite the input; name another file",
                        session->settings.output);
    return true;
}

// A folder stands for the profiles in it, but not for the sum that merge left there last time.
static bool expand_folders(Session *session, const StringList *operands, StringList *paths,
                           bool *only_folders)
{
    *only_folders = true;
    for (Id i = 0; i < operands->count; i++) {
        const char *operand = operands->items[i];
        StringList found = {0};
        if (string_equal(operand, "-") || !path_is_directory(operand))
            VECTOR_PUSH(&session->arena, paths, operand);
        else if (!folder_list_profiles(&session->arena, operand, &found, &session->warnings,
                                       &session->error))
            return false;
        *only_folders &= found.count > 0;
        for (Id k = 0; k < found.count; k++)
            if (session->command->bit != FOR_MERGE || found.count == 1 ||
                !is_output(session, found.items[k]))
                VECTOR_PUSH(&session->arena, paths, found.items[k]);
    }
    return true;
}

static SideLoad plan_side(const Settings *settings, int side)
{
    const Settings *chooser = side == NEW && settings->new_side ? settings->new_side : settings;
    SideLoad load = {.options = settings->load, .part = chooser->part};
    load.options.choice.part = chooser->load.choice.part;
    load.options.choice.thread = chooser->load.choice.thread;
    if (!load.options.choice.label_is_whole)
        load.options.choice.label = chooser->load.choice.label;
    return load;
}

static bool load_sides(Session *session, Profile profiles[SIDES], const unsigned keep[SIDES],
                       const StringList paths[SIDES], const bool whole_runs[SIDES])
{
    SideLoad sides[SIDES];
    for (int s = 0; s < SIDES; s++) {
        sides[s] = plan_side(&session->settings, s);
        sides[s].profile = &profiles[s];
        sides[s].paths = &paths[s];
        sides[s].options.has_whole_runs |= whole_runs[s];
        if (keep[s] == KEEP_AS_IT_IS)
            continue;
        profile_free(sides[s].profile);
        profile_init(sides[s].profile, keep[s] | session->least_keep);
    }
    const unsigned jobs = session->settings.load.method.jobs;
    const bool is_large[SIDES] = {paths_are_large(&paths[OLD]), paths_are_large(&paths[NEW])};
    const bool at_once = jobs > 1 && is_large[OLD] && is_large[NEW];
    if (is_large[OLD] || is_large[NEW])
        memory_prefer_huge_pages();
    if (at_once) {
        sides[OLD].options.method.jobs = jobs - jobs / 2;
        sides[NEW].options.method.jobs = jobs / 2;
    }
    sides[NEW].follows_old = !at_once;
    threads_run(SIDES, at_once, load_side, sides);
    for (int s = 0; s < SIDES; s++) {
        // With one thread, the new side would not have been read.
        if (s == OLD || sides[OLD].ok)
            warnings_append(&session->warnings, &sides[s].warnings);
        arena_free(&sides[s].warnings.arena);
    }
    if (!sides[OLD].ok || !sides[NEW].ok)
        session->error = sides[sides[OLD].ok ? NEW : OLD].error;
    return sides[OLD].ok && sides[NEW].ok;
}

bool session_find_paths(Session *session, const StringList operands[SIDES], StringList paths[SIDES],
                        bool only_folders[SIDES])
{
    for (int s = 0; s < SIDES; s++)
        if (!expand_folders(session, &operands[s], &paths[s], &only_folders[s]) ||
            !session_check_output(session, &paths[s]))
            return false;
    return true;
}

bool session_read(Session *session, Profile profiles[SIDES], const unsigned keep[SIDES],
                  const StringList paths[SIDES], const bool only_folders[SIDES])
{
    if (!load_sides(session, profiles, keep, paths, only_folders))
        return false;
    for (int s = 0; s < SIDES; s++) {
        const Origin *origin = &profiles[s].origin;
        if (paths[s].count > 0 && only_folders[s] && origin->merged_parts > 0 &&
            origin->merged_parts < origin->part_count) {
            const Text folder = text_between(paths[s].items[0], path_base(paths[s].items[0]) - 1);
            profile_note_overcount(
                &profiles[s],
                arena_printf(
                    &session->arena,
                    "%.*s holds merged profiles beside others; if they were made from those, "
                    "the sum counts them twice",
                    (int)folder.length, folder.bytes),
                &session->warnings);
        }
    }
    return true;
}

// The old side's objects are gone, so a comparison does without those of both.
Refinement settings_refinement(const Settings *settings, bool mine, bool is_alone)
{
    const CommonOptions *common = &settings->common;
    return (Refinement){.context = {&common->search, &common->filter.own, &common->filter.hide},
                        .symbols = settings->symbols,
                        .demangle = common->demangle,
                        .inlines = common->inlines,
                        .mine = mine,
                        .uses_objects = is_alone,
                        .finds_homes = mine || common->filter.hide.count > 0};
}

static Refinement choose_refinement(const Settings *settings, bool is_alone)
{
    return settings_refinement(settings, settings->common.filter.mine, is_alone);
}

static bool has_inlined_code(const Profile *profile)
{
    for (FragmentId id = 0; id < profile->fragments.count; id++)
        if (profile->bodies.items[profile_owner(profile, id)].own != id)
            return true;
    return false;
}

bool session_refine(Session *session, Profile profiles[SIDES], const StringList paths[SIDES],
                    Refinement refinement)
{
    // A compact baseline does not show where its functions belong, and both sides must agree.
    for (int s = 0; s < SIDES && refinement.finds_homes; s++)
        refinement.finds_homes = paths[s].count == 0 || has_inlined_code(&profiles[s]);
    for (int s = 0; s < SIDES; s++)
        if (paths[s].count > 0 &&
            !profile_refine(&profiles[s], &refinement, &session->warnings, &session->error))
            return false;
    return true;
}

static bool is_known(const void *context, const char *file)
{
    (void)context;
    return !string_equal(file, "???");
}

// Where names are plain, g'f is a function of its own, and holds the word f. That is known only
// once all has been read.
static bool read_wanted_lines(Session *session, const unsigned keep[SIDES],
                              const StringList paths[SIDES], const bool only_folders[SIDES])
{
    LoadOptions *options = &session->settings.load;
    const uint64_t left_out = session->warnings.left_out;
    if (options->lines.function_word && !paths_are_files(&paths[NEW], &(uint64_t){0}))
        options->lines.function_word = NULL;
    if (!session_read(session, session->profiles, keep, paths, only_folders))
        return false;
    if (!options->lines.function_word || !session->profiles[NEW].traits.plain_names ||
        !session->profiles[NEW].contents.lacks_lines_of_contexts)
        return true;
    options->lines.function_word = NULL;
    session->warnings.left_out = left_out;
    return session_read(session, session->profiles, keep, paths, only_folders);
}

static bool load_and_refine(Session *session, const unsigned keep[SIDES],
                            const StringList operands[SIDES], Refinement refinement)
{
    LoadOptions *options = &session->settings.load;
    const LoadOptions usual = *options;
    unsigned keeps[SIDES];
    StringList paths[SIDES] = {{0}};
    bool only_folders[SIDES];
    for (int s = 0; s < SIDES; s++) {
        keeps[s] = keep[s] | refine_needs(&refinement);
        if (keep[s] & KEEP_FILE_LINES && refine_changes(&refinement))
            keeps[s] |= KEEP_LINES;
    }
    if (refine_changes(&refinement))
        options->lines.function_word = NULL;
    // Where positions are kept only to ask addr2line, those of code without source are of no use.
    if (refine_needs(&refinement) & KEEP_INSTRUCTIONS && !(keep[NEW] & KEEP_ANY_LINES))
        options->lines.in_file = is_known;
    const bool ok = session_find_paths(session, operands, paths, only_folders) &&
                    read_wanted_lines(session, keeps, paths, only_folders) &&
                    session_refine(session, session->profiles, paths, refinement);
    *options = usual;
    return ok;
}

bool session_load_sides(Session *session, const unsigned keep[SIDES],
                        const StringList operands[SIDES])
{
    return load_and_refine(session, keep, operands, choose_refinement(&session->settings, false));
}

bool session_choose_operands(Session *session, bool is_alone)
{
    StringList *operands = &session->settings.operands;
    if (operands->count == 0) {
        Run run;
        if (!run_find_newest(&session->arena, &run, &session->warnings, &session->error))
            return false;
        *operands = run.paths;
        session->settings.load.has_whole_runs = is_alone;
        const char *others =
            run.paths.count > 1
                ? arena_printf(&session->arena, ", with the %u other files of its run",
                               run.paths.count - 1)
                : "";
        // The classic report names it in its header.
        if (session->command->bit != FOR_ANNOTATE)
            warnings_add(&session->warnings, "no profile was named, so the newest was read: %s%s",
                         run.paths.items[0],
                         run.paths.count == 2 ? ", with the other file of its run" : others);
    }
    return true;
}

bool session_load_against(Session *session, unsigned keep, const StringList *old_paths)
{
    return session_choose_operands(session, old_paths->count == 0) &&
           load_and_refine(session, (const unsigned[SIDES]){keep, keep},
                           (const StringList[SIDES]){*old_paths, session->settings.operands},
                           choose_refinement(&session->settings, old_paths->count == 0));
}

bool session_load(Session *session, unsigned keep)
{
    return session_load_against(session, keep, &(StringList){0});
}

bool session_load_side(Session *session, int side, unsigned keep, const StringList *operands)
{
    unsigned keeps[SIDES] = {KEEP_AS_IT_IS, KEEP_AS_IT_IS};
    StringList paths[SIDES] = {{0}};
    keeps[side] = keep;
    paths[side] = *operands;
    Refinement refinement = choose_refinement(&session->settings, false);
    refinement.finds_homes = false; // it is to be compared with profiles that are yet unknown
    return load_and_refine(session, keeps, paths, refinement);
}
