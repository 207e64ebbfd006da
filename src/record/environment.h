// The environment of a recorded program.
#ifndef CALLSIFT_RECORD_ENVIRONMENT_H
#define CALLSIFT_RECORD_ENVIRONMENT_H

#include "callsift/record/record.h"

// `folder` is where it runs, or NULL for the working directory.
StringList environment_make(Arena *arena, const Recording *recording, const char *folder);

// NULL if it has no such variable.
const char *environment_find(const StringList *environment, const char *name);

// Adds a variable that makes the strings on the program's stack as long as in any other folder.
void environment_pad(Arena *arena, StringList *environment, const StringList *command);

#endif
