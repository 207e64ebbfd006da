// What the program's own requests to Callgrind mean for the dumps of a run.
#ifndef CALLSIFT_RECORD_ZEROING_H
#define CALLSIFT_RECORD_ZEROING_H

#include "lineage.h"

// `sees_every_thread` says that each new thread took a dump.
void zeroing_follow(Arena *arena, Lineage *lineage, bool sees_every_thread);

#endif
