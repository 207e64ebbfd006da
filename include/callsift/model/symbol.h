// What profilers add to a function's name, or give in place of one.
#ifndef CALLSIFT_MODEL_SYMBOL_H
#define CALLSIFT_MODEL_SYMBOL_H

#include "callsift/base/text.h"

// Callgrind writes name['level]['caller...].
typedef struct {
    Text base;
    Text context; // from the apostrophe before the first caller on; may be empty
    bool nested;  // it has a level: the function was already running
} SymbolParts;

SymbolParts symbol_split(Text name);

// f'2'main becomes f'2.
static inline Text symbol_without_callers(Text name)
{
    return (Text){name.bytes, name.length - symbol_split(name).context.length};
}

// The name without a symbol version such as "@@GLIBC_2.34".
Text symbol_unversioned(Text name);

// The name without the suffixes of a copy that the compiler made, such as ".part.0.cold" or
// " [clone .isra.0]". A comparison counts such a copy as its function.
Text symbol_without_clone(Text name);

// Whether the profiler knew no name and gave an address.
bool symbol_is_address(Text name);

// Whether the user's code begins in a function of this name. In Rust, that is CRATE::main.
bool symbol_is_main(Text name);

// Whether a thread or a coroutine begins in a function of this name.
bool symbol_starts_thread(Text name);

#endif
