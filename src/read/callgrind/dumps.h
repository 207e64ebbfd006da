// Notes where in a file each dump lies, so that one label among a thousand can be read by itself.
// That takes a plain file by Callgrind or callsift, whose dumps spell their names out anew.
#ifndef CALLSIFT_READ_CALLGRIND_DUMPS_H
#define CALLSIFT_READ_CALLGRIND_DUMPS_H

#include "parts.h"

// All zeros is the state at the start of a file.
typedef struct {
    VECTOR(DumpBytes) found;
    DumpBytes current;
    bool has_head; // the present run's has ended
    bool is_unusable;
} DumpFinder;

// Both take a line and its offset in the file, after the line has been read.
void dumps_note_header(DumpFinder *finder, const Parts *parts, HeaderResult result, Text line,
                       uint64_t offset);
void dumps_note_annex(DumpFinder *finder, Text line, uint64_t offset);

// At the end of the file, gives the dumps to the profile if there are several.
void dumps_finish(DumpFinder *finder, const Parts *parts);

#endif
