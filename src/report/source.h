// Finds and reads the source files that a profile names.
#ifndef CALLSIFT_REPORT_SOURCE_H
#define CALLSIFT_REPORT_SOURCE_H

#include "callsift/report/report.h"

#include <sys/stat.h>

typedef struct {
    const char *label; // how it was found: "a.c", or "DIRECTORY/ + a.c"
    const char *path;
    struct stat status;
} SourceFile;

// Tries the name under --path-map, then as it is, then under each -I directory with ever shorter
// tails. Only a regular file counts.
bool file_find(const Report *report, const char *name, SourceFile *file);

// The same, but not for a file too large to be source.
bool source_find(const Report *report, const char *name, SourceFile *file);

// Reads it, and warns if it is newer than the profile. One that cannot be read is an error.
bool source_read(const Report *report, const Profile *profile, const SourceFile *file,
                 Buffer *text);

void source_warn_if_newer(const Report *report, const Profile *profile, const SourceFile *file);
void source_warn_short(const Report *report, const SourceFile *file);

#endif
