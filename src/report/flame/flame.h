// The parts of the flame command.
#ifndef CALLSIFT_REPORT_FLAME_H
#define CALLSIFT_REPORT_FLAME_H

#include "../picture.h"
#include "callsift/output/flame_chart.h"
#include "callsift/report/cells.h"
#include "callsift/view/stacks.h"

enum { MOST_ROWS = 250 };

// In a reversed picture, a stack ends once it is thinner than this part of the total.
enum { THINNEST_REVERSED = 20000 };

// How a frame differs from the base: on its own stack or, where stacks are estimated, as a
// function.
typedef struct {
    Cost self, inclusive;
    // These widths leave no padding in the struct, which is hashed.
    uint16_t is_new;
    uint16_t self_bound;      // a Bound
    uint32_t inclusive_known; // both sides are exact
} FrameChange;

typedef struct {
    bool by_stack; // the stacks of both sides are exact
    Stacks old_stacks;
    Cost gone; // the self cost of the functions that only the base has
    Bound gone_bound;
    Causes causes;
} Changes;

// What the frames of one function have in common, if they have the same change.
typedef struct {
    FrameChange change;
    uint64_t node;
} FlameItem;

typedef KEY_TABLE(FlameItem) FlameItems;

typedef struct {
    Report *report;
    const ShowOptions *options;
    const Result *result;
    const CallGraph *graph; // of the whole functions, before any focus
    MetricId metric;
    Stacks stacks;
    const Changes *changes; // NULL without --base
} Flame;

// base.c
Changes changes_find(const Flame *flame);

// By frame of the tree, which is the flame's or that turned over.
const FrameChange *changes_by_frame(const Flame *flame, const StackTree *tree);

// Gives each item its colour. Item 0 is the whole.
void changes_paint(const Flame *flame, const FlameItems *items, FlameChart *chart);

// folded.c and svg.c
bool flame_write_folded(const Flame *flame);
void flame_write_svg(const Flame *flame);

// caption.c: fills in the title and the notes.
void flame_caption(const Flame *flame, FlameChart *chart, Cost widest_left_out, bool cut_off);

// items.c: fills in the items, the places and the legend. Item 0 is the whole, and item i + 1 is
// items->items[i].
void flame_describe(const Flame *flame, FlameChart *chart, const FlameItems *items);

#endif
