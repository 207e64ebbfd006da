#include "callsift/load/source.h"

#include "callsift/base/path.h"
#include "callsift/read/files.h"

#include <sys/stat.h>
#include <unistd.h>

// ---- Which files

static bool is_output(const Source *source, const char *name)
{
    struct stat output, input;
    return source->output && path_is_regular(source->output, &output) &&
           (string_equal(name, "-") ? fstat(STDIN_FILENO, &input) : stat(name, &input)) == 0 &&
           same_file(&input, &output);
}

bool source_check_output(const Source *source, const StringList *inputs, Error *error)
{
    for (Id i = 0; i < inputs->count && !source->adds_to_output; i++)
        if (is_output(source, inputs->items[i]))
            return FAIL(error, "-o %s would overwrite the input; name another file",
                        source->output);
    return true;
}

// A folder stands for the profiles in it, but not for the sum that merge left there last time.
bool source_list_files(Arena *arena, const Source *source, Source *files, Warnings *warnings,
                       Error *error)
{
    *files = source_of_paths(*source, (StringList){0});
    files->is_of_folders = source->paths.count > 0;
    for (Id i = 0; i < source->paths.count; i++) {
        const char *path = source->paths.items[i];
        StringList found = {0};
        if (string_equal(path, "-") || !path_is_directory(path))
            VECTOR_PUSH(arena, &files->paths, path);
        else if (!folder_list_profiles(arena, path, &found, warnings, error))
            return false;
        files->is_of_folders &= found.count > 0;
        for (Id k = 0; k < found.count; k++)
            if (!source->adds_to_output || found.count == 1 || !is_output(source, found.items[k]))
                VECTOR_PUSH(arena, &files->paths, found.items[k]);
    }
    files->options.has_whole_runs |= files->is_of_folders;
    return source_check_output(source, &files->paths, error);
}

// ---- Reading

// Only regular files have a size, and can be read a second time.
static bool has_only_files(const Source *source, uint64_t *size)
{
    for (Id i = 0; i < source->paths.count; i++) {
        struct stat status;
        if (!path_is_regular(source->paths.items[i], &status))
            return false;
        *size += (uint64_t)status.st_size;
    }
    return true;
}

static bool read_with(const StringList *paths, const LoadOptions *options, Profile *profile,
                      Warnings *warnings, Error *error)
{
    const unsigned keep = profile->keep;
    profile_free(profile);
    profile_init(profile, keep);
    const bool ok = profile_load(profile, paths->items, paths->count, options, warnings, error);
    if (options->method.progress)
        options->method.progress(options->method.progress_context, NULL, 0);
    return ok;
}

static bool read_files(const Source *files, Profile *profile, Warnings *warnings, Error *error)
{
    LoadOptions options = files->options;
    uint64_t size = 0;
    const uint64_t left_out = warnings->left_out; // a second reading must not count them again
    const bool can_repeat = has_only_files(files, &size);
    if (size >= THREADED_BYTES / 2 && options.choice.excerpts.count == 0)
        memory_prefer_huge_pages();
    if (!can_repeat)
        options.lines.function_word = NULL;
    bool is_read = false;
    if (options.choice.excerpts.count > 0) {
        is_read = read_with(&files->paths, &options, profile, warnings, error);
        options.choice.excerpts.count = 0;
    }
    if (!is_read && !read_with(&files->paths, &options, profile, warnings, error)) {
        if (!options.choice.part.given || !files->part || !can_repeat)
            return false;
        options.choice.part.given = false;
        options.choice.label = files->part;
        warnings->left_out = left_out;
        if (!read_with(&files->paths, &options, profile, warnings, &(Error){""}))
            return false;
    }
    // Where names are plain, g'f is a function of its own, and holds the word f. That is known only
    // once all has been read.
    if (!profile->traits.plain_names || !profile->contents.lacks_lines_of_contexts)
        return true;
    options.lines.function_word = NULL;
    warnings->left_out = left_out;
    return read_with(&files->paths, &options, profile, warnings, error);
}

