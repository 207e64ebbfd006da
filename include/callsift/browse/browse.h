// The interactive browser.Keys go to a state, and the state goes to a grid of cells; neither step
// needs a terminal.
#ifndef CALLSIFT_BROWSE_BROWSE_H
#define CALLSIFT_BROWSE_BROWSE_H

#include "callsift/browse/keys.h"
#include "callsift/browse/screen.h"
#include "callsift/report/report.h"
#include "callsift/view/comparison.h"

// One dump or thread of the run. All zeros is the whole run.
typedef struct {
    Optional part, thread;
} Slice;

// Where the browser gets its profiles. Without a base, the old side stays empty.
typedef struct {
    void *context;
    bool has_base;
    unsigned least_keep; // what every reading keeps: at least all calls and parts
    // The Keep flags that `refine` needs.
    unsigned (*needs)(void *context, bool mine);
    // It is asked again only for a slice, or for what the first reading did not keep.
    bool (*read)(void *context, Profile profiles[SIDES], Slice slice, unsigned keep,
                 Warnings *warnings, Error *error);
    bool (*refine)(void *context, Profile profiles[SIDES], bool mine, Warnings *warnings,
                   Error *error);
    // Tells the user what may take a while.
    void (*announce)(void *context, const char *what);
    bool (*edit)(void *context, const char *path, uint64_t line, Error *error);
} Host;

typedef struct {
    const CommonOptions *common;
    const TopOptions *top;
    bool short_names;
} BrowseOptions;

typedef struct Browser Browser;

// Reads the profiles. NULL on failure.
Browser *browser_open(Arena *arena, const Host *host, const BrowseOptions *options, Error *error);
void browser_close(Browser *browser);

// Returns false once the user has quit.
bool browser_press(Browser *browser, Key key);

// Valid until the next call. Keys act on the size that was drawn last.
const Screen *browser_draw(Browser *browser, unsigned width, unsigned height);

#endif
