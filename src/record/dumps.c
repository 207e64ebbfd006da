#include "dumps.h"

#include "callsift/base/order.h"
#include "callsift/model/symbol.h"
#include "launch.h"

#include <inttypes.h>
#include <stdio.h>

#define SECURED_PREFIX "secured."

enum { HEADER_BYTES = 64 << 10 };

void dumps_secure(const char *scratch, uint64_t *secured)
{
    Arena arena = {0};
    StringList names = {0};
    Error ignored;
    path_list_directory(&arena, scratch, &names, &ignored);
    for (Id i = 0; i < names.count; i++) {
        struct stat status;
        const char *path = path_join(&arena, scratch, names.items[i]);
        // An empty file is yet to be opened again. One that is being written may move.
        if (text_starts_with(text_of(names.items[i]), DUMP_PREFIX) && stat(path, &status) == 0 &&
            status.st_size > 0)
            (void)rename(
                path, arena_printf(&arena, "%s/" SECURED_PREFIX "%" PRIu64, scratch, ++*secured));
    }
    arena_free(&arena);
}

static DumpCause cause_of(Text trigger)
{
    if (text_is(trigger, "Program termination"))
        return DUMP_AT_END;
    if (!text_take_prefix(&trigger, "--dump-before="))
        return DUMP_OF_USER;
    if (text_is_one_of(symbol_unversioned(trigger), LEADING_FUNCTIONS))
        return DUMP_AT_LEAD;
    if (text_is_one_of(trigger, FORK_FUNCTIONS))
        return DUMP_AT_FORK;
    if (text_is_one_of(trigger, CLONE_FUNCTIONS))
        return DUMP_AT_CLONE;
    return text_is_one_of(trigger, EXEC_FUNCTIONS) ? DUMP_AT_EXEC : DUMP_OF_USER;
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
            dump->cause = cause_of(line);
            return rest.length > 0 && dump->command && dump->pid > 0 && dump->number > 0;
        }
    }
    return false;
}

static bool read_header(Arena *arena, Dump *dump, Error *error)
{
    Arena scratch = {0};
    bool is_whole = false, ok = true;
    // Only a very long command needs the second try.
    for (int attempt = 0; attempt < 2 && ok && !is_whole; attempt++) {
        Buffer head = {.arena = &scratch};
        ok = file_append(&head, dump->path, attempt == 0 ? HEADER_BYTES : SIZE_MAX, error);
        is_whole = ok && parse_header(arena, buffer_text(&head), dump);
    }
    arena_free(&scratch);
    return is_whole ||
           (ok && FAIL(error, "Valgrind wrote a dump that is cut off in its header; is the disk "
                              "of the temporary folder full?"));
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

bool dumps_read(Arena *arena, const char *scratch, uint64_t root, Dumps *dumps, Error *error)
{
    StringList names = {0};
    Dumps found = {0};
    if (!path_list_directory(arena, scratch, &names, error))
        return false;
    for (Id i = 0; i < names.count; i++) {
        Dump dump = {path_join(arena, scratch, names.items[i])};
        if (!text_starts_with(text_of(names.items[i]), SECURED_PREFIX) ||
            stat(dump.path, &dump.status) != 0)
            continue;
        if (!read_header(arena, &dump, error))
            return false;
        VECTOR_PUSH(arena, &found, dump);
    }
    const Id *order =
        ids_sorted(arena, found.count, compare_dumps, &(DumpOrder){found.items, root});
    for (Id i = 0; i < found.count; i++)
        VECTOR_PUSH(arena, dumps, found.items[order[i]]);
    return true;
}

bool dump_is_before(const Dump *dump, const char *functions)
{
    Text trigger = text_of(dump->trigger);
    return text_take_prefix(&trigger, "--dump-before=") && text_is_one_of(trigger, functions);
}

// Whether "(12) name" or "(12)" is one of the functions. `ids` has those that were.
static bool names_one_of(Arena *arena, Text value, const char *functions, IdList *ids)
{
    uint64_t id = ID_NONE;
    Text name = value;
    if (text_take_prefix(&name, "(") && text_take_decimal(&name, &id) &&
        text_take_prefix(&name, ")"))
        value = text_trim(name);
    const bool is_named =
        value.length > 0 && text_is_one_of(symbol_unversioned(symbol_split(value).base), functions);
    if (is_named && id < ID_NONE)
        VECTOR_PUSH(arena, ids, (Id)id);
    for (Id i = 0; i < ids->count && value.length == 0; i++)
        if (ids->items[i] == id)
            return true;
    return is_named;
}

bool dump_has_call(const Dump *dump, const char *functions)
{
    Arena arena = {0};
    Buffer bytes = {.arena = &arena};
    Error ignored; // it will come up again when the dump is copied
    file_append(&bytes, dump->path, SIZE_MAX, &ignored);
    IdList ids = {0};
    bool found = false;
    for (Text rest = buffer_text(&bytes); rest.length > 0 && !found;) {
        Text line = text_take_until(&rest, '\n');
        if (text_take_prefix(&line, "cfn="))
            found = !functions || names_one_of(&arena, line, functions, &ids);
        else if (functions && (text_take_prefix(&line, "fn=") || text_take_prefix(&line, "jfn=")))
            names_one_of(&arena, line, functions, &ids);
    }
    arena_free(&arena);
    return found;
}
