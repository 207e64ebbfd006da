// One reader for each format. Each reads loader->input to its end.
#ifndef CALLSIFT_READ_FORMATS_H
#define CALLSIFT_READ_FORMATS_H

#include "loader.h"

bool callgrind_read(Loader *loader);
bool massif_read(Loader *loader);
bool folded_read(Loader *loader);
bool perf_script_read(Loader *loader);

// Splits "a;b;c 12"; false if the line does not end in something like a number.
bool folded_split(Text line, Text *stack, Text *count);

// Whether the line starts a sample: "COMMAND PID [CPU] TIME: ...".
bool perf_is_sample_line(Text line);

#endif
