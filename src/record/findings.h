// What there is to say of a run that has ended: to the user, and to readers of its profile.
#ifndef CALLSIFT_RECORD_FINDINGS_H
#define CALLSIFT_RECORD_FINDINGS_H

#include "lineage.h"
#include "supervise.h"

// Such as "exited with status 3"; NULL if the program ended as it should.
const char *findings_describe_failure(const Run *run);

// For a run that left no dump.
void findings_explain_no_dump(const Run *run, Error *failure);

// Sets `doubt` if the user should be warned, and returns the notes for the profile.
StringList findings_write_notes(const Run *run, const Lineage *lineage, Error *doubt);

#endif
