// Output that goes to a named file.
#ifndef CALLSIFT_OUTPUT_SAVE_H
#define CALLSIFT_OUTPUT_SAVE_H

#include "callsift/output/writer.h"

// Replaces a regular file by what an in-memory writer holds, whole or not at all. A device, a pipe
// and a file that the program was given open are written to. Call it while no other thread runs.
bool writer_save(Writer *writer, const char *path, Error *error);

#endif
