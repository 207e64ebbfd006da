// For some of a profile's addresses, the chain of inlined calls that the instruction came from.
#ifndef CALLSIFT_MODEL_INLINED_H
#define CALLSIFT_MODEL_INLINED_H

#include "callsift/model/profile.h"

typedef struct {
    NameId function, file;
    uint32_t line; // of the instruction, or of the call that was inlined
    bool is_own;   // the user's, and no library's
} InlineFrame;

// The function that has the instruction comes first. No frames if the address is not known.
typedef struct {
    const InlineFrame *frames;
    uint32_t count;
} InlineChain;

typedef struct {
    uint64_t object, address;
} CodeAddress;

// All zeros is an empty one.
typedef struct {
    const Names *names; // they extend the profile's
    KEY_TABLE(CodeAddress) addresses;
    IdList starts; // by address, and one more
    VECTOR(InlineFrame) frames;
    const char *problem; // why some addresses are not here, and what to do; or NULL
} InlineMap;

static inline InlineChain inline_map_find(const InlineMap *map, NameId object, uint64_t address)
{
    const Id id = KEY_TABLE_FIND(&map->addresses, (&(CodeAddress){object, address}));
    if (id == ID_NONE)
        return (InlineChain){NULL, 0};
    return (InlineChain){map->frames.items + map->starts.items[id],
                         map->starts.items[id + 1] - map->starts.items[id]};
}

#endif
