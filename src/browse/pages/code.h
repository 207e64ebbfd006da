// What the pages of a function's source and of its instructions share.
#ifndef CALLSIFT_BROWSE_PAGES_CODE_H
#define CALLSIFT_BROWSE_PAGES_CODE_H

#include "../page.h"

typedef struct {
    Page *page;
    PositionRows positions;
    const PositionChanges *changes; // or NULL; its new side is `positions`
    bool follows_changes;           // in choosing what is hot
    bool has_subject_line;          // once it is finished
    VECTOR(Cost) heat;              // by row of the page: of a line or instruction with its calls
    Id code_row;                    // the last such
} Listing;

const PositionIndex *lens_indexes(Lens *lens);

static inline const PositionRow *listing_at(const Listing *listing, uint32_t index)
{
    return &listing->positions.rows.items[listing->positions.order[index]];
}

void listing_add_columns(const Listing *listing);

// A line or an instruction, which `row` describes; with the cost of the `index`th position, if that
// is a self cost. ID_NONE is for one that never ran.
void listing_add_code(Listing *listing, uint32_t index, Row row);

// The `index`th position, which is a call or a jump.
void listing_add_transfer(Listing *listing, uint32_t index);

// Orders the hot rows, and starts at the subject's line, or else at the hottest.
void listing_finish(Listing *listing);

// The column after those that listing_add_columns adds.
static inline uint32_t listing_label_column(const Listing *listing)
{
    return listing->changes ? 3 : 1;
}

bool listing_press(Browser *browser, Page *page, Key key);

#endif
