#include "callsift/output/line_chart.h"

#include "callsift/output/escape.h"

// In pixels.
enum {
    PAGE_WIDTH = 1200,
    LEFT = 80,
    PLOT_WIDTH = 780,
    PLOT_HEIGHT = 420,
    LEGEND_LEFT = LEFT + PLOT_WIDTH + 24,
    TITLE_HEIGHT = 30,
    LINE_HEIGHT = 18,
    FOOTER_HEIGHT = 60,
    LETTER_WIDTH = 7,
};

enum { TICKS = 6, TITLE_COLUMNS = 110, NOTE_COLUMNS = 180, LEGEND_COLUMNS = 42, TICK_COLUMNS = 20 };
enum { MOST_MARKED_POINTS = 60 };

static const Colour PALETTE[CHART_COLOURS] = {0x2f6fb3, 0xe8821e, 0x3a9a4c, 0xcf3f3f, 0x8a62b8,
                                              0x1fa5ad, 0xc9a800, 0xd96bab, 0x8c5a3c, 0x7da0d6};
static const Colour NEUTRAL_LINE = 0x222222, NEUTRAL_AREA = 0xc4c4c4;

typedef struct {
    double low, high, step;
} Axis;

typedef struct {
    Writer *out;
    Arena *arena;
    const LineChart *chart;
    uint32_t points, top;
    Axis x, y;
    double *heights; // by series and point: of a line, or of an area's upper edge
    Colour *colours;
} Plot;

// Round steps that cover the range.
static Axis axis_over(double low, double high, double least_step)
{
    double step = least_step;
    for (int i = 0; step * (double)TICKS < high - low; i++)
        step *= i % 3 == 1 ? 2.5 : 2;
    Axis axis = {step * (double)(int64_t)(low / step), step * (double)(int64_t)(high / step), step};
    axis.low -= axis.low > low ? step : 0;
    axis.high += axis.high < high || axis.high <= axis.low ? step : 0;
    return axis;
}

static double axis_share(Axis axis, double value)
{
    return (value - axis.low) / (axis.high - axis.low);
}

static double x_of(const Plot *plot, Id point)
{
    const int64_t *times = plot->chart->times;
    return (double)LEFT + (double)PLOT_WIDTH * (times ? axis_share(plot->x, (double)times[point])
                                                : plot->points > 1
                                                    ? (double)point / (plot->points - 1)
                                                    : 0.5);
}

static double y_of(const Plot *plot, double height)
{
    return plot->top + (double)PLOT_HEIGHT * (1 - axis_share(plot->y, height));
}

static double *heights_of(const Plot *plot, Id series)
{
    return plot->heights + (size_t)series * plot->points;
}

static double height_of(const LineChart *chart, double height, int64_t value, int64_t first)
{
    if (chart->scale == SCALE_PERCENT)
        return first != 0 ? percent_of(value, first) - 100 : 0;
    return chart->scale == SCALE_CHANGE ? height - (double)first : height;
}

static void measure(Plot *plot)
{
    const LineChart *chart = plot->chart;
    double *stacked = ARENA_NEW(plot->arena, double, plot->points), low = 0, high = 0, latest = 0;
    for (Id id = 0, coloured = 0; id < chart->series.count; id++) {
        const ChartSeries *series = &chart->series.items[id];
        const Colour neutral = series->is_area ? NEUTRAL_AREA : NEUTRAL_LINE;
        plot->colours[id] = series->is_neutral ? neutral : PALETTE[coloured++ % CHART_COLOURS];
        int64_t first = SERIES_GAP;
        for (Id point = 0; point < plot->points; point++) {
            const int64_t value = series->values[point];
            if (value == SERIES_GAP)
                continue;
            if (first == SERIES_GAP || (first == 0 && chart->scale == SCALE_PERCENT))
                first = value;
            double height = series->is_area ? stacked[point] += (double)value : (double)value;
            height = height_of(chart, height, value, first);
            heights_of(plot, id)[point] = height;
            low = MIN(low, height);
            high = MAX(high, height);
        }
    }
    for (Id point = 0; chart->times && point < plot->points; point++)
        latest = MAX(latest, (double)chart->times[point]);
    plot->y = axis_over(low, high, chart->scale == SCALE_PERCENT ? 0.1 : 1);
    plot->x = axis_over(0, latest, 1);
    plot->x.high = MAX(latest, 1);
}

