// The steps of profile_refine, in their order.
#ifndef CALLSIFT_SYMBOLS_STEPS_H
#define CALLSIFT_SYMBOLS_STEPS_H

#include "callsift/symbols/inline_map.h"

// names.c. Both change `identities`, which are by function. The second returns whether it did.
bool names_from_symbols(Profile *profile, const char *path, const SourceSearch *search,
                        Function *identities, Error *error);
bool names_demangle(Profile *profile, Function *identities, Warnings *warnings);

// Whether the user's code has any function without a name.
bool names_are_lacking(const Profile *profile);

typedef struct {
    bool inlines, sums_lines, mine; // as in Refinement
    Ownership ownership;
    const InlineMap *map;
} InliningRules;

// inlining.c. `identities` and `marks` are by function.
bool inlining_apply(Profile *profile, InliningRules rules, const Function *identities,
                    const uint8_t *marks, Error *error);

// levels.c: marks the inlined functions that may run inside themselves by way of a real call.
// `parents` has, for each inlined copy, the function or copy that it lies in, and ID_NONE for
// others.
void levels_mark_inlined(Profile *profile, const IdList *parents);

#endif
