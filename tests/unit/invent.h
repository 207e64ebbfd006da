// Invents a run from a seed, and writes it in any of the spellings that the format allows.
#ifndef CALLSIFT_TESTS_INVENT_H
#define CALLSIFT_TESTS_INVENT_H

#include "harness.h"

// Function n is "functionN", of the file and object that its number gives. File n is "fileN.c".
enum { RUN_FUNCTIONS = 24, RUN_FILES = 5, RUN_LINES = 40, RUN_EVENTS = 3 };

typedef struct {
    uint32_t function, file, line;
    uint64_t address;
    uint32_t callee, calls; // a self cost has no callee: ID_NONE
    int64_t costs[RUN_EVENTS];
} Record;

typedef struct {
    Record *records;
    uint32_t count;
} Run;

Run invent_run(Arena *arena, uint64_t seed, uint32_t records);

typedef struct {
    bool compress_names;
    bool compress_positions;
    bool by_callgrind; // its header, and its rule that a call does not move relative positions
    bool addresses;
    uint32_t parts; // 0 is 1
} Spelling;

Text spell_run(Arena *arena, const Run *run, Spelling spelling);

// Writes the source files that runs refer to.
void write_run_sources(Arena *arena);

#endif
