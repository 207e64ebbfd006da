// What the pictures have in common.
#ifndef CALLSIFT_OUTPUT_PICTURE_H
#define CALLSIFT_OUTPUT_PICTURE_H

#include "callsift/output/writer.h"

typedef uint32_t Colour; // 0xRRGGBB

// The colour that lies `part` / `whole` of the way from one to the other, and no further.
Colour colour_between(Colour from, Colour to, double part, double whole);

// As "#rrggbb".
void write_colour(Writer *writer, Colour colour);

// Within an element of SVG.
void write_xml(Writer *writer, Text text);

// Printable text that ends in an ellipsis if it would take more columns.
const char *picture_label(Arena *arena, const char *text, size_t columns);

#endif
