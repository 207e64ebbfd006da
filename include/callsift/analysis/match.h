// Choosing functions by what the user typed.
#ifndef CALLSIFT_ANALYSIS_MATCH_H
#define CALLSIFT_ANALYSIS_MATCH_H

#include "callsift/analysis/call_graph.h"

#include <regex.h>

// Compiles a POSIX extended regular expression; `option` names its source in an error.
bool pattern_compile(regex_t *regex, const char *pattern, int flags, const char *option,
                     Error *error);

// Sets matched[node] where any of the patterns matches the node's name, file or object.
bool nodes_match(Arena *arena, const CallGraph *graph, const StringList *patterns,
                 const char *option, bool *matched, Error *error);

// The functions with that exact name or FILE:NAME, or else those whose name matches it as a
// regular expression. Costliest first. To find none is an error.
bool nodes_find(Arena *arena, const CallGraph *graph, const char *pattern, IdList *found,
                Error *error);

// The one function with that name or FILE:NAME. Parameters and symbol version may be left out.
bool node_find_one(Arena *arena, const CallGraph *graph, const char *name, NodeId *node,
                   Error *error);

#endif
