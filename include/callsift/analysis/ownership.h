// Whose code a function is, as far as its name and object tell.
#ifndef CALLSIFT_ANALYSIS_OWNERSHIP_H
#define CALLSIFT_ANALYSIS_OWNERSHIP_H

#include "callsift/analysis/grouping.h"

// Whether it belongs to the system or to a language's standard library, and so not to the user.
bool function_is_library(const Names *names, const Function *function);

typedef enum {
    SOURCE_OF_USER,
    SOURCE_OF_PACKAGE,  // a library that was installed or fetched
    SOURCE_OF_LANGUAGE, // the standard library of C++, Rust or Zig
} SourceOwner;

// By the folders in its path.
SourceOwner source_owner(Text path);

// By whole function: whether it is not the user's own. See own_code.c for the rules.
bool *functions_find_foreign(Arena *arena, const Profile *profile, const Grouping *functions);

bool function_starts_thread(const Names *names, const Function *function);
bool function_is_in_dynamic_linker(const Names *names, const Function *function);

// The C library has a variant of some routines for each kind of CPU, and picks one at start-up.
// This gives "memcpy" for __memcpy_avx_unaligned, and nothing for a function that is no variant.
Text function_cpu_routine(const Names *names, const Function *function);

#endif
