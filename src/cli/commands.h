// The commands, and one run of the program.
#ifndef CALLSIFT_CLI_COMMANDS_H
#define CALLSIFT_CLI_COMMANDS_H

#include "options.h"

typedef struct Command Command;

typedef struct {
    Arena arena;
    const Command *command;
    bool command_named; // as opposed to implied
    Settings settings;
    Report report;
    Warnings warnings;
    Error error;
} Session;

struct Command {
    const char *name;
    CommandBit bit;
    const char *operands, *summary;
    const char *examples; // lines

    // Takes the operands, reads the profiles and reports. Most commands use run_on_profiles.
    bool (*run)(Session *session);
    unsigned (*needs)(const Request *request);
    bool (*report)(Report *report, Profile *profile);
};

// The first is the default.
extern const Command COMMANDS[];
extern const size_t COMMAND_COUNT;

// arguments.c: sets the session's command and settings.
bool arguments_parse(Session *session, int argc, char **argv);

// help.c and completions.c
void help_write(const Session *session);
bool run_completions(Session *session);

// run_diff.c
bool run_diff(Session *session);
bool run_flame(Session *session);

// run.c
bool run_annotate(Session *session);
bool run_on_profiles(Session *session);
bool run_with_pattern(Session *session);

// With no operand, makes the newest profile in the working directory the operand.
bool session_default_profile(Session *session);

// Reads the sum of some profiles into a fresh one, which the caller frees whatever this returns.
bool session_load(Session *session, Profile *profile, unsigned keep, const StringList *paths);

#endif
