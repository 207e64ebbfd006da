// The first stage of every command: from what the user named to a profile.
#ifndef CALLSIFT_LOAD_SOURCE_H
#define CALLSIFT_LOAD_SOURCE_H

#include "callsift/read/load.h"
#include "callsift/symbols/refine.h"

// What to load for one side. It is never changed: to load something else, make another.
typedef struct {
    StringList paths; // of files and folders; none for a side that is not there
    LoadOptions options;
    const char *part; // as the user typed it, since a label may look like a number; or NULL
    Refinement refinement;
    const char *output;  // the file that the command will replace, or NULL
    bool adds_to_output; // so that file may be among the inputs
    unsigned least_keep; // Keep flags on top of those that a load asks for
    bool is_of_folders;  // set by source_list_files: every path came from a folder
} Source;

static inline Source source_of_paths(Source model, StringList paths)
{
    model.paths = paths;
    return model;
}

// Only the dumps with just that label. The paths are all the files that have any.
static inline Source source_of_label(Source model, const char *label, Excerpts excerpts)
{
    model.options.choice.excerpts = excerpts;
    model.options.choice.label = label;
    model.options.choice.label_is_whole = model.options.has_whole_runs = true;
    return model;
}

// For WantedLines.in_file: false for code without debug information.
bool source_has_file(const void *context, const char *file);

// Fails if one of the files is the output.
bool source_check_output(const Source *source, const StringList *inputs, Error *error);

// Loads each side that has paths, in place of what its profile held, and empties any other. `keep`
// is what the caller needs of it.
bool sources_load(Arena *arena, const Source sources[SIDES], const unsigned keep[SIDES],
                  Profile profiles[SIDES], Warnings *warnings, Error *error);

// How much a profile tells, so that later ones of a series can be treated alike.
typedef struct {
    bool shows_files; // of its functions; only one that does not follows the refinement's guide
    bool has_chains;  // of inlined calls
    uint32_t callers;
} Detail;

// Loads one profile. `detail` may be NULL.
bool source_load(Arena *arena, const Source *source, unsigned keep, Profile *profile,
                 Detail *detail, Warnings *warnings, Error *error);

// ---- The steps of sources_load, for a caller that refines one reading in several ways

// Gives a source whose paths are files.
bool source_list_files(Arena *arena, const Source *source, Source *files, Warnings *warnings,
                       Error *error);
bool source_read_files(const Source *files, unsigned keep, Profile *profile, Warnings *warnings,
                       Error *error);
bool sources_refine(const Source files[SIDES], Profile profiles[SIDES], Warnings *warnings,
                    Error *error);

#endif
