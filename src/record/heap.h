// The profile of a run under DHAT.
#ifndef CALLSIFT_RECORD_HEAP_H
#define CALLSIFT_RECORD_HEAP_H

#include "supervise.h"

// For one process that ended well, that is DHAT's own file, which its viewer opens too.
bool heap_gather(const Run *run, Text *profile, RecordOutcome *outcome);

#endif
