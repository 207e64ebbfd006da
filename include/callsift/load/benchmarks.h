// The benchmarks that two folders hold.
#ifndef CALLSIFT_LOAD_BENCHMARKS_H
#define CALLSIFT_LOAD_BENCHMARKS_H

#include "callsift/read/load.h"

typedef struct {
    const char *name;
    StringList paths[SIDES];  // none where a side lacks it
    Excerpts excerpts[SIDES]; // for a label
} BenchmarkFiles;

typedef VECTOR(BenchmarkFiles) BenchmarkList;

// Searches the folders at any depth, and pairs their runs by name; or by their commands, where the
// names differ only in a process id.
bool benchmarks_find(Arena *arena, const char *const folders[SIDES], BenchmarkList *list,
                     Warnings *warnings, Error *error);

// The same for one folder, which is then the new side. A name has no ending such as .gz.
bool benchmarks_list(Arena *arena, const char *folder, BenchmarkList *list, Warnings *warnings,
                     Error *error);

#endif
