// A line of a suite file with --heap stands for two benchmarks: NAME under Callgrind, and NAME.heap
// under DHAT. Each gets the options that are for its tool.
#ifndef CALLSIFT_CLI_HEAP_LINE_H
#define CALLSIFT_CLI_HEAP_LINE_H

#include "options.h"

#define HEAP_SUFFIX ".heap"

// Whether it is a limit on one of DHAT's events.
bool option_limits_heap(GivenOption given);

bool option_serves_heap(GivenOption given);

// Gives the heap its limits if it has none, and shows the events that have one.
void heap_settings_complete(Arena *arena, Settings *settings);

#endif
