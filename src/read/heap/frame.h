// One frame of a stack, as Massif, DHAT, Memcheck and the programs that imitate them write it.
#ifndef CALLSIFT_READ_HEAP_FRAME_H
#define CALLSIFT_READ_HEAP_FRAME_H

#include "callsift/model/profile.h"

typedef struct {
    Function function; // its file is that of the line, which may have been inlined
    uint64_t line, address;
} HeapFrame;

// The name of a function, without the "+68" that --sym-offsets=yes adds.
NameId frame_name(Names *names, Text text);

// Takes "0x4005E4: NAME (FILE:LINE)" or "0x4005E4: NAME (in OBJECT)". Other text is all name.
HeapFrame frame_parse(Names *names, Text text);

// Whether this is malloc, operator new, Rust's allocator or the like: a function that every stack
// of a heap profile ends in, and whose cost belongs to its caller.
bool frame_is_allocator(Text name, Text file);

#endif
