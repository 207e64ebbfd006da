#include "callsift/symbols/source_store.h"

#include "callsift/base/child.h"
#include "callsift/base/order.h"
#include "callsift/base/path.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { CACHE_BYTES = 128 << 20, LARGEST_TEXT = CACHE_BYTES / 8, DISK_BLOCK = 4096 };

// NULL if the user has no such place.
static const char *find_cache(Arena *arena)
{
    const char *base = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    if (base && base[0] == '/')
        return path_join(arena, base, "callsift/sources");
    return home && home[0] == '/' ? path_join(arena, home, ".cache/callsift/sources") : NULL;
}

// Under sudo, HOME may be another user's, whose folders must stay theirs.
static bool make_private_folder(Arena *arena, const char *path)
{
    struct stat status;
    const char *existing = path;
    while (stat(existing, &status) != 0 && !string_equal(existing, "/"))
        existing = path_parent(arena, existing);
    if (status.st_uid != geteuid() && !(status.st_mode & S_ISVTX))
        return false;
    for (const char *end = path; *end != '\0';) {
        end += 1 + strcspn(end + 1, "/");
        (void)mkdir(text_copy(arena, text_between(path, end)), 0700);
    }
    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid();
}

// The time of a file says when it was last of use.
static bool touch(const char *path)
{
    return utimensat(AT_FDCWD, path, NULL, 0) == 0;
}

void source_store_keep(Text text, const Sha1 *hash)
{
    Arena arena = {0};
    const char *folder = find_cache(&arena);
    if (folder && text.length <= LARGEST_TEXT && make_private_folder(&arena, folder)) {
        const char *path = path_join(&arena, folder, hash->hex);
        const char *temporary = touch(path) ? NULL : file_write_temporary(&arena, folder, text);
        if (temporary && rename(temporary, path) != 0)
            (void)unlink(temporary);
    }
    arena_free(&arena);
}

static int newer_first(const void *context, Id a, Id b)
{
    const struct stat *files = context;
    return file_is_newer(&files[b], &files[a]) - file_is_newer(&files[a], &files[b]);
}

void source_store_trim(void)
{
    Arena arena = {0};
    const char *folder = find_cache(&arena);
    StringList names = {0};
    if (folder)
        path_list_directory(&arena, folder, &names, &(Error){""});
    struct stat *files = ARENA_NEW(&arena, struct stat, names.count);
    for (Id i = 0; i < names.count; i++)
        (void)lstat(path_join(&arena, folder, names.items[i]), &files[i]);
    const Id *order = ids_sorted(&arena, names.count, newer_first, files);
    uint64_t size = 0;
    for (Id i = 0; i < names.count; i++) {
        const char *name = names.items[order[i]];
        size += (uint64_t)MAX(files[order[i]].st_size, DISK_BLOCK);
        if (size > CACHE_BYTES && (sha1_parse(text_of(name), &(Sha1){""}) ||
                                   text_starts_with(text_of(name), TEMPORARY_PREFIX)))
            (void)unlink(path_join(&arena, folder, name));
    }
    arena_free(&arena);
}

static bool has_hash(Buffer *text, const Sha1 *hash)
{
    const Sha1 actual = sha1_of_blob(buffer_text(text));
    return sha1_equal(&actual, hash);
}

static bool find_in_cache(Arena *arena, const Sha1 *hash, Buffer *text)
{
    const char *folder = find_cache(arena),
               *path = folder ? path_join(arena, folder, hash->hex) : NULL;
    text->length = 0;
    if (!path || !path_is_regular(path, &(struct stat){0}) ||
        !file_append(text, path, LARGEST_TEXT + 1, &(Error){""}))
        return false;
    const bool is_whole = has_hash(text, hash);
    // A damaged copy would keep a good one out.
    if (is_whole)
        touch(path);
    else
        (void)unlink(path);
    return is_whole;
}

// The folder may be a stranger's, and a partial clone would run its remote's commands to fetch.
static bool find_in_git(const char *folder, const Sha1 *hash, Buffer *text)
{
    const char *const arguments[] = {
        "env", "GIT_ALLOW_PROTOCOL=none", "git", "-C", folder, "cat-file", "blob", hash->hex, NULL};
    text->length = 0;
    return child_read(arguments, text, NULL) == 0 && has_hash(text, hash);
}

bool source_store_find(const Sha1 *hash, const StringList *folders, Buffer *text)
{
    Arena arena = {0};
    bool is_found = find_in_cache(&arena, hash, text);
    for (Id i = 0; i < folders->count && !is_found; i++)
        is_found = find_in_git(folders->items[i], hash, text);
    arena_free(&arena);
    return is_found;
}
