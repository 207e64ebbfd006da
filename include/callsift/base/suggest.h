// Finds what the user probably meant by a word that names nothing.
#ifndef CALLSIFT_BASE_SUGGEST_H
#define CALLSIFT_BASE_SUGGEST_H

#include "callsift/base/text.h"

enum { SUGGESTIONS = 3 };

// Set `typed`, zero the rest, and offer every candidate.
typedef struct {
    Text typed;
    unsigned count;
    struct {
        Text word;
        size_t distance;
    } nearest[SUGGESTIONS];
} Suggester;

void suggester_offer(Suggester *suggester, Text candidate);

// "; did you mean 'PREFIXa' or 'PREFIXb'?", or `otherwise` if nothing was near.
const char *suggester_advice(const Suggester *suggester, Arena *arena, const char *prefix,
                             const char *otherwise);

#endif
