// Chooses the frames that go into the picture, and places them.
#include "flame.h"

// Frames that show only on zooming in are added, widest first, while the file stays under
// FILE_BYTES. The others are what each part takes beside its names, roughly.
enum { FILE_BYTES = 1500000, FRAME_BYTES = 20, ITEM_BYTES = 130, DRAWN_BYTES = 330 };

typedef struct {
    const Flame *flame;
    StackTree tree;
    const Cost *widths;         // by frame
    IdList walk;                // see flame_walk
    uint32_t *rows;             // by frame; the whole is row 0
    bool *chosen;               // by frame
    const FrameChange *changes; // by frame, or NULL
    Id *item_of;                // by frame, if it is chosen
    FlameItems items;
    Cost widest_left_out;
    bool too_high;
} Layout;

static Ranking rank_frames(Layout *layout)
{
    const Flame *flame = layout->flame;
    Arena *arena = flame->report->arena;
    Ranked *entries = ARENA_NEW(arena, Ranked, layout->walk.count);
    uint32_t count = 0;
    for (Id i = 0; i < layout->walk.count; i++) {
        const FrameId id = layout->walk.items[i];
        const FrameId parent = layout->tree.frames.items[id].parent;
        layout->rows[id] = parent == ID_NONE ? 1 : layout->rows[parent] + 1;
        if (layout->rows[id] <= MOST_ROWS)
            entries[count++] = (Ranked){layout->widths[id], id};
        else
            layout->too_high = true;
    }
    // A parent has a lower id than its children.
    return ranking_start(arena, entries, count, lower_id_first, NULL);
}

static void choose_frames(Layout *layout)
{
    const Flame *flame = layout->flame;
    const CallGraph *graph = flame->graph;
    Ranking ranking = rank_frames(layout);
    size_t bytes = 0;
    for (FrameId id; (id = ranking_next(&ranking)) != ID_NONE;) {
        const NodeId node = layout->tree.frames.items[id].item;
        const bool shows = chart_shows(layout->widths[id], flame->stacks.total);
        if (!shows && bytes > FILE_BYTES) {
            layout->widest_left_out = layout->widths[id];
            return;
        }
        const size_t name_bytes =
            names_text(graph->grouping.names, call_graph_identity(graph, node)->name).length;
        layout->chosen[id] = true;
        bytes += FRAME_BYTES + (shows ? DRAWN_BYTES + name_bytes : 0);
        const FlameItem item = {layout->changes ? layout->changes[id] : (FrameChange){0}, node};
        const uint32_t known = layout->items.count;
        layout->item_of[id] = 1 + KEY_TABLE_ADD(flame->report->arena, &layout->items, &item);
        if (layout->items.count > known)
            bytes += ITEM_BYTES + name_bytes + name_bytes / 2;
    }
}

static void place_frames(const Layout *layout, FlameChart *chart)
{
    const Flame *flame = layout->flame;
    Arena *arena = flame->report->arena;
    Cost next_start[MOST_ROWS + 2] = {0}; // by row
    VECTOR_PUSH(arena, &chart->frames, (ChartFrame){.width = flame->stacks.total});
    for (Id i = 0; i < layout->walk.count; i++) {
        const FrameId id = layout->walk.items[i];
        const uint32_t row = layout->rows[id];
        if (row > MOST_ROWS)
            continue;
        const ChartFrame frame = {layout->item_of[id], row, next_start[row], layout->widths[id],
                                  stack_tree_guesses(&layout->tree, id) & GUESSED_WIDTH};
        next_start[row + 1] = frame.start;
        next_start[row] += frame.width;
        if (layout->chosen[id])
            VECTOR_PUSH(arena, &chart->frames, frame);
    }
}

void flame_write_svg(const Flame *flame)
{
    Arena *arena = flame->report->arena;
    Layout layout = {flame, flame->stacks.tree};
    // One row more than is drawn lets the picture see that it is cut.
    if (flame->options->reverse)
        layout.too_high = !flame_reverse(arena, &flame->result->sides[NEW]->graph, &layout.tree,
                                         flame->stacks.total / THINNEST_REVERSED, MOST_ROWS + 1);
    layout.widths = stack_tree_widths(arena, &layout.tree).cells;
    layout.walk = flame_walk(arena, flame->graph, &layout.tree, layout.widths);
    layout.rows = ARENA_NEW(arena, uint32_t, layout.tree.frames.count);
    layout.chosen = ARENA_NEW(arena, bool, layout.tree.frames.count);
    layout.item_of = arena_ids(arena, layout.tree.frames.count);
    layout.changes = flame->changes ? changes_by_frame(flame, &layout.tree) : NULL;
    FlameChart chart = {0};
    choose_frames(&layout);
    place_frames(&layout, &chart);
    flame_describe(flame, &chart, &layout.items);
    flame_caption(flame, &chart, layout.widest_left_out, layout.too_high);
    flame_chart_write(flame->report->out, &chart);
}
