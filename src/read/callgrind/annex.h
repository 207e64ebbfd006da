// Reads the lines in which `record` keeps what it found out about the programs.
#ifndef CALLSIFT_READ_CALLGRIND_ANNEX_H
#define CALLSIFT_READ_CALLGRIND_ANNEX_H

#include "../loader.h"

// Names and scopes are numbered from 1 within each annex. All zeros is the state before the first.
typedef struct {
    bool is_open;
    IdList names, scopes;
    IdList depths; // beside the scopes
    NameId object; // of the lines that follow
} Annex;

// Takes a line without its mark.
bool annex_read_line(Annex *annex, Loader *loader, Text line);

#endif
