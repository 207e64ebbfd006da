// Joins the dumps of a run into one file.
#ifndef CALLSIFT_RECORD_GATHER_H
#define CALLSIFT_RECORD_GATHER_H

#include "dumps.h"

// Appends all but those that `is_left_out` marks. Each gets the notes as lines of its header.
bool gather_dumps(Buffer *profile, const Dumps *dumps, const bool *is_left_out,
                  const StringList *notes, Error *error);

#endif
