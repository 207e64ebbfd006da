// The whole program, callable in process.
#ifndef CALLSIFT_CLI_CLI_H
#define CALLSIFT_CLI_CLI_H

enum { EXIT_OVER_LIMIT = 1, EXIT_TROUBLE = 2 };

// Returns the exit status, and frees all that it allocated. Profiles are read with the Keep flags
// in `least_keep` on top of those that the command needs.
int cli_run(int argc, char **argv, unsigned least_keep);

#endif
