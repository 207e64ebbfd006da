// The parts of a name in C++ or Rust. In
//
//     void std::vector<int>::push_back(int const&) const [clone .cold]
//
// the scopes are std, vector and push_back. The second has arguments, and the last has parameters
// and the qualifier const. The return type is left out, and " [clone .cold]" is the suffix.
//
// output/name_fit.c shortens a name by these parts, and view/spelling.c matches what the user types
// against them, so a new way to shorten needs both.
#ifndef CALLSIFT_BASE_QUALIFIED_H
#define CALLSIFT_BASE_QUALIFIED_H

#include "callsift/base/text.h"

#define ELLIPSIS "\xe2\x80\xa6"

// The end of the name of a function that was inlined into another.
#define INLINED_SUFFIX " [inlined]"

// The arguments and the parameters are with their brackets, or empty.
typedef struct {
    Text word, arguments, parameters;
} NameScope;

enum { MOST_SCOPES = 12 };

typedef struct {
    NameScope scopes[MOST_SCOPES]; // at least one; the function's own is the last
    uint32_t count;
    bool lacks_scopes; // outer ones were left out, as an ellipsis at the start says
    Text qualifiers, suffix;
} QualifiedName;

// Scopes that tell nothing, such as __cxx11, are left out.
QualifiedName qualified_parse(Text name);

// "solver::step" for gfortran's "__solver_MOD_step"; any other name stays as it is.
const char *name_with_module(Arena *arena, const char *name);

// "size" for "shop::Cart::size() const".
Text name_last_word(Text name);

// Puts Rust's "shop::Index" in place of "<shop::Index as Debug>". False if there is no such scope.
bool qualified_unwrap(QualifiedName *name);

// The "Debug" of such a scope; or nothing.
Text qualified_trait(const QualifiedName *name);

// The length of a scope or tag that tells nothing at the start of `rest`, or 0.
size_t qualified_noise_length(Text rest);

// The length of ".part.0" or " [clone .cold]" at the start of `rest`, or 0.
size_t qualified_clone_length(Text rest);

// Whether a compiler's encoding of a name in C++ or Rust is still there.
bool name_is_mangled(Text name);

#endif
