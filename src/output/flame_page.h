// The parts of a flame graph's SVG that never change, as lines that end with NULL.
#ifndef CALLSIFT_OUTPUT_FLAME_PAGE_H
#define CALLSIFT_OUTPUT_FLAME_PAGE_H

extern const char *const FLAME_STYLE[];

// The body of a function of `chart`, the object that flame_chart.c writes.
extern const char *const FLAME_SCRIPT[];

#endif
