#include "callsift/code/disassembly.h"

#include "callsift/base/child.h"
#include "callsift/base/number.h"

enum { LONGEST_INSTRUCTION = 16, READ_BYTES = 1 << 16 };

static bool run_objdump(const char *object, uint64_t first, uint64_t last, Buffer *output)
{
    Arena *arena = output->arena;
    const char *const arguments[] = {
        "objdump", "-d", "-C", "--no-show-raw-insn",
        arena_printf(arena, "--start-address=%s", number_hex(first).text),
        arena_printf(arena, "--stop-address=%s", number_hex(last + LONGEST_INSTRUCTION).text),
        // A name that starts with '-' or '@' would be an option.
        object[0] == '/' ? object : arena_printf(arena, "./%s", object), NULL};
    Child child;
    if (child_start(&child, arguments) != 0)
        return false;
    child_close_input(&child);
    ssize_t got;
    while ((got = read_some(child.output, buffer_reserve(output, READ_BYTES), READ_BYTES)) > 0)
        output->length += (size_t)got;
    return child_finish(&child) == 0 && got == 0;
}

// Lines up the operands, and drops the other runs of blanks.
static const char *tidy(Arena *arena, Text text)
{
    const Text mnemonic = text_take_word(&text);
    Buffer operands = {.arena = arena};
    for (Text word; (word = text_take_word(&text)).length > 0;) {
        buffer_add_string(&operands, " ");
        buffer_add(&operands, word);
    }
    const char *tidied =
        arena_printf(arena, "%-*.*s%s", operands.length > 0 ? 6 : 0, (int)mnemonic.length,
                     mnemonic.bytes, buffer_text(&operands).bytes);
    arena_release(arena, operands.bytes);
    return tidied;
}

bool disassemble(Arena *arena, const char *object, uint64_t first, uint64_t last,
                 Instructions *instructions)
{
    Buffer output = {.arena = arena};
    const bool ran = run_objdump(object, first, last, &output);
    for (Text rest = buffer_text(&output); ran && rest.length > 0;) {
        // "    1139:\tmov    %edi,%eax"
        Text line = text_trim(text_take_until(&rest, '\n'));
        uint64_t address;
        if (text_take_hex(&line, &address) && text_take_prefix(&line, ":\t") && address <= last &&
            (instructions->count == 0 || address > VECTOR_LAST(instructions).address))
            VECTOR_PUSH(arena, instructions, (Instruction){address, tidy(arena, line)});
    }
    arena_release(arena, output.bytes);
    return ran;
}
