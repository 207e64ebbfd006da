// Which files belong to one run. A name says what a file might be, and its header what it is.
#include "callsift/base/names.h"
#include "callsift/base/order.h"
#include "callsift/base/path.h"
#include "callsift/read/files.h"
#include "heap/memcheck_line.h"
#include "input.h"
#include "run_names.h"

#include <sys/stat.h>

typedef struct {
    const char *path;
    RunName name;
    Text base;
    Optional dump, thread; // the name's numbers, if they are such
    bool is_tagged;

    // From the header
    bool is_sampled, is_empty;
    bool is_early; // it was dumped before the program ended
    Optional pid, part, own_thread;
} RunFile;

static void take_number(Text line, const char *key, Optional *field)
{
    if (!field->given && text_take_prefix(&line, key))
        field->given = text_to_decimal(text_trim(line), &field->number);
}

// A run may have thousands of files, and nearly every header is short. To name one dump of 200
// takes 1.5 times as long with whole samples.
static Text open_header(Input *input, const char *path)
{
    enum { USUAL_HEADER_BYTES = 2048 };
    Error ignored; // whoever reads the file will meet it again
    if (input_open_sampling(input, (ByteOrigin){path, -1}, USUAL_HEADER_BYTES, &ignored) &&
        text_find(input_sample(input), "\nevents:"))
        return input_sample(input);
    input_close(input);
    return input_open(input, path, &ignored) ? input_sample(input) : text_of("");
}

static void sample_header(RunFile *file)
{
    struct stat status;
    if (file->is_sampled || !path_is_regular(file->path, &status))
        return;
    file->is_sampled = true;
    Input input;
    Text rest = open_header(&input, file->path);
    file->is_empty = rest.length == 0;
    while (rest.length > 0 && !text_starts_with(rest, "events:")) {
        Text line = text_take_until(&rest, '\n');
        take_number(line, "pid:", &file->pid);
        take_number(line, "part:", &file->part);
        take_number(line, "thread:", &file->own_thread);
        if (text_take_prefix(&line, "desc: Trigger: "))
            file->is_early = !text_starts_with(line, "Program termination");
    }
    input_close(&input);
}

static bool same_number(Optional a, Optional b)
{
    return a.given && b.given && a.number == b.number;
}

// A run with one thread has no thread in its header, but may have one in its name.
static void read_tags(Arena *arena, RunFile *file)
{
    const TaggedName name = run_name_untag(arena, file->name.plain);
    if (!name.part.given)
        return;
    sample_header(file);
    file->is_tagged = same_number(name.part, file->part) &&
                      name.thread.number == (file->own_thread.given ? file->own_thread.number : 1);
    if (!file->is_tagged)
        return;
    file->base = name.base;
    file->thread = name.thread;
    file->dump = file->is_early ? name.part : (Optional){false};
}

static RunFile describe(Arena *arena, const char *path)
{
    RunFile file = {path, run_name_split(path)};
    const RunName *name = &file.name;
    file.base = name->plain;
    read_tags(arena, &file);
    if (file.is_tagged)
        return file;
    if (name->thread.given || name->dump.given)
        sample_header(&file);
    if (same_number(name->thread, file.own_thread)) {
        file.thread = name->thread;
        file.base = name->without_thread;
    }
    if (file.is_early && same_number(name->dump, file.part) &&
        file.thread.given == name->thread.given) {
        file.dump = name->dump;
        file.base = name->without_dump;
    }
    return file;
}

static bool is_base(const RunFile *file)
{
    return !file->dump.given && !file->thread.given && !file->is_tagged;
}

static int newer_first(const char *a, const char *b)
{
    struct stat left, right;
    return stat(a, &left) == 0 && stat(b, &right) == 0
               ? COMPARE(file_is_newer(&right, &left), file_is_newer(&left, &right))
               : 0;
}

// The base, then the threads' last dumps, then the earlier dumps in their order.
static int run_order(const void *context, Id a, Id b)
{
    const RunFile *files = context, *left = &files[a], *right = &files[b];
    int order = text_compare(left->base, right->base);
    if (order == 0)
        order = COMPARE(left->is_tagged, right->is_tagged);
    if (order == 0)
        order = COMPARE(left->dump.number, right->dump.number);
    if (order == 0)
        order = COMPARE(left->thread.number, right->thread.number);
    if (order == 0)
        order = newer_first(left->path, right->path);
    return order != 0 ? order : strcmp(left->path, right->path);
}

// A run overwrites the files of an earlier one under its name, but only as many as it has itself.
// `last` holds the run's last dump, or else its first.
static bool is_left_over(const RunFile *file, const RunFile *last)
{
    if (!file->pid.given || !last->pid.given)
        return false;
    return file->pid.number != last->pid.number || file->thread.given != last->thread.given ||
           (!last->is_early && last->part.given &&
            (file->is_early ? file->part.number >= last->part.number
                            : file->part.number != last->part.number));
}

