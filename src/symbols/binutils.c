#include "callsift/symbols/binutils.h"

#include "callsift/base/child.h"
#include "callsift/base/number.h"
#include "callsift/base/qualified.h"

enum { LONGEST_INSTRUCTION = 16 };

// `arguments` begin with the program to try first, and are changed if it is missing.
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

typedef struct {
    Arena *arena;
    AddressSet *starts;
} SymbolSearch;

// "00000000000010a0 g     F .text  00000000000000b5  main"
static void read_symbol(void *context, Text line)
{
    const SymbolSearch *search = context;
    uint64_t address;
    if (text_take_hex(&line, &address) && text_find(line, " F "))
        KEY_TABLE_ADD(search->arena, search->starts, &address);
}

AddressSet function_starts(Arena *arena, const char *object)
{
    AddressSet starts = {0};
    const char *arguments[] = {"objdump", "-t", as_operand(arena, object), NULL};
    ask(arguments, "llvm-objdump", text_of(""), read_symbol, &(SymbolSearch){arena, &starts});
    return starts;
}

// "<d>   DW_AT_producer    : (indirect string, offset: 0xe): GNU C11 12.2.0 -g -O3"
static void read_producer(void *context, Text line)
{
    Names *compilers = context;
    if (!text_find(line, " DW_AT_producer "))
        return;
    text_take_until(&line, ':');
    while (text_starts_with(text_trim(line), "(") && text_find(line, ")")) {
        text_take_until(&line, ')');
        text_take_prefix(&line, ":");
    }
    Buffer words = {.arena = compilers->arena};
    for (Text word; (word = text_take_word(&line)).length > 0;) {
        if (text_starts_with(word, "-g") || text_starts_with(word, "-frandom-seed") ||
            text_find(word, "/"))
            continue;
        buffer_add_string(&words, words.length > 0 ? " " : "");
        buffer_add(&words, word);
    }
    names_add(compilers, buffer_text(&words));
    arena_release(compilers->arena, words.bytes);
}

StringList compilers_of(Arena *arena, const char *object)
{
    Names names;
    StringList compilers = {0};
    names_init(&names, arena);
    child_ask((const char *const[]){"objdump", "--dwarf=info", "--dwarf-depth=1",
                                    as_operand(arena, object), NULL},
              text_of(""), read_producer, &names);
    for (NameId id = NAME_UNKNOWN + 1; id < names_count(&names); id++)
        VECTOR_PUSH(arena, &compilers, names_string(&names, id));
    return compilers;
}

// ---- addr2line

typedef struct {
    Arena *arena;
    Names *names;
    SourceChains *chains;
    NameId function; // of the frame whose place comes next, or ID_NONE
    uint64_t answers;
    unsigned repeats; // how often each address is asked
    bool skips_place; // of a frame of an answer before the last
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
        if (++state->answers % state->repeats == 0)
            VECTOR_PUSH(state->arena, &chains->starts, chains->frames.count);
    } else if (state->answers % state->repeats != 0) {
        state->skips_place = true;
    } else {
        state->function = name_or_unknown(state->names, line);
    }
}

static int ask_addresses(const char *program, const char *object, const uint64_t *addresses,
                         uint32_t count, Symbolizing state)
{
    Buffer input = {.arena = state.arena};
    for (uint64_t i = 0; i < (uint64_t)state.repeats * count; i++) {
        buffer_add_string(&input, number_hex(addresses[i / state.repeats]).text);
        buffer_add_string(&input, "\n");
    }
    const char *const arguments[] = {
        program, "-a", "-i", "-f", "-e", as_operand(state.arena, object), NULL};
    return child_ask(arguments, buffer_text(&input), read_frame, &state);
}

static void note_section(void *context, Text line)
{
    *(bool *)context |= text_find(line, " .debug_addr ") != NULL;
}

// GNU addr2line passes over an inlined call that gives its addresses by way of this section, as
// those of split DWARF and of clang's DWARF 5 do.
static bool has_address_table(Arena *arena, const char *object)
{
    bool is_found = false;
    child_ask((const char *const[]){"objdump", "-h", as_operand(arena, object), NULL}, text_of(""),
              note_section, &is_found);
    return is_found;
}

// c++filt spells names as Valgrind does, and LLVM's own demangler does not.
static void adopt_names(Arena *scratch, Names *raw, Names *names, const SourceChains *chains)
{
    const uint32_t count = names_count(raw);
    IdList mangled = {0};
    NameId *image = arena_ids(scratch, count);
    for (NameId id = 0; id < count; id++)
        if (name_is_mangled(names_text(raw, id)))
            VECTOR_PUSH(scratch, &mangled, id);
    if (mangled.count > 0)
        demangle(scratch, raw, mangled.items, mangled.count);
    for (NameId id = 0, next = 0; id < count; id++) {
        const bool was_mangled = next < mangled.count && name_is_mangled(names_text(raw, id));
        image[id] = names_add(names, names_text(raw, was_mangled ? mangled.items[next++] : id));
    }
    for (Id i = 0; i < chains->frames.count; i++) {
        SourceFrame *frame = &chains->frames.items[i];
        *frame = (SourceFrame){image[frame->function], image[frame->file], frame->line};
    }
}

ToolResult symbolize(Arena *arena, Names *names, const char *object, const uint64_t *addresses,
                     uint32_t count, SourceChains *chains)
{
    Names raw;
    names_init(&raw, arena);
    *chains = (SourceChains){.starts = {0}};
    Symbolizing state = {arena, &raw, chains, ID_NONE, .repeats = 1};
    int status = ask_addresses("llvm-addr2line", object, addresses, count, state);
    if (status != 0) {
        // GNU's, the first time that it meets an inlined function with no linkage name, gives it
        // the name of the symbol around it. So the second answer counts.
        *chains = (SourceChains){.is_from_gnu = true, has_address_table(arena, object)};
        state.repeats = 2;
        const int other = ask_addresses("addr2line", object, addresses, count, state);
        status = other == CHILD_NOT_FOUND ? status : other;
    }
    VECTOR_PUSH(arena, &chains->starts, chains->frames.count);
    if (status != 0 || chains->starts.count != count + 1)
        return status == CHILD_NOT_FOUND ? TOOL_IS_MISSING : TOOL_FAILED;
    adopt_names(arena, &raw, names, chains);
    return TOOL_ANSWERED;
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
