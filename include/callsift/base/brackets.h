// The brackets in the names of C++ and Rust functions.
#ifndef CALLSIFT_BASE_BRACKETS_H
#define CALLSIFT_BASE_BRACKETS_H

#include "callsift/base/text.h"

// Steps over one unit of a name: a byte, or a token such as "operator<<" or "->" whose brackets
// are none. Sets *nesting to 1 if the unit opens a bracket, to -1 if it closes one, or to 0.
size_t brackets_step(Text name, size_t at, int *nesting);

// From `at` on, the first byte that is not just a part of a word, or the length.
static inline size_t brackets_skip_word(Text name, size_t at)
{
    while (at < name.length && is_word_byte(name.bytes[at]) &&
           !(name.bytes[at] == 'o' && at + 1 < name.length && name.bytes[at + 1] == 'p'))
        at++;
    return at;
}

// The qualified name without return type and parameters: "ns::f<int>" of "void ns::f<int>(int)".
Text brackets_stem(Text name);

#endif