static Run gather_run(Arena *arena, RunFile *files, const Id *order, uint32_t count)
{
    RunFile *first = &files[order[0]];
    Run run = {text_copy(arena, first->base), is_base(first), first->is_tagged};
    if (count > 1)
        sample_header(first);
    const RunFile *last = &files[order[count > 1 && first->is_empty]];
    for (Id i = 0; i < count; i++) {
        const RunFile *file = &files[order[i]];
        const bool is_copy = i > 0 && text_equal(file->name.plain, files[order[i - 1]].name.plain);
        const bool is_surplus = is_copy || (file != last && is_left_over(file, last));
        VECTOR_PUSH(arena, is_surplus ? &run.surplus : &run.paths, file->path);
        run.final_count += !is_surplus && !file->dump.given;
    }
    return run;
}

Runs runs_group(Arena *arena, const StringList *paths)
{
    RunFile *files = ARENA_NEW(arena, RunFile, paths->count);
    for (Id i = 0; i < paths->count; i++)
        files[i] = describe(arena, paths->items[i]);
    const Id *order = ids_sorted(arena, paths->count, run_order, files);
    Runs runs = {0};
    for (Id start = 0, end = 0; start < paths->count; start = end) {
        while (end < paths->count && text_equal(files[order[end]].base, files[order[start]].base) &&
               files[order[end]].is_tagged == files[order[start]].is_tagged)
            end++;
        VECTOR_PUSH(arena, &runs, gather_run(arena, files, order + start, end - start));
    }
    return runs;
}

// As Callgrind, Massif, DHAT and Memcheck give them. The command may stay empty.
static Text find_process(Text header, Optional *pid)
{
    Text command = text_of("");
    while (header.length > 0 && (command.length == 0 || !pid->given)) {
        Text line = text_trim(text_take_until(&header, '\n'));
        const LogLine logged = log_line_parse(line);
        if (logged.kind == LOG_COMMAND) {
            *pid = (Optional){true, logged.process};
            return logged.text;
        }
        if (text_take_prefix(&line, "pid:") || text_take_prefix(&line, "<pid>") ||
            text_take_prefix(&line, ",\"pid\":")) {
            line = text_trim(line);
            pid->given = pid->given || text_take_decimal(&line, &pid->number);
        } else if (command.length > 0) {
            continue;
        } else if (text_take_prefix(&line, "cmd:")) {
            command = text_trim(line);
        } else if (text_take_prefix(&line, ",\"cmd\":\"")) {
            command = (Text){line.bytes, line.length - text_ends_with(line, "\"")};
        } else if (text_take_prefix(&line, "<line>Command: ")) {
            command = text_take_until(&line, '<');
        }
    }
    return command;
}

RunIdentity run_identify(Arena *arena, const Run *run)
{
    RunIdentity identity = {NULL};
    const char *path = VECTOR_LAST(&run->paths);
    if (!strpbrk(path_base(run->base), "0123456789") || !path_is_regular(path, &(struct stat){0}))
        return identity;
    Input input;
    Optional pid = {false};
    Text command = find_process(open_header(&input, path), &pid);
    const bool is_of_process = pid.given || command.length > 0;
    identity.non_patterns = run_name_mask_numbers(arena, run->base, &pid, &identity.pattern);
    identity.pattern = is_of_process ? identity.pattern : NULL;
    identity.pid = pid.number;
    identity.program = text_copy(arena, text_take_word(&command));
    command = text_trim(command);
    identity.arguments = arena_printf(arena, "%s%.*s", command.length > 0 ? " " : "",
                                      (int)command.length, command.bytes);
    input_close(&input);
    return identity;
}

static bool has_name(const Names *names, Text name)
{
    return name.length > 0 && names_find(names, name) != ID_NONE;
}

// `folder` is empty, or ends in a slash.
static void add_candidates(Arena *arena, const char *folder, const Names *bases, StringList *paths)
{
    StringList names = {0};
    Error ignored; // a folder may be searchable and yet not readable
    if (!path_list_directory(arena, folder[0] ? folder : ".", &names, &ignored))
        return;
    for (Id i = 0; i < names.count; i++) {
        const char *path = arena_printf(arena, "%s%s", folder, names.items[i]);
        const RunName name = run_name_split(path);
        if (has_name(bases, name.plain) || has_name(bases, name.without_thread) ||
            has_name(bases, name.without_dump) ||
            has_name(bases, run_name_untag(arena, name.plain).base))
            VECTOR_PUSH(arena, paths, path);
    }
}

Runs runs_containing(Arena *arena, const StringList *paths)
{
    Names bases, folders;
    names_init(&bases, arena);
    names_init(&folders, arena);
    for (Id i = 0; i < paths->count; i++)
        names_add(&bases, describe(arena, paths->items[i]).base);
    StringList candidates = {0};
    for (Id i = 0; i < paths->count; i++) {
        const Text folder = text_between(paths->items[i], path_base(paths->items[i]));
        const uint32_t known = names_count(&folders);
        if (names_add(&folders, folder.length > 0 ? folder : text_of(".")) == known)
            add_candidates(arena, text_copy(arena, folder), &bases, &candidates);
    }
    Runs runs = runs_group(arena, &candidates);
    uint32_t kept = 0;
    for (Id i = 0; i < runs.count; i++)
        if (has_name(&bases, text_of(runs.items[i].base)))
            runs.items[kept++] = runs.items[i];
    runs.count = kept;
    return runs;
}
