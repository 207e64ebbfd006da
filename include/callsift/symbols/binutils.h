// What objdump, addr2line and c++filt say. LLVM's programs stand in for those that are missing,
// but its addr2line goes first, since GNU's has faults.
#ifndef CALLSIFT_SYMBOLS_BINUTILS_H
#define CALLSIFT_SYMBOLS_BINUTILS_H

#include "callsift/base/names.h"

typedef struct {
    uint64_t address;
    const char *text;
} Instruction;

typedef VECTOR(Instruction) Instructions;

// Appends the instructions that start from `first` to `last`. False if objdump could not tell.
bool disassemble(Arena *arena, const char *object, uint64_t first, uint64_t last,
                 Instructions *instructions);

// Whether an instruction also stands for one that starts at `address`, just after it.
bool instruction_covers(const Instruction *instruction, uint64_t address);

typedef KEY_TABLE(uint64_t) AddressSet;

// By the table of symbols; empty if objdump could not tell.
AddressSet function_starts(Arena *arena, const char *object);

// The compilers of an object's files, each once and with its flags, as the debug information has
// them. Flags that name a path or only change that information are left out.
StringList compilers_of(Arena *arena, const char *object);

// Either name is NAME_UNKNOWN, and the line 0, where the object does not say.
typedef struct {
    NameId function, file;
    uint32_t line;
} SourceFrame;

// For each address, the function that it lies in, then the one which that was inlined into, and so
// on.
typedef struct {
    VECTOR(SourceFrame) frames;
    IdList starts; // by address, and one more
    bool is_from_gnu, lacks_frames;
} SourceChains;

typedef enum { TOOL_ANSWERED, TOOL_IS_MISSING, TOOL_FAILED } ToolResult;

ToolResult symbolize(Arena *arena, Names *names, const char *object, const uint64_t *addresses,
                     uint32_t count, SourceChains *chains);

// Replaces each name by its demangled form, or changes none.
ToolResult demangle(Arena *arena, Names *names, NameId *mangled, uint32_t count);

#endif
