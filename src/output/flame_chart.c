#include "callsift/output/flame_chart.h"

#include "callsift/output/escape.h"
#include "flame_page.h"

// In pixels.
enum {
    MARGIN = 10,
    PAGE_WIDTH = CHART_WIDTH + 2 * MARGIN,
    HEADING_HEIGHT = 26,
    HEADING_LETTER_WIDTH = 11,
    LINE_HEIGHT = 17,
    ROW_HEIGHT = 17,
    FOOTER_HEIGHT = 34,
};
#define LETTER_WIDTH 6.63

enum { NOTE_COLUMNS = 190, LEAST_LABEL_COLUMNS = 3 };

// JSON numbers are doubles, which are exact up to here.
#define MOST_EXACT (INT64_C(1) << 53)

static void write_lines(Writer *writer, const char *const *lines)
{
    for (; *lines; lines++) {
        write_string(writer, *lines);
        write_char(writer, '\n');
    }
}

static unsigned header_height(const FlameChart *chart)
{
    return HEADING_HEIGHT + chart->notes.count * LINE_HEIGHT + 16;
}

// Returns where it starts.
static size_t write_legend(Writer *writer, const FlameChart *chart)
{
    size_t x = PAGE_WIDTH - MARGIN;
    for (Id i = chart->legend.count; i-- > 0;) {
        const ChartKey *key = &chart->legend.items[i];
        x -= 13 * strlen(key->meaning) / 2 + 30;
        write_format(writer, "<rect x=\"%zu\" y=\"15\" width=\"12\" height=\"12\" rx=\"2\" fill=\"",
                     x);
        write_colour(writer, key->colour);
        write_format(writer, "\"/><text x=\"%zu\" y=\"25\">%s</text>\n", x + 16, key->meaning);
    }
    return x;
}

static void write_header(Writer *writer, const FlameChart *chart, unsigned height)
{
    Arena *arena = writer->buffer.arena;
    write_format(writer,
                 "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                 "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%u\" "
                 "viewBox=\"0 0 %d %u\">\n<style>\n",
                 PAGE_WIDTH, height, PAGE_WIDTH, height);
    write_lines(writer, FLAME_STYLE);
    write_string(writer, "</style>\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n");
    write_string(writer, "<g id=\"legend\">\n");
    const size_t columns = write_legend(writer, chart) / HEADING_LETTER_WIDTH;
    write_string(writer, "</g>\n");
    write_format(writer, "<text id=\"heading\" x=\"%d\" y=\"%d\">", MARGIN, HEADING_HEIGHT);
    write_xml(writer, text_of(picture_label(arena, chart->title, columns)));
    write_string(writer, "</text>\n");
    for (Id i = 0; i < chart->notes.count; i++) {
        write_format(writer, "<text x=\"%d\" y=\"%u\">", MARGIN,
                     HEADING_HEIGHT + 2 + (i + 1) * LINE_HEIGHT);
        write_xml(writer, text_of(picture_label(arena, chart->notes.items[i], NOTE_COLUMNS)));
        write_string(writer, "</text>\n");
    }
}

static void write_more_lines(Writer *writer, const char *lines)
{
    for (Text rest = text_of(lines); rest.length > 0;) {
        write_char(writer, '\n');
        write_xml(writer, text_take_until(&rest, '\n'));
    }
}

static void write_tooltip(Writer *writer, const FlameChart *chart, const ChartFrame *frame)
{
    const ChartItem *item = &chart->items.items[frame->item];
    write_string(writer, "<title>");
    write_xml(writer, text_of(item->name));
    write_char(writer, '\n');
    write_string(writer, frame->is_guess ? "This frame: about " : "This frame: ");
    write_number(writer, number_grouped(frame->width));
    write_char(writer, ' ');
    write_xml(writer, text_of(chart->unit));
    write_string(writer, " (");
    write_number(writer, number_fixed(percent_of(frame->width, chart->frames.items[0].width), 2));
    write_string(writer, "%)");
    write_more_lines(writer, item->facts);
    write_more_lines(writer, chart->places.items[item->place]);
    write_string(writer, "</title>");
}

static void write_position(Writer *writer, const char *element, double x, int64_t y)
{
    write_string(writer, element);
    write_string(writer, " x=\"");
    write_number(writer, number_fixed(x, 1));
    write_string(writer, "\" y=\"");
    write_number(writer, number_plain(y));
    write_char(writer, '"');
}

static const char *choose_label(const ChartItem *item, size_t columns)
{
    const char *label = item->label;
    for (size_t i = 0;
         i < COUNT_OF(item->briefs) && item->briefs[i] && text_columns(text_of(label)) > columns;
         i++)
        label = item->briefs[i];
    return label;
}

