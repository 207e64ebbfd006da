// The command line and the environment with which Valgrind is started.
#ifndef CALLSIFT_RECORD_LAUNCH_H
#define CALLSIFT_RECORD_LAUNCH_H

#include "callsift/record/record.h"
#include "triggers.h"

// The last of Valgrind's own arguments.
#define OUTPUT_OPTION "--callgrind-out-file="
#define HEAP_OUTPUT_OPTION "--dhat-out-file="

typedef struct {
    const char *valgrind, *program;
    const char *folder;                // to run it in, or NULL
    StringList command;                // as Valgrind gets it
    StringList arguments, environment; // after launch_set_arguments, each ends in NULL
    StringList implied;                // options that Valgrind takes from its files and variable
    StringList of_user; // those that ours do not override, and then those of --valgrind
    Triggers triggers;
    bool follows_every_exec;
    const char *control_folder; // of the pipes for callgrind_control; NULL if there are none
    unsigned callers;           // how many we ask for
    bool hides_callers;         // from the classic report and merge
} Launch;

// Checks the options, and finds the programs.
bool launch_plan(Arena *arena, const Recording *recording, Launch *launch, Error *error);

// Fills in the arguments. Valgrind is to write its dumps into a folder, and its log to a
// descriptor.
void launch_set_arguments(Arena *arena, const Recording *recording, const char *dump_folder,
                          int log, Launch *launch);

// The value that the user last gave one of these options of Valgrind's, which blanks separate. It
// is empty if the option takes none, and NULL if none was given.
const char *launch_option(const Launch *launch, const char *names);

static inline bool launch_has(const Launch *launch, const char *name, const char *value)
{
    const char *given = launch_option(launch, name);
    return given && string_equal(given, value);
}

#endif
