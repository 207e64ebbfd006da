// The browser's profiles: read from the operands, and read again for a slice or for instructions.
#ifndef CALLSIFT_CLI_SUPPLY_H
#define CALLSIFT_CLI_SUPPLY_H

#include "callsift/browse/browse.h"
#include "commands.h"

#include <sys/stat.h>

typedef struct {
    Session *session;
    StringList paths[SIDES];
    bool whole_runs[SIDES];
    VECTOR(struct stat) stamps; // of the old paths and then the new, as they were first read
    const Host *host;
} Supply;

// Finds the files, and copies what comes through a pipe. Call supply_close whatever this returns.
bool supply_open(Supply *supply, Session *session, const Host *host);
void supply_close(Supply *supply);

// For an open supply, which is its context. The caller adds `announce` and `edit`.
Host supply_host(Supply *supply);

#endif
