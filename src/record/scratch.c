// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): macOS hides mkdtemp
#define _DARWIN_C_SOURCE

#include "callsift/record/scratch.h"

#include "callsift/base/hash.h"
#include "callsift/base/path.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

const char *scratch_make(Arena *arena, Error *error)
{
    const char *parent = path_temporary_folder();
    // The program may change its directory.
    const char *absolute = path_real(arena, parent);
    const char *path =
        mkdtemp(arena_printf(arena, "%s/callsift-XXXXXX", absolute ? absolute : parent));
    if (!path)
        error_set(error, "cannot make a temporary folder in %s: %s; set TMPDIR to another", parent,
                  error_reason(errno).text);
    return path;
}

void scratch_remove(Arena *arena, const char *path)
{
    StringList names = {0};
    Error ignored;
    path_list_directory(arena, path, &names, &ignored);
    for (Id i = 0; i < names.count; i++)
        (void)unlink(path_join(arena, path, names.items[i]));
    (void)rmdir(path);
}

bool scratch_make_twin(Arena *arena, const char *model, ScratchTwin *twin, Error *error)
{
    enum { GOOD_LENGTH = 8, ATTEMPTS = 100 };
    static const char LETTERS[] = "abcdefghijklmnopqrstuvwxyz0123456789";
    const char *parent = path_real(arena, path_temporary_folder());
    const size_t start = parent ? strlen(path_join(arena, parent, "")) : SIZE_MAX;
    const size_t length = strlen(model);
    size_t end = start < length ? MIN(start + GOOD_LENGTH, length) : 0;
    end += strcspn(model + end, "/");
    // A build may write in ../build, so the twin lies inside its top if there is room.
    const bool adds_level = end == length && start + strlen("t/x") <= length;
    end -= adds_level ? strlen("/x") : 0;
    const uint64_t seed = hash_new_seed();
    for (uint64_t attempt = 0; attempt < ATTEMPTS && end > start; attempt++) {
        Buffer top = {.arena = arena};
        buffer_add_string(&top, path_join(arena, parent, ""));
        while (top.length < end) {
            const uint64_t key[] = {attempt, top.length};
            buffer_add(&top,
                       (Text){&LETTERS[hash_bytes(seed, key, sizeof key) % strlen(LETTERS)], 1});
        }
        *twin = (ScratchTwin){buffer_text(&top).bytes};
        twin->path = arena_printf(arena, "%s%s", twin->top, adds_level ? "/x" : model + end);
        if (mkdir(twin->top, 0700) == 0)
            return true;
    }
    twin->top = twin->path = scratch_make(arena, error);
    return twin->top != NULL;
}

// A build may leave folders that nobody can write in.
static int open_up(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)place;
    if (kind == FTW_D || kind == FTW_DNR)
        (void)chmod(path, 0700);
    return 0;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    (void)remove(path);
    return 0;
}

void scratch_remove_tree(const char *path)
{
    enum { OPEN_FOLDERS = 16 };
    (void)nftw(path, open_up, OPEN_FOLDERS, FTW_PHYS | FTW_MOUNT);
    (void)nftw(path, remove_entry, OPEN_FOLDERS, FTW_PHYS | FTW_MOUNT | FTW_DEPTH);
}
