// Which files are profiles, and which of them belong to one run.
#ifndef CALLSIFT_READ_FILES_H
#define CALLSIFT_READ_FILES_H

#include "callsift/base/error.h"
#include "callsift/base/text.h"

// Valgrind writes a run as several files: NAME.1 and NAME.2 for dumps, NAME-01 and NAME.1-01 for
// threads, and NAME itself for the last dump alone. With a file for each thread, NAME is empty.
typedef struct {
    const char *base; // NAME, without an ending such as .gz
    bool has_base;    // that file is there, and the first of `paths`
    bool is_tagged;   // its files are named as gungraun does, NAME.t1.p1.out for NAME.out
    StringList paths;
    uint32_t final_count; // the first so many paths hold the last dump, and the others earlier ones
    StringList surplus;   // named like its files, but left from an earlier run, or a second copy
} Run;

typedef VECTOR(Run) Runs;

// Sorts files into runs, in the order of their bases. Names alone do not decide: sort.out.10 is a
// dump of sort.out only if its header says so.
Runs runs_group(Arena *arena, const StringList *paths);

// The same for the files of a folder, where NAME.old and its like are only the surplus of the
// current runs.
Runs runs_of_folder(Arena *arena, const StringList *paths);

// What tells a run that is named after its process id from others.
typedef struct {
    const char *pattern;     // its base with %p for that; NULL if it has none
    StringList non_patterns; // the same for the numbers that are no process id
    uint64_t pid;
    const char *program, *arguments; // the second starts with a blank, or is empty
} RunIdentity;

RunIdentity run_identify(Arena *arena, const Run *run);

// The whole runs that some files belong to, as they lie on disk.
Runs runs_containing(Arena *arena, const StringList *paths);

// The run of the newest callgrind.out*, or else cachegrind.out*, in the working directory that is
// not empty.
bool run_find_newest(Arena *arena, Run *run, Warnings *warnings, Error *error);

// In the order of how likely the file is meant as a profile.
typedef enum {
    FILE_IS_OTHER,
    FILE_IS_DOUBTFUL, // only its name suggests a profile, or only its text, and faintly
    FILE_IS_LOG,      // of Memcheck: a profile of leaks, or only a by-product of another
    FILE_IS_PROFILE,  // or it was one before it was damaged, which profile_load will report
} FileRole;

// What a file that was found in a folder is.
FileRole file_role(const char *path);
FileRole run_role(const Run *run);

// Warns of the files that are passed over although their names suggest a profile.
void run_warn_of_omissions(const Run *run, FileRole role, Warnings *warnings);

// Appends the profiles that lie directly in a folder, run by run.
bool folder_list_profiles(Arena *arena, const char *folder, StringList *paths, Warnings *warnings,
                          Error *error);

// A small text file of any encoding and line ends, as UTF-8 with plain ones.
bool file_read_text(Arena *arena, const char *path, Text *text, Error *error);

// The same for a diff, whose lines may have a CR in the middle.
bool file_read_diff(Arena *arena, const char *path, Text *text, Error *error);

// Whether a file that the user named is source or a program, and so no profile. Any other file is
// left to profile_load, which says what is wrong with it. No pipe is consumed.
bool file_is_code(const char *path, bool *is_code, Error *error);

#endif
