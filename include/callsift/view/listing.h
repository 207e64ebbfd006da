// A function beside its source or its instructions, with what each line cost before.
#ifndef CALLSIFT_VIEW_LISTING_H
#define CALLSIFT_VIEW_LISTING_H

#include "callsift/symbols/binutils.h"
#include "callsift/symbols/source.h"
#include "callsift/view/positions.h"
#include "callsift/view/rows.h"

// Fails if only the new side has lines.
bool result_check_lines(const Result *result, Error *error);

typedef struct {
    const Result *result;
    PositionRows sides[SIDES];
    const Id *old_of;     // by new row: the old row, or ID_NONE
    const bool *is_guess; // by new row: which old row it is
    IdList gone;          // the old rows that no new row has, in their order
    Edits *edits;
} Listing;

// Instructions cannot be compared, so for those the pair's old node must be ID_NONE.
Listing view_listing(Arena *arena, const Result *result, const PositionIndex indexes[SIDES],
                     Pair pair, Grain grain);

// Of a row of the new side.
Figure listing_figure(const Listing *listing, Id row);

// The new side's row that comes `index`th.
static inline const PositionRow *listing_at(const Listing *listing, uint32_t index)
{
    return &listing->sides[NEW].rows.items[listing->sides[NEW].order[index]];
}

// The rows of one file, by their places in the order.
typedef struct {
    NameId file;
    uint32_t first, end;
    Cost cost; // of its lines and their calls
    bool has_changed;
} Section;

typedef VECTOR(Section) Sections;

Sections listing_sections(Arena *arena, const Listing *listing);

// One line to show: code, which is AT_SELF, or a call or jump under it, or a gap.
typedef struct {
    bool is_gap;
    PositionRow at;
    const char *file; // NULL for an instruction that never ran
    const char *text; // of the code; NULL if it is not at hand
    Figure cost;      // none for code that never ran, a recursive call and a jump
    JumpCounts counts;

    // Only for a call
    const char *callee;
    bool is_counted;
    bool is_hidden; // the cost is only that of the visible code under the callee
} Listed;

typedef VECTOR(Listed) ListedRows;

// How much of the code that never ran is shown.
typedef struct {
    uint64_t around;  // lines before and after those that did
    uint64_t between; // up to so many between two of them, in place of a gap
} Context;

ListedRows listing_source(Arena *arena, const Listing *listing, const Section *section,
                          const SourceText *source, Context context);
ListedRows listing_instructions(Arena *arena, const Listing *listing, const Instructions *code,
                                uint64_t most_idle);

// The old lines and calls that have no place in the new source.
ListedRows listing_gone(Arena *arena, const Listing *listing);

// Code that lies further apart, as a function's cold part does, is disassembled separately.
enum { FAR_BYTES = 4096 };

// Whether every address that ran starts an instruction. If not, the code is of another build.
bool listing_fits(const Listing *listing, const Instructions *code);

#endif
