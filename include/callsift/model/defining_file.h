// Which file defines a function? Where code is inlined, no profiler says. Callgrind names a
// function under the file of its first instruction, and the others under the file of each line that
// they saw it in. These decide, each by what one kind of profile has to go on.
#ifndef CALLSIFT_MODEL_DEFINING_FILE_H
#define CALLSIFT_MODEL_DEFINING_FILE_H

#include "callsift/model/inlined.h"

// By the files that it has code from, which are offered in any order. *best starts as NAME_UNKNOWN.
void defining_file_offer(const Names *names, NameId *best, NameId file);

// Indexes into an array of functions.
typedef struct {
    Id caller, callee;
} FrameCall;

typedef VECTOR(FrameCall) FrameCalls;

// By the frames of stacks, in which one function may look like several: sets the file of each. One
// that `is_inlined` marks has a frame of its own, and so is named under its own file; that may be
// NULL.
void defining_files_from_stacks(const Names *names, Function *functions, uint32_t count,
                                const FrameCalls *calls, const bool *is_inlined);

// By debug information: for each of the map's hosts, the scope whose file defines it, or ID_NONE.
Id *defining_scopes_of_hosts(Arena *arena, const InlineMap *map);

// The same for inlined functions, by name. ID_NONE, or no entry, where each frame keeps its file.
IdList defining_files_of_inlined(Arena *arena, const InlineMap *map);

#endif
