// Which functions a patch touches, and with which of its lines.
#ifndef CALLSIFT_VIEW_EDITED_H
#define CALLSIFT_VIEW_EDITED_H

#include "callsift/analysis/blame.h"
#include "callsift/view/causes.h"

typedef struct {
    Touch *touches; // by vertex
    EditSite *sites;
    bool *is_used;     // by the patch's file: it touches some function
    bool lacks_source; // the new side has no cost in any file of the user's
} Edited;

// Needs KEEP_SOURCE, but does what it can with the names alone.
Edited edited_find(Arena *arena, const DiffGraph *diff, const Evidence *evidence);

#endif
