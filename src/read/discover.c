// Which files are profiles, and which belong together.
#include "callsift/base/path.h"
#include "callsift/read/load.h"
#include "detect.h"
#include "loader.h"

#include <sys/stat.h>

static bool is_named_like_profile(const char *path)
{
    static const char *const MARKS[] = {"callgrind.", "cachegrind.", "massif.",
                                        ".out",       ".folded",     ".collapsed"};
    const char *base = path_base(path);
    for (size_t i = 0; i < COUNT_OF(MARKS); i++) {
        const char *found = strstr(base, MARKS[i]);
        const char *after = found ? found + strlen(MARKS[i]) : NULL;
        if (found && (MARKS[i][0] == '.' ? !is_letter(*after) : is_digit(*after)))
            return true;
    }
    return false;
}

bool path_holds_profile(const char *path, bool *holds, Error *error)
{
    struct stat status;
    *holds = string_equal(path, "-") || is_named_like_profile(path);
    if (*holds || stat(path, &status) != 0)
        return true;
    *holds = !S_ISREG(status.st_mode);
    if (*holds)
        return true;
    Input input;
    const bool ok = input_open(&input, path, error);
    *holds = ok && (input.source.codec || detect_format(input_sample(&input)).certain);
    input_close(&input);
    return ok;
}

static bool is_newer(const struct stat *a, const struct stat *b)
{
    if (a->st_mtime != b->st_mtime)
        return a->st_mtime > b->st_mtime;
#ifdef __APPLE__
    return false;
#else
    return a->st_mtim.tv_nsec > b->st_mtim.tv_nsec;
#endif
}

bool profile_find_newest(Arena *arena, const char **path, Error *error)
{
    static const char *const PREFIXES[] = {"callgrind.out", "cachegrind.out"};
    StringList names = {0};
    if (!path_list_directory(arena, ".", &names, error))
        return false;
    *path = NULL;
    for (size_t prefix = 0; prefix < COUNT_OF(PREFIXES) && !*path; prefix++) {
        struct stat newest = {0}, status;
        for (Id i = 0; i < names.count; i++) {
            const char *name = names.items[i];
            if (text_starts_with(text_of(name), PREFIXES[prefix]) && stat(name, &status) == 0 &&
                S_ISREG(status.st_mode) && status.st_size > 0 &&
                (!*path || is_newer(&status, &newest))) {
                *path = name;
                newest = status;
            }
        }
    }
    return *path || FAIL(error, "no profile named, and no callgrind.out* here that is not empty; "
                                "record one with valgrind --tool=callgrind PROGRAM");
}

// Cuts off the separator and a number of at least that many digits, if the text ends so.
static bool cut_number(Text *text, char separator, size_t least_digits)
{
    size_t start = text->length;
    while (start > 0 && is_digit(text->bytes[start - 1]))
        start--;
    if (text->length - start < least_digits || start == 0 || text->bytes[start - 1] != separator)
        return false;
    text->length = start - 1;
    return true;
}

Sibling path_sibling(const char *base, const char *path)
{
    Text rest = text_of(path);
    const bool is_thread = cut_number(&rest, '-', 2);
    if (is_thread && text_is(rest, base))
        return SIBLING_THREAD;
    return cut_number(&rest, '.', 1) && text_is(rest, base) ? SIBLING_DUMP : SIBLING_NONE;
}

RunBases run_bases(Arena *arena, const char *const *paths, const bool *empty, uint32_t count)
{
    RunBases bases;
    names_init(&bases.of_threads, arena);
    names_init(&bases.of_dumps, arena);
    for (Id i = 0; i < count; i++) {
        Text rest = text_of(empty[i] ? "" : paths[i]);
        if (cut_number(&rest, '-', 2))
            names_add(&bases.of_threads, rest);
        if (cut_number(&rest, '.', 1))
            names_add(&bases.of_dumps, rest);
    }
    return bases;
}

static bool sample_file(const char *path, bool *empty, bool *earlier_dump, Error *error)
{
    Input input;
    const bool ok = input_open(&input, path, error);
    if (ok) {
        const Text sample = input_sample(&input);
        const char *trigger = text_find(sample, "\ndesc: Trigger: ");
        *empty = sample.length == 0;
        *earlier_dump = trigger && !text_starts_with(text_between(trigger, text_end(sample)),
                                                     "\ndesc: Trigger: Program termination");
    }
    input_close(&input);
    return ok;
}

bool path_continues_run(const char *base, const char *path, bool *continues, Error *error)
{
    const Sibling sibling = path_sibling(base, path);
    bool ignored;
    *continues = false;
    // A run with a file for each thread leaves its base file empty.
    if (sibling == SIBLING_THREAD)
        return sample_file(base, continues, &ignored, error);
    return sibling == SIBLING_NONE || sample_file(path, &ignored, continues, error);
}
