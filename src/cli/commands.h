// The commands, and one run of the program.
#ifndef CALLSIFT_CLI_COMMANDS_H
#define CALLSIFT_CLI_COMMANDS_H

#include "options.h"
#include "terminal.h"

typedef struct Command Command;

// The settings of a suite file's lines.
typedef struct LineSettings {
    Settings settings;
    struct LineSettings *next;
} LineSettings;

typedef struct {
    Arena arena;
    const Command *commands, *command; // all of them, and the one to run
    bool command_named;                // as opposed to implied
    Settings settings;                 // they do not change once the command runs
    LineSettings *planned;
    const Patch *patch; // that of --patch, once it is read
    Progress progress;
    unsigned least_keep;
    Profile profiles[SIDES]; // a command that reads one has it as the new one
    Report report;
    Warnings warnings;
    Error error;
} Session;

struct Command {
    const char *name;
    CommandBit bit;
    const char *operands, *summary;
    const char *examples;          // lines
    bool (*run)(Session *session); // takes the operands, reads the profiles and reports
    const Viewer *viewer;          // for run_viewer
};

// The first is the default, and the last has no name.
extern const Command COMMANDS[];

// ---- arguments.c

// Sets the session's command and settings.
bool arguments_parse(Session *session, int argc, char **argv);

// These fill other settings than the session's: from arguments of `check`, or from one option.
bool settings_parse_check(Session *session, const StringList *words, Settings *settings);
bool settings_take(Session *session, Settings *settings, GivenOption given);

// ---- help.c and completions.c
void help_write(const Session *session);
bool run_completions(Session *session);

// ---- plan.c

// An option of the command line replaces those of its name on a benchmark's line, and those replace
// the defaults. A limit replaces only one on the same event and function.
bool plan_read(Session *session, const char *path, Plan *plan);

// ---- run.c, run_browse.c, run_record.c and run_suite.c

bool run_annotate(Session *session);
bool run_viewer(Session *session);
bool run_merge(Session *session);
bool run_browse(Session *session);
bool run_diff(Session *session);
bool run_record(Session *session);
bool run_check(Session *session);
bool run_trend(Session *session);

// ---- sources.c

// What the settings say to load for a side, with no paths yet.
Source session_source(Session *session, const Settings *settings, int side);
BenchmarkOptions session_benchmark(Session *session, const Settings *settings);

// The sides of a command that shows one profile: that of --base, if any, and the one at `paths`.
// With none of those, it is the newest run in the working directory.
bool session_sources(Session *session, StringList paths, Source sources[SIDES]);

#endif
