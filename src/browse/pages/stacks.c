#include "stacks.h"

// In a reversed tree, a stack ends once it is thinner than this part of the whole.
enum { THINNEST = 20000 };

static bool find_tree(Cached *cached, bool reversed)
{
    const Result *result = cached->result;
    Stacks stacks[SIDES];
    if (!report_check_drawable(&cached->report, result))
        return false;
    for (int s = result->has_old ? OLD : NEW; s < SIDES; s++)
        stacks[s] = view_stacks(&cached->arena, result, s);
    CallTree *tree = ARENA_NEW(&cached->arena, CallTree, 1);
    *tree = view_call_tree(&cached->arena, result, stacks, reversed, stacks[NEW].total / THINNEST);
    cached->trees[reversed] = tree;
    return true;
}

bool stacks_begin(Page *page)
{
    Cached *cached = page->cached;
    if (!cached->trees[page->reversed] && !find_tree(cached, page->reversed)) {
        page_explain(page, "%s", cached->error.message);
        return false;
    }
    const CallTree *tree = stacks_tree(page);
    page_add_cost_column(page, "incl.");
    page_add_column(page, (Column){COLUMN_COUNT, "self", .expendable = 1});
    page_add_change_columns(page, "change");
    page->content.bounds |= tree->is_exact ? 0 : 1U << ESTIMATE;
    if (cached->result->profiles[NEW]->traits.lacks_calls)
        page->content.remark = "Cachegrind records no calls, so each function stands alone.";
    else if (!tree->is_exact)
        page->content.remark = "To make these stacks exact, use callsift record --stacks.";
    else if (page->reversed)
        page->content.remark = "A stack ends where it is under 0.005% of the whole, or 1,000 deep.";
    else if (filter_drops(&cached->common.filter))
        page->content.remark = "These are the stacks that end in a function that is kept.";
    return true;
}

void stacks_describe(const Page *page, FrameId frame, Entry *row)
{
    const CallTree *tree = stacks_tree(page);
    const Change width = call_tree_width(tree, frame);
    *row = function_row(call_tree_graph(tree, frame), call_tree_node(tree, frame));
    row->figures[0] = cell_number(width.new);
    row->figures[1] = cell_number_if(!tree->is_reversed, call_tree_self(tree, frame).new);
    row->figures[0].bound = (uint8_t)call_tree_bound(tree, frame, GUESSED_WIDTH);
    row->figures[1].bound = (uint8_t)call_tree_bound(tree, frame, GUESSED_SELF);
    if (page->result->has_old)
        figures_set_counts(&row->figures[2], width, row->figures[0].bound);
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
        if (frame->item == node && call_tree_width(tree, id).new > most) {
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
    page_invalidate(page);
}
