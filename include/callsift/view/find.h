// Choosing functions by what the user typed.
#ifndef CALLSIFT_VIEW_FIND_H
#define CALLSIFT_VIEW_FIND_H

#include "callsift/analysis/call_graph.h"
#include "callsift/base/pattern.h"

// Marks the groups whose name, file or object one of the patterns matches.
bool *nodes_match(Arena *arena, const Grouping *grouping, const Patterns *patterns);

// The functions that nodes_named finds, with their clones; or else those with code from a file of
// that name; or else those whose name matches it as a regular expression. To find none is an error.
bool nodes_find(Arena *arena, const CallGraph *graph, const char *pattern, IdList *found,
                Error *error);

// A word that the name of all that nodes_find can find for the pattern holds, or NULL.
const char *nodes_find_clue(Arena *arena, const char *pattern);

// The visible functions with that name or FILE:NAME. Failing that, those of which it is a tail, or
// a form that a report may have shown.
IdList nodes_named(Arena *arena, const CallGraph *graph, const char *name);

// For a limit, which must miss none: where `parse` fits parse<int>, it means ns::parse as well. It
// finds hidden functions too.
IdList nodes_all_named(Arena *arena, const CallGraph *graph, const char *name);

// Adds the copies that the compiler made of them, such as f.part.0 for f, and the other way round.
IdList nodes_with_clones(Arena *arena, const CallGraph *graph, IdList nodes);

// The variants for CPUs of a routine of libc, hidden or not. The function that is really called
// strlen only picks one of them, or is the dynamic linker's.
IdList nodes_variants(Arena *arena, const CallGraph *graph, const char *name);

// What the name of a root or a leaf may mean: those variants, or else what nodes_named finds.
IdList nodes_of_end(Arena *arena, const CallGraph *graph, const char *name);

// One of these with its clones. It is an error to find none or several.
bool nodes_find_one(Arena *arena, const CallGraph *graph, const char *name, IdList *nodes,
                    Error *error);

// The error for a name that fits none.
bool nodes_fail_unknown(Arena *arena, const CallGraph *graph, const char *name, Error *error);

// The error for a name that fits several.
bool nodes_fail_ambiguous(Arena *arena, const CallGraph *graph, const char *name, IdList found,
                          Error *error);

#endif
