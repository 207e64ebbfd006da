#include "stacks.h"

// In a reversed tree, a stack ends once it is thinner than this part of the whole.
enum { THINNEST = 20000 };

static bool find_tree(Lens *lens, bool reversed)
{
    Stacks stacks[SIDES];
    for (int s = lens->comparison ? OLD : NEW; s < SIDES; s++)
        if (!view_check_drawable(&lens->views[s]) ||
            !query_stacks(&lens->arena, &lens->views[s].selection, lens->metric.id[s], &stacks[s],
                          &lens->error))
            return false;
    CallTree *tree = ARENA_NEW(&lens->arena, CallTree, 1);
    *tree = query_call_tree(&lens->arena, &lens->views[NEW].selection.graph, &stacks[NEW],
                            lens->comparison ? &stacks[OLD] : NULL, lens->comparison, reversed,
                            stacks[NEW].total / THINNEST);
    lens->trees[reversed] = tree;
    return true;
}

bool stacks_begin(Page *page)
{
    Lens *lens = page->lens;
    if (!lens->trees[page->reversed] && !find_tree(lens, page->reversed)) {
        page_explain(page, "%s", lens->error.message);
        return false;
    }
    const CallTree *tree = stacks_tree(page);
    page_add_column(page, (Column){COLUMN_COST, "incl.", .whole = tree->total.new, true});
    page_add_column(page, (Column){COLUMN_COUNT, "self", .expendable = 1});
    page_add_change_columns(page, "change");
    if (lens_profile(lens)->traits.lacks_calls)
        page->content.remark = "Cachegrind records no calls, so each function stands alone.";
    else if (!tree->is_exact)
        page->content.remark = "This is an estimate; callsift record --stacks makes it exact.";
    else if (page->reversed)
        page->content.remark = "A stack ends where it is under 0.005% of the whole, or 1,000 deep.";
    else if (filter_drops(&lens->common.filter))
        page->content.remark = "--match and --ignore leave stacks as they are.";
    return true;
}

void stacks_describe(const Page *page, FrameId frame, Row *row)
{
    const CallTree *tree = stacks_tree(page);
    const Change width = call_tree_width(tree, frame);
    *row = function_row(call_tree_graph(tree, frame), tree->stacks.frames.items[frame].item);
    row->figures[0] = cell_number(width.new);
    row->figures[1] = cell_number_if(!tree->is_reversed, call_tree_self(tree, frame).new);
    if (page->lens->comparison)
        figures_set_change(&row->figures[2], width, EXACT);
}

FrameId stacks_find_start(const Page *page)
{
    const CallTree *tree = stacks_tree(page);
    const NodeId node =
        bookmark_find(page->selected.name ? &page->selected : &page->subject, tree->graphs[NEW]);
    FrameId widest = ID_NONE;
    Cost most = 0;
    for (FrameId id = 0; id < tree->stacks.frames.count && node != ID_NONE; id++) {
        const Frame *frame = &tree->stacks.frames.items[id];
        if (frame->item == node && frame->line == NEW && call_tree_width(tree, id).new > most) {
            most = call_tree_width(tree, id).new;
            widest = id;
        }
    }
    return widest;
}

void stacks_reverse(Page *page)
{
    page->reversed = !page->reversed;
    page->is_zoomed = false;
    page_unsettle(page);
}
