// The fuzzer's target, which `make test` also drives.
//
// An input's first byte chooses a command line. The rest is the file a.out or, if it holds a form
// feed, a.out before that and b.out after it. Each input also goes through scanners.h.
#ifndef CALLSIFT_TESTS_FUZZ_TARGET_H
#define CALLSIFT_TESTS_FUZZ_TARGET_H

#include "callsift/base/basics.h"

// Byte FUZZ_FIRST_CHOICE + n chooses line n. Add lines at the end: kept inputs rely on the order.
enum { FUZZ_FIRST_CHOICE = '0' };
size_t fuzz_command_count(void);

// Returns the command's exit status, and aborts on one that it must never have.
int fuzz_run(const uint8_t *input, size_t size);

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size);

#endif
