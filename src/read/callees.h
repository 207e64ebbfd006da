// Some producers leave out the callee's file or object, or decorate its name.
#ifndef CALLSIFT_READ_CALLEES_H
#define CALLSIFT_READ_CALLEES_H

#include "callsift/model/profile.h"

// Points calls to a function that has no costs at the one that the producer meant. False on
// overflow.
bool callees_redirect(Profile *profile);

#endif
