// Folded stacks: "main;parse;read 12" on each line.
//
// A differential file has an old and a new count, "main;read 10 12", but that is also how a line
// looks whose last name ends in a number. So lines wait while both readings are possible. A
// differential file has two counts on every line and no stack twice, which bounds what waits.
#include "samples/folded_sum.h"

#include <inttypes.h>

typedef struct {
    Text stack;     // with the first of the two numbers
    size_t shorter; // its length without
    FoldedCount count;
    uint64_t line;
} WaitingLine;

typedef struct {
    Loader *loader;
    FoldedSum sum;
    bool has_one_count; // a line has shown that the file is not differential
    Arena arena;
    VECTOR(WaitingLine) waiting;
    Names stacks; // of the waiting lines, without either number
} FoldedReader;

// False if the line shows that the file is not differential.
static bool hold_line(FoldedReader *reader, Text stack, FoldedCount count)
{
    Text shorter, old;
    if (!folded_split(stack, &shorter, &old) || !folded_parse_count(old, &(FoldedCount){0}))
        return false;
    // With its blank, the empty stack is not a name that every table starts with.
    const uint32_t known = reader->stacks.texts.count;
    if (names_add(&reader->stacks, (Text){stack.bytes, shorter.length + 1}) < known)
        return false;
    const WaitingLine line = {{text_copy(&reader->arena, stack), stack.length},
                              shorter.length,
                              count,
                              reader->loader->line};
    VECTOR_PUSH(&reader->arena, &reader->waiting, line);
    return true;
}

static bool release_lines(FoldedReader *reader)
{
    Loader *loader = reader->loader;
    const uint64_t last_line = loader->line;
    for (Id i = 0; i < reader->waiting.count; i++) {
        const WaitingLine *line = &reader->waiting.items[i];
        const Text stack = {line->stack.bytes,
                            reader->has_one_count ? line->stack.length : line->shorter};
        loader->line = line->line;
        if (!folded_sum_add(&reader->sum, stack, line->count))
            return false;
    }
    loader->line = last_line;
    reader->waiting.count = 0;
    return true;
}

static bool read_stack(FoldedReader *reader, Text stack, Text number)
{
    Loader *loader = reader->loader;
    FoldedCount count;
    if (!folded_parse_count(number, &count))
        return loader_damage(loader, "the count '%.*s' is not a number from 0 up",
                             TEXT_QUOTED(number));
    if (count.coarse)
        warnings_add(loader->warnings, "%s:%" PRIu64 ": the count '%.*s' is rounded to millionths",
                     loader->path, loader->line, TEXT_QUOTED(number));
    if (!reader->has_one_count) {
        if (hold_line(reader, stack, count))
            return true;
        if (reader->waiting.count > 1 && loader->input->unterminated)
            return loader_damage(loader, "cut off: the lines before this one have two counts");
        reader->has_one_count = true;
        if (!release_lines(reader))
            return false;
    }
    return folded_sum_add(&reader->sum, stack, count);
}

static void skip_line(Loader *loader, Text line)
{
    if (line.length == 0 || line.bytes[0] == '#' || text_starts_with(line, "// "))
        return;
    warnings_add(loader->warnings, "%s:%" PRIu64 ": skipped a line that is not a stack and a count",
                 loader->path, loader->line);
    loader_doubt(loader, loader->input->unterminated ? "cut off" : "incomplete");
}

static bool read_lines(FoldedReader *reader)
{
    Loader *loader = reader->loader;
    Text line, stack, count;
    while (loader_next_line(loader, &line)) {
        if (!folded_split(line, &stack, &count))
            skip_line(loader, line);
        else if (!read_stack(reader, stack, count))
            return false;
    }
    if (reader->waiting.count > 0)
        warnings_add(loader->warnings,
                     "%s: each line has two counts, as in a differential file; these are the "
                     "second, of the new side",
                     loader->path);
    return loader_end_input(loader) && release_lines(reader);
}

bool folded_read(Loader *loader)
{
    FoldedReader reader = {.loader = loader};
    names_init(&reader.stacks, &reader.arena);
    const bool ok = folded_sum_begin(&reader.sum, loader) && read_lines(&reader) &&
                    loader_end_part(loader, NULL);
    arena_free(&reader.arena);
    return ok;
}
