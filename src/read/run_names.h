// The names that Valgrind gives the files of a run. See Run.
#ifndef CALLSIFT_READ_RUN_NAMES_H
#define CALLSIFT_READ_RUN_NAMES_H

#include "callsift/base/text.h"

// A name taken apart. A number may also be a process id, or mean nothing.
typedef struct {
    Text plain;          // without an ending such as .gz
    Text without_thread; // and without "-01", if it ends so
    Text without_dump;   // and without ".1", if it then ends so
    Optional thread, dump;
} RunName;

RunName run_name_split(const char *path);

// Whether the name is that of a thread or a dump of the run `base`.
static inline bool run_name_extends(const RunName *name, Text base)
{
    return (name->thread.given && text_equal(name->without_thread, base)) ||
           (name->dump.given && text_equal(name->without_dump, base));
}

#endif
