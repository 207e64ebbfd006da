#include "scanners.h"

#include "../../src/read/callgrind/scan.h"

static bool tokens_equal(const Token *a, const Token *b)
{
    if (a->kind != b->kind || a->flags != b->flags || a->width != b->width || a->line != b->line)
        return false;
    if (a->kind <= TOKEN_BRANCH)
        return position_compare(a->position, b->position) == 0 &&
               (!(a->flags & HAS_CALLEE) || a->callee == b->callee);
    return a->text.offset == b->text.offset && a->text.length == b->text.length &&
           (!(a->flags & HAS_ID) || a->text.id == b->text.id);
}

static bool chunks_equal(const Chunk *a, const Chunk *b)
{
    bool equal = a->tokens.count == b->tokens.count && a->values.count == b->values.count &&
                 a->line_count == b->line_count && a->has_jumps == b->has_jumps &&
                 layout_equal(a->layout_after, b->layout_after);
    for (Id i = 0; equal && i < a->tokens.count; i++)
        equal = tokens_equal(&a->tokens.items[i], &b->tokens.items[i]);
    return equal && memcmp(a->values.items, b->values.items, a->values.count * sizeof(Cost)) == 0;
}

// `chunks` are two that hold the text.
static const char *find_deviant(Chunk *chunks, ScanOptions options, Layout layout)
{
    // To ask the CPU is slow in a virtual machine.
    static ScanMethod methods[MAX_SCAN_METHODS];
    static uint32_t count;
    if (count == 0)
        count = scan_list_methods(methods);
    for (uint32_t i = 0; i < count; i++) {
        Chunk *chunk = &chunks[i > 0];
        chunk->layout_before = layout;
        options.method = methods[i];
        scan_chunk(chunk, &options);
        if (!chunks_equal(&chunks[0], chunk))
            return methods[i].name;
    }
    return NULL;
}

const char *scanners_find_deviant(Text text, size_t layout_number)
{
    static const ScanOptions PURPOSES[] = {
        {.keeps_calls = false},
        {.keeps_calls = true},
        {.keeps_calls = true, .keeps_lines = true},
        {.keeps_calls = true, .keeps_lines = true, .folds = true},
        {.keeps_calls = true, .keeps_lines = true, .keeps_instructions = true},
        {.keeps_calls = true, .keeps_lines = true, .keeps_instructions = true, .folds = true},
    };
    static const struct {
        uint16_t events;
        const char *positions;
    } HEADERS[SCANNERS_LAYOUTS] = {{1, "line"},         {4, "line"},       {1, "instr line"},
                                   {13, "instr line"},  {2, "line instr"}, {3, "instr"},
                                   {2, "instr bb line"}};
    Chunk chunks[2] = {{.line_count = 0}};
    for (size_t i = 0; i < COUNT_OF(chunks); i++) {
        chunks[i].text.arena = &chunks[i].arena;
        buffer_add(&chunks[i].text, text);
        buffer_add_string(&chunks[i].text, "\n");
    }
    const char *deviant = NULL;
    for (size_t i = 0; !deviant && i < COUNT_OF(PURPOSES); i++) {
        const ScanOptions *options = &PURPOSES[i];
        Layout layout = {HEADERS[layout_number].events, .by_callgrind = true};
        layout_set_positions(&layout, options, text_of(HEADERS[layout_number].positions));
        deviant = find_deviant(chunks, *options, layout);
    }
    for (size_t i = 0; i < COUNT_OF(chunks); i++)
        arena_free(&chunks[i].arena);
    return deviant;
}
