// Holds every scanner that uses vector instructions against the plain one.
#ifndef CALLSIFT_TESTS_FUZZ_SCANNERS_H
#define CALLSIFT_TESTS_FUZZ_SCANNERS_H

#include "callsift/base/text.h"

enum { SCANNERS_LAYOUTS = 7 };

// Scans the text for each purpose, starting in one of the layouts. Returns the name of a scanner
// that makes other tokens of it than the plain one, or NULL.
const char *scanners_find_deviant(Text text, size_t layout_number);

#endif
