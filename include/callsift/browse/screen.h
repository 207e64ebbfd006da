// A grid of character cells, and the escape sequences that make a terminal show it.
#ifndef CALLSIFT_BROWSE_SCREEN_H
#define CALLSIFT_BROWSE_SCREEN_H

#include "callsift/output/writer.h"

typedef enum {
    INK_PLAIN,
    INK_BOLD,
    INK_FAINT,
    INK_BAR,
    INK_WORSE,
    INK_BETTER,
    INK_SELECTED,
    INK_FLAME, // and the next two, which tell neighbours apart
    INK_FLAME_WORSE = INK_FLAME + 3,
    INK_FLAME_BETTER,
    INK_FLAME_DULL,
    INK_FLAME_SELECTED,
    INK_COUNT,
} Ink;

// A printable character, with a combining mark if it has one.
typedef struct {
    char bytes[6];
    uint8_t length; // 0 in the right half of a wide character
    uint8_t ink;
} Glyph;

// A zeroed one has no cells.
typedef struct {
    Arena arena;
    unsigned width, height;
    Glyph *glyphs;
} Screen;

// The part of a row from `x` up to `end` that is still to be written.
typedef struct {
    Screen *screen;
    unsigned y, x, end;
} Pen;

// Makes it blank, and of that size.
void screen_reset(Screen *screen, unsigned width, unsigned height);

static inline Pen screen_pen(Screen *screen, unsigned y)
{
    return (Pen){screen, y, 0, screen->width};
}

static inline unsigned pen_room(const Pen *pen)
{
    return pen->end - MIN(pen->x, pen->end);
}

// Any text will do: control bytes are escaped, and what does not fit is left out.
void pen_write(Pen *pen, Ink ink, const char *text);
void pen_fill(Pen *pen, Ink ink, const char *character); // one that is a column wide

// Gives another ink to all that the pen has before it.
void pen_paint(Pen pen, Ink ink);

typedef struct {
    bool has_colour, has_utf8;
} Abilities;

// Writes the rows that differ from `shown`, which then is a copy of the screen.
void screen_write(Writer *out, const Screen *screen, Screen *shown, Abilities abilities);

#endif
