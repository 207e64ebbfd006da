// For some of a profile's addresses, the chain of inlined calls that the instruction came from.
#ifndef CALLSIFT_MODEL_INLINED_H
#define CALLSIFT_MODEL_INLINED_H

#include "callsift/model/build.h"

typedef struct {
    NameId function, file;
    uint64_t line; // of the instruction, or of the call that was inlined
    bool is_own;   // the user's, and no library's
} InlineFrame;

// The function that has the instruction comes first. No frames if the address is not known.
typedef struct {
    uint32_t count;
    InlineFrame frames[DEEPEST_SCOPE];
} InlineChain;

// All zeros is an empty one.
typedef struct {
    const Names *names; // they extend the profile's
    InlinedCalls calls;
    const bool *is_own;  // by scope
    const char *problem; // why some addresses are not here, and what to do; or NULL
    const char *doubt;   // why some chains may lack frames; or NULL
} InlineMap;

void inline_map_find(const InlineMap *map, NameId object, Position position, InlineChain *chain);

#endif
