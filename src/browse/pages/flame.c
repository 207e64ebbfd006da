// The flame graph in character cells, with its base at the top. The one row of its list is the
// selected frame.
#include "callsift/output/shorten.h"
#include "stacks.h"

#define EDGE "\xe2\x96\x8f"

// A frame that is at least a cell wide. Its edges are in cells, not yet rounded.
typedef struct {
    FrameId frame;
    uint32_t depth;
    double left, right;
} Box;

typedef VECTOR(Box) Boxes;

static unsigned cell_at(double edge)
{
    return (unsigned)(edge + 0.5);
}

static Cost width_of(const Page *page, FrameId frame)
{
    const CallTree *tree = stacks_tree(page);
    return frame == ID_NONE ? tree->total.new : call_tree_width(tree, frame).new;
}

static uint32_t depth_of(const Page *page, FrameId frame)
{
    uint32_t depth = 0;
    while ((frame = stacks_parent(page, frame)) != ID_NONE)
        depth++;
    return depth;
}

static void add_children(Arena *arena, const Page *page, Box parent, uint32_t depth, Boxes *boxes)
{
    const IdList children = call_tree_children(stacks_tree(page), parent.frame);
    const double scale =
        (parent.right - parent.left) / (double)MAX(width_of(page, parent.frame), 1);
    double left = parent.left;
    for (uint32_t i = 0; i < children.count && cell_at(left) < cell_at(parent.right); i++) {
        const double right =
            MIN(left + scale * (double)width_of(page, children.items[i]), parent.right);
        if (right - left >= 0.5 && cell_at(right) > cell_at(left))
            VECTOR_PUSH(arena, boxes, (Box){children.items[i], depth, left, right});
        left = right;
    }
}

// Row by row from the left, down to a screenful below the selection. The zoomed frame and all
// above it have the whole width.
static Boxes lay_out(Arena *arena, const Page *page)
{
    const double width = page->area.screen->width;
    const uint32_t above = page->zoom == ID_NONE ? 0 : depth_of(page, page->zoom) + 1;
    const uint32_t deepest = depth_of(page, page->chosen) + page->area.screen->height;
    Boxes boxes = {0};
    VECTOR_RESERVE(arena, &boxes, above + 1);
    ASSUME(boxes.items);
    FrameId frame = page->zoom;
    for (uint32_t depth = boxes.count = above; depth-- > 0; frame = stacks_parent(page, frame))
        boxes.items[depth] = (Box){frame, depth, 0, width};
    add_children(arena, page, (Box){page->zoom, 0, 0, width}, above, &boxes);
    for (uint32_t i = above; i < boxes.count && boxes.items[i].depth < deepest; i++)
        add_children(arena, page, boxes.items[i], boxes.items[i].depth + 1, &boxes);
    return boxes;
}

static Id find_box(const Boxes *boxes, FrameId frame)
{
    for (Id i = 0; i < boxes->count; i++)
        if (boxes->items[i].frame == frame)
            return i;
    return ID_NONE;
}

static Ink choose_ink(const Page *page, const Box *box, const char *name)
{
    enum { SHADES = 3, NOTICEABLE = 100 };
    if (box->frame == page->chosen)
        return INK_FLAME_SELECTED;
    if (page->search[0] != '\0')
        return page_search_matches(page, name) ? INK_FLAME_WORSE : INK_FLAME_DULL;
    const Change width = call_tree_width(stacks_tree(page), box->frame);
    if (!page->result->has_old)
        return (Ink)(INK_FLAME + (strlen(name) + (unsigned char)name[0]) % SHADES);
    if (cost_magnitude(change_delta(width)) <= width.old / NOTICEABLE)
        return INK_FLAME_DULL;
    return width.new > width.old ? INK_FLAME_WORSE : INK_FLAME_BETTER;
}