// The script's drawFrame does the same.
static void write_frame(Writer *writer, const FlameChart *chart, const ChartFrame *frame)
{
    const ChartItem *item = &chart->items.items[frame->item];
    const double total = (double)chart->frames.items[0].width, pixels = CHART_WIDTH;
    const double x = (double)MARGIN + (double)frame->start * pixels / total;
    const double width = (double)frame->width * pixels / total;
    const int64_t y = -((int64_t)frame->row + 1) * ROW_HEIGHT;
    write_string(writer, "<g>");
    write_tooltip(writer, chart, frame);
    write_position(writer, "<rect", x, y);
    write_string(writer, " width=\"");
    write_number(writer, number_fixed(width, 1));
    write_string(writer, "\" height=\"");
    write_number(writer, number_plain(ROW_HEIGHT - 1));
    write_string(writer, "\" fill=\"");
    write_colour(writer, item->colour);
    write_string(writer, "\"/>");
    const double columns = (width - 4) / LETTER_WIDTH;
    if (columns >= (double)LEAST_LABEL_COLUMNS) {
        write_position(writer, "<text", x + 3, y + 12);
        write_string(writer, frame->is_guess ? ">~" : ">");
        const size_t room = (size_t)columns - frame->is_guess;
        write_xml(writer,
                  text_of(picture_label(writer->buffer.arena, choose_label(item, room), room)));
        write_string(writer, "</text>");
    }
    write_string(writer, "</g>\n");
}

static void write_name(Writer *writer, const char *name)
{
    write_json_string(writer, text_printable(writer->buffer.arena, text_of(name)));
}

static void write_items(Writer *writer, const FlameChart *chart)
{
    write_string(writer, "places: [\n");
    for (Id i = 0; i < chart->places.count; i++) {
        write_json_string(writer, text_of(chart->places.items[i]));
        write_string(writer, ",\n");
    }
    write_string(writer, "], items: [\n");
    for (Id i = 0; i < chart->items.count; i++) {
        const ChartItem *item = &chart->items.items[i];
        write_char(writer, '[');
        write_name(writer, item->label);
        write_char(writer, ',');
        write_name(writer, string_equal(item->name, item->label) ? "" : item->name);
        write_char(writer, ',');
        write_json_string(writer, text_of(item->facts));
        write_char(writer, ',');
        write_number(writer, number_plain(item->place));
        write_string(writer, ",\"");
        write_colour(writer, item->colour);
        write_char(writer, '"');
        for (size_t k = 0; k < COUNT_OF(item->briefs) && item->briefs[k]; k++) {
            write_char(writer, ',');
            write_name(writer, item->briefs[k]);
        }
        write_string(writer, "],\n");
    }
    write_string(writer, "],\n");
}

// A frame's start is given as its distance from the frame to its left, or from its parent's start,
// which is mostly 0.
static void write_frame_data(Writer *writer, const FlameChart *chart)
{
    write_string(writer, "frames: [");
    int64_t *next_start = ARENA_NEW(writer->buffer.arena, int64_t, chart->frames.count + 1);
    for (Id i = 0; i < chart->frames.count; i++) {
        const ChartFrame *frame = &chart->frames.items[i];
        const int64_t fields[] = {frame->item, frame->row, frame->start - next_start[frame->row],
                                  frame->width};
        next_start[frame->row] = frame->start + frame->width;
        next_start[frame->row + 1] = frame->start;
        if (i % 8 == 0)
            write_char(writer, '\n');
        for (size_t k = 0; k < COUNT_OF(fields); k++) {
            write_char(writer, k == 0 ? '[' : ',');
            write_number(writer, number_plain(fields[k]));
            if (fields[k] > MOST_EXACT)
                write_char(writer, 'n');
        }
        write_string(writer, frame->is_guess ? ",1]," : "],");
    }
    write_string(writer, "\n]");
}

static void write_script(Writer *writer, const FlameChart *chart)
{
    write_string(writer, "<script><![CDATA[\n(chart => {\n");
    write_lines(writer, FLAME_SCRIPT);
    write_format(writer,
                 "})({\nwidth: %d, margin: %d, top: %u, bottom: %d, rowHeight: %d, "
                 "letterWidth: %s,\nhedge: '%s', unit: ",
                 CHART_WIDTH, MARGIN, header_height(chart), FOOTER_HEIGHT, ROW_HEIGHT,
                 number_fixed(LETTER_WIDTH, 2).text,
                 chart->estimated    ? "about "
                 : chart->incomplete ? "at least "
                                     : "");
    write_name(writer, chart->unit);
    write_string(writer, ",\n");
    write_items(writer, chart);
    write_frame_data(writer, chart);
    write_string(writer, "});\n]]></script>\n");
}

void flame_chart_write(Writer *writer, const FlameChart *chart)
{
    const ChartFrame *frames = chart->frames.items;
    const int64_t total = frames[0].width;
    unsigned rows = 0;
    for (Id i = 0; i < chart->frames.count && total > 0; i++)
        if (chart_shows(frames[i].width, total))
            rows = MAX(rows, frames[i].row + 1);
    const unsigned base = header_height(chart) + rows * ROW_HEIGHT;

    write_header(writer, chart, base + FOOTER_HEIGHT);
    write_format(writer, "<g id=\"base\" transform=\"translate(0 %u)\">\n<g id=\"frames\">\n",
                 base);
    for (Id i = 0; i < chart->frames.count && total > 0; i++)
        if (chart_shows(frames[i].width, total))
            write_frame(writer, chart, &frames[i]);
    write_format(writer,
                 "</g>\n<text id=\"status\" x=\"%d\" y=\"20\"/>\n"
                 "<text id=\"reset\" x=\"%d\" y=\"20\">Reset zoom</text>\n"
                 "<text id=\"matched\" x=\"%d\" y=\"20\"/>\n</g>\n",
                 MARGIN, PAGE_WIDTH - 380, PAGE_WIDTH - 220);
    if (total > 0)
        write_script(writer, chart);
    write_string(writer, "</svg>\n");
}
