#include "callsift/base/path.h"

#include "callsift/base/child.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_BYTES = 64 << 10 };

static bool is_separator(char c)
{
    return c == '/' || c == '\\';
}

Text path_tail(Text path, unsigned count)
{
    for (size_t i = path.length; i > 0; i--)
        if (is_separator(path.bytes[i - 1]) && --count == 0)
            return text_from(path, i);
    return path;
}

Text path_library_name(Text object)
{
    const Text base = path_tail(object, 1);
    for (Text rest = base; (rest.bytes = text_find(rest, ".so"));) {
        rest = text_between(rest.bytes + strlen(".so"), text_end(base));
        if (rest.length == 0 || rest.bytes[0] == '.')
            return text_between(base.bytes, rest.bytes);
    }
    return text_ends_with(base, ".dylib") || text_starts_with(base, "[") ? base : text_of("");
}

bool path_is_header(Text path)
{
    const Text base = path_tail(path, 1);
    const char *dot = text_find_last(base, '.');
    return !dot || text_is_one_of(text_between(dot + 1, text_end(base)),
                                  "h hh hpp hxx H tcc inc inl ipp tpp def");
}

bool path_has_tail(Text path, Text tail)
{
    if (tail.length > path.length)
        return false;
    const size_t start = path.length - tail.length;
    return text_equal(text_from(path, start), tail) &&
           (start == 0 || is_separator(path.bytes[start - 1]));
}

const char *path_tidy(Arena *arena, const char *path)
{
    char *tidy = text_copy(arena, text_of(path));
    const size_t root = path[0] == '/' ? 1 : 0;
    size_t length = root, names = 0;
    for (Text rest = text_of(path); rest.length > 0;) {
        const Text component = text_take_until(&rest, '/');
        if (component.length == 0 || text_is(component, "."))
            continue;
        if (text_is(component, "..") && names > 0) {
            while (length > root && tidy[--length] != '/')
                continue;
            names--;
            continue;
        }
        names += !text_is(component, "..");
        if (length > root)
            tidy[length++] = '/';
        memcpy(tidy + length, component.bytes, component.length);
        length += component.length;
    }
    tidy[length] = '\0';
    return tidy;
}

const char *path_working_directory(Arena *arena)
{
    char directory[4096];
    return getcwd(directory, sizeof directory) ? text_copy(arena, text_of(directory)) : NULL;
}

const char *path_real(Arena *arena, const char *path)
{
    char real[PATH_MAX];
    return realpath(path, real) ? text_copy(arena, text_of(real)) : NULL;
}

const char *path_parent(Arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? text_copy(arena, text_between(path, slash + (slash == path))) : ".";
}

const char *path_relative(Arena *arena, const char *folder, const char *path)
{
    Text from = text_of(folder), to = text_of(path);
    for (Text a = from, b = to;
         a.length > 0 && text_equal(text_take_until(&a, '/'), text_take_until(&b, '/'));) {
        from = a;
        to = b;
    }
    Buffer way = {.arena = arena};
    for (; from.length > 0; text_take_until(&from, '/'))
        buffer_add_string(&way, "../");
    buffer_add(&way, to);
    return buffer_text(&way).bytes;
}

bool path_is_within(const char *path, const char *folder)
{
    Text rest = text_of(path);
    return text_take_prefix(&rest, folder) && (rest.length == 0 || rest.bytes[0] == '/');
}

const char *path_project(Arena *arena, const char *folder)
{
    for (const char *above = folder; !string_equal(above, "/"); above = path_parent(arena, above))
        if (access(path_join(arena, above, ".git"), F_OK) == 0)
            return above;
    return folder;
}

bool path_make_folder(Arena *arena, const char *path, Error *error)
{
    for (const char *end = path; *end != '\0';) {
        end += 1 + strcspn(end + 1, "/");
        (void)mkdir(text_copy(arena, text_between(path, end)), 0777);
    }
    return access(path_join(arena, path, "."), W_OK) == 0 ||
           FAIL(error, "cannot make a folder to write in at %s: %s", path,
                error_reason(errno).text);
}

bool file_is_newer(const struct stat *a, const struct stat *b)
{
    if (a->st_mtime != b->st_mtime)
        return a->st_mtime > b->st_mtime;
#ifdef __APPLE__
    return false;
#else
    return a->st_mtim.tv_nsec > b->st_mtim.tv_nsec;
#endif
}

