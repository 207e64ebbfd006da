// Which columns a screen has room for, and in how much detail. Tables and the browser share it.
#ifndef CALLSIFT_OUTPUT_FIT_H
#define CALLSIFT_OUTPUT_FIT_H

#include "callsift/output/table.h"

enum {
    COLUMN_GAP = 2,
    SHARE_COLUMNS = 7, // " 100.0%"
    SHARE_BAR_COLUMNS = 5,
    WANTED_COLUMNS = 30, // other columns give way until the main one has this many
};

// Widths are in columns of the screen.
typedef struct {
    const Column *column;
    size_t widest, widest_abbreviated, title;
    bool dropped;
} Field;

typedef struct {
    Field *fields;
    uint32_t count;
    Field *main; // the text that gets whatever room is left; or NULL
    size_t room; // for all of them
    bool abbreviated, bars, shares;
    bool has_lost; // a column that is not expendable had to go
} Layout;

// Gives up detail, the least missed first, until the main field has `wanted` columns.
void layout_fit(Layout *layout, size_t wanted);

// What is left for the main field.
size_t layout_spare(const Layout *layout);

// A field is its number or text, then its share, then its bar. The last two may be 0 wide.
size_t field_width(const Layout *layout, const Field *field);
size_t field_share_width(const Layout *layout, const Field *field);
size_t field_bar_width(const Layout *layout, const Field *field);

#endif
