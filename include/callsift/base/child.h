// Other programs, run from an argument vector and never through a shell.
#ifndef CALLSIFT_BASE_CHILD_H
#define CALLSIFT_BASE_CHILD_H

#include "callsift/base/error.h"
#include "callsift/base/text.h"

#include <sys/types.h>

typedef struct {
    pid_t pid;           // 0 when none is running
    int input;           // its stdin, which does not block; -1 once closed
    int output;          // its stdout
    int errors;          // its stderr
    char complaint[400]; // after child_finish: the first paragraph of its stderr, on one line
} Child;

// Finds arguments[0] on PATH and starts it. Returns 0 or an errno value.
int child_start(Child *child, const char *const *arguments);
void child_close_input(Child *child);

// Closes the pipes and waits. Returns the exit status, or -1 if the child was killed.
int child_finish(Child *child);

// Runs a program that reads `input` and has our own output, and waits for it. Returns 0 or an errno
// value.
int child_run_attached(const char *const *arguments, int input);

typedef void LineHandler(void *context, Text line);

// Runs a program on the input, and hands over each line that it writes. Returns its exit status:
// CHILD_NOT_FOUND if it could not be started, and -1 if it was killed.
int child_ask(const char *const *arguments, Text input, LineHandler *handle, void *context);

// The same with no input, for a program whose output is wanted byte for byte. It is appended.
// `complaint` gets the start of its stderr, unless it is NULL.
int child_read(const char *const *arguments, Buffer *output, Error *complaint);

// The status of a child that could not be executed, where the system reports that late.
enum { CHILD_NOT_FOUND = 127 };

// Neither end is inherited by another program.
bool pipe_open(int ends[2]);

// Closes it unless it is -1, and then makes it -1.
void descriptor_close(int *descriptor);

// As read(2), but goes on after a signal and waits on a descriptor that does not block.
ssize_t read_some(int descriptor, void *bytes, size_t size);

#endif
