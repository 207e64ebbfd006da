// A function's name without what changes from build to build.
#ifndef CALLSIFT_ANALYSIS_CANONICAL_H
#define CALLSIFT_ANALYSIS_CANONICAL_H

#include "callsift/base/text.h"

typedef struct {
    bool is_clone;  // the compiler split it off or specialised it
    bool is_family; // it has a lambda's or closure's number in it
} NameTraits;

// The result is `name` itself or lies in `buffer`.
Text canonical_name(Text name, Buffer *buffer, NameTraits *traits);

Text name_without_inlined(Text name);

bool name_is_rust(Text name, Text file);

// Whether only Rust's v0 mangling gives such a name, as "<a::T>::f" or "f::<u8>".
bool name_is_rust_v0(Text name);

// What both of Rust's manglings tell of a function: "a::T::f", "<a::T as b::Trait>::f",
// "f::{{closure}}".
Text rust_plain_name(Arena *arena, Text name);

// LLVM tells functions of one name apart by a final ".60", and so does OpenMP the blocks that it
// outlines. A name such as python3.11 has no such number.
Text name_without_serial(Text name);

// "ring_core_*_aes" for "ring_core_0_17_5_aes".
Text name_without_versions(Arena *arena, Text name);

#endif
