// Shorter forms of names. view/find.h accepts each of them.
#ifndef CALLSIFT_OUTPUT_SHORTEN_H
#define CALLSIFT_OUTPUT_SHORTEN_H

#include "callsift/base/qualified.h"

// These two shorten a list in place, as far as leaves different names different.

// "std::map<…>::find(…)". Where two would look alike, the arguments that differ stay.
void shorten_names(Arena *arena, const char **names, uint32_t count);

// The last component, or as many as tell a path from the others.
void shorten_paths(Arena *arena, const char **paths, uint32_t count);

// Makes a printable name fit some columns. It gives up its suffix, its arguments, its outer scopes
// and its parameters, in that order, before its type and its own word are cut.
const char *name_fit(Arena *arena, const char *name, size_t columns);

// For where there is no room even for an ellipsis: "Type::method", or with one scope "method".
const char *name_core(Arena *arena, const char *name, uint32_t scopes);

// What to show as the parameters of a constructor or assignment that copies or moves; or NULL.
const char *name_copy_parameters(const QualifiedName *name);

// Keeps the start and the end of printable text.
const char *text_cut_middle(Arena *arena, Text text, size_t columns);

#endif
