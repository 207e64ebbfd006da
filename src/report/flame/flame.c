#include "flame.h"

static bool check_options(const Report *report, const FlameOptions *options, bool has_base)
{
    if (options->format == FLAME_FOLDED)
        return !has_base || FAIL(report->error, "--base colours a picture, and folded stacks have "
                                                "no colours; leave out --format=folded");
    return report->style.columns == 0 ||
           FAIL(report->error, "a flame graph is an SVG file, not text for a terminal; add "
                               "-o flame.svg and open that in a browser");
}

bool flame_report(Report *report, const FlameOptions *options, const Profile *base,
                  const Profile *profile)
{
    View view;
    Changes changes;
    if (!check_options(report, options, base != NULL) ||
        !picture_choose_event(&view, report, base, profile) || !view_select(&view, GRAPH_WHOLE))
        return false;
    Flame flame = {report, options, &view.selection.graph, view.sort,
                   .changes = base ? &changes : NULL};
    if (!query_stacks(report->arena, &view.selection, view.sort, &flame.stacks, report->error) ||
        (base && !changes_find(&changes, &view, base, &flame.stacks)))
        return false;
    if (options->format == FLAME_FOLDED)
        return flame_write_folded(&flame);
    flame_write_svg(&flame);
    return true;
}
