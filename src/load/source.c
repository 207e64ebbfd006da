#include "callsift/load/source.h"

#include "callsift/base/heap.h"
#include "callsift/base/path.h"
#include "callsift/base/threads.h"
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

// The reading of one side, which may run on a thread of its own.
typedef struct {
    Source source;
    unsigned keep;
    Profile *profile;
    Warnings warnings;
    Error error;
    bool follows_old; // it does not run beside the old side
    bool ok;
} Reading;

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

static bool read_with(Reading *reading, const LoadOptions *options, Error *error)
{
    const StringList *paths = &reading->source.paths;
    profile_free(reading->profile);
    profile_init(reading->profile, reading->keep);
    reading->warnings.left_out = 0; // or a second reading would count them again
    return paths->count == 0 || profile_load(reading->profile, paths->items, paths->count, options,
                                             &reading->warnings, error);
}

static bool read_files(Reading *reading)
{
    LoadOptions options = reading->source.options;
    const Profile *profile = reading->profile;
    const bool can_repeat = has_only_files(&reading->source, &(uint64_t){0});
    if (!can_repeat)
        options.lines.function_word = NULL;
    if (!read_with(reading, &options, &reading->error)) {
        if (!options.choice.part.given || !reading->source.part || !can_repeat)
            return false;
        options.choice.part.given = false;
        options.choice.label = reading->source.part;
        if (!read_with(reading, &options, &(Error){""}))
            return false;
    }
    // Where names are plain, g'f is a function of its own, and holds the word f. That is known only
    // once all has been read.
    options.lines.function_word = NULL;
    return !profile->traits.plain_names || !profile->contents.lacks_lines_of_contexts ||
           read_with(reading, &options, &reading->error);
}

static void note_merged_beside_others(Reading *reading)
{
    Profile *profile = reading->profile;
    if (!reading->source.is_of_folders || profile->origin.merged_parts == 0 ||
        profile->origin.merged_parts == profile->origin.part_count)
        return;
    const char *first = reading->source.paths.items[0];
    const Text folder = text_between(first, path_base(first) - 1);
    profile_note_overcount(profile,
                           arena_printf(&profile->arena,
                                        "%.*s holds merged profiles beside others; if they were "
                                        "made from those, the sum counts them twice",
                                        (int)folder.length, folder.bytes),
                           &reading->warnings);
}

static void read_side(void *context, unsigned side)
{
    Reading *sides = context, *reading = &sides[side];
    if (reading->follows_old && !sides[OLD].ok)
        return;
    reading->ok = read_files(reading);
    if (reading->ok)
        note_merged_beside_others(reading);
    const ReadMethod *method = &reading->source.options.method;
    if (method->progress)
        method->progress(method->progress_context, NULL, 0);
}

// Small inputs start no thread, and two readers must not share a pipe.
static bool is_large(const Source *source)
{
    uint64_t size = 0;
    return has_only_files(source, &size) && size >= THREADED_BYTES / 2;
}

static bool read_sides(Reading sides[SIDES], Warnings *warnings, Error *error)
{
    ReadMethod *old = &sides[OLD].source.options.method, *new = &sides[NEW].source.options.method;
    const bool at_once =
        new->jobs > 1 && is_large(&sides[OLD].source) && is_large(&sides[NEW].source);
    if (is_large(&sides[OLD].source) || is_large(&sides[NEW].source))
        heap_use_huge_pages();
    if (at_once) {
        old->jobs -= old->jobs / 2;
        new->jobs /= 2;
        new->progress = NULL;
    }
    sides[NEW].follows_old = !at_once;
    threads_run(SIDES, at_once, read_side, sides);
    bool ok = true;
    for (int s = 0; s < SIDES; s++) {
        // With one thread, the new side would not have been read after the old one failed.
        if (ok)
            warnings_append(warnings, &sides[s].warnings);
        if (ok && !sides[s].ok)
            *error = sides[s].error;
        ok &= sides[s].ok;
        arena_free(&sides[s].warnings.arena);
    }
    return ok;
}

bool sources_read(const Source files[SIDES], const unsigned keep[SIDES], Profile profiles[SIDES],
                  Warnings *warnings, Error *error)
{
    Reading sides[SIDES];
    for (int s = 0; s < SIDES; s++)
        sides[s] = (Reading){files[s], keep[s] | files[s].least_keep, &profiles[s]};
    return read_sides(sides, warnings, error);
}

// ---- Refining

static bool has_inlined_code(const Profile *profile)
{
    for (FragmentId id = 0; id < profile->fragments.count; id++)
        if (profile->bodies.items[profile_owner(profile, id)].own != id)
            return true;
    return false;
}

bool sources_refine(const Source files[SIDES], Profile profiles[SIDES], Warnings *warnings,
                    Error *error)
{
    // A compact baseline does not show where its functions belong, and both sides must agree.
    bool shows_files = true;
    for (int s = 0; s < SIDES; s++)
        shows_files &= files[s].paths.count == 0 || has_inlined_code(&profiles[s]);
    for (int s = 0; s < SIDES; s++) {
        Refinement refinement = files[s].refinement;
        refinement.finds_defining_files &= shows_files;
        if (files[s].paths.count > 0 && !profile_refine(&profiles[s], &refinement, warnings, error))
            return false;
    }
    return true;
}

static bool is_known(const void *context, const char *file)
{
    (void)context;
    return !string_equal(file, "???");
}

// Adds what refining needs to what the caller does.
static Reading plan_reading(const Source *files, unsigned keep, Profile *profile)
{
    const unsigned needs = refine_needs(&files->refinement);
    Reading reading = {*files, keep | needs | files->least_keep, profile};
    WantedLines *lines = &reading.source.options.lines;
    if (refine_changes(&files->refinement)) {
        reading.keep |= keep & KEEP_FILE_LINES ? KEEP_LINES : 0U;
        lines->function_word = NULL;
    }
    // Where positions are kept only to ask addr2line, those of code without source are of no use.
    if (needs & KEEP_INSTRUCTIONS && !(keep & KEEP_ANY_LINES))
        lines->in_file = is_known;
    return reading;
}

bool sources_load(Arena *arena, const Source sources[SIDES], const unsigned keep[SIDES],
                  Profile profiles[SIDES], Warnings *warnings, Error *error)
{
    Source files[SIDES];
    Reading sides[SIDES];
    for (int s = 0; s < SIDES; s++) {
        if (!source_list_files(arena, &sources[s], &files[s], warnings, error))
            return false;
        sides[s] = plan_reading(&files[s], keep[s], &profiles[s]);
    }
    return read_sides(sides, warnings, error) && sources_refine(files, profiles, warnings, error);
}

bool source_load_apart(Arena *arena, const Source *source, unsigned keep, Profile *profile,
                       Warnings *warnings, Error *error)
{
    Source files;
    if (!source_list_files(arena, source, &files, warnings, error))
        return false;
    files.refinement.finds_defining_files = false;
    Profile none = {0};
    Reading sides[SIDES] = {{.profile = &none}, plan_reading(&files, keep, profile)};
    const bool ok = read_sides(sides, warnings, error);
    profile_free(&none);
    return ok && profile_refine(profile, &files.refinement, warnings, error);
}
