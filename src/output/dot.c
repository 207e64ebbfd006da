#include "callsift/output/dot.h"

#include "callsift/output/escape.h"

// Graphviz refuses strings over 16 KB, and an escape takes five bytes.
enum { MOST_COLUMNS = 600 };

typedef struct {
    double heat;
    Colour fill, line;
} Shade;

// Most of a program is cold, so the low end has the finer steps.
static const Shade SHADES[] = {
    {0, 0xf4f5f7, 0x9aa1ab},
    {5, 0xfdf3cf, 0xb9a15a},
    {25, 0xfcd08a, 0xd9822b},
    {100, 0xf58f70, 0xc23b22},
};

static Shade shade_of(double heat)
{
    const Shade *low = SHADES;
    while (low + 2 < SHADES + COUNT_OF(SHADES) && heat > low[1].heat)
        low++;
    const double part = heat - low->heat, whole = low[1].heat - low->heat;
    return (Shade){heat, colour_between(low->fill, low[1].fill, part, whole),
                   colour_between(low->line, low[1].line, part, whole)};
}

// Graphviz reads HTML entities even in plain strings.
static void write_escaped(Writer *writer, const char *text)
{
    write_replacing(writer, text_of(picture_label(writer->buffer.arena, text, MOST_COLUMNS)),
                    "\"\\&", (const char *const[]){"\\\"", "\\\\", "&amp;"});
}

static void write_label(Writer *writer, const StringList *lines, const char *line_end)
{
    write_string(writer, "label=\"");
    for (Id i = 0; i < lines->count; i++) {
        write_escaped(writer, lines->items[i]);
        write_string(writer, line_end);
    }
    write_char(writer, '"');
}

static void write_colour_attribute(Writer *writer, const char *name, Colour colour)
{
    write_format(writer, ", %s=\"", name);
    write_colour(writer, colour);
    write_char(writer, '"');
}

void dot_begin(Writer *writer, const StringList *caption)
{
    write_string(writer, "digraph calls {\n  graph [");
    write_label(writer, caption, "\\l");
    write_string(writer,
                 ", labelloc=t, labeljust=l,\n"
                 "    fontname=Helvetica, fontsize=12, fontcolor=\"#444444\", nodesep=0.25, "
                 "ranksep=0.25, pad=0.15];\n"
                 "  node [shape=box, style=\"filled,rounded\", fontname=Helvetica, "
                 "margin=\"0.12,0.06\"];\n"
                 "  edge [fontname=Helvetica, fontsize=10, fontcolor=\"#444444\", "
                 "arrowsize=0.7];\n");
}

void dot_node(Writer *writer, const DotNode *node)
{
    const Shade shade = shade_of(node->heat);
    write_format(writer, "  n%u [", node->id);
    write_label(writer, &node->lines, "\\n");
    write_string(writer, ", tooltip=\"");
    write_escaped(writer, node->tooltip);
    write_format(writer, "\", fontsize=%s", number_fixed(11 + MIN(node->weight, 30) / 5, 0).text);
    write_colour_attribute(writer, "fillcolor", shade.fill);
    write_colour_attribute(writer, "color", shade.line);
    write_string(writer, "];\n");
}

void dot_edge(Writer *writer, const DotEdge *edge)
{
    static const char *const STYLES[] = {"", ", style=dashed", ", style=dotted"};
    const double heat = MIN(MAX(edge->heat, 0), 100);
    write_format(writer, "  n%u -> n%u [", edge->from, edge->to);
    write_label(writer, &edge->lines, "\\l");
    write_colour_attribute(writer, "color", shade_of(heat).line);
    const double thickness = edge->line == DOT_DOTTED ? 2 : 1 + MIN(heat, 60) / 20;
    write_format(writer, ", penwidth=%s, weight=%d%s];\n", number_fixed(thickness, 1).text,
                 1 + (int)heat / 5, STYLES[edge->line]);
}

void dot_end(Writer *writer)
{
    write_string(writer, "}\n");
}
