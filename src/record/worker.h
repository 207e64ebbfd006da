// One recording, from the start of Valgrind to the saved profile.
#ifndef CALLSIFT_RECORD_WORKER_H
#define CALLSIFT_RECORD_WORKER_H

#include "callsift/record/record.h"

// For a process of its own.
void worker_record(Arena *arena, const Recording *recording, const RecordWatcher *watcher,
                   RecordOutcome *outcome);

#endif
