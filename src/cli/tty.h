// The terminal while the browser has it. However the program ends or is stopped, the terminal is
// put back as it was.
#ifndef CALLSIFT_CLI_TTY_H
#define CALLSIFT_CLI_TTY_H

#include "callsift/browse/screen.h"

// Finds the terminal, and leaves it as it is. Keys come from /dev/tty, since the profile may be
// on standard input.
bool tty_open(Error *error);

bool tty_take(Error *error);
void tty_close(void);

// The first write switches the terminal over, and so does the first after a stop.
void tty_write(const Buffer *bytes);

Abilities tty_abilities(bool has_colour);
void tty_size(unsigned *width, unsigned *height);

typedef enum { TTY_INPUT, TTY_QUIET, TTY_DISTURBED, TTY_GONE } TtyEvent;

// Waits for input, which it appends; for at most that long unless it is -1. TTY_DISTURBED says
// that the window has changed or been used by another program, so that all must be drawn again.
TtyEvent tty_wait(Buffer *input, int milliseconds);

// Lends the terminal to a program, and waits for that.
bool tty_run(const char *const *arguments, Error *error);

#endif