static void write_label(const Plot *plot, double x, double y, const char *attributes,
                        const char *text, size_t columns)
{
    write_format(plot->out, "<text x=\"%s\" y=\"%s\"%s>", number_fixed(x, 1).text,
                 number_fixed(y, 1).text, attributes);
    write_xml(plot->out, text_of(picture_label(plot->arena, text, columns)));
    write_string(plot->out, "</text>\n");
}

static const char *spell_tick(const Plot *plot, double value, bool is_percent)
{
    if (is_percent)
        return arena_printf(plot->arena, "%s%s%%", value > 0 ? "+" : "",
                            number_fixed(value, plot->y.step < 1).text);
    const double most = (double)(INT64_MAX / 2);
    return value > 1.9 * most || value < -1.9 * most
               ? ""
               : arena_printf(plot->arena, "%s", number_abbreviated((int64_t)value).text);
}

static void write_y_axis(const Plot *plot)
{
    const Axis axis = plot->y;
    const int64_t first = (int64_t)(axis.low / axis.step - 0.5);
    for (int64_t tick = first; (double)tick <= axis.high / axis.step + 0.5; tick++) {
        const double value = (double)tick * axis.step, y = y_of(plot, value);
        write_format(plot->out, "<path d=\"M%d %sh%d\" stroke=\"%s\"/>\n", LEFT,
                     number_fixed(y, 1).text, PLOT_WIDTH, tick == 0 ? "#777" : "#e4e4e4");
        write_label(plot, LEFT - 8, y + 4, " text-anchor=\"end\"",
                    spell_tick(plot, value, plot->chart->scale == SCALE_PERCENT), TICK_COLUMNS);
    }
}

static void write_x_tick(const Plot *plot, double x, const char *label)
{
    const unsigned bottom = plot->top + PLOT_HEIGHT;
    write_format(plot->out, "<path d=\"M%s %uv5\" stroke=\"#777\"/>\n", number_fixed(x, 1).text,
                 bottom);
    write_label(plot, x, bottom + 20, " text-anchor=\"middle\"", label, TICK_COLUMNS);
}

// Labels as many points as have room, counting back from the last.
static void write_x_axis(const Plot *plot)
{
    const LineChart *chart = plot->chart;
    if (chart->times) {
        for (int tick = 0; tick * plot->x.step <= plot->x.high; tick++)
            write_x_tick(
                plot, (double)LEFT + (double)PLOT_WIDTH * axis_share(plot->x, tick * plot->x.step),
                spell_tick(plot, tick * plot->x.step, false));
        write_label(plot, (double)LEFT + (double)PLOT_WIDTH / 2, plot->top + PLOT_HEIGHT + 42,
                    " text-anchor=\"middle\"", chart->time_unit, NOTE_COLUMNS);
        return;
    }
    double free_until = PAGE_WIDTH;
    for (Id point = plot->points; point-- > 0;) {
        const char *label = picture_label(plot->arena, chart->labels.items[point], TICK_COLUMNS);
        const double half = (double)(text_columns(text_of(label)) + 2) * (double)LETTER_WIDTH / 2;
        if (x_of(plot, point) + half <= free_until) {
            write_x_tick(plot, x_of(plot, point), label);
            free_until = x_of(plot, point) - half;
        }
    }
}

static void write_vertex(const Plot *plot, bool is_first, Id point, double height)
{
    write_format(plot->out, "%c%s %s", is_first ? 'M' : 'L',
                 number_fixed(x_of(plot, point), 1).text, number_fixed(y_of(plot, height), 1).text);
}

static void write_tooltip(const Plot *plot, const char *text)
{
    write_string(plot->out, "<title>");
    write_xml(plot->out, text_of(text));
    write_string(plot->out, "</title>");
}

// A line breaks at a gap. An area spans it, since Massif has trees for only some snapshots.
static void write_shape(const Plot *plot, Id id)
{
    const ChartSeries *series = &plot->chart->series.items[id];
    const double *heights = heights_of(plot, id);
    write_string(plot->out, "<path d=\"");
    bool is_drawing = false;
    for (Id point = 0; point < plot->points; point++) {
        const bool is_there = series->values[point] != SERIES_GAP;
        if (is_there)
            write_vertex(plot, !is_drawing, point, heights[point]);
        is_drawing = is_there || (is_drawing && (series->is_area || plot->chart->times));
    }
    for (Id point = plot->points; series->is_area && point-- > 0;)
        if (series->values[point] != SERIES_GAP)
            write_vertex(plot, false, point, heights[point] - (double)series->values[point]);
    write_string(plot->out, series->is_area ? "\" fill=\"" : "\" class=\"line\" stroke=\"");
    write_colour(plot->out, plot->colours[id]);
    write_string(plot->out, "\">");
    write_tooltip(plot, series->name);
    write_string(plot->out, "</path>\n");
}

