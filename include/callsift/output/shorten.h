// Shortens the names in a list as far as leaves different ones different. Both work in place.
#ifndef CALLSIFT_OUTPUT_SHORTEN_H
#define CALLSIFT_OUTPUT_SHORTEN_H

#include "callsift/base/arena.h"

// "std::map<…>::find(…)". Where two would look alike, the arguments that differ stay.
void shorten_names(Arena *arena, const char **names, uint32_t count);

// The last component, or as many as tell a path from the others.
void shorten_paths(Arena *arena, const char **paths, uint32_t count);

#define ELLIPSIS "\xe2\x80\xa6"

#endif
