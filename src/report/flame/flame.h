// The parts of the flame command.
#ifndef CALLSIFT_REPORT_FLAME_H
#define CALLSIFT_REPORT_FLAME_H

#include "../picture.h"
#include "callsift/output/flame_chart.h"
#include "callsift/query/stacks.h"

enum { MOST_ROWS = 250 };

// How a function differs from its partner in the base.
typedef struct {
    Cost self, inclusive;
    bool is_new;
    bool inclusive_known; // both sides are exact
} FrameChange;

typedef struct {
    const Profile *base;
    FrameChange *of_node;
    Cost base_total;
    Cost gone;  // the self cost of the functions that only the base has
    Cost large; // the change in self cost that gets the strongest colour
} Changes;

typedef struct {
    Report *report;
    const FlameOptions *options;
    const CallGraph *graph;
    MetricId metric;
    Stacks stacks;
    const Changes *changes; // NULL without --base
} Flame;

// base.c
bool changes_find(Changes *changes, View *view, const Profile *base);
Colour change_colour(const Changes *changes, NodeId node);
void changes_add_legend(Arena *arena, FlameChart *chart);

// folded.c and svg.c
bool flame_write_folded(const Flame *flame);
void flame_write_svg(const Flame *flame);

// caption.c: fills in the title and the notes.
void flame_caption(const Flame *flame, FlameChart *chart, Cost widest_left_out, bool cut_off);

// items.c: fills in the items, the places and the legend. Item 0 is the whole, and item i + 1 is
// nodes->items[i].
void flame_describe(const Flame *flame, FlameChart *chart, const IdList *nodes);

#endif
