// Puts right what addr2line is known to get wrong.
#ifndef CALLSIFT_SYMBOLS_MEND_H
#define CALLSIFT_SYMBOLS_MEND_H

#include "callsift/model/profile.h"
#include "callsift/symbols/binutils.h"

// What the profile says of an address.
typedef struct {
    Function host;
    NameId file;
    uint64_t line;
} Sighting;

// `seen` is by address, and every chain has a frame.
void chains_mend(Arena *arena, Names *names, const Sighting *seen, SourceChains *chains);

#endif
