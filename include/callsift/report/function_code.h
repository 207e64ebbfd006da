// What a function's object file adds to its positions, for `list` and the browser.
#ifndef CALLSIFT_REPORT_FUNCTION_CODE_H
#define CALLSIFT_REPORT_FUNCTION_CODE_H

#include "callsift/report/report.h"
#include "callsift/symbols/binutils.h"
#include "callsift/view/positions.h"

// Code that lies further apart, as a function's cold part does, is disassembled separately.
enum { FAR_BYTES = 4096 };

// Disassembles the function that `positions` are of. If that cannot be done, `code` is empty and a
// warning says why.
bool function_disassemble(const Report *report, const CallGraph *graph, NodeId node,
                          const PositionRows *positions, Instructions *code);

// Finds the instruction at an address, and moves `*next` past it; addresses come in rising order.
// Returns its text or NULL, and in `skipped` the instructions before it, which never ran.
const char *instructions_advance(const Instructions *code, uint32_t *next, uint64_t address,
                                 Instructions *skipped);

// "    -> 0x1a0 taken 3 of 10"
const char *jump_describe(Arena *arena, const PositionRow *jump, JumpCounts counts);

// The callee of an AT_INLINED row, as --inlines names it.
const char *inlined_describe(Arena *arena, const PositionRows *positions, const PositionRow *call);

// What stands before a hidden callee: the row's cost is only that of the visible code under it.
#define CALLED_BACK_WORDS "back through "

// The map has a problem only if one of the functions has code from another file.
bool functions_look_up_inlining(const Report *report, const PositionIndex *index,
                                const IdList *nodes, InlineMap *map);

// A sentence for a function that has no source file.
const char *function_explain_no_source(const CallGraph *graph, NodeId node);

#endif
