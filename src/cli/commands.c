#include "commands.h"

// clang-format off
const Command COMMANDS[] = {
    {"annotate", FOR_ANNOTATE, "[PROFILE... [SOURCE...]]",
     "the report of callgrind_annotate (the default)",
     "callsift callgrind.out.1234\n"
     "callsift --inclusive=yes --tree=both --auto=no callgrind.out.*\n",
     run_annotate, classic_needs, classic_report},
    {"completions", FOR_COMPLETIONS, "bash|zsh|fish",
     "the completion script for a shell",
     "callsift completions fish | source\n",
     run_completions, NULL, NULL},
};
// clang-format on

const size_t COMMAND_COUNT = COUNT_OF(COMMANDS);
