// File names, as profiles hold them and as the system does.
#ifndef CALLSIFT_BASE_PATH_H
#define CALLSIFT_BASE_PATH_H

#include "callsift/base/error.h"
#include "callsift/base/text.h"

#include <sys/stat.h>

// The last `count` components, or the whole path if it has no more. Both slashes separate.
Text path_tail(Text path, unsigned count);

static inline const char *path_base(const char *path)
{
    return path_tail(text_of(path), 1).bytes;
}

// "app" for "./bin/app --fast".
static inline Text path_program_name(const char *command)
{
    Text rest = text_of(command);
    return path_tail(text_take_word(&rest), 1);
}

// Whether its name is that of a header in C or C++. One without an ending is, as <vector>.
bool path_is_header(Text path);

// "libz" for /lib/libz.so.1.2; empty if the object is no shared library.
Text path_library_name(Text object);

// Whether `tail` is the path, or the end of it from a separator on.
bool path_has_tail(Text path, Text tail);

// Without ".", doubled slashes, and each ".." that follows a name. Asks the system nothing.
const char *path_tidy(Arena *arena, const char *path);

// NULL if the system cannot tell.
const char *path_working_directory(Arena *arena);

// Absolute and without links; NULL if there is no such file.
const char *path_real(Arena *arena, const char *path);

// The folder that holds a file: "." for a bare name.
const char *path_parent(Arena *arena, const char *path);

// The way from a folder to a file. Both are absolute and tidy.
const char *path_relative(Arena *arena, const char *folder, const char *path);

// Whether a path is the folder, or lies in it. Both are tidy.
bool path_is_within(const char *path, const char *folder);

// The nearest folder that has a .git, from this real one upward; or else this one.
const char *path_project(Arena *arena, const char *folder);

// Also makes the folders above it. Fails unless it can then be written in.
bool path_make_folder(Arena *arena, const char *path, Error *error);

bool path_is_directory(const char *path);

// A new descriptor to read from, or -1 with errno set. The path "-" is standard input.
int path_open_input(const char *path);

const char *path_temporary_folder(void);

// Whether an operand is a regular file, and so can be read twice. "-" is standard input, and is
// not.
bool path_is_regular(const char *path, struct stat *status);

static inline bool same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool file_is_newer(const struct stat *a, const struct stat *b);

// Appends a file's bytes, or at least the first `most`.
bool file_append(Buffer *buffer, const char *path, size_t most, Error *error);

#define TEMPORARY_PREFIX "callsift."

// Makes a file that only the user can read, and returns its path; or NULL, and leaves none.
const char *file_write_temporary(Arena *arena, const char *folder, Text bytes);

// Adds the names in a directory that do not start with a dot, in byte order.
bool path_list_directory(Arena *arena, const char *directory, StringList *names, Error *error);

// The same for the files at any depth, as paths within the directory. Follows no link to a folder.
bool path_list_tree(Arena *arena, const char *directory, StringList *names, Error *error);

// "DIRECTORY/NAME", without doubling a slash.
const char *path_join(Arena *arena, const char *directory, const char *name);

// Applies the first "OLD=NEW" whose OLD is whole leading components of the path.
const char *path_map(Arena *arena, const StringList *rules, const char *path);

#endif
