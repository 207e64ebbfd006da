// The steps of profile_refine, in their order.
#ifndef CALLSIFT_SYMBOLS_STEPS_H
#define CALLSIFT_SYMBOLS_STEPS_H

#include "callsift/symbols/refine.h"

// names.c. Both change `identities`, which are by function, and set *changed if they do.
bool names_from_symbols(Profile *profile, const Refinement *refinement, Function *identities,
                        bool *changed, Error *error);
void names_demangle(Profile *profile, Function *identities, bool *changed, Warnings *warnings);

// inlining.c. `marks` are by function.
bool inlining_apply(Profile *profile, const Refinement *refinement, const InlineMap *map,
                    const Function *identities, const uint8_t *marks);

// levels.c: marks the inlined functions that may run inside themselves by way of a real call.
// `parents` has, for each inlined copy, the function or copy that it lies in, and ID_NONE for
// others.
void levels_mark_inlined(Profile *profile, const IdList *parents);

#endif
