#include "callees.h"
#include "callsift/base/path.h"
#include "callsift/model/build.h"
#include "loader.h"
#include "run_names.h"

#include <inttypes.h>

static bool (*const READERS[FILE_FORMATS])(Loader *loader) = {
    [FILE_CALLGRIND] = callgrind_read,
    [FILE_MASSIF] = massif_read,
    [FILE_DHAT] = dhat_read,
    [FILE_MEMCHECK] = memcheck_read,
    [FILE_MEMCHECK_XML] = memcheck_xml_read,
    [FILE_FOLDED] = folded_read,
    [FILE_PERF_SCRIPT] = perf_script_read,
};

static bool read_format(Loader *loader, Detection detection, bool *empty)
{
    const Input *input = loader->input;
    loader->line = detection.preamble_lines;
    if (detection.format != FILE_UNKNOWN)
        return READERS[detection.format](loader);
    if (input->source.state == BYTES_DAMAGED)
        return FAIL(loader->error, "%s: %s", loader->path, input->source.problem.message);
    *empty = !detection.complaint;
    return *empty || FAIL(loader->error, "%s: %s", loader->path, detection.complaint);
}

static const char *name_of_file(const Loader *loader, const char *path)
{
    const LoadOptions *options = loader->options;
    return options->renaming.file && string_equal(path, options->renaming.file)
               ? options->renaming.file_alias
               : path;
}

static uint32_t count_annexes(const Profile *profile)
{
    return profile->build ? profile->build->annex_count : 0;
}

static bool read_file(Loader *loader, const char *path, bool *empty)
{
    Origin *origin = &loader->profile->origin;
    const uint64_t parts_before = origin->part_count;
    loader->path = name_of_file(loader, path);
    if (parts_before == 0)
        origin->path = text_copy(&loader->profile->arena, text_of(loader->path));
    loader->bytes_read = 0;
    loader->damaged = false;
    const uint32_t annexes_before = count_annexes(loader->profile);
    QueuedFile *file = queue_advance(&loader->queue);
    loader->input = &file->input;
    const bool ok = file->is_readable ? read_format(loader, file->detection, empty)
                                      : FAIL(loader->error, "%s", file->error.message);
    loader->lacks_annex |=
        origin->part_count > parts_before && count_annexes(loader->profile) == annexes_before;
    origin->file_count += origin->part_count > parts_before;
    return ok;
}

// Names the files beside an empty one that Valgrind wrote for the same run.
static bool fail_empty(Loader *loader, const char *path)
{
    Arena *arena = &loader->arena;
    const char *base = path_base(path);
    const char *directory = text_copy(arena, text_between(path, base));
    StringList names = {0};
    Buffer siblings = {.arena = arena};
    Error ignored;
    if (path_list_directory(arena, *directory ? directory : ".", &names, &ignored))
        for (Id i = 0; i < names.count && siblings.length < 500; i++) {
            const RunName name = run_name_split(names.items[i]);
            if (run_name_extends(&name, run_name_split(base).plain))
                buffer_add_item(&siblings, " ",
                                arena_printf(arena, "%s%s", directory, names.items[i]));
        }
    if (siblings.length > 0)
        return FAIL(loader->error, "%s: the file is empty; the run's costs are in %s", path,
                    buffer_text(&siblings).bytes);
    return FAIL(loader->error,
                "%s: the file is empty, as Valgrind leaves it when it is killed or still running, "
                "or Memcheck its log under -q",
                path);
}

// The names that the files which are not empty would be threads or dumps of.
typedef struct {
    Names of_threads, of_dumps;
} RunBases;

static void add_bases(RunBases *bases, const char *path)
{
    const RunName name = run_name_split(path);
    if (name.thread.given)
        names_add(&bases->of_threads, name.without_thread);
    if (name.dump.given)
        names_add(&bases->of_dumps, name.without_dump);
}

