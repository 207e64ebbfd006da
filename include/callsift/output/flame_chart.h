// A flame graph as one SVG that loads nothing. What is wide enough to see is drawn in the file; its
// script draws the rest on zooming in.
#ifndef CALLSIFT_OUTPUT_FLAME_CHART_H
#define CALLSIFT_OUTPUT_FLAME_CHART_H

#include "callsift/output/picture.h"

enum { CHART_WIDTH = 1180 }; // of all frames together, in pixels

// What one or more frames stand for.
typedef struct {
    const char *label, *name; // on the frame; in the tooltip and for the search
    const char *facts;        // lines for the tooltip
    Id place;                 // more lines, which many items share
    Colour colour;
    const char *briefs[2]; // shorter labels, for a narrow frame; or NULL
} ChartItem;

typedef struct {
    Id item;
    uint32_t row;
    int64_t start, width;
    bool is_guess; // its width
} ChartFrame;

typedef struct {
    const char *meaning;
    Colour colour;
} ChartKey;

typedef struct {
    const char *title;
    const char *unit;
    StringList notes;
    VECTOR(ChartKey) legend;
    bool estimated;  // some of the widths are
    bool incomplete; // frames were left out, so a search may miss some

    StringList places;
    VECTOR(ChartItem) items;
    // The first is the whole. Each comes before those that stand on it, and those to its right.
    VECTOR(ChartFrame) frames;
} FlameChart;

// Whether a frame shows before any zoom.
static inline bool chart_shows(int64_t width, int64_t total)
{
    return (double)width * (double)CHART_WIDTH >= (double)total;
}

void flame_chart_write(Writer *writer, const FlameChart *chart);

#endif
