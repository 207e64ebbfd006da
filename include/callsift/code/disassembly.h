// Instructions as objdump prints them.
#ifndef CALLSIFT_CODE_DISASSEMBLY_H
#define CALLSIFT_CODE_DISASSEMBLY_H

#include "callsift/base/text.h"
#include "callsift/base/vector.h"

typedef struct {
    uint64_t address;
    const char *text;
} Instruction;

typedef VECTOR(Instruction) Instructions;

// Appends the instructions that start from `first` to `last`. False if objdump could not tell.
bool disassemble(Arena *arena, const char *object, uint64_t first, uint64_t last,
                 Instructions *instructions);

#endif
