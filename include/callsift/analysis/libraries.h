// What is known of the system's libraries and the languages' own, by names and paths. To ask whose
// code a function is, use ownership.h.
#ifndef CALLSIFT_ANALYSIS_LIBRARIES_H
#define CALLSIFT_ANALYSIS_LIBRARIES_H

#include "callsift/model/profile.h"

bool object_is_system(Text object);

// That of a standard library's function, which a static link puts in the program itself.
bool function_has_standard_name(const Names *names, const Function *function);

typedef enum {
    SOURCE_OF_USER,
    SOURCE_OF_PACKAGE,  // a library that was installed or fetched
    SOURCE_OF_LANGUAGE, // a standard library, or a header of the compiler
} SourceOwner;

// By the folders in its path.
SourceOwner source_owner(Text path);

bool function_starts_thread(const Names *names, const Function *function);
bool function_is_in_dynamic_linker(const Names *names, const Function *function);

// The C library has a variant of some routines for each kind of CPU, and picks one at start-up.
// This gives "memcpy" for __memcpy_avx_unaligned, and nothing for a function that is no variant.
Text function_cpu_routine(const Names *names, const Function *function);

#endif
