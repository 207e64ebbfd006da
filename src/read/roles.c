// Which files are profiles.
#include "callsift/base/names.h"
#include "callsift/base/path.h"
#include "callsift/read/files.h"
#include "detect.h"
#include "input.h"
#include "run_names.h"

#include <sys/stat.h>
#include <unistd.h>

// Such as callgrind.out.1234.2-01 or sort.out.gz, but not callgrind.out.log.
static bool is_named_like_profile(const char *path)
{
    static const char *const ENDINGS[] = {".out",    ".folded",   ".collapsed", ".kcg",
                                          ".massif", "callgrind", "cachegrind"};
    Text stem = run_name_split(path_base(path)).plain;
    while (stem.length > 0 && strchr("0123456789.-", stem.bytes[stem.length - 1]))
        stem.length--;
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++)
        if (text_ends_with(stem, ENDINGS[i]))
            return true;
    return false;
}

typedef struct {
    Detection detection;
    bool is_compressed, is_broken;
    bool is_text; // and not empty
} FileContents;

static bool sample_contents(const char *path, FileContents *contents, Error *error)
{
    Input input;
    const bool ok = input_open(&input, path, error);
    if (ok) {
        const Text sample = input_sample(&input);
        *contents = (FileContents){detect_format(sample), input.source.codec != NULL,
                                   input.source.state > BYTES_END,
                                   sample.length > 0 && !memchr(sample.bytes, '\0', sample.length)};
    }
    input_close(&input);
    return ok;
}

FileRole file_role(const char *path)
{
    struct stat status;
    struct stat output; // the shell has made that file empty just now
    if (stat(path, &status) == 0 &&
        (!S_ISREG(status.st_mode) ||
         (fstat(STDOUT_FILENO, &output) == 0 && same_file(&output, &status))))
        return FILE_IS_OTHER;
    FileContents contents;
    Error ignored; // profile_load will meet it again
    // What cannot be read may be anything, and a sum must not lack it in silence.
    if (!sample_contents(path, &contents, &ignored) || (contents.is_broken && !contents.is_text))
        return FILE_IS_PROFILE;
    const Detection *detection = &contents.detection;
    const bool is_named = is_named_like_profile(path);
    if (detection->format == FILE_MEMCHECK || detection->format == FILE_MEMCHECK_XML)
        return FILE_IS_LOG;
    if (detection->format != FILE_UNKNOWN && (detection->certain || is_named))
        return FILE_IS_PROFILE;
    if (detection->format == FILE_FOLDED)
        return FILE_IS_DOUBTFUL;
    if (!is_named || detection->is_program)
        return FILE_IS_OTHER;
    return contents.is_text && !contents.is_broken ? FILE_IS_DOUBTFUL : FILE_IS_PROFILE;
}

FileRole run_role(const Run *run)
{
    return run->paths.count > 1 ? FILE_IS_PROFILE : file_role(run->paths.items[0]);
}

static bool is_former(const Run *run)
{
    return run_name_current(text_of(run->base)).length < strlen(run->base);
}

static bool is_newer(const Run *a, const Run *b)
{
    struct stat left, right;
    return stat(a->paths.items[0], &left) == 0 && stat(b->paths.items[0], &right) == 0 &&
           file_is_newer(&left, &right);
}

// Each run is known by its base, and the first profile in a folder by that folder too.
typedef struct {
    Arena *arena;
    Runs kept;
    Names keys;
    IdList run_of; // by key
} CurrentRuns;

static Id *slot_of(CurrentRuns *current, Text key)
{
    return id_list_slot(current->arena, &current->run_of, names_add(&current->keys, key));
}

static Text folder_of(const Run *run)
{
    return text_between(run->base, path_base(run->base));
}

static void add_run(CurrentRuns *current, Run run)
{
    const Text name = run_name_current(text_of(run.base));
    Id id = *slot_of(current, name);
    if (id == ID_NONE && is_former(&run))
        id = *slot_of(current, folder_of(&run));
    if (id == ID_NONE) {
        *slot_of(current, name) = current->kept.count;
        VECTOR_PUSH(current->arena, &current->kept, run);
        return;
    }
    Run *kept = &current->kept.items[id], other = run;
    if (!is_former(&run) && is_newer(&run, kept)) {
        other = *kept;
        *kept = run;
    }
    for (Id i = 0; i < other.paths.count; i++)
        VECTOR_PUSH(current->arena, &kept->surplus, other.paths.items[i]);
}