static void draw_box(const Page *page, Arena *arena, const Box *box, Pen pen)
{
    enum { LEAST_FITTED = 12 };
    Entry row;
    stacks_describe(page, box->frame, &row);
    const Ink ink = choose_ink(page, box, row.text);
    pen_write(&pen, ink, EDGE);
    // The sign of a change must show without colour too.
    if (page->search[0] == '\0' && page->result->has_old &&
        (ink == INK_FLAME_WORSE || ink == INK_FLAME_BETTER))
        pen_write(&pen, ink, ink == INK_FLAME_WORSE ? "+" : "-");
    if (row.figures[0].bound == ESTIMATE)
        pen_write(&pen, ink, "~");
    if (pen_room(&pen) >= LEAST_FITTED)
        pen_write(&pen, ink, page_fit_name(page, arena, row.text, pen_room(&pen)));
    else if (pen_room(&pen) > 1)
        pen_write(&pen, ink, name_core(arena, row.text, 1));
    pen_fill(&pen, ink, " ");
}

// A frame that is too thin to see is shown by zooming in on it.
static void draw(Page *page, Arena *arena, Area area)
{
    page->area = area;
    Boxes boxes = lay_out(arena, page);
    if (find_box(&boxes, page->chosen) == ID_NONE) {
        page->zoom = page->chosen;
        boxes = lay_out(arena, page);
    }
    const uint32_t depth = depth_of(page, page->chosen), height = MAX(area.height, 1);
    // A third of the rows stay for the callees, if there are that many.
    const uint32_t last = MIN(depth + height / 3, VECTOR_LAST(&boxes).depth);
    page->top = MIN(MAX(page->top == UINT32_MAX ? 0 : page->top, last + 1 - MIN(last + 1, height)),
                    depth - MIN(depth, height > 2));
    for (Id i = 0; i < boxes.count; i++) {
        const Box *box = &boxes.items[i];
        if (box->depth - page->top < area.height)
            draw_box(page, arena, box,
                     (Pen){area.screen, area.top + box->depth - page->top, cell_at(box->left),
                           cell_at(box->right)});
    }
}

static void build(Page *page)
{
    if (!stacks_begin(page) || page->is_placed)
        return;
    // A zoom has its frame from the page before, which had the same view key.
    if (page->chosen != ID_NONE && !page->selected.name)
        return;
    const IdList bases = call_tree_children(stacks_tree(page), ID_NONE);
    page->chosen = stacks_find_start(page);
    page->zoom = page->is_zoomed ? page->chosen : ID_NONE;
    for (uint32_t i = 0; i < bases.count && page->chosen == ID_NONE; i++)
        if (width_of(page, bases.items[i]) > 0)
            page->chosen = bases.items[i];
}

static bool is_before(const Page *page, FrameId a, FrameId b)
{
    return width_of(page, a) != width_of(page, b) ? width_of(page, a) > width_of(page, b) : a < b;
}

// Selects the widest frame that matches the search, of those after `after` unless that is ID_NONE.
static bool choose_match(Page *page, FrameId after)
{
    const CallTree *tree = stacks_tree(page);
    FrameId best = ID_NONE;
    for (FrameId id = 0; id < tree->stacks.frames.count; id++)
        if (width_of(page, id) > 0 && (best == ID_NONE || is_before(page, id, best)) &&
            (after == ID_NONE || is_before(page, after, id)) &&
            page_search_matches(
                page, call_graph_name(call_tree_graph(tree, id), call_tree_node(tree, id))))
            best = id;
    if (best != ID_NONE) {
        page->chosen = best;
        page->zoom = ID_NONE;
    }
    return best != ID_NONE;
}

static void arrange(Page *page)
{
    // Nothing is wanted while the page is only built again, which must not move the selection.
    if (page->search[0] != '\0' && page->content.wanted != ID_NONE)
        choose_match(page, ID_NONE);
    if (page->chosen != ID_NONE)
        VECTOR_PUSH(&page->content.arena, &page->content.shown, page->chosen);
}

