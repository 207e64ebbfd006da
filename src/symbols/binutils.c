#include "callsift/symbols/binutils.h"

#include "callsift/base/child.h"
#include "callsift/base/number.h"

enum { LONGEST_INSTRUCTION = 16 };

// `arguments` begin with GNU's name for the program, and may be changed.
static ToolResult ask(const char **arguments, const char *other, Text input, LineHandler *handle,
                      void *context)
{
    int status = child_ask(arguments, input, handle, context);
    if (status == CHILD_NOT_FOUND) {
        arguments[0] = other;
        status = child_ask(arguments, input, handle, context);
    }
    if (status == CHILD_NOT_FOUND)
        return TOOL_IS_MISSING;
    return status == 0 ? TOOL_ANSWERED : TOOL_FAILED;
}

// A name that starts with '-' or '@' would be an option.
static const char *as_operand(Arena *arena, const char *path)
{
    return path[0] == '/' ? path : arena_printf(arena, "./%s", path);
}

// ---- objdump

typedef struct {
    Arena *arena;
    uint64_t last;
    Instructions *instructions;
} Listing;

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

// "    1139:\tmov    %edi,%eax", where LLVM has blanks before the tab.
static void read_instruction(void *context, Text line)
{
    const Listing *listing = context;
    Instructions *instructions = listing->instructions;
    uint64_t address;
    line = text_trim(line);
    if (text_take_hex(&line, &address) && text_take_prefix(&line, ":") &&
        memchr(line.bytes, '\t', line.length) && address <= listing->last &&
        (instructions->count == 0 || address > VECTOR_LAST(instructions).address))
        VECTOR_PUSH(listing->arena, instructions,
                    (Instruction){address, tidy(listing->arena, line)});
}

bool disassemble(Arena *arena, const char *object, uint64_t first, uint64_t last,
                 Instructions *instructions)
{
    const char *arguments[] = {
        "objdump",
        "-d",
        "-C",
        "--no-show-raw-insn",
        arena_printf(arena, "--start-address=%s", number_hex(first).text),
        arena_printf(arena, "--stop-address=%s", number_hex(last + LONGEST_INSTRUCTION).text),
        as_operand(arena, object),
        NULL};
    return ask(arguments, "llvm-objdump", text_of(""), read_instruction,
               &(Listing){arena, last, instructions}) == TOOL_ANSWERED;
}

// x86's fwait is one byte, and objdump shows it and the next instruction of the FPU as one.
bool instruction_covers(const Instruction *instruction, uint64_t address)
{
    return address == instruction->address + 1 && instruction->text[0] == 'f';
}

// ---- addr2line

typedef struct {
    Arena *arena;
    Names *names;
    SourceChains *chains;
    NameId function; // of the frame whose place comes next, or ID_NONE
    uint64_t answers;
    bool skips_place; // of a frame of a first answer
} Symbolizing;

static NameId name_or_unknown(Names *names, Text name)
{
    return name.length == 0 || text_is(name, "??") ? NAME_UNKNOWN : names_add(names, name);
}

// An address, and then two lines for each frame: "parse", and "a.c:12 (discriminator 1)".
static void read_frame(void *context, Text line)
{
    Symbolizing *state = context;
    SourceChains *chains = state->chains;
    if (state->skips_place) {
        state->skips_place = false;
    } else if (state->function != ID_NONE) {
        const char *colon = text_find_last(line, ':');
        Text number = text_between(colon ? colon + 1 : text_end(line), text_end(line));
        uint64_t value = 0;
        text_take_decimal(&number, &value);
        const NameId file =
            name_or_unknown(state->names, text_between(line.bytes, colon ? colon : line.bytes));
        VECTOR_PUSH(
            state->arena, &chains->frames,
            (SourceFrame){state->function, file, value <= UINT32_MAX ? (uint32_t)value : 0});
        state->function = ID_NONE;
    } else if (text_starts_with(line, "0x")) {
        if (++state->answers % 2 == 0)
            VECTOR_PUSH(state->arena, &chains->starts, chains->frames.count);
    } else if (state->answers % 2 == 1) {
        state->skips_place = true;
    } else {
        state->function = name_or_unknown(state->names, line);
    }
}

ToolResult symbolize(Arena *arena, Names *names, const char *object, const uint64_t *addresses,
                     uint32_t count, SourceChains *chains)
{
    Arena scratch = {0};
    Buffer input = {.arena = &scratch};
    // GNU addr2line, the first time that it meets an inlined function with no linkage name, gives
    // it the name of the symbol around it. So each address is asked twice, and the second answer
    // counts.
    for (uint64_t i = 0; i < 2 * (uint64_t)count; i++) {
        buffer_add_string(&input, number_hex(addresses[i / 2]).text);
        buffer_add_string(&input, "\n");
    }
    *chains = (SourceChains){.starts = {0}};
    const char *arguments[] = {
        "addr2line", "-a", "-i", "-f", "-C", "-e", as_operand(&scratch, object), NULL};
    const ToolResult result = ask(arguments, "llvm-addr2line", buffer_text(&input), read_frame,
                                  &(Symbolizing){arena, names, chains, ID_NONE});
    arena_free(&scratch);
    VECTOR_PUSH(arena, &chains->starts, chains->frames.count);
    return result == TOOL_ANSWERED && chains->starts.count != count + 1 ? TOOL_FAILED : result;
}

// ---- c++filt

typedef struct {
    Arena *arena;
    Names *names;
    IdList answers;
} Demangling;

static void read_name(void *context, Text line)
{
    Demangling *state = context;
    VECTOR_PUSH(state->arena, &state->answers, names_add(state->names, line));
}

ToolResult demangle(Arena *arena, Names *names, NameId *mangled, uint32_t count)
{
    Buffer input = {.arena = arena};
    for (Id i = 0; i < count; i++) {
        const Text name = names_text(names, mangled[i]);
        buffer_add(&input, text_from(name, text_starts_with(name, "__")));
        buffer_add_string(&input, "\n");
    }
    // Without -i, the names of Rust keep their hashes, which Valgrind leaves out.
    Demangling state = {arena, names};
    int status = child_ask((const char *const[]){"c++filt", "-n", "-i", NULL}, buffer_text(&input),
                           read_name, &state);
    if (status != 0) {
        state.answers.count = 0;
        const int other = child_ask((const char *const[]){"llvm-cxxfilt", "-n", NULL},
                                    buffer_text(&input), read_name, &state);
        status = other == CHILD_NOT_FOUND ? status : other;
    }
    if (status != 0 || state.answers.count != count)
        return status == CHILD_NOT_FOUND ? TOOL_IS_MISSING : TOOL_FAILED;
    for (Id i = 0; i < count; i++)
        mangled[i] = state.answers.items[i];
    return TOOL_ANSWERED;
}
