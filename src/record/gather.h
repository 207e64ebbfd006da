// Joins the dumps of a run into one file.
#ifndef CALLSIFT_RECORD_GATHER_H
#define CALLSIFT_RECORD_GATHER_H

#include "lineage.h"

// Appends all that are not dropped. Each gets the notes as lines of its header.
bool gather_dumps(Buffer *profile, const Lineage *lineage, const StringList *notes, Text annex,
                  Error *error);

#endif
