// Fills a profile's tables anew from its old ones, with other functions, or with code in other
// places.
#ifndef CALLSIFT_SYMBOLS_REWRITE_H
#define CALLSIFT_SYMBOLS_REWRITE_H

#include "callsift/model/profile.h"

typedef struct {
    FunctionId function; // a new one
    NameId file;
    Position position;
} Location;

// Says where code goes that would otherwise go to `location`. `costs` are the code's own or its
// call's; NULL for a jump.
typedef Location Relocator(void *context, Location location, const Cost *costs);

// `identities` and `marks` are by function; the second and `relocate` may be NULL. The old tables
// are only read. Fails on overflow.
bool profile_rewrite(Profile *profile, const Function *identities, const uint8_t *marks,
                     Relocator *relocate, void *context, Error *error);

void profile_mark(Profile *profile, FunctionId function, unsigned marks);

#endif
