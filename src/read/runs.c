// Which files belong to one run. A name says what a file might be, and its header what it is.
#include "callsift/base/names.h"
#include "callsift/base/order.h"
#include "callsift/base/path.h"
#include "callsift/read/files.h"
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

static bool agrees(Optional in_name, Optional in_header)
{
    return !in_name.given || !in_header.given || in_name.number == in_header.number;
}

// A run with one thread has no thread in its header, but may have one in its name.
static void read_tags(Arena *arena, RunFile *file)
{
    const TaggedName name = run_name_untag(arena, file->name.plain);
    if (!name.thread.given && !name.part.given)
        return;
    sample_header(file);
    file->is_tagged = file->part.given && agrees(name.part, file->part) &&
                      (file->own_thread.given ? agrees(name.thread, file->own_thread)
                                              : agrees(name.thread, (Optional){true, 1}));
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
        while (end < paths->count && text_equal(files[order[end]].base, files[order[start]].base))
            end++;
        VECTOR_PUSH(arena, &runs, gather_run(arena, files, order + start, end - start));
    }
    return runs;
}

Runs runs_of_folder(Arena *arena, const StringList *paths)
{
    Runs runs = runs_group(arena, paths);
    Names bases;
    IdList run_of = {0}; // by base
    names_init(&bases, arena);
    uint32_t kept = 0;
    // A name sorts before the same name with more at its end.
    for (Id i = 0; i < runs.count; i++) {
        const Run run = runs.items[i];
        Id *latest =
            id_list_slot(arena, &run_of, names_add(&bases, run_name_current(text_of(run.base))));
        for (Id k = 0; *latest != ID_NONE && k < run.paths.count; k++)
            VECTOR_PUSH(arena, &runs.items[*latest].surplus, run.paths.items[k]);
        if (*latest == ID_NONE)
            runs.items[ *latest = kept++] = run;
    }
    runs.count = kept;
    return runs;
}

// The first line that gives it, in Callgrind's, Massif's or DHAT's way; or nothing.
static Text find_command(Text header)
{
    while (header.length > 0) {
        Text line = text_take_until(&header, '\n');
        if (text_take_prefix(&line, "cmd:"))
            return text_trim(line);
        if (text_take_prefix(&line, ",\"cmd\":\""))
            return (Text){line.bytes, line.length - text_ends_with(line, "\"")};
    }
    return text_of("");
}

const char *run_describe_without_pid(Arena *arena, const Run *run, uint64_t *pid)
{
    if (!strpbrk(path_base(run->base), "0123456789"))
        return NULL;
    RunFile file = {run->paths.items[run->paths.count - 1]};
    sample_header(&file);
    const char *pattern = run_name_mask_pid(arena, run->base, &file.pid);
    if (!pattern || !file.is_sampled)
        return NULL;
    *pid = file.pid.number;
    Input input;
    Text command = find_command(open_header(&input, file.path));
    const Text program = path_tail(text_take_word(&command), 1);
    const char *description =
        program.length > 0 ? arena_printf(arena, "%s (%.*s%s%.*s)", pattern, (int)program.length,
                                          program.bytes, text_trim(command).length > 0 ? " " : "",
                                          (int)text_trim(command).length, text_trim(command).bytes)
                           : NULL;
    input_close(&input);
    return description;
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