static void write_points(const Plot *plot, Id id)
{
    const LineChart *chart = plot->chart;
    const ChartSeries *series = &chart->series.items[id];
    for (Id point = 0; point < plot->points; point++) {
        if (series->values[point] == SERIES_GAP)
            continue;
        write_format(plot->out, "<circle cx=\"%s\" cy=\"%s\" r=\"%s\" fill=\"",
                     number_fixed(x_of(plot, point), 1).text,
                     number_fixed(y_of(plot, heights_of(plot, id)[point]), 1).text,
                     plot->points <= MOST_MARKED_POINTS ? "3.5" : "1.5");
        write_colour(plot->out, plot->colours[id]);
        write_string(plot->out, "\">");
        write_tooltip(plot, arena_printf(plot->arena, "%s at %s: %s %s", series->label,
                                         chart->labels.items[point],
                                         number_grouped(series->values[point]).text, chart->unit));
        write_string(plot->out, "</circle>\n");
    }
}

// The areas come in the order in which they are seen, from the top.
static void write_legend(const Plot *plot)
{
    const LineChart *chart = plot->chart;
    const uint32_t count = chart->series.count;
    unsigned y = plot->top;
    for (Id i = 0; i < 2 * count; i++) {
        const Id id = i < count ? i : 2 * count - 1 - i;
        const ChartSeries *series = &chart->series.items[id];
        if (series->is_area != (i >= count))
            continue;
        write_string(plot->out, "<g>");
        write_tooltip(plot, series->name);
        write_format(plot->out, "<rect x=\"%d\" y=\"%u\" width=\"14\" height=\"%d\" fill=\"",
                     LEGEND_LEFT, series->is_area ? y : y + 5, series->is_area ? 13 : 3);
        write_colour(plot->out, plot->colours[id]);
        write_string(plot->out, "\"/>");
        write_label(plot, LEGEND_LEFT + 20, y + 11, "", series->label, LEGEND_COLUMNS);
        write_label(plot, LEGEND_LEFT + 20, y + 25, " class=\"faint\"", series->remark,
                    LEGEND_COLUMNS + 6);
        write_string(plot->out, "</g>\n");
        y += 2 * LINE_HEIGHT - 1;
    }
}

void line_chart_write(Writer *writer, const LineChart *chart)
{
    Arena arena = {0};
    const uint32_t points = chart->labels.count, count = chart->series.count;
    Plot plot = {writer,
                 &arena,
                 chart,
                 points,
                 TITLE_HEIGHT + (chart->notes.count + 1) * LINE_HEIGHT + 6,
                 .heights = ARENA_NEW(&arena, double, (size_t)count *points),
                 .colours = ARENA_NEW(&arena, Colour, count)};
    measure(&plot);
    const unsigned height = plot.top + PLOT_HEIGHT + FOOTER_HEIGHT;
    write_format(writer,
                 "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                 "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %d %u\" width=\"%d\" "
                 "height=\"%u\">\n"
                 "<style>text{font:12px sans-serif;fill:#222}.faint{fill:#666;font-size:11px}"
                 ".title{font-size:17px;font-weight:bold}"
                 ".line{fill:none;stroke-width:2;stroke-linejoin:round}.line:hover{stroke-width:4}"
                 "</style>\n<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
                 PAGE_WIDTH, height, PAGE_WIDTH, height);
    write_label(&plot, 12, TITLE_HEIGHT - 4, " class=\"title\"", chart->title, TITLE_COLUMNS);
    for (Id i = 0; i < chart->notes.count; i++)
        write_label(&plot, 12, TITLE_HEIGHT + (i + 1) * LINE_HEIGHT - 2, "", chart->notes.items[i],
                    NOTE_COLUMNS);
    write_y_axis(&plot);
    write_x_axis(&plot);
    for (int areas = 1; areas >= 0; areas--)
        for (Id id = 0; id < count; id++)
            if (chart->series.items[id].is_area == areas)
                write_shape(&plot, id);
    for (Id id = 0; id < count; id++)
        if (!chart->series.items[id].is_area)
            write_points(&plot, id);
    write_legend(&plot);
    write_string(writer, "</svg>\n");
    arena_free(&arena);
}
