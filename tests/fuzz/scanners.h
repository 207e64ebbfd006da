// Holds every scanner that uses vector instructions against the plain one.
#ifndef CALLSIFT_TESTS_FUZZ_SCANNERS_H
#define CALLSIFT_TESTS_FUZZ_SCANNERS_H

#include "callsift/base/text.h"

// Scans the text in each layout and for each purpose. Returns the name of a scanner that makes
// other tokens of it than the plain one, or NULL.
const char *scanners_find_deviant(Text text);

#endif
