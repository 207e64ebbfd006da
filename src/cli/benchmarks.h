// The benchmarks that two folders hold.
#ifndef CALLSIFT_CLI_BENCHMARKS_H
#define CALLSIFT_CLI_BENCHMARKS_H

#include "commands.h"

typedef struct {
    const char *name;
    StringList paths[SIDES]; // none where a side lacks it
} BenchmarkFiles;

typedef VECTOR(BenchmarkFiles) BenchmarkList;

// Searches the folders at any depth, and pairs their runs by name.
bool benchmarks_find(Session *session, const char *const folders[SIDES], BenchmarkList *list);

#endif