// An empty file is harmless, a sign of an unfinished run, or an error, by what was named with it.
static bool check_empty(Loader *loader, const char *path, const RunBases *bases)
{
    const Text name = run_name_split(path).plain;
    if (names_find(&bases->of_threads, name) != ID_NONE)
        return true;
    const bool has_dumps = names_find(&bases->of_dumps, name) != ID_NONE;
    if (!has_dumps && !(loader->options->partial && loader->profile->origin.part_count > 0))
        return fail_empty(loader, path);
    loader_unfinished(loader, path, "this file is empty, and the others hold only earlier dumps");
    return true;
}

static bool fail_nothing_chosen(const Loader *loader, const char *path)
{
    const DumpChoice *choice = &loader->options->choice;
    if (choice->thread.given && !loader->processes.has_threads)
        return FAIL(loader->error,
                    "%s: no threads are recorded; use valgrind --separate-threads=yes", path);
    if (choice->label)
        return FAIL(loader->error,
                    "%s: no dump is labelled '%s'; 'callsift top --by=part' lists them", path,
                    choice->label);
    if (choice->thread.given && choice->part.given)
        return FAIL(loader->error, "%s: no part %" PRIu64 " of thread %" PRIu64, path,
                    choice->part.number, choice->thread.number);
    if (!choice->thread.given && !choice->part.given)
        return FAIL(loader->error, "%s: no costs could be read", path);
    const char *what = choice->part.given ? "part" : "thread";
    return FAIL(loader->error, "%s: no %s %" PRIu64 "; 'callsift top --by=%s' lists them", path,
                what, choice->part.given ? choice->part.number : choice->thread.number, what);
}

// Where all samples weigh the same, their count says the same in smaller numbers.
static void choose_sample_event(Profile *profile)
{
    const EventId weighted = event_weighing_samples(profile);
    if (weighted != ID_NONE && (profile->events.count > 2 || profile->contents.sample_period <= 0))
        profile->default_event = weighted;
}

static bool complete_profile(Loader *loader)
{
    Profile *profile = loader->profile;
    for (EventId id = 0; id < profile->events.count; id++) {
        Event *event = &profile->events.items[id];
        event->partial |= event->parts < profile->origin.part_count;
        if (event->partial)
            warnings_add(loader->warnings,
                         "only some of the profiles recorded %s, so its costs are not the whole",
                         event_name(profile, id));
    }
    choose_sample_event(profile);
    if (loader->lacks_annex || (loader->has_own_parts && loader->has_other_parts))
        profile->build = NULL;
    return !(profile->keep & KEEP_CALLS) || profile_has_stacks(profile) ||
           callees_redirect(profile) || loader_overflow(loader);
}

static bool read_files(Loader *loader, const char *const *paths, uint32_t count)
{
    bool *empty = ARENA_NEW(&loader->arena, bool, count);
    RunBases bases;
    names_init(&bases.of_threads, &loader->arena);
    names_init(&bases.of_dumps, &loader->arena);
    StringList read = {0};
    for (Id i = 0; i < count; i++) {
        if (!read_file(loader, paths[i], &empty[i]))
            return false;
        if (!empty[i])
            add_bases(&bases, paths[i]);
        VECTOR_PUSH(&loader->arena, &read, paths[i]);
    }
    callgrind_finish(loader);
    for (Id i = 0; i < count; i++)
        if (empty[i] && !check_empty(loader, paths[i], &bases))
            return false;
    if (loader->profile->origin.part_count == 0)
        return fail_nothing_chosen(loader, name_of_file(loader, paths[0]));
    processes_finish(loader, &read);
    return complete_profile(loader);
}

bool profile_load(Profile *profile, const char *const *paths, uint32_t count,
                  const LoadOptions *options, Warnings *warnings, Error *error)
{
    Loader loader = {.profile = profile, .options = options, .warnings = warnings, .error = error};
    loader.queue = (FileQueue){paths, count, options};
    const bool ok = read_files(&loader, paths, count) && !loader.lacks_names;
    callgrind_finish(&loader);
    queue_close(&loader.queue);
    arena_free(&loader.arena);
    profile_seal(profile);
    return ok;
}
