// The formats that callsift reads. Each has its signs in detect.c, its reader in the table of
// load.c, and its traits in that of loader.c.
#ifndef CALLSIFT_READ_FORMATS_H
#define CALLSIFT_READ_FORMATS_H

#include "callsift/base/basics.h"

typedef struct Loader Loader;

typedef enum {
    FILE_UNKNOWN,
    FILE_CALLGRIND,
    FILE_CACHEGRIND, // these two are in Callgrind's format, whose reader tells them apart
    FILE_XTREE,
    FILE_MASSIF,
    FILE_DHAT,
    FILE_MEMCHECK,
    FILE_MEMCHECK_XML,
    FILE_FOLDED,
    FILE_PERF_SCRIPT,
    FILE_FORMATS,
} FileFormat;

// Each reads loader->input to its end.
bool callgrind_read(Loader *loader);
bool massif_read(Loader *loader);
bool dhat_read(Loader *loader);
bool memcheck_read(Loader *loader);
bool memcheck_xml_read(Loader *loader);
bool folded_read(Loader *loader);
bool perf_script_read(Loader *loader);

void callgrind_finish(Loader *loader); // after the last file

#endif
