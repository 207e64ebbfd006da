// A directed graph in the DOT language of Graphviz.
#ifndef CALLSIFT_OUTPUT_DOT_H
#define CALLSIFT_OUTPUT_DOT_H

#include "callsift/output/picture.h"

// Heat goes from 0 to 100. Lists of lines are never empty.
typedef struct {
    Id id;
    StringList lines;
    const char *tooltip;
    double heat;   // sets the colour
    double weight; // from 0 to 100 too: sets the size
} DotNode;

typedef enum { DOT_SOLID, DOT_DASHED, DOT_DOTTED } DotLine;

typedef struct {
    Id from, to;
    StringList lines;
    double heat;
    DotLine line;
} DotEdge;

void dot_begin(Writer *writer, const StringList *caption);
void dot_node(Writer *writer, const DotNode *node);
void dot_edge(Writer *writer, const DotEdge *edge);
void dot_end(Writer *writer);

#endif
