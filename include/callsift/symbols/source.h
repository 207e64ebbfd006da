// Finds and reads the source files and objects that a profile names.
#ifndef CALLSIFT_SYMBOLS_SOURCE_H
#define CALLSIFT_SYMBOLS_SOURCE_H

#include "callsift/model/build.h"

#include <sys/stat.h>

// Where to look, besides the place that the profile gives.
typedef struct {
    StringList directories;
    StringList path_maps; // "OLD=NEW"
    const char *output;   // the file that the report will replace, or NULL
} SourceSearch;

typedef struct {
    const char *label; // how it was found: "a.c", or "DIRECTORY/ + a.c"
    const char *path;
    struct stat status;
} SourceFile;

// Tries the name under the path maps, then as it is, then under each directory with ever shorter
// tails. Only a regular file counts.
bool file_find(Arena *arena, const SourceSearch *search, const char *name, SourceFile *file);

// The same, but not for a file too large to be source.
bool source_find(Arena *arena, const SourceSearch *search, const char *name, SourceFile *file);

// Fails if the report would replace the file.
bool file_check_kept(const SourceSearch *search, const SourceFile *file, Error *error);

// Replaces the buffer's contents.
bool source_read(const SourceSearch *search, const SourceFile *file, Buffer *text, Error *error);

void source_warn_if_newer(const SourceFile *file, const char *profile_path, Warnings *warnings);
void source_warn_short(const SourceFile *file, Warnings *warnings);

typedef struct {
    bool found;
    bool is_built; // it has the hash that the profile gives
    bool is_older; // than the file on the disk, if there is one; then `file` has only its label
    SourceFile file;
    Text bytes;
    VECTOR(Text) lines; // without their ends; none if it was not found
} SourceText;

// Reads each file only once. Set the first four fields, and zero the others.
typedef struct {
    Arena *arena;
    const SourceSearch *search;
    const Profile *profile;
    Warnings *warnings; // or NULL
    Names names;
    VECTOR(SourceText) texts;
} SourceCache;

// The text that was built, wherever that is to be had; or else the file as it is now.
bool source_cache_get(SourceCache *cache, const char *name, SourceText *text, Error *error);

#endif