Runs runs_of_folder(Arena *arena, const StringList *paths)
{
    const Runs all = runs_group(arena, paths);
    CurrentRuns current = {arena};
    names_init(&current.keys, arena);
    for (Id i = 0; i < all.count; i++)
        if (!is_former(&all.items[i]))
            add_run(&current, all.items[i]);
    for (Id id = 0; id < current.kept.count && current.kept.count < all.count; id++) {
        Id *first = slot_of(&current, folder_of(&current.kept.items[id]));
        if (*first == ID_NONE && run_role(&current.kept.items[id]) == FILE_IS_PROFILE)
            *first = id;
    }
    for (Id i = 0; i < all.count; i++)
        if (is_former(&all.items[i]))
            add_run(&current, all.items[i]);
    return current.kept;
}

void run_warn_of_omissions(const Run *run, FileRole role, Warnings *warnings)
{
    if (role == FILE_IS_DOUBTFUL)
        warnings_add(warnings, "passed over %s, which does not look like a profile",
                     run->paths.items[0]);
    for (Id i = 0; i < run->surplus.count && role == FILE_IS_PROFILE; i++)
        warnings_add(warnings,
                     "passed over %s: it is a second copy, or is left from an earlier run than %s",
                     run->surplus.items[i], run->paths.items[0]);
}

bool folder_list_profiles(Arena *arena, const char *folder, StringList *paths, Warnings *warnings,
                          Error *error)
{
    StringList files = {0}, profiles = {0}, logs = {0};
    if (!path_list_directory(arena, folder, &files, error))
        return false;
    for (Id i = 0; i < files.count; i++)
        files.items[i] = path_join(arena, folder, files.items[i]);
    const Runs runs = runs_of_folder(arena, &files);
    for (Id i = 0; i < runs.count; i++) {
        const Run *run = &runs.items[i];
        const FileRole role = run_role(run);
        for (Id k = 0; k < run->paths.count && role >= FILE_IS_LOG; k++)
            VECTOR_PUSH(arena, role == FILE_IS_LOG ? &logs : &profiles, run->paths.items[k]);
        run_warn_of_omissions(run, role, warnings);
    }
    const StringList *found = profiles.count > 0 ? &profiles : &logs;
    for (Id i = 0; i < found->count; i++)
        VECTOR_PUSH(arena, paths, found->items[i]);
    return found->count > 0 || FAIL(error, "%s: there is no profile in this folder", folder);
}

bool file_is_code(const char *path, bool *is_code, Error *error)
{
    struct stat status;
    const bool is_named = is_named_like_profile(path);
    const bool exists = stat(path, &status) == 0;
    *is_code = !exists && !is_named && !string_equal(path, "-");
    if (!exists || !S_ISREG(status.st_mode) || string_equal(path, "-"))
        return true;
    FileContents contents;
    if (!sample_contents(path, &contents, error))
        return false;
    *is_code = contents.detection.is_program ||
               !(is_named || contents.is_compressed || contents.detection.certain);
    return true;
}

// Among the files with that prefix that are empty, or among the others. NULL if there is none.
static const char *find_newest(const StringList *names, const char *prefix, bool empty,
                               struct stat *newest)
{
    const char *path = NULL;
    struct stat status;
    for (Id i = 0; i < names->count; i++) {
        const char *name = names->items[i];
        if (text_starts_with(text_of(name), prefix) && path_is_regular(name, &status) &&
            (status.st_size == 0) == empty && (!path || file_is_newer(&status, newest)) &&
            file_role(name) >= FILE_IS_DOUBTFUL) {
            path = name;
            *newest = status;
        }
    }
    return path;
}

bool run_find_newest(Arena *arena, Run *run, Warnings *warnings, Error *error)
{
    StringList names = {0};
    if (!path_list_directory(arena, ".", &names, error))
        return false;
    struct stat status, empty_status;
    const char *path = find_newest(&names, "callgrind.out", false, &status);
    if (!path)
        path = find_newest(&names, "cachegrind.out", false, &status);
    const Runs runs = path ? runs_containing(arena, &(StringList){&path, 1, 1}) : (Runs){0};
    if (runs.count == 0)
        return FAIL(error, "no profile named, and no callgrind.out* here that is not empty; "
                           "record one with valgrind --tool=callgrind PROGRAM");
    *run = runs.items[0];
    const char *empty = find_newest(&names, "callgrind.out", true, &empty_status);
    if (empty && file_is_newer(&empty_status, &status) && !string_equal(empty, run->base))
        warnings_add(
            warnings,
            "passed over %s, which is newer but empty: its run was killed or is still going",
            empty);
    return true;
}
