// The names that Valgrind gives the files of a run. See Run.
#ifndef CALLSIFT_READ_RUN_NAMES_H
#define CALLSIFT_READ_RUN_NAMES_H

#include "callsift/base/text.h"
#include "callsift/base/vector.h"

// A name taken apart. A number may also be a process id, or mean nothing.
typedef struct {
    Text plain;          // without an ending such as .gz
    Text without_thread; // and without "-01", if it ends so
    Text without_dump;   // and without ".1", if it then ends so
    Optional thread, dump;
} RunName;

RunName run_name_split(const char *path);

typedef struct {
    Text base;
    Optional thread, part;
} TaggedName;

// gungraun writes "NAME.t2.p1.out" for thread 2 and part 1 of "NAME.out".
TaggedName run_name_untag(Arena *arena, Text name);

// Without an ending that marks an earlier run, such as ".old" or gungraun's ".base@main".
Text run_name_current(Text name);

// Sets `pattern` to the path with %p for the process id in its file's name, or to NULL, and returns
// the same for each other number. If the id is not given, only Valgrind's default names and PID.out
// have one, which is then stored.
StringList run_name_mask_numbers(Arena *arena, const char *path, Optional *pid,
                                 const char **pattern);

// Whether the name is that of a thread or a dump of the run `base`.
static inline bool run_name_extends(const RunName *name, Text base)
{
    return (name->thread.given && text_equal(name->without_thread, base)) ||
           (name->dump.given && text_equal(name->without_dump, base));
}

#endif
