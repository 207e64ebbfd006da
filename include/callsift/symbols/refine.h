// Adds to a loaded profile what only the program's own files can tell: names, and inlined calls.
#ifndef CALLSIFT_SYMBOLS_REFINE_H
#define CALLSIFT_SYMBOLS_REFINE_H

#include "callsift/symbols/inline_map.h"

typedef struct {
    CodeContext context;
    const char *symbols; // an unstripped copy of an object, or NULL
    bool demangle;
    bool inlines;              // each inlined call becomes a call
    bool sums_lines;           // the same where that can be done, and each such call has a line
    bool mine;                 // a library's code goes to the user's line that it was inlined at
    bool is_for_causes;        // so the frames of the user's own functions are enough
    bool compares;             // with another profile, which must be treated alike
    bool does_without_chains;  // so for `mine` such code stays with its function, and has no line
    bool finds_defining_files; // of the user's functions that begin with inlined code
    Optional most_callers;     // in a name
    const Profile *guide;      // a refined one to take those files from, if this one cannot tell
} Refinement;

static inline bool refine_needs_chains(const Refinement *refinement)
{
    return refinement->inlines || refinement->sums_lines ||
           (refinement->mine && !refinement->does_without_chains);
}

// The Keep flags that the profile must at least be read with.
unsigned refine_needs(const Refinement *refinement);

// Whether it may rename or move anything. If so, each line that is kept must know its function.
bool refine_changes(const Refinement *refinement);

// For WantedLines.of_function, where lines are read only to refine the profile. It knows by the
// first annex, so it must not be used for a profile that has several. Set the first field only.
typedef struct {
    const Refinement *refinement;
    Arena arena;
    Names hosts; // the functions that need their lines
    bool is_ready, wants_all;
    bool has_annex; // it came in time
} LineChoice;

bool refine_wants_lines(void *choice, const Profile *profile, Text function);

// The first step: finds the chains of inlined calls that the refinement needs, if any.
bool refine_find_chains(Profile *profile, const Refinement *refinement, InlineMap *map,
                        Error *error);

// The second, with that map or an empty one.
bool profile_refine(Profile *profile, const Refinement *refinement, const InlineMap *map,
                    Warnings *warnings, Error *error);

// The most callers that any name lists.
uint32_t profile_count_callers(const Profile *profile);

// With a count of 1, makes one function of f'a'b and f'a'c.
bool profile_keep_callers(Profile *profile, uint32_t count, Error *error);

// For a baseline: drops lines and jumps, and puts all the code of one chain of inlined functions at
// one address, which follows from their names alone. With `only_own`, the chains have only the
// user's functions, and code in which none of those was inlined has no chain.
bool profile_keep_only_chains(Profile *profile, bool only_own, Error *error);

// Valgrind calls a function without a name by its address, which moves with any edit before it.
// This numbers those of the user's objects in their order, as in "0x0 #3".
// The profile is all or part of `whole`, whose functions are the ones to be counted.
bool profile_number_nameless(Profile *profile, const Profile *whole, Error *error);

#endif