bool source_read_files(const Source *files, unsigned keep, Profile *profile, Warnings *warnings,
                       Error *error)
{
    profile_free(profile);
    profile_init(profile, keep | files->least_keep);
    if (files->paths.count == 0)
        return true;
    if (!read_files(files, profile, warnings, error))
        return false;
    const Origin *origin = &profile->origin;
    if (files->is_of_folders && origin->merged_parts > 0 &&
        origin->merged_parts < origin->part_count) {
        const char *first = files->paths.items[0];
        const Text folder = text_between(first, path_base(first) - 1);
        profile_note_overcount(profile,
                               arena_printf(&profile->arena,
                                            "%.*s holds merged profiles beside others; if they "
                                            "were made from those, the sum counts them twice",
                                            (int)folder.length, folder.bytes),
                               warnings);
    }
    return true;
}

// ---- Refining

static bool has_inlined_code(const Profile *profile)
{
    for (FragmentId id = 0; id < profile->fragments.count; id++)
        if (profile->bodies.items[profile_owner(profile, id)].own != id)
            return true;
    return false;
}

// Exact shares on one side and estimates on the other would differ although nothing has changed.
// Callers that the user asked for stay, unless the other side has those that record keeps.
static bool match_callers(Profile profiles[SIDES], Error *error)
{
    if (profiles[OLD].contents.recorded_callers + profiles[NEW].contents.recorded_callers == 0)
        return true;
    const uint32_t old = profile_count_callers(&profiles[OLD]),
                   new = profile_count_callers(&profiles[NEW]);
    return profile_keep_callers(&profiles[OLD], new, error) &&
           profile_keep_callers(&profiles[NEW], old, error);
}

// Why the map is not all that a comparison needs; or NULL.
static const char *why_incomplete(const Profile *profile, const Refinement *refinement,
                                  const InlineMap *map)
{
    if (profile->build ? profile->build->has_only_own_frames && !refinement->is_for_causes
                       : profile->origin.suite && !profile_has_stacks(profile))
        return "the baseline was made without --inlines";
    if (profile->build || profile_has_stacks(profile))
        return map->problem;
    if (map->problem)
        return map->problem;
    return profile->contents.has_addresses && refinement->context.asks_objects
               ? NULL
               : "the profile lacks its inlined calls; make it with callsift record";
}

static bool refuse_inlines(const Profile *profile, const char *why, Error *error)
{
    return FAIL(error, "%s: inlined calls cannot be compared: %s", profile->origin.path, why);
}

static bool find_chains(Profile *profile, const Refinement *refinement, InlineMap *map,
                        Error *error)
{
    if (!refine_find_chains(profile, refinement, map, error))
        return false;
    const char *why = why_incomplete(profile, refinement, map);
    if (!why || !refinement->compares || !refine_needs_chains(refinement))
        return true;
    map->problem = why;
    return !refinement->inlines || refuse_inlines(profile, why, error);
}

// Both sides get their chains, or neither does.
static bool match_chains(const Refinement *refinement, const Profile profiles[SIDES],
                         InlineMap maps[SIDES], Warnings *warnings, Error *error)
{
    for (int s = 0; s < SIDES; s++) {
        const char *why = maps[s].problem ? maps[s].problem : maps[!s].doubt ? NULL : maps[s].doubt;
        if (!why)
            continue;
        if (refinement->inlines)
            return refuse_inlines(&profiles[s], why, error);
        const bool has_chains =
            maps[OLD].calls.addresses.count > 0 || maps[NEW].calls.addresses.count > 0;
        if (refinement->context.asks_objects && (has_chains || has_inlined_code(&profiles[NEW])))
            warnings_add(warnings, "%s: inlined code stays with its function, and has no line: %s",
                         profiles[s].origin.path, why);
        maps[OLD] = maps[NEW] = (InlineMap){NULL};
    }
    return true;
}

