// Series of figures as one SVG without a script: lines, and areas stacked below them.
#ifndef CALLSIFT_OUTPUT_LINE_CHART_H
#define CALLSIFT_OUTPUT_LINE_CHART_H

#include "callsift/output/picture.h"
#include "callsift/output/table.h"

typedef struct {
    const char *label, *name; // in the legend; in tooltips
    const char *remark;       // after the label
    const int64_t *values;    // by point; SERIES_GAP where there is none
    bool is_area;             // it lies on the areas before it, whose gaps are the same
    bool is_neutral;          // it sums up others, and gets no colour of its own
} ChartSeries;

// The last two show each line's change from its first value.
typedef enum { SCALE_PLAIN, SCALE_CHANGE, SCALE_PERCENT } ChartScale;

typedef struct {
    const char *title, *unit;
    StringList notes;
    StringList labels;    // by point
    const int64_t *times; // by point, if the points are not evenly spaced; or NULL
    const char *time_unit;
    ChartScale scale;
    VECTOR(ChartSeries) series;
} LineChart;

// How many series can be told apart by their colours.
enum { CHART_COLOURS = 10 };

void line_chart_write(Writer *writer, const LineChart *chart);

#endif
