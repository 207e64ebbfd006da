// The processes that descend from this one. Only Linux lists them; elsewhere there seem to be none.
#ifndef CALLSIFT_RECORD_DESCENDANTS_H
#define CALLSIFT_RECORD_DESCENDANTS_H

#include "callsift/base/vector.h"

#include <sys/types.h>

typedef VECTOR(pid_t) Pids;

// Makes this process the parent of the orphans among them.
void descendants_adopt(void);

void descendants_add_children(Arena *arena, pid_t parent, Pids *pids);

// 0 if it has gone.
uint64_t descendants_find_parent(Arena *arena, uint64_t pid);

// Their commands without Valgrind's part, such as "sh run.sh, sleep 1000".
const char *descendants_describe(Arena *arena);

#endif
