#include "flame.h"

#include "callsift/analysis/match.h"
#include "callsift/report/pictures.h"

// In a reversed picture, a stack ends once it is thinner than this part of the total.
enum { THINNEST_REVERSED = 20000 };

static bool check_request(const Report *report, bool has_base)
{
    const Request *request = report->request;
    if (request->flame_format == FLAME_FOLDED)
        return !has_base || FAIL(report->error, "--base colours a picture, and folded stacks have "
                                                "no colours; leave out --format=folded");
    return report->style.columns == 0 ||
           FAIL(report->error, "a flame graph is an SVG file, not text for a terminal; add "
                               "-o flame.svg and open that in a browser");
}

static bool hide_frames(Flame *flame)
{
    const Report *report = flame->report;
    if (report->request->hide.count == 0)
        return true;
    bool *hide = ARENA_NEW(report->arena, bool, flame->graph->count);
    if (!nodes_match(report->arena, flame->graph, &report->request->hide, "--hide", hide,
                     report->error))
        return false;
    if (flame->root != ID_NONE)
        hide[flame->root] = false;
    flame->stacks.tree = stack_tree_map(report->arena, &flame->stacks.tree, NULL, hide);
    return true;
}

static bool build_stacks(Flame *flame, Profile *profile)
{
    const Report *report = flame->report;
    const Request *request = report->request;
    Arena *arena = report->arena;
    if (request->root &&
        !node_find_one(arena, flame->graph, request->root, &flame->root, report->error))
        return false;
    flame->stacks = flame_stacks(arena, profile, flame->graph, flame->event, flame->root);
    if (!hide_frames(flame))
        return false;

    StackTree *tree = &flame->stacks.tree;
    for (FrameId id = 0; id < tree->frames.count; id++)
        flame->total += *cost_row(&tree->self, id);
    // One row more than is drawn lets the picture see that it is cut.
    if (request->reverse)
        flame->cut_short =
            request->flame_format == FLAME_FOLDED
                ? !flame_reverse(arena, tree, 0, UINT32_MAX)
                : !flame_reverse(arena, tree, flame->total / THINNEST_REVERSED, MOST_ROWS + 1);
    flame->widths = stack_tree_widths(arena, tree).cells;
    flame->walk = flame_walk(arena, flame->graph, tree, flame->widths);
    return true;
}

static bool draw(Report *report, Profile *base, Profile *profile)
{
    View view;
    if (!check_request(report, base != NULL) || !picture_choose_event(&view, report, profile) ||
        !view_check_calls(&view))
        return false;
    const Grouping grouping = grouping_by_function(report->arena, profile);
    CallGraph graph;
    Changes changes;
    Flame flame = {report, &graph, view.sort, ID_NONE, .changes = base ? &changes : NULL};
    if (!call_graph_build(report->arena, profile, &grouping, GRAPH_WHOLE, &graph, report->error) ||
        !build_stacks(&flame, profile) || (base && !changes_find(&changes, &view, base)))
        return false;
    if (report->request->flame_format == FLAME_FOLDED)
        return flame_write_folded(&flame);
    flame_write_svg(&flame);
    return true;
}

bool flame_report(Report *report, Profile *profile)
{
    return draw(report, NULL, profile);
}

bool flame_report_change(Report *report, Profile *base, Profile *profile)
{
    return draw(report, base, profile);
}
