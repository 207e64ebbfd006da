// What the pages of a function's source and of its instructions share.
#ifndef CALLSIFT_BROWSE_PAGES_CODE_H
#define CALLSIFT_BROWSE_PAGES_CODE_H

#include "../page.h"

typedef struct {
    Page *page;
    Listing listing;
    bool compares;         // it has a column for the change
    bool follows_changes;  // in choosing what is hot
    bool has_subject_line; // once it is finished
    VECTOR(Cost) heat;     // by row of the page: of a line or instruction with its calls
    Id code_row;           // the last such
} Code;

void code_add_columns(const Code *code);

// `row` describes a line or an instruction. It is not used for a gap, a call or a jump.
void code_add(Code *code, const Listed *listed, Entry row);

// Orders the hot rows, and starts at the subject's line, or else at the hottest.
void code_finish(Code *code);

bool code_press(Browser *browser, Page *page, Key key);

#endif
