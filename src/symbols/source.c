#include "callsift/symbols/source.h"

#include "callsift/base/child.h"
#include "callsift/base/path.h"
#include "callsift/symbols/source_store.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { LARGEST_SOURCE = 1 << 28, LONGEST_PATH = 4096 };

static bool try_path(const char *path, SourceFile *file)
{
    file->label = file->path = path;
    return stat(path, &file->status) == 0 && S_ISREG(file->status.st_mode) &&
           access(path, R_OK) == 0;
}

static bool try_directories(Arena *arena, const SourceSearch *search, const char *tail,
                            SourceFile *file)
{
    const StringList *directories = &search->directories;
    for (Id i = 0; i < directories->count; i++) {
        const char *directory = path_join(arena, directories->items[i], "");
        if (try_path(arena_printf(arena, "%s%s", directory, tail), file)) {
            file->label = arena_printf(arena, "%s + %s", directory, tail);
            return true;
        }
    }
    return false;
}

bool file_find(Arena *arena, const SourceSearch *search, const char *name, SourceFile *file)
{
    if (name[0] == '\0' || string_equal(name, "???") || strlen(name) > LONGEST_PATH)
        return false;
    const char *mapped = path_map(arena, &search->path_maps, name);
    if (try_path(mapped, file) || (mapped != name && try_path(name, file)))
        return true;
    for (const char *tail = mapped; *tail != '\0'; tail += strspn(tail, "/\\")) {
        if (try_directories(arena, search, tail, file))
            return true;
        tail += strcspn(tail, "/\\");
    }
    return false;
}

bool source_find(Arena *arena, const SourceSearch *search, const char *name, SourceFile *file)
{
    return file_find(arena, search, name, file) && file->status.st_size <= LARGEST_SOURCE;
}

bool file_check_kept(const SourceSearch *search, const SourceFile *file, Error *error)
{
    struct stat output;
    return !search->output || stat(search->output, &output) != 0 ||
           !same_file(&output, &file->status) ||
           FAIL(error, "the report would overwrite the input %s; name another file", file->path);
}

bool source_read(const SourceSearch *search, const SourceFile *file, Buffer *text, Error *error)
{
    if (!file_check_kept(search, file, error))
        return false;
    // No more than the size that stat gave: some regular files never end.
    const size_t size = (size_t)file->status.st_size;
    text->length = 0;
    buffer_reserve(text, size + 1);
    const int descriptor = open(file->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    ssize_t got = descriptor < 0 ? -1 : 1;
    while (got > 0 && text->length < size)
        if ((got = read_some(descriptor, text->bytes + text->length, size - text->length)) > 0)
            text->length += (size_t)got;
    const int problem = errno;
    if (descriptor >= 0)
        (void)close(descriptor);
    return got >= 0 || FAIL(error, "%s: cannot read: %s", file->path, error_reason(problem).text);
}

void source_warn_if_newer(const SourceFile *file, const char *profile_path, Warnings *warnings)
{
    struct stat recorded;
    if (stat(profile_path, &recorded) == 0 && S_ISREG(recorded.st_mode) &&
        file->status.st_mtime > recorded.st_mtime)
        warnings_add(warnings,
                     "%s is newer than the profile, so its costs may stand beside the wrong lines",
                     file->path);
}

void source_warn_short(const SourceFile *file, Warnings *warnings)
{
    warnings_add(warnings,
                 "%s ends before lines that have costs: it may not be the file that was compiled",
                 file->path);
}

// The file may be gone, and its folder with it.
static bool find_elsewhere(const SourceCache *cache, const char *name, const SourceText *text,
                           const Sha1 *hash, Buffer *contents)
{
    Arena *arena = cache->arena;
    const StringList *directories = &cache->search->directories;
    StringList folders = {0};
    const char *near =
        text->found ? text->file.path : path_map(arena, &cache->search->path_maps, name);
    for (size_t length = SIZE_MAX; strlen(near) < length && !path_is_directory(near);
         near = path_parent(arena, near))
        length = strlen(near);
    VECTOR_PUSH(arena, &folders, near);
    VECTOR_PUSH(arena, &folders, ".");
    for (Id i = 0; i < directories->count; i++)
        VECTOR_PUSH(arena, &folders, directories->items[i]);
    return source_store_find(hash, &folders, contents);
}

static bool find_text(const SourceCache *cache, const char *name, SourceText *text, Error *error)
{
    const Sha1 *hash = profile_source_hash(cache->profile, text_of(name));
    Buffer now = {.arena = cache->arena}, then = {.arena = cache->arena};
    text->found = source_find(cache->arena, cache->search, name, &text->file);
    if (text->found && !source_read(cache->search, &text->file, &now, error))
        return false;
    text->bytes = buffer_text(&now);
    const Sha1 actual = hash && text->found ? sha1_of_blob(text->bytes) : (Sha1){""};
    text->is_built = hash && sha1_equal(hash, &actual);
    if (hash && !text->is_built && strlen(name) <= LONGEST_PATH &&
        find_elsewhere(cache, name, text, hash, &then))
        *text = (SourceText){true, true, true, {name, name}, buffer_text(&then)};
    else if (cache->warnings && text->found && hash && !text->is_built)
        warnings_add(cache->warnings,
                     "%s has changed since it was built, and the old text is neither in git nor in "
                     "the cache, so its costs may stand beside the wrong lines",
                     text->file.path);
    else if (cache->warnings && text->found && profile_doubts_source(cache->profile, text_of(name)))
        warnings_add(cache->warnings,
                     "%s may not be the text that was built, so its costs may stand beside the "
                     "wrong lines; build and record again",
                     text->file.path);
    else if (cache->warnings && text->found && !hash)
        source_warn_if_newer(&text->file, cache->profile->origin.path, cache->warnings);
    return true;
}

bool source_cache_get(SourceCache *cache, const char *name, SourceText *text, Error *error)
{
    if (!cache->names.arena)
        names_init(&cache->names, cache->arena);
    const NameId id = names_add(&cache->names, text_of(name));
    while (cache->texts.count < MAX(id, NAME_UNKNOWN + 1))
        VECTOR_PUSH(cache->arena, &cache->texts, (SourceText){.found = false});
    if (id == cache->texts.count) {
        SourceText found = {.found = false};
        if (!find_text(cache, names_string(&cache->names, id), &found, error))
            return false;
        for (Text rest = found.bytes; rest.length > 0;) {
            Text line = text_take_until(&rest, '\n');
            line.length -= text_ends_with(line, "\r");
            VECTOR_PUSH(cache->arena, &found.lines, line);
        }
        VECTOR_PUSH(cache->arena, &cache->texts, found);
    }
    *text = cache->texts.items[id];
    return true;
}
