// The parts of the flame command.
#ifndef CALLSIFT_REPORT_FLAME_H
#define CALLSIFT_REPORT_FLAME_H

#include "../picture.h"
#include "callsift/analysis/flame.h"
#include "callsift/output/flame_chart.h"

enum { MOST_ROWS = 250 };

// How a function differs from its partner in the base.
typedef struct {
    Cost self, inclusive;
    bool is_new;
    bool inclusive_known; // both sides are exact
} Change;

typedef struct {
    const Profile *base;
    Change *of_node;
    Cost base_total;
    Cost gone;  // the self cost of the functions that only the base has
    Cost large; // the change in self cost that gets the strongest colour
} Changes;

typedef struct {
    Report *report;
    const CallGraph *graph; // of whole functions, none of them hidden
    EventId event;
    NodeId root; // or ID_NONE
    FlameStacks stacks;
    bool cut_short;         // by --reverse
    const Cost *widths;     // by frame
    Cost total;             // of the stacks
    IdList walk;            // see flame_walk
    const Changes *changes; // NULL without --base
} Flame;

// change.c
bool changes_find(Changes *changes, View *view, Profile *base);
Colour change_colour(const Changes *changes, NodeId node);
void changes_add_legend(Arena *arena, FlameChart *chart);

// folded.c and svg.c
bool flame_write_folded(const Flame *flame);
void flame_write_svg(const Flame *flame);

// caption.c: fills in the title and the notes.
void flame_caption(const Flame *flame, FlameChart *chart, Cost widest_left_out, bool too_high);

// items.c: fills in the items, the places and the legend. Item 0 is the whole, and item i + 1 is
// nodes->items[i].
void flame_describe(const Flame *flame, FlameChart *chart, const IdList *nodes);

#endif