bool path_is_regular(const char *path, struct stat *status)
{
    return !string_equal(path, "-") && stat(path, status) == 0 && S_ISREG(status->st_mode);
}

int path_open_input(const char *path)
{
    return string_equal(path, "-") ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                   : open(path, O_RDONLY | O_CLOEXEC);
}

const char *path_temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && folder[0] != '\0' ? folder : "/tmp";
}

bool path_is_directory(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static int compare_strings(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void sort_strings(StringList *strings)
{
    if (strings->count > 1)
        qsort(strings->items, strings->count, sizeof(const char *), compare_strings);
}

bool path_list_directory(Arena *arena, const char *directory, StringList *names, Error *error)
{
    DIR *stream = opendir(directory);
    if (!stream)
        return FAIL(error, "%s: %s", directory, error_reason(errno).text);
    const struct dirent *entry;
    while (errno = 0, (entry = readdir(stream)))
        if (entry->d_name[0] != '.')
            VECTOR_PUSH(arena, names, text_copy(arena, text_of(entry->d_name)));
    const int problem = errno;
    (void)closedir(stream);
    if (problem != 0)
        return FAIL(error, "%s: %s", directory, error_reason(problem).text);
    sort_strings(names);
    return true;
}

const char *path_join(Arena *arena, const char *directory, const char *name)
{
    const bool has_slash = directory[0] == '\0' || text_ends_with(text_of(directory), "/");
    return arena_printf(arena, "%s%s%s", directory, has_slash ? "" : "/", name);
}

bool path_list_tree(Arena *arena, const char *directory, StringList *names, Error *error)
{
    StringList pending = {0};
    VECTOR_PUSH(arena, &pending, "");
    while (pending.count > 0) {
        const char *folder = pending.items[--pending.count];
        StringList entries = {0};
        if (!path_list_directory(arena, path_join(arena, directory, folder), &entries, error))
            return false;
        for (Id i = 0; i < entries.count; i++) {
            const char *name = path_join(arena, folder, entries.items[i]);
            struct stat status;
            const bool is_folder =
                lstat(path_join(arena, directory, name), &status) == 0 && S_ISDIR(status.st_mode);
            StringList *list = is_folder ? &pending : names;
            VECTOR_PUSH(arena, list, name);
        }
    }
    sort_strings(names);
    return true;
}

const char *path_map(Arena *arena, const StringList *rules, const char *path)
{
    for (Id i = 0; i < rules->count; i++) {
        Text replacement = text_of(rules->items[i]);
        const Text old = text_take_until(&replacement, '=');
        if (old.length == 0 || strncmp(path, old.bytes, old.length) != 0)
            continue;
        const char *rest = path + old.length;
        if (is_separator(old.bytes[old.length - 1]))
            rest--;
        if (*rest != '\0' && !is_separator(*rest))
            continue;
        if (*rest != '\0' && (replacement.length == 0 || text_ends_with(replacement, "/")))
            rest++;
        return arena_printf(arena, "%s%s", replacement.bytes, rest);
    }
    return path;
}

bool file_append(Buffer *buffer, const char *path, size_t most, Error *error)
{
    const int descriptor = open(path, O_RDONLY);
    ssize_t got = descriptor < 0 ? -1 : 1;
    for (size_t total = 0; got > 0 && total < most; total += (size_t)got) {
        got = read_some(descriptor, buffer_reserve(buffer, READ_BYTES), READ_BYTES);
        buffer->length += (size_t)MAX(got, 0);
    }
    const int problem = errno;
    if (descriptor >= 0)
        (void)close(descriptor);
    return got >= 0 || FAIL(error, "%s: %s", path, error_reason(problem).text);
}

const char *file_write_temporary(Arena *arena, const char *folder, Text bytes)
{
    char *path = arena_printf(arena, "%s/" TEMPORARY_PREFIX "XXXXXX", folder);
    const int descriptor = mkstemp(path);
    if (descriptor < 0)
        return NULL;
    for (ssize_t done = 1; done > 0 && bytes.length > 0;
         bytes = text_from(bytes, (size_t)MAX(done, 0)))
        done = write(descriptor, bytes.bytes, bytes.length);
    if (close(descriptor) == 0 && bytes.length == 0)
        return path;
    (void)unlink(path);
    return NULL;
}
