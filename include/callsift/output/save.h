// Output that goes to a named file.
#ifndef CALLSIFT_OUTPUT_SAVE_H
#define CALLSIFT_OUTPUT_SAVE_H

#include "callsift/output/writer.h"

// A writer for writer_save with that path. Once its buffer is full it streams to a temporary file
// beside the path; what is meant for anything but a regular file stays in memory. There may be one
// at a time, and no other thread may run at its first flush.
Writer writer_for_file(Arena *arena, const char *path);

// Replaces a regular file by all that such a writer or an in-memory one was given, whole or not at
// all. A device, a pipe and a file that the program was given open are written to. Call it while no
// other thread runs.
bool writer_save(Writer *writer, const char *path, Error *error);

// Removes the temporary file of a writer that was not saved, if there is one. Call it before the
// writer's arena goes, and before the program ends for want of memory.
void save_abandon(void);

#endif
