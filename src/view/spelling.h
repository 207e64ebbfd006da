// Whether what the user typed is a way to spell a name: its tail, or a form that a report showed.
#ifndef CALLSIFT_VIEW_SPELLING_H
#define CALLSIFT_VIEW_SPELLING_H

#include "callsift/base/qualified.h"

typedef struct {
    QualifiedName parts;
    Text whole;
    Text words; // that the name must contain, from " …long…" at the end; or empty
    Text clue;  // bytes that the name must contain
} Spelling;

Spelling spelling_parse(Arena *arena, Text typed);

// The lower, the less was left out.
typedef enum {
    FITS_WHOLLY,
    FITS_BUT_FOR_SUFFIX,
    FITS_AS_TAIL,
    FITS_AS_TAIL_BUT_FOR_SUFFIX,
    FITS_NOT
} Fit;

Fit spelling_fit(const Spelling *spelling, Text name);

#endif
