// Writes the lines in which a profile keeps what `record` found out about the programs.
#ifndef CALLSIFT_REPORT_ANNEX_H
#define CALLSIFT_REPORT_ANNEX_H

#include "callsift/model/build.h"
#include "callsift/output/writer.h"

// Of the inlined calls, only those of the profile's places. The bytes do not depend on their order.
void annex_write(Writer *out, const Profile *profile, const Build *build);

#endif
