// The interactive browser. Keys go to a state, and the state goes to a grid of cells; neither step
// needs a terminal.
#ifndef CALLSIFT_BROWSE_BROWSE_H
#define CALLSIFT_BROWSE_BROWSE_H

#include "callsift/browse/keys.h"
#include "callsift/browse/screen.h"
#include "callsift/load/source.h"
#include "callsift/report/report.h"

// What the browser asks of the program that runs it.
typedef struct {
    void *context;
    // Tells the user what may take a while.
    void (*announce)(void *context, const char *what);
    bool (*edit)(void *context, const char *path, uint64_t line, Error *error);
} Host;

typedef struct {
    const CommonOptions *common;
    const ShowOptions *show;
    bool short_names;
    Source sources[SIDES];
    uint64_t large_bytes; // the lines of so large an input are read only when a view needs them
} BrowseOptions;

typedef struct Browser Browser;

// Reads the profiles. NULL on failure. It shows `warnings` beside its own.
Browser *browser_open(Arena *arena, const Host *host, const BrowseOptions *options,
                      const Warnings *warnings, Error *error);
void browser_close(Browser *browser);

// Returns false once the user has quit.
bool browser_press(Browser *browser, Key key);

// Valid until the next call. Keys act on the size that was drawn last.
const Screen *browser_draw(Browser *browser, unsigned width, unsigned height);

#endif