bool sources_refine(const Source files[SIDES], Profile profiles[SIDES], Warnings *warnings,
                    Error *error)
{
    const bool has_both = files[OLD].paths.count > 0 && files[NEW].paths.count > 0;
    InlineMap maps[SIDES] = {{NULL}};
    if (has_both && !match_callers(profiles, error))
        return false;
    for (int s = 0; s < SIDES; s++)
        if (files[s].paths.count > 0 &&
            !find_chains(&profiles[s], &files[s].refinement, &maps[s], error))
            return false;
    if (files[NEW].refinement.compares &&
        !match_chains(&files[NEW].refinement, profiles, maps, warnings, error))
        return false;
    // A compact baseline does not show which files its functions belong to, and a filter must treat
    // both sides alike. So the side that shows it goes first, and guides the other.
    const bool shows_files[SIDES] = {has_inlined_code(&profiles[OLD]),
                                     has_inlined_code(&profiles[NEW])};
    const int first = shows_files[NEW] && !shows_files[OLD] ? NEW : OLD;
    for (int i = 0; i < SIDES; i++) {
        const int s = (first + i) % SIDES;
        Refinement refinement = files[s].refinement;
        if (shows_files[first] && !shows_files[s])
            refinement.guide = &profiles[first];
        if (files[s].paths.count > 0 &&
            !profile_refine(&profiles[s], &refinement, &maps[s], warnings, error))
            return false;
    }
    return true;
}

bool source_has_file(const void *context, const char *file)
{
    (void)context;
    return !string_equal(file, "???");
}

// Reads what refining needs as well as what the caller does.
static bool read_for_refining(Source files, unsigned keep, Profile *profile, Warnings *warnings,
                              Error *error)
{
    const unsigned needs = refine_needs(&files.refinement);
    WantedLines *lines = &files.options.lines;
    LineChoice choice = {&files.refinement};
    if (refine_changes(&files.refinement)) {
        keep |= keep & KEEP_FILE_LINES ? KEEP_LINES : 0U;
        lines->function_word = NULL;
    }
    // Where positions are kept only for their chains, most are of no use.
    if (needs & KEEP_INSTRUCTIONS && !((keep | files.least_keep) & KEEP_ANY_LINES)) {
        *lines = (WantedLines){source_has_file, .state = &choice};
        if (files.paths.count == 1 && has_only_files(&files, &(uint64_t){0}))
            lines->of_function = refine_wants_lines;
    }
    const uint64_t left_out = warnings->left_out;
    bool ok = source_read_files(&files, keep | needs, profile, warnings, error);
    arena_free(&choice.arena);
    if (ok && lines->of_function && profile->build &&
        (profile->build->annex_count > 1 || !choice.has_annex)) {
        lines->of_function = NULL;
        warnings->left_out = left_out;
        ok = source_read_files(&files, keep | needs, profile, warnings, error);
    }
    return ok;
}

bool sources_load(Arena *arena, const Source sources[SIDES], const unsigned keep[SIDES],
                  Profile profiles[SIDES], Warnings *warnings, Error *error)
{
    Source files[SIDES];
    for (int s = 0; s < SIDES; s++)
        if (!source_list_files(arena, &sources[s], &files[s], warnings, error))
            return false;
    for (int s = 0; s < SIDES; s++)
        if (!read_for_refining(files[s], keep[s], &profiles[s], warnings, error))
            return false;
    return sources_refine(files, profiles, warnings, error);
}

bool source_load(Arena *arena, const Source *source, unsigned keep, Profile *profile,
                 Detail *detail, Warnings *warnings, Error *error)
{
    Source files;
    if (!source_list_files(arena, source, &files, warnings, error) ||
        !read_for_refining(files, keep, profile, warnings, error))
        return false;
    const bool has_inlined = has_inlined_code(profile);
    if (has_inlined)
        files.refinement.guide = NULL;
    const Optional callers = files.refinement.most_callers;
    InlineMap map;
    if ((callers.given && profile->contents.recorded_callers > 0 &&
         !profile_keep_callers(profile, (uint32_t)callers.number, error)) ||
        !find_chains(profile, &files.refinement, &map, error))
        return false;
    if (detail)
        *detail = (Detail){has_inlined,
                           profile->build && !profile->build->has_only_own_frames && !map.problem,
                           profile_count_callers(profile)};
    if (files.refinement.compares && map.problem)
        map = (InlineMap){NULL};
    return profile_refine(profile, &files.refinement, &map, warnings, error);
}
