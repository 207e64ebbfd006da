// Sums up what the parts' headers say into the profile's Origin.
#ifndef CALLSIFT_READ_CALLGRIND_ORIGIN_H
#define CALLSIFT_READ_CALLGRIND_ORIGIN_H

#include "callsift/model/notes.h"
#include "parts.h"

// Call once for each part that is summed, when it has ended.
void origin_add_part(const Parts *parts);

// Notes, with a warning, that the function makes a call whose cost is not known.
void origin_add_lossy_caller(Loader *loader, NameId name);

#endif
