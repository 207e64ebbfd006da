#include "flame.h"

static bool flame_report(Report *report, const ShowOptions *options, const Profile *base,
                         const Profile *profile)
{
    if (options->flame_format != FLAME_FOLDED && report->style.columns > 0)
        return FAIL(report->error, "a flame graph is an SVG file, not text for a terminal; add "
                                   "-o flame.svg and open that in a browser");
    const Result *result = picture_open(report, base, profile, true);
    if (!result)
        return false;
    Flame flame = {report,
                   options,
                   result,
                   call_graph_unfocused(&result->sides[NEW]->graph),
                   result->sort.id[NEW],
                   view_stacks(report->arena, result, NEW)};
    if (options->flame_format == FLAME_FOLDED)
        return flame_write_folded(&flame);
    const Changes changes = base ? changes_find(&flame) : (Changes){false};
    flame.changes = base ? &changes : NULL;
    flame_write_svg(&flame);
    return true;
}

const Viewer FLAME_VIEWER = {picture_needs, flame_report};
