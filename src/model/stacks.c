#include "callsift/model/stacks.h"

#include "callsift/base/order.h"

StackTree stack_tree_new(Arena *arena, uint32_t width)
{
    return (StackTree){.self = cost_table_new(arena, 0, width, 0)};
}

FrameId stack_tree_frame(Arena *arena, StackTree *tree, Frame frame)
{
    const FrameId id = KEY_TABLE_ADD(arena, &tree->frames, &frame);
    cost_table_reach(arena, &tree->self, id);
    return id;
}

void stack_tree_doubt(Arena *arena, StackTree *tree, FrameId frame, unsigned guesses)
{
    if (guesses == 0)
        return;
    while (tree->guesses.count <= frame)
        VECTOR_PUSH(arena, &tree->guesses, 0);
    tree->guesses.items[frame] |= (uint8_t)guesses;
}

StackTree stack_tree_map(Arena *arena, const StackTree *tree, const Id *map, const bool *skipped)
{
    StackTree copy = stack_tree_new(arena, tree->self.width);
    FrameId *image = arena_ids(arena, tree->frames.count);
    Id *base_item = arena_ids(arena, tree->frames.count);
    for (FrameId id = 0; id < tree->frames.count; id++) {
        const Frame frame = tree->frames.items[id];
        const Id item = map ? map[frame.item] : frame.item;
        const FrameId parent = frame.parent == ID_NONE ? ID_NONE : image[frame.parent];
        base_item[id] = frame.parent == ID_NONE ? item : base_item[frame.parent];
        image[id] = skipped && skipped[item]
                        ? parent
                        : stack_tree_frame(arena, &copy, (Frame){parent, item, 0});
        const unsigned guesses = stack_tree_guesses(tree, id);
        if (image[id] != parent)
            stack_tree_doubt(arena, &copy, image[id], guesses);

        const Cost *self = cost_row(&tree->self, id);
        if (costs_are_zero(self, tree->self.width))
            continue;
        const FrameId charged =
            image[id] != ID_NONE
                ? image[id]
                : stack_tree_frame(arena, &copy, (Frame){ID_NONE, base_item[id], 0});
        costs_add(cost_row(&copy.self, charged), self, copy.self.width);
        if (guesses & GUESSED_SELF)
            stack_tree_doubt(arena, &copy, charged,
                             image[id] == ID_NONE ? GUESSED_WIDTH | GUESSED_SELF : GUESSED_SELF);
    }
    arena_release(arena, image);
    arena_release(arena, base_item);
    return copy;
}

bool *stack_tree_repeats(Arena *arena, const StackTree *tree, uint32_t item_count)
{
    const uint32_t count = tree->frames.count;
    const Buckets children = BUCKETS_BY(arena, &tree->frames, parent, count);
    bool *repeats = ARENA_NEW(arena, bool, count);
    uint32_t *children_done = ARENA_NEW(arena, uint32_t, count);
    uint32_t *on_stack = ARENA_NEW(arena, uint32_t, item_count);
    for (FrameId base = 0; base < count; base++) {
        if (tree->frames.items[base].parent != ID_NONE)
            continue;
        for (FrameId id = base; id != ID_NONE;) {
            const Frame *frame = &tree->frames.items[id];
            if (children_done[id] == 0)
                repeats[id] = on_stack[frame->item]++ > 0;
            if (children_done[id] < buckets_size(&children, id)) {
                id = buckets_at(&children, id)[children_done[id]++];
            } else {
                on_stack[frame->item]--;
                id = frame->parent;
            }
        }
    }
    return repeats;
}

CostTable stack_tree_inclusive(Arena *arena, const StackTree *tree, uint32_t item_count)
{
    const CostTable widths = stack_tree_widths(arena, tree);
    const bool *repeats = stack_tree_repeats(arena, tree, item_count);
    const CostTable inclusive = cost_table_new(arena, item_count, widths.width, 0);
    for (FrameId id = 0; id < tree->frames.count; id++)
        if (!repeats[id])
            costs_add(cost_row(&inclusive, tree->frames.items[id].item), cost_row(&widths, id),
                      widths.width);
    return inclusive;
}

CostTable stack_tree_widths(Arena *arena, const StackTree *tree)
{
    const CostTable widths = cost_table_new(arena, tree->frames.count, tree->self.width, 0);
    for (FrameId id = tree->frames.count; id-- > 0;) {
        costs_add(cost_row(&widths, id), cost_row(&tree->self, id), widths.width);
        const FrameId parent = tree->frames.items[id].parent;
        if (parent != ID_NONE)
            costs_add(cost_row(&widths, parent), cost_row(&widths, id), widths.width);
    }
    return widths;
}
