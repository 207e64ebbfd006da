// What the program asks of its surroundings, and says on stderr.
#ifndef CALLSIFT_CLI_TERMINAL_H
#define CALLSIFT_CLI_TERMINAL_H

#include "callsift/base/text.h"

// The width of the terminal on a descriptor, or 0 if it is none.
unsigned terminal_columns(int descriptor);
bool terminal_wants_colour(void);

// Such a terminal knows no escape sequence.
bool terminal_is_dumb(void);

// Whether stderr can take status_show.
bool status_can_show(void);

// How many CPUs the process may use.
unsigned processor_count(void);

_Noreturn void exit_out_of_memory(void);

// "callsift: PREFIXmessage", with control bytes escaped.
void diagnostic_print(const char *prefix, const char *message);

// What another program wrote, indented and escaped.
void diagnostic_quote(Text lines);

// For a terminal on stderr: a line that the next one replaces. NULL erases it.
void status_show(const char *line);

// A status line that appears once reading has taken half a second. All zeros is before any reading.
typedef struct {
    uint64_t start;
    long shown_at; // milliseconds after the start; 0 before the first
} Progress;

// For ReadMethod.progress.
void progress_update(void *context, const char *path, uint64_t bytes);

#endif
