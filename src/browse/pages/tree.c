// The rows of `tree`, which fold. A search shows the frames that match, and the way to them.
#include "stacks.h"

// At first, a frame is open if it has a child of at least this part of the whole.
enum { OPEN_PART = 20 };

static void describe(const Page *page, FrameId frame, Entry *row)
{
    stacks_describe(page, frame, row);
    row->depth = page->content.depths[frame];
    if (call_tree_children(stacks_tree(page), frame).count == 0)
        row->lead = "  ";
    else
        row->lead = page->is_open[frame] || page->search[0] != '\0' ? "- " : "+ ";
}

static void reveal(Page *page, FrameId frame)
{
    while (frame != ID_NONE && (frame = stacks_parent(page, frame)) != ID_NONE)
        page->is_open[frame] = true;
}

// A parent comes before its children among the frames.
static void build(Page *page)
{
    Content *content = &page->content;
    if (!stacks_begin(page))
        return;
    const CallTree *tree = stacks_tree(page);
    const uint32_t count = tree->stacks.frames.count;
    content->text_title = page->reversed ? "function, then its callers" : "function";
    content->depths = ARENA_NEW(&content->arena, uint32_t, count);
    const bool is_new = !page->is_open;
    if (is_new)
        page->is_open = ARENA_NEW(&page->arena, bool, count);
    const Cost least = MAX(MAX(tree->total.old, tree->total.new) / OPEN_PART, 1);
    for (FrameId id = 0; id < count; id++) {
        const FrameId parent = stacks_parent(page, id);
        if (parent == ID_NONE)
            continue;
        const Change width = call_tree_width(tree, id);
        content->depths[id] = content->depths[parent] + 1;
        page->is_open[parent] |= is_new && !page->reversed && MAX(width.old, width.new) >= least;
    }
    content->start = is_new ? stacks_find_start(page) : ID_NONE;
    reveal(page, content->start);
}

static const bool *find_matches(Arena *arena, const Page *page)
{
    const CallTree *tree = stacks_tree(page);
    bool *leads = ARENA_NEW(arena, bool, tree->stacks.frames.count);
    for (FrameId id = tree->stacks.frames.count; id-- > 0;) {
        const Frame *frame = &tree->stacks.frames.items[id];
        leads[id] =
            leads[id] || page_search_matches(page, call_graph_name(call_tree_graph(tree, id),
                                                                   call_tree_node(tree, id)));
        if (frame->parent != ID_NONE)
            leads[frame->parent] |= leads[id];
    }
    return leads;
}

// With a search, the selection goes to the first match, and so does the way back from it.
static void arrange(Page *page)
{
    Content *content = &page->content;
    const CallTree *tree = stacks_tree(page);
    Arena arena = {0};
    const bool *leads = page->search[0] != '\0' ? find_matches(&arena, page) : NULL;
    IdList waiting = {0};
    if (!leads)
        reveal(page, content->wanted);
    for (FrameId frame = ID_NONE, first = ID_NONE;;) {
        const IdList children = leads || frame == ID_NONE || page->is_open[frame]
                                    ? call_tree_children(tree, frame)
                                    : (IdList){0};
        for (uint32_t i = children.count; i-- > 0;)
            if (!leads || leads[children.items[i]])
                VECTOR_PUSH(&arena, &waiting, children.items[i]);
        if (waiting.count == 0)
            break;
        frame = waiting.items[--waiting.count];
        VECTOR_PUSH(&content->arena, &content->shown, frame);
        if (leads && first == ID_NONE &&
            page_search_matches(
                page, call_graph_name(call_tree_graph(tree, frame), call_tree_node(tree, frame))))
            content->wanted = first = frame;
    }
    arena_free(&arena);
}

static bool press(Browser *browser, Page *page, Key key)
{
    (void)browser;
    if (key.code == 'r')
        stacks_reverse(page);
    if ((key.code != KEY_LEFT && key.code != KEY_RIGHT) ||
        page->cursor >= page->content.shown.count)
        return key.code == 'r';
    const FrameId frame = page->content.shown.items[page->cursor];
    const IdList children = call_tree_children(stacks_tree(page), frame);
    const bool opens = key.code == KEY_RIGHT;
    if (children.count > 0 && page->is_open[frame] != opens && page->search[0] == '\0') {
        page->is_open[frame] = opens;
        page_arrange(page);
    } else if (!opens || children.count > 0) {
        page_select(page, opens ? children.items[0] : stacks_parent(page, frame));
    }
    return true;
}

const PageKind TREE_PAGE = {"tree",
                            "Left/Right fold  r reverse  Enter calls  s source  Esc back  f flame  "
                            "m mine  / filter  t functions",
                            .build = build,
                            .describe = describe,
                            .arrange = arrange,
                            .press = press};
