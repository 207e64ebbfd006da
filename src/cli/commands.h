// The commands, and one run of the program.
#ifndef CALLSIFT_CLI_COMMANDS_H
#define CALLSIFT_CLI_COMMANDS_H

#include "callsift/analysis/pairing.h"
#include "callsift/symbols/refine.h"
#include "options.h"

typedef struct Command Command;

typedef struct {
    Arena arena;
    const Command *command;
    bool command_named; // as opposed to implied
    Settings settings;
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
};

// The first is the default.
extern const Command COMMANDS[];
extern const size_t COMMAND_COUNT;

// ---- arguments.c

// Sets the session's command and settings.
bool arguments_parse(Session *session, int argc, char **argv);

// These fill other settings than the session's: from a command's arguments, or from one option.
bool settings_parse(Session *session, const char *command, const StringList *words,
                    Settings *settings);
bool settings_take(Session *session, Settings *settings, GivenOption given);

// ---- help.c and completions.c
void help_write(const Session *session);
bool run_completions(Session *session);

// ---- run.c, and a run_NAME.c for each of the last five

bool run_annotate(Session *session);
bool run_top(Session *session);
bool run_calls(Session *session);
bool run_list(Session *session);
bool run_tree(Session *session);
bool run_total(Session *session);
bool run_merge(Session *session);
bool run_flame(Session *session);
bool run_graph(Session *session);
bool run_browse(Session *session);
bool run_diff(Session *session);
bool run_record(Session *session);
bool run_check(Session *session);
bool run_trend(Session *session);

// ---- load.c

// Refuses an -o that names one of the inputs.
bool session_check_output(Session *session, const StringList *inputs);

// Reads the operands as the new profile. With none, it reads the newest run in the working
// directory.
bool session_load(Session *session, unsigned keep);

// Reads each side that has files or folders, in place of what the session held.
bool session_load_sides(Session *session, const unsigned keep[SIDES],
                        const StringList operands[SIDES]);

// The same, with the operands as the new side.
bool session_load_against(Session *session, unsigned keep, const StringList *old_paths);

// Reads one side, and leaves the other as it is.
bool session_load_side(Session *session, int side, unsigned keep, const StringList *operands);

// The steps of those, for the browser, which keeps profiles of its own. The first gives the session
// the newest run as its operands if it has none.
bool session_choose_operands(Session *session, bool is_alone);
bool session_find_paths(Session *session, const StringList operands[SIDES], StringList paths[SIDES],
                        bool only_folders[SIDES]);
bool session_read(Session *session, Profile profiles[SIDES], const unsigned keep[SIDES],
                  const StringList paths[SIDES], const bool only_folders[SIDES]);
Refinement settings_refinement(const Settings *settings, bool mine, bool is_alone);
bool session_refine(Session *session, Profile profiles[SIDES], const StringList paths[SIDES],
                    Refinement refinement);

#endif
