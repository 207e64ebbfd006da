// The browser's state: a stack of pages, and the choices that hold for all of them.
#ifndef CALLSIFT_BROWSE_BROWSER_H
#define CALLSIFT_BROWSE_BROWSER_H

#include "page.h"

// Beyond this, the oldest page but the first is forgotten.
enum { MOST_PAGES = 40 };

// Where the user is on a page.
typedef struct {
    Id item;
    uint32_t top;
    FrameId zoom, chosen;
} SavedCursor;

// The filter after the user has focused on one more function, or hidden one.
typedef struct Step {
    const struct Step *before; // NULL for that of the options
    const Filter *filter;
} Step;

struct Browser {
    ResultCache *cache;
    BrowseOptions options;
    const Warnings *warnings; // from before the browser began
    Step first;
    const Step *step;
    Patterns hidden; // all that any step has added
    bool mine;
    const char *event; // one of `events`, or NULL for that of the options
    Arena arena;
    Names events; // those that were ever chosen

    Page pages[MOST_PAGES];
    uint32_t page_count;
    bool is_typing; // keys go to the page's search
    SavedCursor before_typing;
    Error message; // empty if there is none
    Screen screen;
};

// ---- navigation.c. Where one of these fails, the message says why.

// The page on top, with its content up to date.
Page *browser_page(Browser *browser);
void browser_pop(Browser *browser);

bool browser_has_base(const Browser *browser);
Cached *browser_cached(Browser *browser, Slice slice, unsigned needs, unsigned wants);

// Keeps the choices only if they can be shown.
bool browser_choose(Browser *browser, const Step *step, bool mine, const char *event);
void browser_reset_choices(Browser *browser);

#endif
