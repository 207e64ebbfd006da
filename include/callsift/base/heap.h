// Page faults take a quarter of the time to read a profile, and one huge page of 2 MiB saves 511 of
// them. Only Linux with glibc can be asked for those; elsewhere this module does nothing.
#ifndef CALLSIFT_BASE_HEAP_H
#define CALLSIFT_BASE_HEAP_H

#include "callsift/base/basics.h"

// Puts what malloc hands out from now on into huge pages, unless those are slow to come by. Call it
// while no other thread runs.
void heap_use_huge_pages(void);

// For a block from malloc: one that is large lies outside the heap, and must ask for itself.
void heap_advise(void *block, size_t size);

#endif
