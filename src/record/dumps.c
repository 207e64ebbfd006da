// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): macOS hides O_NOFOLLOW
#define _DARWIN_C_SOURCE

#include "dumps.h"

#include "callsift/base/order.h"
#include "callsift/record/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

// A program that root starts may become another user. The scratch folder keeps all other users away
// from the inbox, which the program reaches through a descriptor.
bool dump_folder_make(Arena *arena, DumpFolder *folder, Error *error)
{
    const char *scratch = scratch_make(arena, error);
    if (!scratch)
        return false;
    *folder = (DumpFolder){scratch, path_join(arena, scratch, "inbox"),
                           geteuid() == 0 && path_is_directory(OWN_DESCRIPTORS)};
    if (mkdir(folder->inbox, 0700) == 0 && (!folder->is_shared || chmod(folder->inbox, 0777) == 0))
        return true;
    error_set(error, "cannot make %s: %s", folder->inbox, error_reason(errno).text);
    dump_folder_remove(arena, folder);
    return false;
}

void dump_folder_remove(Arena *arena, const DumpFolder *folder)
{
    scratch_remove(arena, folder->inbox);
    scratch_remove(arena, folder->scratch);
}

bool dump_is_plain_file(const char *path, struct stat *status)
{
    return lstat(path, status) == 0 && S_ISREG(status->st_mode) && status->st_nlink == 1;
}

static void share_file(const char *path, const struct stat *expected)
{
    struct stat status;
    const int descriptor = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
    if (descriptor < 0)
        return;
    if (fstat(descriptor, &status) == 0 && same_file(&status, expected))
        (void)fchmod(descriptor, 0666);
    (void)close(descriptor);
}

void dumps_move_aside(DumpFolder *folder)
{
    Arena arena = {0};
    StringList names = {0};
    Error ignored;
    path_list_directory(&arena, folder->inbox, &names, &ignored);
    for (Id i = 0; i < names.count; i++) {
        struct stat status;
        const char *path = path_join(&arena, folder->inbox, names.items[i]);
        if (!dump_is_plain_file(path, &status))
            continue;
        // Valgrind goes on writing a file that is renamed, but it has yet to open an empty one.
        if (status.st_size > 0)
            (void)rename(
                path, arena_printf(&arena, "%s/%" PRIu64, folder->scratch, ++folder->moved_count));
        else if (folder->is_shared && !(status.st_mode & S_IWOTH))
            share_file(path, &status);
    }
    arena_free(&arena);
}

// False if the header is not whole.
static bool parse_header(Arena *arena, Text rest, Dump *dump)
{
    while (rest.length > 0) {
        Text line = text_take_until(&rest, '\n');
        if (text_take_prefix(&line, "pid: ")) {
            text_to_decimal(line, &dump->pid);
        } else if (text_take_prefix(&line, "part: ")) {
            text_to_decimal(line, &dump->number);
        } else if (text_take_prefix(&line, "thread: ")) {
            text_to_decimal(line, &dump->thread);
        } else if (text_take_prefix(&line, "cmd:")) {
            dump->command = text_copy(arena, line);
        } else if (text_take_prefix(&line, "desc: Timerange: Basic block ")) {
            if (text_take_decimal(&line, &dump->start) && text_take_prefix(&line, " - "))
                text_take_decimal(&line, &dump->end);
        } else if (text_take_prefix(&line, "desc: Trigger: ")) {
            dump->trigger = text_copy(arena, line);
            return rest.length > 0 && dump->command && dump->pid > 0 && dump->number > 0;
        }
    }
    return false;
}

// Callgrind ends a dump with "totals: 5 3", and does not notice when a write fails.
static void parse_last_line(Text text, Dump *dump)
{
    const char *start = text_find_last((Text){text.bytes, text.length - 1}, '\n');
    Text line = text_between(start ? start + 1 : text.bytes, text_end(text));
    dump->is_cut = !text_ends_with(line, "\n") || !text_take_prefix(&line, "totals: ");
    dump->has_cost = !text_is(line, "0\n");
}

typedef struct {
    const Dump *dumps;
    uint64_t root;
} DumpOrder;

// Numbers begin anew after an exec, which takes far longer than a tick of the files' clock.
static int compare_dumps(const void *context, Id a, Id b)
{
    const DumpOrder *by = context;
    const Dump *left = &by->dumps[a], *right = &by->dumps[b];
    if (left->pid != right->pid)
        return COMPARE(left->pid == by->root ? 0 : left->pid,
                       right->pid == by->root ? 0 : right->pid);
    const int order =
        file_is_newer(&left->status, &right->status) - file_is_newer(&right->status, &left->status);
    if (order != 0)
        return order;
    return left->number != right->number ? COMPARE(left->number, right->number)
                                         : COMPARE(left->thread, right->thread);
}

bool dumps_read(Arena *arena, const DumpFolder *folder, const Triggers *triggers, uint64_t root,
                Dumps *dumps, Error *error)
{
    StringList names = {0};
    Dumps found = {0};
    Buffer bytes = {.arena = arena};
    if (!path_list_directory(arena, folder->scratch, &names, error))
        return false;
    for (Id i = 0; i < names.count; i++) {
        Dump dump = {path_join(arena, folder->scratch, names.items[i])};
        bytes.length = 0;
        if (dump_is_plain_file(dump.path, &dump.status) &&
            !file_append(&bytes, dump.path, SIZE_MAX, error))
            return false;
        if (!parse_header(arena, buffer_text(&bytes), &dump))
            continue;
        parse_last_line(buffer_text(&bytes), &dump);
        dump.cause = triggers_find_cause(triggers, dump.trigger);
        VECTOR_PUSH(arena, &found, dump);
    }
    arena_release(arena, bytes.bytes);
    const Id *order =
        ids_sorted(arena, found.count, compare_dumps, &(DumpOrder){found.items, root});
    for (Id i = 0; i < found.count; i++)
        VECTOR_PUSH(arena, dumps, found.items[order[i]]);
    return true;
}
