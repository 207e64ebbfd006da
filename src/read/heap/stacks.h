// The stacks of a heap profile. They wait here until the file ends: DHAT names its frames last, and
// only all frames together show which of them are one function.
#ifndef CALLSIFT_READ_HEAP_STACKS_H
#define CALLSIFT_READ_HEAP_STACKS_H

#include "../loader.h"
#include "frame.h"

enum { MAX_HEAP_EVENTS = 9 };

// A frame in a stack. Producers write the innermost first, so each leads to the one before it.
typedef struct {
    Id frame;
    Id callee; // a link, or ID_NONE
} Link;

typedef struct {
    Id outermost; // a link; ID_NONE for memory whose stack is not known
    Cost counts[MAX_HEAP_EVENTS];
} HeapStack;

typedef VECTOR(HeapStack) HeapStackList;

// All in the loader's arena.
typedef struct {
    VECTOR(HeapFrame) frames;
    VECTOR(Link) links;

    // By frame, after stacks_find_functions
    Function *functions; // each in its defining file
    bool *is_allocator;
} HeapStacks;

// Both return the new link. The first takes a frame that may be added later.
Id stacks_link(Loader *loader, HeapStacks *stacks, Id frame, Id callee);
Id stacks_link_new_frame(Loader *loader, HeapStacks *stacks, HeapFrame frame, Id callee);

// Call this once all frames and links are there. With `has_allocators`, stacks end in the
// allocator's own frames, which are then left out.
void stacks_find_functions(Loader *loader, HeapStacks *stacks, bool has_allocators);

// As loader_set_columns, and gives the events their long names.
bool heap_set_columns(Loader *loader, const char *names);

// Adds the listed stacks to the profile as one part. For `stated`, see loader_end_part.
bool stacks_add_part(Loader *loader, const HeapStacks *stacks, const HeapStackList *list,
                     FileFormat format, Part part, const Cost *stated);

#endif