static FrameId find_neighbour(const Page *page, Key key)
{
    Arena arena = {0};
    const Boxes boxes = lay_out(&arena, page);
    const Id own = find_box(&boxes, page->chosen), next = key.code == KEY_LEFT ? own - 1 : own + 1;
    FrameId found = ID_NONE;
    if (key.code != KEY_CLICK && own != ID_NONE && next < boxes.count &&
        boxes.items[next].depth == boxes.items[own].depth)
        found = boxes.items[next].frame;
    for (Id i = 0;
         i < boxes.count && key.code == KEY_CLICK && key.y - page->area.top < page->area.height;
         i++) {
        const Box *box = &boxes.items[i];
        if (box->depth == page->top + key.y - page->area.top && key.x >= cell_at(box->left) &&
            key.x < cell_at(box->right))
            found = box->frame;
    }
    arena_free(&arena);
    return found;
}

static FrameId step(const Page *page, FrameId frame, bool down)
{
    if (!down)
        return stacks_parent(page, frame);
    // Above the zoomed frame, only the way to it is drawn.
    for (FrameId below = page->zoom; below != ID_NONE; below = stacks_parent(page, below))
        if (stacks_parent(page, below) == frame)
            return below;
    const IdList children = call_tree_children(stacks_tree(page), frame);
    for (uint32_t i = 0; i < children.count; i++)
        if (width_of(page, children.items[i]) > 0)
            return children.items[i];
    return ID_NONE;
}

static void choose(Page *page, FrameId frame)
{
    if (frame != ID_NONE)
        page->chosen = page->content.shown.items[0] = frame;
}

static void zoom(Browser *browser, const Page *page)
{
    const Entry row = page_row(page, 0);
    Page zoomed = browser_new_page(browser, &FLAME_PAGE);
    zoomed.reversed = page->reversed;
    zoomed.is_zoomed = true;
    zoomed.zoom = zoomed.chosen = page->chosen;
    browser_push(browser, &zoomed, &row);
}

static bool press(Browser *browser, Page *page, Key key)
{
    static const struct {
        int code;
        bool down;
        uint32_t rows;
    } MOVES[] = {{KEY_UP, false, 1},        {KEY_DOWN, true, 1},      {KEY_WHEEL_UP, false, 1},
                 {KEY_WHEEL_DOWN, true, 1}, {KEY_PAGE_UP, false, 10}, {KEY_PAGE_DOWN, true, 10},
                 {KEY_HOME, false, 10000},  {KEY_END, true, 10000}};
    if (page->chosen == ID_NONE)
        return false;
    for (size_t i = 0; i < COUNT_OF(MOVES); i++)
        for (uint32_t k = 0; key.code == MOVES[i].code && k < MOVES[i].rows; k++)
            choose(page, step(page, page->chosen, MOVES[i].down));
    if (key.code == KEY_CLICK && find_neighbour(page, key) == page->chosen)
        key.code = KEY_ENTER;
    if (key.code == KEY_LEFT || key.code == KEY_RIGHT || key.code == KEY_CLICK)
        choose(page, find_neighbour(page, key));
    else if (key.code == 'n' && page->search[0] != '\0' &&
             (choose_match(page, page->chosen) || choose_match(page, ID_NONE)))
        choose(page, page->chosen);
    else if (key.code == 'r')
        stacks_reverse(page);
    else if (key.code == KEY_ENTER && page->zoom != page->chosen)
        zoom(browser, page);
    else
        return false;
    return true;
}

const PageKind FLAME_PAGE = {"flame graph",
                             "Arrows move  Enter zoom  Esc back  s source  c calls  r reverse  m "
                             "mine  / find  n next  T tree  t functions",
                             .build = build,
                             .describe = stacks_describe,
                             .arrange = arrange,
                             .draw = draw,
                             .press = press};
