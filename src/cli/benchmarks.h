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

// The same for one folder, which is then the new side. A name has no ending such as .gz.
bool benchmarks_list(Session *session, const char *folder, BenchmarkList *list);

#endif
