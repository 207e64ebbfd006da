// Adds folded stacks to the profile.
//
// Costs are whole numbers, so the first fraction brings in a second event, MicroSamples, which
// holds every count exactly. Samples is then rounded, in a way that keeps its total right.
#ifndef CALLSIFT_READ_SAMPLES_FOLDED_SUM_H
#define CALLSIFT_READ_SAMPLES_FOLDED_SUM_H

#include "../loader.h"
#include "folded_line.h"

typedef struct {
    Loader *loader;
    uint32_t carry; // the millionths that Samples has not had yet, plus a half
} FoldedSum;

// Begins the file's one part; end it with loader_end_part.
bool folded_sum_begin(FoldedSum *sum, Loader *loader);

bool folded_sum_add(FoldedSum *sum, Text stack, FoldedCount count);

#endif
